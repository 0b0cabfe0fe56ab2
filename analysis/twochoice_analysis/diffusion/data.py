"""One participant's trials, sorted into the conditions that models tell apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.inputs import checked_trials, require_one_person, usable
from twochoice_analysis.likelihood import Window

NEUTRAL = "neutral"
MOST_CONDITIONS = 2000
RANKS = {"very low": -2, "low": -1, "left": -1, NEUTRAL: 0, "high": 1, "right": 1}
RANKS |= {"frequency": -4, "payoff": -3}  # the paper puts these before its two cutoff tasks


@dataclass(frozen=True)
class Data:
    """Answered trials inside the window, in the order of their conditions."""

    conditions: list[dict[str, str]]
    answers: tuple[str, str]
    """At the lower boundary, then the upper."""
    cell: np.ndarray
    upper: np.ndarray
    rt: np.ndarray
    window: Window | None

    def counts(self) -> np.ndarray:
        return np.bincount(self.cell, minlength=len(self.conditions))

    def slices(self) -> list[slice]:
        ends = np.cumsum(self.counts()).tolist()
        return [slice(*pair) for pair in zip([0, *ends], ends, strict=False)]


def label(value: object) -> str:
    """A value as text, such that 1, 1.0 and "1" agree."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def order(text: str) -> tuple[float, str]:
    """Sorts labels by number, or from low through neutral to high, or else by alphabet."""
    try:
        return float(text), text
    except ValueError:
        return RANKS.get(text.casefold(), 0), text


def prepare(
    trials: pd.DataFrame, columns: Sequence[str], upper: object, window: Window | None
) -> Data:
    trials = checked_trials(trials, columns)
    require_one_person(trials)
    kept = usable(trials, window)
    responses, answers = _codes(trials["response"], kept)
    top = _upper_answer(answers, upper)
    coded = [_codes(trials[column], kept) for column in columns]
    cell = np.zeros(len(responses), int)
    first = cell[:1]
    for codes, labels in coded:
        _, first, cell = np.unique(cell * len(labels) + codes, True, True)
    if len(first) > MOST_CONDITIONS:
        raise InputError(
            f"{', '.join(columns)} make {len(first):,} conditions, past the limit of "
            f"{MOST_CONDITIONS:,}. Group their values into levels."
        )
    conditions = [
        {column: labels[codes[row]] for column, (codes, labels) in zip(columns, coded, strict=True)}
        for row in first
    ]
    rt = trials["response_time"].to_numpy()[kept]
    rows = np.argsort((2 * cell + responses).astype(np.int16), kind="stable")
    pair = answers[1 - top], answers[top]
    return Data(conditions, pair, cell[rows], responses[rows] == top, rt[rows], window)


def _codes(column: pd.Series, kept: np.ndarray) -> tuple[np.ndarray, list[str]]:
    codes, values = pd.factorize(column if kept.all() else column[kept])
    if (codes < 0).any():
        row = column.index[kept][codes.argmin()]
        raise InputError(f"Row {row}: {column.name!r} is missing, so the trial has no condition.")
    found = [label(value) for value in values.tolist()]
    labels = sorted(set(found), key=order)
    position = {text: index for index, text in enumerate(labels)}
    return np.array([position[text] for text in found])[codes], labels


def _upper_answer(answers: list[str], upper: object) -> int:
    if len(answers) != 2:
        raise InputError(
            f"The model needs trials of exactly two responses, but these have {len(answers)}: "
            f"{', '.join(answers[:6])}."
        )
    wanted = ("high", "right", "upper") if upper is None else (label(upper).casefold(),)
    for index, answer in enumerate(answers):
        if answer.casefold() in wanted:
            return index
    if upper is None:
        raise InputError(f"Say which response is at the upper boundary: upper={answers[1]!r}?")
    raise InputError(f"upper is {upper!r}, which no response is. {suggestion(upper, answers)}")
