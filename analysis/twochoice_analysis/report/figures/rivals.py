"""The data beside every model with a memory. Each function draws nothing but its frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from twochoice_analysis.findings.sequences import DATA
from twochoice_analysis.report.figures.drawing import hue, new_sheet, share_scale
from twochoice_analysis.report.figures.rendering import COLOURS, INK, PALE
from twochoice_analysis.report.figures.sequences import (
    ANSWERS,
    means_line,
    means_panel,
    means_sheet,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def overlaid(frame: pd.DataFrame) -> Figure:
    """A panel for each measure, and a line for each model behind the data."""
    sheet = means_sheet(frame, columns=3, height=2.1)
    for _, rows in frame.groupby("measure", sort=False):
        axis = means_panel(sheet, rows)
        for index, (source, line) in enumerate(rows.groupby("source", sort=False), -1):
            if source == DATA:
                style = sheet.key("Data", color=INK, marker="o", lw=1.8, zorder=3)
                means_line(axis, line, style)
            else:
                dashes = "-" if index < len(COLOURS.split()) else ":"
                style = sheet.key(str(source), lw=0.8, ms=3, ls=dashes, **hue(index))
                means_line(axis, line, style, bars=False)
    return sheet.finished()


def side_by_side(frame: pd.DataFrame) -> Figure:
    """A panel for the data, and one for each model with the data behind it."""
    sheet, data = new_sheet((1.15, 1.15), columns=4), frame[frame["source"] == DATA]
    for source, rows in frame.groupby("source", sort=False):
        axis = means_panel(sheet, rows, "Data" if source == DATA else str(source))
        for measure, (name, style) in ANSWERS.items():
            if source != DATA:
                behind = sheet.key("Data", color=PALE, lw=2.2) | {"ls": style["ls"]}
                means_line(axis, data[data["measure"] == measure], behind, bars=False)
            line = rows[rows["measure"] == measure]
            means_line(axis, line, sheet.key(name, **style), bars=source == DATA)
    share_scale(sheet.axes, "y", least=0)
    return sheet.finished()
