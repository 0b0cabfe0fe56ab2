"""Measures across the levels of a column, and the models' standing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from twochoice_analysis.report.figures.drawing import Style, new_sheet
from twochoice_analysis.report.figures.lettering import wrapped
from twochoice_analysis.report.figures.rendering import GREY, PALE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from twochoice_analysis.report.figures.sheet import Sheet

MEAN = "Mean ± standard error"
DOT: Style = {"marker": "o", "ls": "", "ms": 3, "mew": 0}


def by_level(frame: pd.DataFrame) -> Figure:
    """A panel for each measure, and a line for each participant behind the mean."""
    sheet = _sheet(frame)
    mean = sheet.key(MEAN, color="C0", marker="o", lw=1.4)
    each = sheet.key("A participant", color=PALE, lw=0.6)
    for axis, people in _panels(sheet, frame):
        x, gaps = np.arange(len(people)), np.full(people.shape[1], np.nan)
        axis.plot(np.tile([*x, np.nan], len(gaps)), np.vstack([people, gaps]).T.ravel(), **each)
        axis.errorbar(x, people.mean(axis=1), people.sem(axis=1), **mean)
    return sheet.finished()


def by_group(frame: pd.DataFrame, zero: bool = False) -> Figure:
    """A panel for each measure, and a point for each participant beside the mean."""
    sheet = _sheet(frame)
    mean = sheet.key(MEAN, color="C0", marker="o", ls="")
    each = sheet.key("A participant", color=GREY, alpha=0.55, **DOT)
    for axis, people in _panels(sheet, frame):
        x = np.arange(len(people))
        places = x[:, None] - 0.12 + 0.22 * _spread(np.arange(people.shape[1]))
        axis.plot(places.ravel(), people.to_numpy().ravel(), **each)
        axis.errorbar(x + 0.14, people.mean(axis=1), people.sem(axis=1), lw=1.4, **mean)
        if zero:
            axis.plot(
                axis.get_xlim(), [0, 0], **sheet.key("No change", color=PALE, ls="--", lw=0.8)
            )
    return sheet.finished()


def from_zero(frame: pd.DataFrame) -> Figure:
    """The same for changes."""
    return by_group(frame, zero=True)


def by_number(frame: pd.DataFrame) -> Figure:
    """A panel for each measure, against a number that each participant has."""
    sheet = _sheet(frame)
    line = sheet.key("Linear regression", color="C0", lw=1.4)
    each = sheet.key("A participant", color=GREY, alpha=0.7, **DOT)
    for (measure, column), rows in frame.groupby(["measure", "column"], sort=False):
        axis = sheet.panel(str(column), str(measure))
        x, y = rows[["level", "value"]].dropna().to_numpy(float).T
        axis.plot(x, y, **each)
        if len(set(x)) > 1:
            ends = [x.min(), x.max()]
            axis.plot(ends, np.polynomial.Polynomial.fit(x, y, 1)(np.array(ends)), **line)
    return sheet.finished()


def excess_bic(frame: pd.DataFrame) -> Figure:
    models = list(frame["model"].unique())
    sheet = new_sheet((2.6, max(0.24 * len(models), 0.9)))
    axis = sheet.panel("BIC above the participant's best", "Model")
    places = frame["model"].map(models.index) + 0.5 * _spread(pd.factorize(frame["participant"])[0])
    axis.plot(
        frame["excess_bic"], places, **sheet.key("A participant", color="C0", alpha=0.7, **DOT)
    )
    axis.set_yticks(range(len(models)), [wrapped(model, 3).partition("\n")[0] for model in models])
    axis.set_ylim(len(models) - 0.5, -0.5)
    return sheet.finished()


def _sheet(frame: pd.DataFrame) -> Sheet:
    return new_sheet((2.4, 1.6), 2) if frame["measure"].nunique() in (1, 2, 4) else new_sheet()


def _panels(sheet: Sheet, frame: pd.DataFrame) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """Each with its table of levels by participants."""
    for (measure, column), rows in frame.groupby(["measure", "column"], sort=False):
        levels = list(rows["level"].unique())
        people = rows.pivot(index="level", columns="participant", values="value").reindex(levels)
        yield sheet.panel(str(column), str(measure), levels=levels), people


def _spread(person: np.ndarray) -> np.ndarray:
    """From -0.5 to 0.5, evenly for any number of people."""
    return (person * 0.618034 + 0.5) % 1 - 0.5
