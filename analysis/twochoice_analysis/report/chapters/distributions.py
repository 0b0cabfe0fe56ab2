"""The data beside a model without memory: choices, quantiles and distributions by condition."""

from collections.abc import Sequence

import pandas as pd

from twochoice_analysis.chapter import Chapter, Figure, each_participant
from twochoice_analysis.findings.fits import Fits
from twochoice_analysis.inference.participant import BAND, BANDS
from twochoice_analysis.report.figures import distributions as figures
from twochoice_analysis.report.formatting import axis_name, capitalised, column_name, named
from twochoice_analysis.report.words.fits import name_of

MOST_LINES = 6
VALUES = ["share_observed", "share_predicted", "rt_observed", "rt_predicted"]


def chapter(fits: Fits) -> Chapter:
    request, best = fits.request, name_of(fits, fits.ranking.best)
    model, design = fits.variant(fits.ranking.best).model, request.design
    columns = [*request.columns, *[BAND] * bool(request.number)]
    quantiles = _labelled(fits, fits.tables["quantiles"], columns)
    histograms = _labelled(fits, fits.tables["histograms"], request.announced)
    means = stacks = _averaged(quantiles)
    if request.number and request.number not in fits.variant(fits.ranking.best).columns_of("v"):
        # Bands that share a drift would lie on top of each other.
        stacks = _averaged(_labelled(fits, fits.tables["unbanded"], request.columns))
    histograms = histograms.groupby(["group", "response", "rt"], sort=False, as_index=False)[
        ["density_observed", "density_predicted"]
    ].mean()
    by = f" by {named([*map(column_name, request.announced)])}" * bool(request.announced)
    found = Chapter(capitalised(f"{model.family} model"))
    found.group = [
        Figure(
            "quantile-probability",
            f"Quantile-probability plot{by}, in the data and in {best}. Each stack has the .1, .3, "
            ".5, .7 and .9 quantiles of one response's times in one condition, above the "
            "proportion of that response, as means over participants. A response that most gave "
            f"under five times is left out.{_cut(means['group'])}",
            stacks,
            figures.quantile_probability,
        ),
        Figure(
            "choice-curves",
            f"Choices in the data and in {best}, as means over participants.{_cut(means['panel'])}",
            figures.upper_shares(means),
            figures.choice_curves,
        ),
        Figure(
            "distributions",
            f"Response times{by}, in the data and in {best}, as means over participants. "
            f"The lower boundary's are drawn downward.{_cut(means['group'])}",
            histograms,
            figures.distributions,
        ),
    ]
    if len(found.group[1].frame) == 1:  # a single point
        del found.group[1]
    caption = f"The data and {best}: choices, and the RT quantiles of every condition."
    for person, own in each_participant(quantiles):
        found.participants[person] = [Figure("fit", caption, own, figures.participant)]
    source = " (Ratcliff & McKoon, 2008)" * (model.name == "diffusion")
    found.methods = [
        f"{model.description}{source} was fitted to each participant's choices and response "
        f"times, with “{design.upper}” responses at the upper boundary."
    ]
    return found


def _cut(panels: pd.Series) -> str:
    count, most = panels.nunique(), figures.MOST_PANELS
    return f" The first {most} of {count} conditions are drawn; the table has all." * (count > most)


def _labelled(fits: Fits, table: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """In order, with the labels that figures use in place of `levels`.

    What people know beforehand makes a `group`. For choice curves, one column gives the `level`
    along the axis, another the `line`, and the rest the `panel`.
    """
    request, design = fits.request, fits.request.design
    distinct = [dict(zip(columns, levels, strict=True)) for levels in table["levels"].unique()]
    stated = {"stimulus": [design.lower, design.upper], BAND: [str(n + 1) for n in range(BANDS)]}
    ranks = {}
    for name in columns:
        found = dict.fromkeys(each[name] for each in distinct)
        listed = [level for level in stated.get(name) or fits.levels_of(name) if level in found]
        ranks[name] = list(dict.fromkeys([*listed, *found]))
    names = {name: axis_name(name) for name in columns}
    names[BAND] = f"{axis_name(request.number or BAND)} (fifths)"
    ordered = {BAND, *(factor.name for factor in design.factors if factor.ordered)}
    known = sorted(request.announced, key=lambda name: name in design.named("bias"))
    known += [name for name in columns if name in ("bias", "previous") and name not in known]
    unknown = sorted(
        (name for name in columns if name not in known and len(ranks[name]) > 1),
        key=lambda name: (name != "stimulus", name == BAND, name in ordered, len(ranks[name])),
    )
    *others, along = [*known, *unknown] or [""]
    few = [name for name in others if len(ranks[name]) <= MOST_LINES]
    line = ["stimulus"] if "stimulus" in few else few[-1:]
    panel = [name for name in others if name not in line]

    def text(each: dict[str, str], of: Sequence[str]) -> str:
        return "; ".join(f"{names[name]}: {each[name]}" for name in of)

    distinct.sort(key=lambda each: [ranks[name].index(each[name]) for name in (*known, *unknown)])
    labels = pd.DataFrame(
        {
            "levels": tuple(each.values()),
            "group": text(each, known),
            "panel": text(each, panel),
            "line": text(each, line),
            "level": each.get(along, "all"),
            "place": ranks[along].index(each[along]) if along else 0,
            "level_of": names.get(along, "Trials"),
            "joined": along in ordered,
        }
        for each in distinct
    )
    return labels.merge(table).drop(columns="levels")


def _averaged(quantiles: pd.DataFrame) -> pd.DataFrame:
    """Means over participants. Quantiles average those with five such responses, if half have."""
    keys = [
        "group",
        "panel",
        "line",
        "level",
        "place",
        "level_of",
        "joined",
        "response",
        "quantile",
    ]
    seen, alike = quantiles["rt_observed"].notna(), quantiles.groupby(keys, sort=False).ngroup()
    enough = seen.groupby(alike).transform("mean") >= 0.5
    table = quantiles.assign(
        rt_observed=quantiles["rt_observed"].where(enough),
        rt_predicted=quantiles["rt_predicted"].where(seen | ~enough),
    )
    return table.groupby(keys, sort=False, as_index=False)[VALUES].mean()
