"""The one theme, and figures as SVG."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

INK, GREY, PALE = "#22292f", "#6b747c", "#c3c9ce"
COLOURS = "0173b2 de8f05 029e73 d55e00 cc78bc ca9161 56b4e9 949494 fbafe4 ece133"  # seaborn's
STAMP_INCHES = 0.15
THEME: dict[str, Any] = {
    **dict.fromkeys(["text.color", "axes.labelcolor"], INK),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right"], False),
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": f"cycler(color={[f'#{colour}' for colour in COLOURS.split()]})",
    "axes.formatter.useoffset": False,  # so that a tick's label is its whole value
    "axes.formatter.limits": (-30, 30),
    "axes.titley": 1.0,  # else each title's place is searched for
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.8,
    "font.size": 8,
    "font.family": "DejaVu Sans",  # comes with matplotlib, so layouts are the same everywhere
    "text.hinting": "none",
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "twochoice",  # else the ids in a file differ from run to run
}
SHOWN_FONTS = "Arial, Helvetica, sans-serif"  # which journals ask for; narrower, so all still fits

Draw = Callable[[pd.DataFrame], "Figure"]


@dataclass(frozen=True)
class Drawing:
    svg: str
    inches: tuple[float, float]
    tiles: tuple[tuple[float, ...], ...] = ()
    """Parts that can be shown apart: their left, top, width and height in inches."""


@contextmanager
def laid_out(draw: Draw, frame: pd.DataFrame, stamp: str) -> Iterator[tuple["Figure", "Bbox"]]:
    """The figure in the theme, whatever the user's own settings, and its extent in inches.

    `stamp` is small print on a strip of its own, which goes wherever the file does.
    """
    from matplotlib import style
    from matplotlib.transforms import Bbox

    with style.context(["default", THEME]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's own fonts draw it
        figure = draw(frame)
        width, height = figure.get_size_inches()
        if stamp:
            figure.text(1 - 0.04 / width, -0.11 / height, stamp, size=7, color=GREY, ha="right")
        yield figure, Bbox([[0, -STAMP_INCHES * bool(stamp)], [width, height]])


def render(draw: Draw, frame: pd.DataFrame, stamp: str = "") -> Drawing:
    """The same bytes for the same numbers."""
    from twochoice_analysis.report.figures.svg import Canvas

    svg = StringIO()
    with laid_out(draw, frame, stamp) as (figure, extent):
        Canvas(figure).print_figure(svg, format="svg", bbox_inches=extent)
    tiles = [(t.x0, extent.y1 - t.y1, t.width, t.height) for t in getattr(figure, "tiles", ())]
    if tiles and stamp:
        tiles.append((extent.x1 - 1, extent.y1, 1, STAMP_INCHES))
    return Drawing(
        svg.getvalue().replace("'DejaVu Sans'", SHOWN_FONTS),
        (float(extent.width), float(extent.height)),
        tuple(tuple(round(float(length), 3) for length in tile) for tile in tiles),
    )
