"""Checks on what the Python calls are given."""

from collections.abc import Iterable
from math import inf
from numbers import Real

import numpy as np
import pandas as pd

from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.likelihood import MOST_CONTAMINANTS, Window

SLOWEST_MEDIAN_S = 30


def checked_trials(trials: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    """The trials without practice, given that they have `columns` and times in seconds."""
    if not isinstance(trials, pd.DataFrame):
        raise InputError(f"Trials must be a pandas DataFrame, not {type(trials).__name__}.")
    for column in ("response", "response_time", *columns):
        if column not in trials:
            raise InputError(f"The trials have no column {column!r}. {suggestion(column, trials)}")
    if "practice" in trials and (practice := trials["practice"].isin([1])).any():
        trials = trials[~practice]
    if trials["response_time"].dtype != float:
        times = pd.to_numeric(trials["response_time"], errors="coerce").astype(float)
        _refuse_times(trials, times.isna() & trials["response_time"].notna(), "is not a number")
        trials = trials.assign(response_time=times)
    rt = trials["response_time"].to_numpy()
    answered = trials["response"].notna().to_numpy() & ~np.isnan(rt)
    _refuse_times(trials, answered & ((rt <= 0) | (rt == inf)), "is not a time after the onset")
    if not answered.any():
        raise InputError("There are no answered trials outside practice.")
    if (median := np.median(rt[answered])) > SLOWEST_MEDIAN_S:
        raise InputError(
            f"The median response_time is {median:g}, which looks like milliseconds. "
            "Divide by 1000 to give seconds."
        )
    return trials


def require_one_person(trials: pd.DataFrame) -> None:
    """Refuses trials that one fit would pool although they do not belong together."""
    for column in ("participant", "design", "origin"):
        if column in trials and (count := trials[column].nunique()) > 1:
            raise InputError(
                f"These trials have {count} values of {column!r}. Fit one at a time, as with "
                f"trials.groupby({column!r}), or drop that column to pool them."
            )


def usable(trials: pd.DataFrame, window: Window | None) -> np.ndarray:
    """Which trials were answered inside the window, ends included."""
    low, high = (0, inf) if window is None else window
    if not 0 <= low < high:
        raise InputError(f"The window must be (shortest, longest) in seconds, not {window}.")
    rt = trials["response_time"].to_numpy()
    kept = trials["response"].notna().to_numpy() & (rt >= low) & (rt <= high)
    if not kept.any():
        raise InputError(f"No response lies in the window of {low:g} to {high:g} seconds.")
    return kept


def check_contaminants(contaminants: float | None) -> None:
    if contaminants is None:
        return
    if not (isinstance(contaminants, Real) and 0 <= contaminants <= MOST_CONTAMINANTS):
        raise InputError(
            f"contaminants must be a proportion from 0 to {MOST_CONTAMINANTS}, not "
            f"{contaminants!r}. Leave it out to have it estimated."
        )


def _refuse_times(trials: pd.DataFrame, bad: np.ndarray | pd.Series, cause: str) -> None:
    if bad.any():
        times = trials["response_time"][bad]
        raise InputError(f"Row {times.index[0]}: the response_time {times.iloc[0]} {cause}.")
