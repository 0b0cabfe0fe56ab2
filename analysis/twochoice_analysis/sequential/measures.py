"""Sequential effects and post-error slowing, for each participant and condition."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from twochoice_analysis.errors import InputError
from twochoice_analysis.likelihood import Window
from twochoice_analysis.sequential.history import (
    Columns,
    History,
    read_history,
    sequence_names,
)

MEASURES = ("rt_correct", "rt_error", "rt", "error_rate")
AROUND_ERRORS = ("before", "error", "after")
SLOWING = ("traditional", "robust", "matched")
LONGEST_HISTORY = 8


def effects(
    trials: pd.DataFrame, *, by: Columns = (), order: int = 2, window: Window | None = None
) -> pd.DataFrame:
    """Mean RTs in seconds and the error rate: a row per participant, `by` and sequence.

    A sequence names the last `order` transitions of the stimulus, oldest first: left, right, right
    is AR. `n` counts its trials, and a mean with no trials behind it is NaN.
    """
    if order not in range(1, LONGEST_HISTORY + 1):
        raise InputError(
            f"order must be a whole number from 1 to {LONGEST_HISTORY}, not {order!r}."
        )
    means = sequence_means(read_history(trials, by, (), window), int(order))
    table = means[means["measure"] == "rt"].drop(columns=["measure", "mean", "sd"])
    for measure in MEASURES:
        values = means["mean"][means["measure"] == measure].to_numpy()
        table.insert(table.shape[1] - 1, measure, values)
    return table.rename(columns={"label": "sequence"}).reset_index(drop=True)


def around_errors(
    trials: pd.DataFrame, *, by: Columns = (), window: Window | None = None
) -> pd.DataFrame:
    """Mean RT on the trial before an error, on the error and on the trial after it."""
    means = error_means(read_history(trials, by, (), window))
    return means.drop(columns=["measure", "sd"]).rename(columns={"label": "when", "mean": "rt"})


def post_error_slowing(
    trials: pd.DataFrame,
    *,
    by: Columns = (),
    difficulty: Columns | None = None,
    window: Window | None = None,
) -> pd.DataFrame:
    """Three measures in seconds, all from correct answers and within a difficulty level.

    traditional: RT after an error minus RT after a correct answer.
    robust: RT after an error minus RT before the same error (Dutilh et al., 2012).
    matched: RT after an error minus RT after the correct answer nearest to it in RT.
    """
    means = slowing_means(read_history(trials, by, difficulty, window))
    return means.drop(columns=["measure", "sd"]).rename(
        columns={"label": "method", "mean": "slowing"}
    )


def sequence_means(history: History, order: int = 2) -> pd.DataFrame:
    rt, error = history.rt, history.outcome < 0
    values = (_only(rt, ~error), _only(rt, error), rt, _only(error, ~np.isnan(rt)))
    sequence = history.sequence(order)
    names = sequence_names(order)
    return pd.concat(
        [
            _means(history, measure, names, sequence, value)
            for measure, value in zip(MEASURES, values, strict=True)
        ],
        ignore_index=True,
    )


def error_means(history: History) -> pd.DataFrame:
    outcomes = (history.after(history.outcome), history.outcome, history.before(history.outcome))
    times = np.array([_only(history.rt, outcome < 0) for outcome in outcomes])
    return _means(history, "around_errors", AROUND_ERRORS, np.c_[:3], times)


def paper_means(history: History) -> pd.DataFrame:
    """The 19 means of each cell that the paper fits."""
    return pd.concat([sequence_means(history), error_means(history)], ignore_index=True)


def slowing_means(history: History) -> pd.DataFrame:
    stratum = history.cell * len(history.levels) + history.level
    previous = history.before(history.outcome)
    rt = _only(history.rt, history.outcome > 0)
    # Taking off each level's usual RT lets neighbours of different difficulty be compared.
    extra = rt - pd.Series(_only(rt, previous > 0)).groupby(stratum).transform("mean").to_numpy()
    traditional = _only(extra, previous < 0)
    robust = traditional - history.before(history.before(extra))

    pairs = pd.DataFrame(
        {
            "stratum": history.before(stratum),
            "rt": history.before(history.rt),
            "extra": extra,
            "previous": previous,
        }
    ).dropna()
    errors = pairs[pairs["previous"] < 0].sort_values("rt")
    correct = (
        pairs[pairs["previous"] > 0].groupby(["rt", "stratum"], as_index=False)["extra"].mean()
    )
    twins = pd.merge_asof(
        errors[["rt", "stratum"]], correct, "rt", by="stratum", direction="nearest"
    )
    matched = np.full(len(rt), np.nan)
    matched[errors.index] = errors["extra"].to_numpy() - twins["extra"].to_numpy()
    return _means(history, "slowing", SLOWING, np.c_[:3], np.array([traditional, robust, matched]))


def _only(values: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.where(where, values, np.nan)


def _means(
    history: History, measure: str, labels: Sequence[str], label: np.ndarray, values: np.ndarray
) -> pd.DataFrame:
    """The mean, SD and count of `values` for every cell and label, empty ones included."""
    kept = ~np.isnan(values) & (label >= 0)
    code, values = (history.cell * len(labels) + label)[kept], values[kept]
    size = len(history.cells) * len(labels)
    n = np.bincount(code, minlength=size)
    with np.errstate(invalid="ignore"):
        mean = np.bincount(code, values, size) / n
        sd = np.sqrt(np.bincount(code, (values - mean[code]) ** 2, size) / n)
    keys = {name: column.array.repeat(len(labels)) for name, column in history.cells.items()}
    columns = {"measure": measure, "label": list(labels) * len(history.cells)}
    return pd.DataFrame(keys | columns | {"mean": mean, "sd": sd, "n": n})
