"""A figure of equal panels under one legend, laid out from the size of its text.

Each panel has its own labels, so the page can set them one under another on a phone. The layout is
arithmetic, which takes a small part of the time of matplotlib's own.
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox, ScaledTranslation

from twochoice_analysis.report.figures.drawing import Style
from twochoice_analysis.report.figures.lettering import LINE, height, width, wrapped
from twochoice_analysis.report.figures.ticks import Panel, Ticks

# In inches.
PAGE = 7.2  # two columns of a journal
PHONE = 4.4
GAP, TICK, RIGHT = 0.07, 0.08, 0.18
LETTER = 0.2
KEY, SAMPLE, KEY_GAP = (
    0.42,
    0.19,
    0.02,
)  # a legend entry without its text, its mark, and the gap below
LONGEST_LEVEL = 1.3
SLANT = 40  # degrees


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
        ticks: dict[Axis, Ticks] = {axis.yaxis: Ticks.of(axis.yaxis) for axis in axes}
        beside = TICK + max(
            (width(label) for each in ticks.values() for label in each.labels), default=0
        )
        left = beside + max(height(axis.get_ylabel()) for axis in axes) + GAP
        across = max(min(self.size[0], PAGE / columns - left - RIGHT), self.size[0] / 2)
        ticks |= {axis.xaxis: self._ticks_below(axis, across) for axis in axes}
        below, overhang = np.max(
            [
                _reach(ticks[axis.xaxis], across / max(len(self._levels.get(axis, ())), 1))
                for axis in axes
            ],
            axis=0,
        )
        for ruler, each in ticks.items():
            each.draw_along(ruler, self)
        left = max(left, overhang)
        indent = LETTER if lettered or max(map(width, self._titles.values())) > across else left
        titles = [wrapped(self._titles[axis], left + across + GAP - indent) for axis in axes]
        for axis in axes:
            axis.set_xlabel(wrapped(axis.get_xlabel(), across + 2 * RIGHT))
            axis.xaxis.set_label_coords(0.5, -(below + GAP / 2) / up)
            axis.yaxis.set_label_coords(-(beside + GAP / 2) / across, 0.5)
        bottom = below + max(height(axis.get_xlabel()) for axis in axes) + 2 * GAP
        top = max(LINE * lettered, *map(height, titles)) + 2 * GAP
        cell = np.array([left + across + RIGHT, bottom + up + top])

        legend = self._add_legend(min(PHONE, max(columns * cell[0], 3)))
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

    def _ticks_below(self, axis: Axes, across: float) -> Ticks:
        if not (levels := self._levels.get(axis)):
            return Ticks.of(axis.xaxis)
        slot, places = across / len(levels), range(len(levels))
        words = [word for level in levels for word in re.split(r" |(?<=\w-)", level)]
        labels = [wrapped(level, slot - GAP / 2) for level in levels]
        if max(map(width, words)) <= slot - GAP / 2 and "…" not in "".join(labels):
            return Ticks(places, labels)
        if all(re.fullmatch(r"[-\d.]+", level) for level in levels) and len(levels) > 8:
            step = int(np.ceil((max(map(width, levels)) + GAP) / slot))
            return Ticks(places[::step], levels[::step])
        degrees = SLANT if slot * np.sin(np.radians(SLANT)) > LINE else 90
        step = int(np.ceil(0.9 * LINE / slot))
        return Ticks(places[::step], list(map(_shortened, levels[::step])), degrees)

    def _add_legend(self, room: float) -> tuple[float, float]:
        """Its width and height. Keys go down the columns, from the sheet's top left corner."""
        if not self.keys:
            return 0, 0
        labels = [wrapped(label, PHONE - KEY - 2 * GAP) for label in self.keys]
        for rows in range(1, len(labels) + 1):
            columns = np.array_split(np.array(labels), -(-len(labels) // rows))
            widths = [KEY + max(map(width, column)) for column in columns]
            if sum(widths) <= room:
                break
        corner = self.dpi_scale_trans + ScaledTranslation(0, 1, self.transFigure)  # type: ignore[arg-type]
        keys, deepest = iter(self.keys.values()), 0.0
        for column, x in zip(columns, np.cumsum([GAP / 2, *widths]), strict=False):
            y = -GAP / 2
            for label, key in zip(column, keys, strict=False):
                middle, y = y - height(label) / 2, y - height(label) - KEY_GAP
                if isinstance(key, Line2D):
                    key.set(data=(x + np.linspace(0, SAMPLE, 3), [middle] * 3), markevery=[1])
                else:
                    key.set_bounds(x, middle - LINE / 4, SAMPLE, LINE / 2)
                key.set_transform(corner)
                self.add_artist(key)
                self.text(
                    x + SAMPLE + 0.8 * GAP,
                    middle,
                    label,
                    va="center_baseline" if "\n" not in label else "center",
                    transform=corner,
                )
            deepest = min(deepest, y)
        return sum(widths) + GAP, GAP / 2 - deepest


def _reach(ticks: Ticks, slot: float) -> tuple[float, float]:
    """How far an x axis's tick labels reach below the axes, and to their left."""
    if not ticks.degrees:
        return TICK + max(LINE, *map(height, ticks.labels), 0), 0
    longest, angle = max(map(width, ticks.labels)), np.radians(ticks.degrees)
    return TICK + longest * np.sin(angle) + GAP, longest * np.cos(angle) + GAP - slot / 2


def _shortened(level: str) -> str:
    """The middle goes, since long names often differ only at an end."""
    keep = len(level) // 2
    while width(level) > LONGEST_LEVEL:
        keep -= 1
        level = f"{level[:keep]}…{level[-keep:]}"
    return level
