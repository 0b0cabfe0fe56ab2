"""A figure of equal panels under one legend, laid out from the size of its text.

Each panel has its own labels, so the page can set them one under another on a phone. The layout is
arithmetic, which takes a small part of the time of matplotlib's own.
"""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox

from twochoice_analysis.report.figures.drawing import Style
from twochoice_analysis.report.figures.legend import add_legend
from twochoice_analysis.report.figures.lettering import GAP, LINE, height, width, wrapped
from twochoice_analysis.report.figures.ticks import Panel, Ticks

# In inches.
PAGE = 7.2  # two columns of a journal
RIGHT, LETTER = 0.18, 0.2


class Sheet(Figure):
    """Add each `panel` and `key`, and return `finished()`."""

    def __init__(self, size: tuple[float, float], columns: int, lettered: bool) -> None:
        super().__init__()
        self.size, self.columns, self.lettered = size, columns, lettered
        self.tiles: list[Bbox] = []
        """The legend and the panels, in inches."""
        self.keys: dict[str, Line2D | Rectangle] = {}
        self._titles: dict[Axes, str] = {}
        self._levels: dict[Axes, list[str]] = {}

    def panel(self, x: str, y: str, title: str = "", levels: Sequence[str] = ()) -> Axes:
        """`levels` name the places 0, 1, 2 and so on along the x axis. A title breaks at a
        semicolon.
        """
        axis = self.add_axes((0, 0, 1, 1), axes_class=Panel, xlabel=x, ylabel=y)
        self._titles[axis] = title.replace("; ", "\n")
        axis.locator_params("x", nbins=max(3, int(2.4 * self.size[0])), steps=[1, 2, 5, 10])
        axis.locator_params("y", nbins=max(5, int(3 * self.size[1])), steps=[1, 2, 5, 10])
        if len(levels):
            self._levels[axis] = list(levels)
            axis.set_xlim(-0.5, len(levels) - 0.5)
        return axis

    def key(self, label: str, **style: Any) -> Style:
        """Enters a line's style in the legend, and hands it back to draw with."""
        if label not in self.keys:
            self.keys[label] = Line2D([], [], **style)
        return style

    def swatch(self, label: str, colour: str) -> Style:
        """The same for an area, or for a colour whatever is drawn in it."""
        if label not in self.keys:
            self.keys[label] = Rectangle((0, 0), 0, 0, color=colour, lw=0)
        return {"color": colour}

    def finished(self) -> Figure:
        axes, up = self.axes, self.size[1]
        lettered = self.lettered and 1 < len(axes) <= len(ascii_uppercase)
        rows = -(-len(axes) // self.columns)
        columns = -(-len(axes) // rows)
        for axis in axes:
            axis.set_ylabel(wrapped(axis.get_ylabel(), up + 2 * GAP))
        upward = [Ticks.of(axis.yaxis) for axis in axes]
        beside = max(ticks.beside for ticks in upward)
        left = beside + max(height(axis.get_ylabel()) for axis in axes) + GAP
        across = max(min(self.size[0], PAGE / columns - left - RIGHT), self.size[0] / 2)
        along = [
            Ticks.naming(self._levels[axis], across)
            if axis in self._levels
            else Ticks.of(axis.xaxis)
            for axis in axes
        ]
        for axis, x_ticks, y_ticks in zip(axes, along, upward, strict=True):
            x_ticks.draw_along(axis.xaxis, self)
            y_ticks.draw_along(axis.yaxis, self)
        below = max(ticks.below for ticks in along)
        left = max(left, *(ticks.overhang for ticks in along))
        indent = LETTER if lettered or max(map(width, self._titles.values())) > across else left
        titles = [wrapped(self._titles[axis], left + across + GAP - indent) for axis in axes]
        for axis in axes:
            axis.set_xlabel(wrapped(axis.get_xlabel(), across + 2 * RIGHT))
            axis.xaxis.set_label_coords(0.5, -(below + GAP / 2) / up)
            axis.yaxis.set_label_coords(-(beside + GAP / 2) / across, 0.5)
        bottom = below + max(height(axis.get_xlabel()) for axis in axes) + 2 * GAP
        top = max(LINE * lettered, *map(height, titles)) + 2 * GAP
        cell = np.array([left + across + RIGHT, bottom + up + top])

        legend = add_legend(self, self.keys, max(columns * cell[0], 3))
        whole = np.array([max(columns * cell[0], legend[0]), rows * cell[1] + legend[1]])
        self.set_size_inches(*whole)
        self.tiles = [Bbox.from_bounds(0, rows * cell[1], *legend)] * bool(self.keys)
        for index, (axis, title) in enumerate(zip(axes, titles, strict=True)):
            x, y = cell * (index % columns, rows - 1 - index // columns)
            self.tiles.append(Bbox.from_bounds(x, y, *cell))
            inches = np.array([[x + left, y + bottom], [x + left + across, y + bottom + up]])
            axis.set_position(Bbox(inches / whole))
            baseline = (inches[1, 1] + GAP + max(height(title), LINE) - 0.75 * LINE) / whole[1]
            if lettered:
                self.text((x + GAP / 2) / whole[0], baseline, ascii_uppercase[index], weight="bold")
            for number, line in enumerate(title.splitlines()):
                self.text((x + indent) / whole[0], baseline - number * LINE / whole[1], line)
        return self
