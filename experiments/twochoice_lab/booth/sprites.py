"""Draws many copies of a small shape in one OpenGL call.

PsychoPy's ElementArrayStim rebuilds every element's corners on each frame, and its DotStim draws
squares at whole pixels. These are smooth-edged, placed to a fraction of a pixel, and cheaper.
"""

import ctypes
import math

import numpy as np
from numpy.typing import ArrayLike
from pyglet import gl

SAMPLES = 8  # across each pixel, to find how much of it the shape covers


def covers(shape: str, point: np.ndarray) -> np.ndarray:
    """Whether points, as x + iy, lie within a shape of size 1."""
    within = abs(point) <= 0.5
    if shape == "asterisk":
        bars = [abs((point * np.exp(1j * np.pi * turn / 3)).real) <= 0.08 for turn in range(3)]
        within &= np.any(bars, axis=0)
    return within


def largest_px() -> float:
    """The largest shape that this graphics driver draws."""
    sizes = (gl.GLfloat * 2)()
    gl.glGetFloatv(gl.GL_ALIASED_POINT_SIZE_RANGE, sizes)
    return sizes[1] - 2


class Sprite:
    """A shape of one size and colour, in a window of `window_px`."""

    def __init__(
        self, shape: str, size_px: float, rgb: ArrayLike, window_px: tuple[int, int]
    ) -> None:
        self.side = side = math.ceil(size_px) + 2  # a clear rim, into which the edge blends
        self.rgb, self.window_px = np.asarray(rgb).tolist(), window_px
        axis = ((np.arange(side * SAMPLES) + 0.5) / SAMPLES - side / 2) / size_px
        inside = covers(shape, axis + 1j * axis[:, None]).reshape(side, SAMPLES, side, SAMPLES)
        alpha = inside.mean(axis=(1, 3), dtype=np.float32)
        self.texture = gl.GLuint()
        gl.glGenTextures(1, ctypes.byref(self.texture))
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.texture)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_ALPHA, side, side, 0, gl.GL_ALPHA, gl.GL_FLOAT, alpha.ctypes
        )
        for setting, value in (
            (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR),
            (gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR),
            (gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE),
            (gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE),
        ):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, value)
        gl.glBindTexture(gl.GL_TEXTURE_2D, 0)

    def draw(self, centres: ArrayLike, px_per_unit: float, origin_px: tuple[float, float]) -> None:
        """`centres` count from the origin, and the origin from the middle of the window."""
        points = np.ascontiguousarray(centres, np.float32)
        (width, height), (x, y) = self.window_px, origin_px
        gl.glPushMatrix()
        gl.glTranslatef(2 * x / width, 2 * y / height, 0)
        gl.glScalef(2 * px_per_unit / width, 2 * px_per_unit / height, 1)
        gl.glActiveTexture(gl.GL_TEXTURE0)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.texture)
        gl.glEnable(gl.GL_TEXTURE_2D)
        gl.glEnable(gl.GL_POINT_SPRITE)
        gl.glTexEnvi(gl.GL_POINT_SPRITE, gl.GL_COORD_REPLACE, gl.GL_TRUE)
        gl.glPointSize(self.side)
        gl.glColor4f(*self.rgb, 1)
        gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
        gl.glVertexPointer(2, gl.GL_FLOAT, 0, points.ctypes)
        gl.glDrawArrays(gl.GL_POINTS, 0, len(points))
        gl.glDisableClientState(gl.GL_VERTEX_ARRAY)
        gl.glPointSize(1)
        gl.glDisable(gl.GL_POINT_SPRITE)
        gl.glDisable(gl.GL_TEXTURE_2D)
        gl.glPopMatrix()
