"""An axis's ticks as one line and their texts.

matplotlib's own make five artists for each tick, and would take half of a figure's time.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, cos, radians, sin
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN, TICKLEFT, MarkerStyle
from matplotlib.ticker import NullLocator
from matplotlib.transforms import offset_copy

from twochoice_analysis.report.figures.lettering import GAP, LINE, height, width, wrapped
from twochoice_analysis.report.figures.rendering import GREY

LENGTH = 2.5  # points, as is the gap after it
ROOM, LONGEST_LEVEL = 0.08, 1.3  # inches
SLANT = 40  # degrees
MARKS: dict[str, Any] = {"ls": "", "color": GREY, "mew": 0.6, "ms": LENGTH}
BELOW: dict[str, Any] = {"ha": "center", "va": "top"}
LEFT: dict[str, Any] = {"ha": "right", "va": "center_baseline"}
SLANTED: dict[str, Any] = {"ha": "right", "va": "center", "rotation_mode": "anchor"}


class _Tickless:
    """An axis that knows where its ticks belong, and makes none."""

    majorTicks = minorTicks = ()

    def get_major_ticks(self, numticks: int | None = None) -> list:
        return []

    get_minor_ticks = get_major_ticks


class _XAxis(_Tickless, XAxis): ...  # type: ignore[misc]


class _YAxis(_Tickless, YAxis): ...  # type: ignore[misc]


class Panel(Axes):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        for side in ("left", "bottom"):  # matplotlib leaves this to the first tick
            self.spines[side].set_position(("outward", 0))

    def _init_axis(self) -> None:  # the hook of matplotlib's custom projections
        self.xaxis, self.yaxis = _XAxis(self, clear=False), _YAxis(self, clear=False)


@dataclass(frozen=True)
class Ticks:
    places: Sequence[float]
    labels: Sequence[str]
    degrees: float = 0.0
    overhang: float = 0.0
    """How far slanted labels reach to the left of the axes, in inches."""

    @classmethod
    def of(cls, ruler: Axis) -> "Ticks":
        """Those that matplotlib would draw."""
        low, high = sorted(ruler.get_view_interval())
        places, slack = list(ruler.get_majorticklocs()), 1e-10 * (high - low)
        labels = ruler.get_major_formatter().format_ticks(places)
        shown = [index for index, at in enumerate(places) if low - slack <= at <= high + slack]
        return cls([places[index] for index in shown], [labels[index] for index in shown])

    @classmethod
    def naming(cls, levels: Sequence[str], across: float) -> "Ticks":
        """At 0, 1, 2 and so on, along an x axis of this length."""
        slot, places = across / len(levels), range(len(levels))
        words = [word for level in levels for word in re.split(r" |(?<=\w-)", level)]
        labels = [wrapped(level, slot - GAP / 2) for level in levels]
        if max(map(width, words)) <= slot - GAP / 2 and "…" not in "".join(labels):
            return cls(places, labels)
        if all(re.fullmatch(r"[-\d.]+", level) for level in levels) and len(levels) > 8:
            step = ceil((max(map(width, levels)) + GAP) / slot)
            return cls(places[::step], levels[::step])
        degrees = SLANT if slot * sin(radians(SLANT)) > LINE else 90
        step = ceil(0.9 * LINE / slot)
        labels = list(map(_shortened, levels[::step]))
        overhang = max(map(width, labels)) * cos(radians(degrees)) + GAP - slot / 2
        return cls(places[::step], labels, degrees, overhang)

    @property
    def beside(self) -> float:
        """The inches that they take to the left of a y axis."""
        return ROOM + max(map(width, self.labels), default=0)

    @property
    def below(self) -> float:
        """And under an x axis."""
        if self.degrees:
            return ROOM + max(map(width, self.labels)) * sin(radians(self.degrees)) + GAP
        return ROOM + max(map(height, self.labels), default=LINE)

    def draw_along(self, ruler: Axis, figure: Figure) -> None:
        ruler.set_major_locator(NullLocator())
        gap, none = -2 * LENGTH, [0.0] * len(self.places)
        if ruler is ruler.axes.xaxis:
            along, x, y = ruler.axes.get_xaxis_transform(), [*self.places], none
            marker, beside = TICKDOWN, offset_copy(along, figure, y=gap, units="points")
            style = SLANTED | {"rotation": self.degrees} if self.degrees else BELOW
        else:
            along, x, y = ruler.axes.get_yaxis_transform(), none, [*self.places]
            marker, beside = TICKLEFT, offset_copy(along, figure, x=gap, units="points")
            style = LEFT
        figure.add_artist(Line2D(x, y, marker=MarkerStyle(marker), transform=along, **MARKS))
        for at_x, at_y, label in zip(x, y, self.labels, strict=True):
            figure.text(at_x, at_y, label, transform=beside, **style)


def _shortened(level: str) -> str:
    """The middle goes, since long names often differ only at an end."""
    keep = len(level) // 2
    while width(level) > LONGEST_LEVEL:
        keep -= 1
        level = f"{level[:keep]}…{level[-keep:]}"
    return level
