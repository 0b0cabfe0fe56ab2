"""The paper's tests across participants: repeated-measures ANOVAs and the RT tradeoff."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from twochoice_analysis.likelihood import Window
from twochoice_analysis.sequential.history import read_history
from twochoice_analysis.sequential.measures import paper_means

FEWEST_FOR_ANOVA = 3  # two participants cannot tell epsilon
EXPECTED = {"RR": "expected", "AA": "expected", "AR": "unexpected", "RA": "unexpected"}
ANOVA_COLUMNS = {
    "ddof1": "df1",
    "ddof2": "df2",
    "F": "F",
    "eps": "epsilon",
    "p_GG_corr": "p",
    "p_unc": "p_uncorrected",
    "ng2": "generalised_eta2",
}


def anovas(
    trials: pd.DataFrame, *, by: str | None = None, window: Window | None = None
) -> pd.DataFrame:
    """The paper's ANOVAs, a row per effect, with `by` as a second within-participant factor.

    `p` is Greenhouse-Geisser corrected: it uses df1 and df2 times epsilon. A participant with an
    empty cell is left out of that test alone, and named in `left_out`.
    """
    factors = [by] if by else []
    return anovas_of(paper_means(read_history(trials, factors, (), window).of_one_task()), factors)


def tradeoff(
    trials: pd.DataFrame, *, by: str | None = None, window: Window | None = None
) -> pd.Series:
    """The regression of correct RT on error RT, over the group's means for each sequence."""
    factors = [by] if by else []
    means = paper_means(read_history(trials, factors, (), window).of_one_task())
    return regression(tradeoff_points(means, factors))


def anovas_of(means: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    def of(*measures: str) -> pd.DataFrame:
        return means[means["measure"].isin(measures)]

    tests = {
        "RT by sequence": (of("rt"), ["sequence", *by]),
        "error rate by sequence": (of("error_rate"), ["sequence", *by]),
        "correct and error RT": (by_expectedness(means), ["correctness", "expectedness"]),
        "RT around errors": (of("around_errors"), ["trial", *by]),
    }
    tables = {
        name: anova(table.rename(columns={"label": within[0]}), "mean", within)
        for name, (table, within) in tests.items()
    }
    return pd.concat(tables, names=["test"]).reset_index("test").reset_index(drop=True)


def by_expectedness(means: pd.DataFrame) -> pd.DataFrame:
    """Each participant's correct and error RT on expected (RR, AA) and unexpected trials."""
    rows = means[means["measure"].isin(["rt_correct", "rt_error"])]
    rows = rows.assign(correctness=rows["measure"], expectedness=rows["label"].map(EXPECTED))
    return pooled(rows, ["participant", "correctness", "expectedness"])


def anova(table: pd.DataFrame, measure: str, within: Sequence[str]) -> pd.DataFrame:
    """A repeated-measures ANOVA with one or two factors, on the participants who fill each cell."""
    import pingouin

    factors = [factor for factor in within if table[factor].nunique() > 1]
    n_cells = np.prod([table[factor].nunique() for factor in factors])
    complete = table.groupby("participant", sort=False)[measure].count() == n_cells
    kept = table[table["participant"].map(complete).astype(bool)]
    names = factors if len(factors) == 1 else [*factors, " × ".join(factors)]
    result = pd.DataFrame(np.nan, range(len(names)), list(ANOVA_COLUMNS))
    if complete.sum() >= FEWEST_FOR_ANOVA:
        with warnings.catch_warnings(action="ignore"):  # a measure with no variance gives NaN
            found = pingouin.rm_anova(kept, measure, factors, "participant", correction=True)
        result = found.reindex(columns=list(ANOVA_COLUMNS)).astype(float)
    result = result.rename(columns=ANOVA_COLUMNS)
    result.insert(0, "effect", names)
    explained = result["F"] * result["df1"]
    return result.assign(
        partial_eta2=explained / (explained + result["df2"]),
        n=complete.sum(),
        left_out=", ".join(map(str, complete.index[~complete])),
    )


def pooled(means: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Means over all the trials that share `keys`."""
    totals = means.assign(total=means["mean"] * means["n"], n=means["n"] * means["mean"].notna())
    sums = totals.groupby(list(keys), sort=False)[["total", "n"]].sum()
    return sums.assign(mean=sums.pop("total") / sums["n"]).reset_index()


def across_participants(means: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """The mean of participants' means, with its standard error."""
    groups = means.groupby(list(keys), sort=False)["mean"]
    return groups.agg(mean="mean", se="sem", participants="count").reset_index()


def tradeoff_points(means: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    measures = ["rt_correct", "rt_error", "error_rate"]
    chosen = means[means["measure"].isin(measures)]
    points = chosen.pivot_table("mean", [*by, "label"], "measure", sort=False)
    points = points.reindex(columns=measures).rename_axis(columns=None)
    return points.dropna().reset_index().rename(columns={"label": "sequence"})


def regression(points: pd.DataFrame) -> pd.Series:
    """NaN with fewer than three points."""
    from scipy.stats import linregress

    values = [np.nan] * 4
    if points["rt_error"].nunique() > 2:
        line = linregress(points["rt_error"], points["rt_correct"])
        values = [line.slope, line.intercept, line.rvalue**2, line.pvalue]
    return pd.Series([*values, len(points)], ["slope", "intercept", "r2", "p", "points"])
