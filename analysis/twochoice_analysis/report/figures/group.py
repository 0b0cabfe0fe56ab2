"""Posteriors as medians with 95% intervals."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from twochoice_analysis.report.figures.drawing import hue, new_sheet
from twochoice_analysis.report.figures.lettering import LINE, height, wrapped
from twochoice_analysis.report.figures.rendering import GREY, INK, PALE

if TYPE_CHECKING:
    from matplotlib.figure import Figure


MOST_PANELS = 12
LABEL = 1.9  # inches
INTERVAL = "Median and 95% credible interval"


def forest(frame: pd.DataFrame) -> Figure:
    """A panel for each measure, and a row for each effect on it."""
    frame = frame.assign(label=[wrapped(label, LABEL) for label in frame["label"]])
    panels = list(frame.groupby("measure", sort=False))[:MOST_PANELS]
    row = max(map(height, frame["label"])) + LINE / 2
    sheet = new_sheet((1.7, max(row * max(len(rows) for _, rows in panels), 0.6)), 2)
    for measure, rows in panels:
        axis, y = sheet.panel(str(measure), "Effect"), np.arange(len(rows))
        low, middle, high = rows[["ci_low", "estimate", "ci_high"]].to_numpy().T
        axis.set_yticks(y, rows["label"])
        axis.set_ylim(len(rows) - 0.5, -0.5)
        axis.plot([0, 0], axis.get_ylim(), **sheet.key("No effect", color=PALE, ls="--", lw=0.8))
        style = sheet.key(INTERVAL, color="C0", marker="o", ls="")
        axis.errorbar(middle, y, xerr=[middle - low, high - middle], lw=1.4, **style)
    return sheet.finished()


def people(frame: pd.DataFrame) -> Figure:
    """A panel for each coefficient, with participants in the order of their estimates."""
    panels = list(frame.groupby(["parameter", "condition"], sort=False))[:MOST_PANELS]
    sheet, groups = new_sheet((1.75, 1.3)), list(frame["group"].unique())
    for (parameter, condition), rows in panels:
        title = "" if condition == "all" else condition.replace(", ", "; ")
        axis = sheet.panel("Participant, by rank", parameter, title)
        rows = rows.assign(rank=rows["estimate"].rank(method="first"))
        for group, own in rows.groupby("group", sort=False):
            x, low, middle, high = own[["rank", "ci_low", "estimate", "ci_high"]].to_numpy().T
            style = sheet.key(str(group), **hue(groups.index(group)), ls="", ms=2.5, mew=0)
            axis.errorbar(x, middle, [middle - low, high - middle], lw=0.5, **style)
        axis.locator_params("x", integer=True)
    return sheet.finished()


def checks(frame: pd.DataFrame) -> Figure:
    """A row of panels for each column."""
    columns = frame["measure"].nunique()
    sheet = new_sheet((1.75, 1.4) if columns > 2 else (2.4, 1.6), columns)
    data = sheet.key("Data", color=INK, marker="o", ls="", mfc="none", zorder=3)
    for (column, measure), rows in frame.groupby(["column", "measure"], sort=False):
        levels = list(frame["level"][frame["column"] == column].unique())
        axis = sheet.panel(column, measure, levels=levels)
        for kind, own in rows.groupby("kind", sort=False):
            colour = {"": GREY, "correct responses": "C0", "errors": "C1"}[str(kind)]
            x = own["level"].map(levels.index) + {"": 0, "errors": 0.15}.get(str(kind), -0.15)
            style = sheet.swatch(f"Predicted{' for ' * bool(kind)}{kind}", colour)
            axis.vlines(x, own["ci_low"], own["ci_high"], lw=4, alpha=0.6, **style)
            axis.plot(x, own["observed"], **data)
    return sheet.finished()
