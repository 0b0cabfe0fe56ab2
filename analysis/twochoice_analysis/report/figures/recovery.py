"""A design's recovery and power."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from twochoice_analysis.report.figures.drawing import hue, new_sheet
from twochoice_analysis.report.figures.rendering import GREY, PALE

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def recovered(estimates: pd.DataFrame) -> Figure:
    sheet = new_sheet((1.6, 1.6))
    each = sheet.key("An estimate", color="C0", marker="o", ls="", ms=3, alpha=0.7, mew=0)
    for name, points in estimates.groupby("parameter", sort=False):
        axis, values = sheet.panel("True", "Estimated", str(name)), points[["true", "estimate"]]
        ends = [values.min(axis=None), values.max(axis=None)]
        axis.plot(ends, ends, **sheet.key("Perfect recovery", color=PALE, lw=0.8))
        axis.plot(points["true"], points["estimate"], **each)
    return sheet.finished()


def power(table: pd.DataFrame) -> Figure:
    sheet = new_sheet((2.6, 1.9), columns=2)
    for (name, effect), lines in table.groupby(["parameter", "effect"], sort=False):
        axis = sheet.panel("Participants", "Power", f"A change of {effect:g} in {name}")
        for index, (trials, line) in enumerate(lines.groupby("trials")):
            style = sheet.key(f"{trials:,} trials", **hue(index), ms=3)
            axis.plot(line["participants"], line["power"], **style)
        axis.axhline(0.8, **sheet.key("80% power", color=GREY, lw=0.7, ls=":"))
        axis.set_ylim(-0.02, 1.02)
    return sheet.finished()
