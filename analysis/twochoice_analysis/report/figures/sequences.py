"""The equivalents of the paper's Figures 2 to 9. Each function draws nothing but its frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from twochoice_analysis.findings.sequence_tests import regression
from twochoice_analysis.findings.sequences import DATA
from twochoice_analysis.report.figures.drawing import Style, hue, new_sheet, share_scale
from twochoice_analysis.report.figures.rendering import GREY, INK, PALE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from twochoice_analysis.report.figures.sheet import Sheet

SEQUENCE_MARKERS = {"RR": "o", "AR": "s", "RA": "D", "AA": "^"}
ANSWERS: dict[str, tuple[str, Style]] = {
    "rt_correct": ("Correct", {"color": INK, "marker": "o", "ls": "-"}),
    "rt_error": ("Error", {"color": "C3", "marker": "s", "ls": "--"}),
}


def by_condition(frame: pd.DataFrame) -> Figure:
    """Data beside model, a row for each measure and a line for each condition."""
    sheet, conditions = means_sheet(frame, columns=2), list(frame["condition"].unique())
    for _, rows in frame.groupby("measure", sort=False):
        axes = []
        for source, lines in rows.groupby("source", sort=False):
            axes.append(means_panel(sheet, lines, _title(source)))
            for condition, line in lines.groupby("condition", sort=False):
                index = conditions.index(condition)
                style = sheet.key(str(condition), **hue(index)) if conditions[1:] else hue(0)
                means_line(axes[-1], line, style, dodge=0.08 * (index - (len(conditions) - 1) / 2))
        share_scale(axes, "y", least=0)
    return sheet.finished()


def correct_and_error(frame: pd.DataFrame) -> Figure:
    """Data beside model, a row for each condition."""
    sheet = means_sheet(frame, columns=2)
    for condition, rows in frame.groupby("condition", sort=False):
        for source, lines in rows.groupby("source", sort=False):
            axis = means_panel(sheet, lines, f"{_title(source)}; {condition}")
            for dodge, (measure, (name, style)) in zip((-0.04, 0.04), ANSWERS.items(), strict=True):
                means_line(
                    axis, lines[lines["measure"] == measure], sheet.key(name, **style), dodge
                )
    share_scale(sheet.axes, "y", least=0)
    return sheet.finished()


def tradeoff(frame: pd.DataFrame) -> Figure:
    sheet, conditions = new_sheet((2.5, 2.1), columns=2), list(frame["condition"].unique())
    frame = frame.assign(rt_error=1000 * frame["rt_error"], rt_correct=1000 * frame["rt_correct"])
    colours = {name: sheet.swatch(name, f"C{index}") for index, name in enumerate(conditions)}
    for name, marker in SEQUENCE_MARKERS.items():
        sheet.key(name, color=GREY, marker=marker, ls="")
    for source, points in frame.groupby("source", sort=False):
        axis = sheet.panel("Error RT (ms)", "Correct RT (ms)", _title(source))
        for point in points.itertuples():
            size = np.sqrt(10 + 140 * point.error_rate / frame["error_rate"].max())
            style: Style = colours[point.condition] | {"marker": SEQUENCE_MARKERS[point.sequence]}
            axis.plot(point.rt_error, point.rt_correct, ls="", ms=size, mew=0, alpha=0.75, **style)
        slope = regression(points)["slope"]
        for _, line in points.groupby("line"):
            ends = line["rt_error"].agg(["min", "max"])
            heights = line["rt_correct"].mean() + slope * (ends - line["rt_error"].mean())
            axis.plot(ends, heights, zorder=0, **sheet.key("Regression", color=GREY))
        axis.margins(0.1)
    share_scale(sheet.axes, "x", least=0)
    share_scale(sheet.axes, "y", least=0)
    return sheet.finished()


def participant(frame: pd.DataFrame) -> Figure:
    """The fitted state over one block, and the RT distribution against the model's."""
    sheet = new_sheet((2.9, 1.4), columns=2)
    series = {name: (rows["x"], rows["y"]) for name, rows in frame.groupby("series")}
    block = sheet.panel("Trial", "Evidence for the correct answer")
    trial, threshold = series["threshold"]
    for side in (1, -1):
        block.plot(trial, side * threshold, **sheet.key("Thresholds", color=INK))
    block.plot(*series["start"], **sheet.key("Bias", color="C2", lw=0.7))
    if "error" in series:
        block.plot(*series["error"], **sheet.key("Error", color="C3", marker="x", ls=""))
    times = sheet.panel("RT (s), negative for errors", "Density")
    times.fill_between(*series["data"], step="mid", lw=0, **sheet.swatch("Data", PALE))
    times.plot(*series["model"], **sheet.key("Model", color="C0"))
    return sheet.finished()


def means_sheet(frame: pd.DataFrame, columns: int, height: float = 1.5) -> Sheet:
    """With room for the 16 longer histories, if the frame has them."""
    longer = frame["label"].nunique() > 2 * len(SEQUENCE_MARKERS)
    return new_sheet((2.9 if longer else 1.9, height), columns)


def means_panel(sheet: Sheet, rows: pd.DataFrame, title: str = "") -> Axes:
    measure = rows["measure"].iloc[0]
    x = "Trial" if measure == "around_errors" else "Sequence"
    y = "Errors (%)" if measure == "error_rate" else "Mean RT (ms)"
    return sheet.panel(x, y, title, list(rows["label"].unique()))


def means_line(
    axis: Axes, line: pd.DataFrame, style: Style, dodge: float = 0.0, bars: bool = True
) -> None:
    """As in the paper, sequences that end in R are joined, and so are those that end in A."""
    measure = line["measure"].iloc[0]
    mean, se = line[["mean", "se"]].to_numpy().T * (100 if measure == "error_rate" else 1000)
    x, gaps = np.arange(len(line)) + dodge, [] if measure == "around_errors" else [len(line) // 2]
    axis.plot(np.insert(x, gaps, np.nan), np.insert(mean, gaps, np.nan), **style)
    if bars:
        axis.vlines(x, mean - se, mean + se, style["color"], lw=0.8, zorder=style.get("zorder", 2))


def _title(source: object) -> str:
    return "Data" if source == DATA else f"Model {source}"
