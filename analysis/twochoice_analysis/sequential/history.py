"""Turns a table of trials into what came before each of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from twochoice_analysis.cohort import STRETCH
from twochoice_analysis.errors import InputError
from twochoice_analysis.inputs import checked_trials, usable
from twochoice_analysis.likelihood import Window

NEEDED = ("participant", "block", "trial", "stimulus")
PAPER_BAND_WIDTH = 5

Columns = str | Sequence[str]


@dataclass(frozen=True)
class History:
    """An entry per trial in the order shown, and the tables that `cell` and `level` index."""

    position: np.ndarray
    """How many trials led up to this one without a break."""
    transition: np.ndarray
    """1 if the stimulus repeats, -1 if it alternates, 0 after a break."""
    outcome: np.ndarray
    """1 if correct, -1 for an error, 0 if unanswered."""
    rt: np.ndarray
    """NaN if unanswered or outside the window: such a trial is history, but is not measured."""
    cell: np.ndarray
    level: np.ndarray
    trials: pd.DataFrame
    cells: pd.DataFrame
    """A row for each participant and condition."""
    levels: list[str]
    """The names of the difficulty levels."""
    window: Window | None

    def of_one_task(self) -> Self:
        if "task" in self.trials and len(tasks := self.trials["task"].unique()) > 1:
            names = ", ".join(map(str, tasks))
            raise InputError(f"These trials are from several tasks ({names}). Select one of them.")
        return self

    def take(self, which: np.ndarray) -> Self:
        """These trials, which must be whole blocks."""
        arrays = {name: v[which] for name, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)

    @property
    def signed_times(self) -> np.ndarray:
        """The RTs that are measured, in order of size, with those of errors negative."""
        return np.sort((self.rt * self.outcome)[~np.isnan(self.rt)])

    def before(self, values: np.ndarray) -> np.ndarray:
        """Each trial's predecessor's value, or NaN."""
        return np.where(self.position > 0, np.roll(values, 1), np.nan)

    def after(self, values: np.ndarray) -> np.ndarray:
        """Each trial's successor's value, or NaN."""
        return np.where(np.roll(self.position, -1) > 0, np.roll(values, -1), np.nan)

    def sequence(self, order: int) -> np.ndarray:
        """Each trial's index in `sequence_names(order)`, or -1 if its history is too short."""
        bits = sum(np.roll(self.transition < 0, order - 1 - age) << age for age in range(order))
        return np.where(self.position >= order, bits, -1)


def sequence_names(order: int) -> list[str]:
    """Transitions, oldest first, in the field's usual order: RR, AR, RA, AA."""
    return ["".join("RA"[code >> age & 1] for age in range(order)) for code in range(2**order)]


def read_history(
    trials: pd.DataFrame,
    by: Columns = (),
    difficulty: Columns | None = None,
    window: Window | None = None,
) -> History:
    """History starts afresh at each block, run and session, and at a gap in the trial counter.

    Different tasks never share a cell.
    """
    by = _listed(by)
    trials = _checked(trials, by, _listed(difficulty or ()))
    if "task" in trials and trials["task"].nunique() > 1:
        by = ["task", *by]
    stretch = trials.groupby([c for c in STRETCH if c in trials], sort=False, dropna=False).ngroup()
    order = pd.DataFrame({"stretch": stretch, "trial": trials["trial"]})
    # Where a counter starts again within a block, only the rows' order tells what followed what.
    order = order.sort_values("stretch" if order.duplicated().any() else list(order), kind="stable")
    trials = trials.loc[order.index]

    stimulus = trials["stimulus"].to_numpy()
    follows = (order.diff().to_numpy() == (0, 1)).all(axis=1)
    index = np.arange(len(trials))
    answered = trials["response"].notna().to_numpy()
    cells = trials.groupby(list(dict.fromkeys(["participant", *by])), observed=True)
    measured = usable(trials, window)
    level, levels = _levels(trials, difficulty)
    informed = np.unique(level[measured])  # a level that has no RTs cannot have an snr
    return History(
        position=index - np.maximum.accumulate(np.where(follows, 0, index)),
        transition=follows * np.where(stimulus == np.roll(stimulus, 1), 1, -1),
        outcome=answered * np.where(trials["response"].to_numpy() == stimulus, 1, -1),
        rt=np.where(measured, trials["response_time"], np.nan),
        cell=cells.ngroup().to_numpy(np.int64),
        level=np.searchsorted(informed, level) % len(informed),
        trials=trials,
        cells=cells.size().index.to_frame(index=False),
        levels=[levels[code] for code in informed],
        window=window,
    )


def _listed(columns: Columns) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _checked(trials: pd.DataFrame, by: list[str], difficulty: list[str]) -> pd.DataFrame:
    """With stimuli and responses as plain objects, so that any two categories can be compared."""
    trials = checked_trials(trials, [*NEEDED, *by, *difficulty])
    for column in (*NEEDED, *by):
        if (empty := trials[column].isna()).any():
            raise InputError(f"Row {empty.idxmax()} has no {column}. Fill it in or drop the row.")
    counter = pd.to_numeric(trials["trial"], errors="coerce").astype(float)
    if counter.isna().any():
        raise InputError(f"Row {counter.isna().idxmax()}: the trial counter is not a number.")
    answers = {
        column: trials[column].astype(object).where(trials[column].notna(), None)
        for column in ("stimulus", "response")
    }
    trials = trials.assign(trial=counter, **answers).reset_index(drop=True)
    tasks = [part for _, part in trials.groupby("task")] if "task" in trials else [trials]
    for part in tasks:
        stimuli, responses = (list(part[column].dropna().unique()) for column in answers)
        if len({*stimuli, *responses}) > 2:
            raise InputError(
                "stimulus and response must name the same two categories, but the stimuli are "
                f"{stimuli[:6]} and the responses {responses[:6]}."
            )
    return trials


def _levels(trials: pd.DataFrame, difficulty: Columns | None) -> tuple[np.ndarray, list[str]]:
    if difficulty is None and {"n_asterisks", "cutoff"} <= set(trials.dropna(axis=1)):
        trials, difficulty = _distance_from_cutoff(trials).to_frame("distance"), "distance"
    if not difficulty:
        return np.zeros(len(trials), np.int64), ["all"]
    columns = _listed(difficulty)
    groups = trials.groupby(columns, observed=True, dropna=False)
    names = [
        ", ".join(f"{column}={value}" for column, value in zip(columns, key, strict=True))
        for key, _ in groups
    ]
    return groups.ngroup().to_numpy(np.int64), names


def _distance_from_cutoff(trials: pd.DataFrame) -> pd.Series:
    """In bands as wide as those of `level`: 1 for the counts next to the cutoff, on either side."""
    width = PAPER_BAND_WIDTH
    if "level" in trials:
        width = trials.groupby("level")["n_asterisks"].agg(np.ptp).max() + 1
    return ((trials["n_asterisks"] - trials["cutoff"] - 0.5).abs() // width + 1).astype(int)
