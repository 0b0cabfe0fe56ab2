"""Statistics across participants."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from twochoice_analysis.diffusion.data import order
from twochoice_analysis.statistics import T_TEST, t_test

LEVEL = 0.01  # of every test, as in Leite & Ratcliff
MOST_DRIFTS_PAIRED = 4


def trusted(table: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Without degenerate fits, nor drifts at their limit: such values only echo the limit."""
    sound = scores.loc[scores["verdict"] != "degenerate", ["participant", "model"]]
    table = table.merge(sound)
    if "at_bound" not in table:
        return table
    return table[~(table["at_bound"] & table["parameter"].isin(["v", "dc"]))]


def means(parameters: pd.DataFrame) -> pd.DataFrame:
    groups = parameters.groupby(["model", "parameter", "condition"], sort=False)
    return groups.agg(
        n=("estimate", "size"),
        mean=("estimate", "mean"),
        sd=("estimate", "std"),
        se=("estimate", "sem"),
        median=("estimate", "median"),
        at_bound=("at_bound", "sum"),
    ).reset_index()


def paired_tests(parameters: pd.DataFrame) -> pd.DataFrame:
    """For one model, each parameter between conditions that differ in one column."""
    rows = []
    for name, table in parameters.groupby("parameter", sort=False):
        wide = table.pivot(index="participant", columns="condition", values="estimate")
        if name == "v" and wide.shape[1] > MOST_DRIFTS_PAIRED:
            continue
        for first, second in combinations(table["condition"].unique(), 2):
            if len(set(first.split(", ")) ^ set(second.split(", "))) == 2:
                test = t_test(wide[second] - wide[first])
                rows.append((name, second, first, *test.values()))
    table = pd.DataFrame(rows, columns=["parameter", "condition", "minus", *T_TEST])
    ranked = table["p"].dropna().sort_values()
    return table.assign(p_holm=(ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1))


def shifts(biases: pd.DataFrame, lower: str, upper: str, only: str) -> pd.DataFrame:
    """Each participant's start and dc when `upper` is favoured, minus when `lower` is.

    A group is a bias, after its manipulation if there are several; `only` names a lone one.
    """
    parts = [text.rpartition(", ") for text in biases["group"]]
    table = biases.assign(manipulation=[p[0] or only for p in parts], bias=[p[2] for p in parts])
    table = table.set_index(["participant", "manipulation"])
    ends = [
        table.loc[table["bias"] == f"bias {answer}", ["start", "dc", "dc_as_start"]]
        for answer in (upper, lower)
    ]
    return (ends[0] - ends[1]).dropna().reset_index()


def shift_tests(shifts: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (manipulation, measure, *t_test(table[measure]).values())
        for manipulation, table in shifts.groupby("manipulation", sort=False)
        for measure in ("start", "dc")
        if table[measure].abs().max() > 1e-12  # else the model holds it still
    ]
    return pd.DataFrame(rows, columns=["manipulation", "shift_in", *T_TEST])


def pooled_tests(tests: pd.DataFrame) -> pd.DataFrame:
    """How many participants reject each smaller model, and their p-values combined (Fisher)."""
    tests = tests.assign(rejected=tests["p"] < LEVEL, log=np.log(tests["p"].clip(lower=1e-300)))
    table = tests.groupby(["smaller", "larger"], sort=False).agg(
        df=("df", "max"),
        mean_statistic=("statistic", "mean"),
        n=("p", "size"),
        rejected=("rejected", "sum"),
        combined_p=("log", lambda logs: chdtrc(2 * len(logs), -2 * logs.sum())),
    )
    return table.reset_index()


def averaged_quantiles(quantiles: pd.DataFrame) -> pd.DataFrame:
    """Means over participants. Quantiles average those with five such responses, if half have."""
    keys = ["group", "level", "response", "quantile"]
    seen = quantiles["rt_observed"].notna()
    enough = seen.groupby([quantiles[key] for key in keys]).transform("mean") >= 0.5
    table = quantiles.assign(
        rt_observed=quantiles["rt_observed"].where(enough),
        rt_predicted=quantiles["rt_predicted"].where(seen | ~enough),
    )
    values = ["share_observed", "share_predicted", "rt_observed", "rt_predicted"]
    return in_order(table.groupby(keys, sort=False, as_index=False)[values].mean())


def averaged_histograms(histograms: pd.DataFrame) -> pd.DataFrame:
    groups = histograms.groupby(["group", "response", "rt"], sort=False, as_index=False)
    return in_order(groups[["density_observed", "density_predicted"]].mean())


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    """Sorted by group and level, which participants with gaps would otherwise shuffle."""

    def ranks(labels: pd.Series) -> pd.Series:
        ordered = sorted(
            labels.unique(), key=lambda text: list(map(order, re.split(", |bias ", text)))
        )
        return labels.map({text: rank for rank, text in enumerate(ordered)})

    keys = [key for key in ("group", "level") if key in table]
    return table.sort_values(keys, key=ranks, kind="stable", ignore_index=True)
