"""Data as points or bars, and the model as lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from twochoice_analysis.data.schema import ACCURACY_CODED
from twochoice_analysis.report.figures.drawing import Style, hue, new_sheet, share_scale
from twochoice_analysis.report.figures.rendering import GREY, INK, PALE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from twochoice_analysis.report.figures.sheet import Sheet

MOST_PANELS = 12
MOST_OWN_PANELS = 5
SHARE_LIMITS, SHARE_TICKS = (-0.05, 1.05), (0, 0.5, 1)
DATA: Style = {"ls": "", "mfc": "none"}
MODEL: Style = {"lw": 0.8, "marker": "x", "ms": 2.5, "mew": 0.6}
DOTS: Style = {"color": INK, "marker": "o", "ls": "", "ms": 2, "mew": 0, "alpha": 0.7}


def quantile_probability(frame: pd.DataFrame) -> Figure:
    """RT quantiles stacked above each condition's share of a response.

    Errors and correct responses lie at either side of one panel. Any other pair would overlap.
    """
    groups, responses = frame["group"].unique()[:MOST_PANELS], list(frame["response"].unique())
    together = tuple(responses) == ACCURACY_CODED
    sheet = _sheet(len(groups) * (2 - together), pairs=not together)
    sheet.key("Data", color=INK, marker="o", **DATA)
    sheet.key("Model", color=INK, **MODEL)
    stacks = [(group, side) for group in groups for side in range(len(responses))]
    if len(groups) == 3 and not together:  # rows of three would part the pairs
        stacks.sort(key=lambda stack: stack[1])
    axes: dict[str, list] = {}
    for group, side in stacks:
        if not (side and together):
            axis = sheet.panel("Proportion of responses", "RT quantile (ms)", group)
            axis.set(xlim=SHARE_LIMITS, xticks=SHARE_TICKS)
            axes.setdefault(group, []).append(axis)
        colour = sheet.swatch(_name(responses[side]), f"C{side}")
        rows = frame[(frame["group"] == group) & (frame["response"] == responses[side])]
        if rows["rt_observed"].notna().any():
            rows = rows.dropna(subset="rt_observed")
        share, rt, quantile = (
            rows[name].to_numpy() for name in ("share_predicted", "rt_predicted", "quantile")
        )
        order = np.lexsort([share, quantile])
        gaps = 1 + np.flatnonzero(
            np.diff(quantile[order])
        )  # between one quantile's line and the next
        lines = (np.insert(values[order], gaps, np.nan) for values in (share, 1000 * rt))
        axis.plot(*lines, **colour, **MODEL)
        axis.plot(rows["share_observed"], 1000 * rows["rt_observed"], "o", **colour, **DATA)
    for pair in axes.values():
        share_scale(pair, "y", least=0.4)
    share_scale(sheet.axes, "y")
    return sheet.finished()


def distributions(frame: pd.DataFrame) -> Figure:
    """The upper response above the axis, and the lower below it."""
    groups, responses = frame["group"].unique()[:MOST_PANELS], frame["response"].unique()
    sheet = _sheet(len(groups))
    sheet.swatch("Data", PALE)
    sheet.key("Model", color=INK)
    for group in groups:
        axis = sheet.panel("Response time (ms)", "Density (1/s)", group)
        rows = frame[frame["group"] == group]
        seen = rows.loc[rows["density_observed"] > rows["density_observed"].max() / 200, "rt"]
        rows = rows[rows["rt"].between(seen.min() - 0.1, seen.max() + 0.1)]
        for side, response in enumerate(responses):
            colour = sheet.swatch(_name(response), f"C{side}")
            own, sign = rows[rows["response"] == response], 2 * side - 1
            times, observed = 1000 * own["rt"], sign * own["density_observed"]
            axis.fill_between(times, observed, step="mid", alpha=0.35, lw=0, **colour)
            axis.plot(times, sign * own["density_predicted"], **colour)
        axis.yaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    share_scale(sheet.axes, "x", least=0.4)
    share_scale(sheet.axes, "y", least=0.4)
    return sheet.finished()


def choice_curves(frame: pd.DataFrame) -> Figure:
    sheet = _sheet(min(frame["panel"].nunique(), MOST_PANELS))
    _add_choices(sheet, frame)
    return sheet.finished()


def participant(frame: pd.DataFrame) -> Figure:
    """Kept plain, as a study may need hundreds."""
    sheet, shares = new_sheet((1.75, 1.3), lettered=False), upper_shares(frame)
    if shares["panel"].nunique() <= MOST_OWN_PANELS:
        _add_choices(sheet, shares)
    else:
        what = f"proportion {_quoted(shares['response'].iloc[0])}"
        _add_agreement(
            sheet, what, "A condition", shares["share_predicted"], shares["share_observed"]
        )
    _add_agreement(
        sheet, "RT (ms)", "A quantile", 1000 * frame["rt_predicted"], 1000 * frame["rt_observed"]
    )
    return sheet.finished()


def upper_shares(quantiles: pd.DataFrame) -> pd.DataFrame:
    """The rows and columns that choice curves need."""
    response, quantile = (quantiles[name].to_numpy() for name in ("response", "quantile"))
    rows = (response == pd.unique(response)[1]) & (quantile == quantile[0])
    return quantiles.loc[rows, ~quantiles.columns.isin(["quantile", "rt_observed", "rt_predicted"])]


def _add_choices(sheet: Sheet, frame: pd.DataFrame) -> None:
    panel, line, level, place, observed, predicted = (
        frame[name].to_numpy()
        for name in ("panel", "line", "level", "place", "share_observed", "share_predicted")
    )
    levels, lines = dict(sorted(zip(place, level, strict=True))), list(dict.fromkeys(line))
    first, x = frame.iloc[0], np.searchsorted(list(levels), place)
    model: Style = {"lw": 0.9} if first["joined"] else {"ls": "", "marker": "x"}
    ink = INK if len(lines) > 1 else "C0"
    sheet.key("Data", color=ink, marker="o", **DATA)
    sheet.key("Model", color=ink, **model)
    for title in list(dict.fromkeys(panel))[:MOST_PANELS]:
        axis = sheet.panel(
            first["level_of"],
            f"Proportion {_quoted(first['response'])}",
            title,
            list(levels.values()),
        )
        axis.set(ylim=SHARE_LIMITS, yticks=SHARE_TICKS)
        for index, name in enumerate(lines):
            own = np.flatnonzero((panel == title) & (line == name))
            own, style = own[x[own].argsort()], hue(index) | DATA
            axis.plot(x[own], predicted[own], color=style["color"], **model)
            axis.plot(
                x[own], observed[own], **(sheet.key(name, **style) if len(lines) > 1 else style)
            )


def _add_agreement(sheet: Sheet, what: str, each: str, model: pd.Series, data: pd.Series) -> None:
    axis, seen = sheet.panel(f"Model's {what}", f"Observed {what}"), data.notna()
    ends = [model[seen].min(), model[seen].max()]
    axis.plot(ends, ends, **sheet.key("Perfect fit", color=GREY, lw=0.6, ls="--"))
    axis.plot(model, data, **sheet.key(each, **DOTS))


def _name(response: str) -> str:
    return {"error": "Errors", "correct": "Correct responses"}.get(
        response, f"“{response}” responses"
    )


def _quoted(response: str) -> str:
    return response if response in ACCURACY_CODED else f"“{response}”"


def _sheet(panels: int, pairs: bool = False) -> Sheet:
    """Fewer panels are larger."""
    if panels <= 2 + 2 * pairs:
        return new_sheet((2.4, 1.8), 2)
    if panels % 3 == 0 and not pairs:
        return new_sheet()
    return new_sheet((1.3, 1.3), 4)
