"""The figure that shows what the window keeps and what it drops."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from twochoice_analysis.report.figures.drawing import new_sheet
from twochoice_analysis.report.figures.rendering import GREY, INK, PALE

if TYPE_CHECKING:
    from matplotlib.figure import Figure


FEWEST_FOR_ACCURACY = 10
TIME = "Response time (ms)"


def draw_response_times(bins: pd.DataFrame) -> Figure:
    sheet = new_sheet((2.6, 1.4))
    counts, accuracy = sheet.panel(TIME, "Trials"), sheet.panel(TIME, "Correct (%)")
    edges = [*1000 * bins["from_s"], 1000 * bins["to_s"].iloc[-1]]
    analysed = sheet.swatch("Analysed", "C0")
    if (bins["trials"] > bins["analysed"]).any():
        left_out = sheet.swatch("Left out", PALE)
        counts.stairs(bins["trials"], edges, fill=True, lw=0, **left_out)
    counts.stairs(bins["analysed"], edges, fill=True, lw=0, **analysed)
    enough = 100 * bins.where(bins["trials"] >= FEWEST_FOR_ACCURACY)
    middle = 500 * (bins["from_s"] + bins["to_s"])
    accuracy.plot(
        middle, enough["accuracy"], **sheet.key("Accuracy", color=INK, marker="o", ms=2, lw=0.8)
    )
    accuracy.plot(middle, enough["chance"], **sheet.key("Chance", color=GREY, ls="--", lw=0.8))
    accuracy.set(xlim=counts.get_xlim(), ylim=(-3, 103), yticks=(0, 50, 100))
    return sheet.finished()
