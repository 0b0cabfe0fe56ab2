"""The equivalents of the paper's Figures 2 to 9. Each function draws nothing but its frame."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from twochoice_analysis.sequential.statistics import regression

WIDTH = 9.0
MARKERS = "osD^v<>"
AXIS_LABELS = {
    "rt": "Mean RT (ms)",
    "rt_correct": "Correct RT (ms)",
    "rt_error": "Error RT (ms)",
    "error_rate": "Errors (%)",
    "around_errors": "Mean RT (ms)",
}


def by_condition(frame: pd.DataFrame) -> Figure:
    """Data beside model, a row per measure and a line per condition."""
    return _grid(frame, frame["measure"], frame["source"], frame["condition"])


def correct_and_error(frame: pd.DataFrame) -> Figure:
    """Data beside model, a row per condition."""
    return _grid(frame, frame["condition"], frame["source"], _answers(frame), name_rows=True)


def rivals(frame: pd.DataFrame) -> Figure:
    """Data beside every model."""
    rows = frame["measure"].replace({"rt_error": "rt_correct"})
    return _grid(frame, rows, frame["source"], _answers(frame))


def tradeoff(frame: pd.DataFrame) -> Figure:
    import seaborn as sns

    figure = Figure((WIDTH, 3.8), layout="constrained")
    axes = figure.subplots(1, 2, sharex=True, sharey=True)
    frame = frame.assign(rt_error=1000 * frame["rt_error"], rt_correct=1000 * frame["rt_correct"])
    conditions = list(frame["condition"].unique())
    for axis, (source, points) in zip(axes, frame.groupby("source", sort=False), strict=False):
        colours = [f"C{conditions.index(condition)}" for condition in points["condition"]]
        areas = 12 + 400 * points["error_rate"] / frame["error_rate"].max()
        sns.scatterplot(points, x="rt_error", y="rt_correct", s=areas, color=colours, ax=axis)
        for point in points.itertuples():
            place = (point.rt_error, point.rt_correct)
            axis.annotate(point.sequence, place, (7, 5), textcoords="offset points", size="small")
        line, ends = regression(points), points["rt_error"].agg(["min", "max"])
        axis.plot(ends, line["intercept"] + line["slope"] * ends, color="0.5", zorder=0)
        axis.set(title=source, xlabel=AXIS_LABELS["rt_error"], ylabel=AXIS_LABELS["rt_correct"])
        axis.margins(0.12)
    for i, condition in enumerate(conditions):
        axes[0].plot([], [], "o", color=f"C{i}", label=condition)
    _legend(figure, axes[0])
    return figure


def comparison(frame: pd.DataFrame) -> Figure:
    import seaborn as sns

    figure = Figure((WIDTH, 2.8), layout="constrained")
    axis = figure.subplots()
    sns.stripplot(frame, x="bic_above_best", y="model", jitter=False, alpha=0.5, size=7, ax=axis)
    axis.set(xlabel="BIC above the participant's best model", ylabel="")
    return figure


def participant(frame: pd.DataFrame) -> Figure:
    """The fitted state over one block, and the RT distribution against the model's."""
    figure = Figure((WIDTH, 2.6))
    block, times = figure.subplots(1, 2, width_ratios=(2, 1))
    figure.subplots_adjust(left=0.08, right=0.98, bottom=0.2, top=0.86, wspace=0.22)
    series = {name: (rows["x"], rows["y"]) for name, rows in frame.groupby("series")}
    trial, threshold = series["threshold"]
    block.plot(trial, threshold, color="C0", label="thresholds")
    block.plot(trial, -threshold, color="C0")
    bias = "start" if "start" in series else "drift bias"
    block.plot(*series[bias], color="C2", linewidth=0.8, label=bias)
    block.plot(*series.get("error", ([], [])), "x", color="C1", label="error")
    block.set(xlabel="Trial", ylabel="Toward correct (s)")
    times.fill_between(*series["data"], step="mid", color="0.8", linewidth=0, label="data")
    times.plot(*series["model"], color="C0", label="model")
    times.set(xlabel="RT (s), negative for errors", ylabel="Density")
    for axis in (block, times):
        axis.locator_params(nbins=4)
        axis.legend(loc=(0, 1.01), ncols=3, frameon=False)
    return figure


def _answers(frame: pd.DataFrame) -> pd.Series:
    return frame["measure"].map({"rt_correct": "correct", "rt_error": "error"}).fillna("all trials")


def _grid(
    frame: pd.DataFrame, row: pd.Series, column: pd.Series, hue: pd.Series, name_rows: bool = False
) -> Figure:
    rows, columns, hues = (list(key.unique()) for key in (row, column, hue))
    figure = Figure((WIDTH, 0.9 + 2.3 * len(rows)), layout="constrained")
    axes = figure.subplots(len(rows), len(columns), sharey="row", squeeze=False)
    for (r, c, h), line in frame.groupby([row, column, hue], sort=False):
        axis = axes[rows.index(r), columns.index(c)]
        _line(axis, line, hues.index(h))
        if c == columns[0]:
            label = AXIS_LABELS["rt" if h in ("correct", "error") else line["measure"].iloc[0]]
            axis.set_ylabel(f"{r}\n{label}" if name_rows else label)
    for axis, title in zip(axes[0], columns, strict=True):
        axis.set_title(title, size="medium")
    for i, name in enumerate(hues):
        axes[0, 0].plot([], [], label=name, **_style(i))
    _legend(figure, axes[0, 0])
    return figure


def _line(axis: Axes, line: pd.DataFrame, hue: int) -> None:
    """As in the paper, sequences that end in R are joined, and so are those that end in A."""
    measure, x = line["measure"].iloc[0], np.arange(len(line))
    mean, se = (line[["mean", "se"]] * (100 if measure == "error_rate" else 1000)).to_numpy().T
    for part in np.split(x, 1 if measure == "around_errors" else 2):
        axis.errorbar(part, mean[part], se[part], elinewidth=1, **_style(hue))
    axis.set_xticks(x, line["label"], rotation=90 if len(x) > 4 else 0, size="small")
    axis.set_xlim(-0.5, len(x) - 0.5)


def _style(hue: int) -> dict:
    return {"color": f"C{hue}", "marker": MARKERS[hue % len(MARKERS)], "markersize": 4}


def _legend(figure: Figure, axis: Axes) -> None:
    handles, labels = axis.get_legend_handles_labels()
    if len(labels) > 1:
        figure.legend(handles, labels, loc="outside lower center", ncols=4, frameon=False)
