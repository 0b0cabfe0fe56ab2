"""What every figure is drawn with. matplotlib is slow to import, and waits for the first sheet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from twochoice_analysis.report.figures.sheet import Sheet

MARKERS = "os^Dv<>P"

Style = dict[str, Any]


def new_sheet(
    size: tuple[float, float] = (1.75, 1.5), columns: int = 3, lettered: bool = True
) -> Sheet:
    """`size` is that of a panel's axes in inches, which are narrowed if the page needs it."""
    from twochoice_analysis.report.figures.sheet import Sheet

    return Sheet(size, columns, lettered)


def share_scale(axes: Sequence[Axes], name: Literal["x", "y"], least: float = 0.55) -> None:
    """One scale for all, unless that would shrink a panel's data to under `least` of it."""
    spans = np.array([getattr(axis.dataLim, f"interval{name}") for axis in axes])
    spans = spans[np.isfinite(spans).all(axis=1)]
    if len(spans) and np.ptp(spans, axis=1).min() >= least * np.ptp(spans):
        for axis in axes:
            axis.update_datalim([[spans.min()] * 2, [spans.max()] * 2], name == "x", name == "y")


def hue(index: int) -> Style:
    """Colour and shape both, for print in grey."""
    return {"color": f"C{index}", "marker": MARKERS[index % len(MARKERS)]}
