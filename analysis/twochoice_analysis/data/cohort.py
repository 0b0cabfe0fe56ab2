"""Trials that may be analysed together, and what each of their columns is to the design."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from twochoice_analysis.data.levels import NEUTRAL, as_number, coded, grouped, label
from twochoice_analysis.data.schema import ACCURACY_CODED, Role, RunInfo
from twochoice_analysis.data.screening import Window
from twochoice_analysis.data.succession import STRETCH, Succession

ALTERNATION = "p_alternation"
MOST_BLOCKED_LEVELS = 4
MOST_NUMERIC_LEVELS = 12  # a column of more numbers than this is a number, and not a factor


@dataclass(frozen=True)
class Condition:
    """A column that varies within a person."""

    name: str
    role: Role
    levels: tuple[str, ...]
    """In order. A number has none."""
    blocked: bool = False
    """Whether it stays the same through a block, so that people can prepare for it."""
    favours: Mapping[str, str] = field(default_factory=dict)
    sets: tuple[str, ...] = ()

    @property
    def ordered(self) -> bool:
        return all(as_number(level) is not None for level in self.levels)


@dataclass(frozen=True)
class Design:
    """All that a fit may know about a study besides one participant's trials."""

    lower: str
    upper: str
    conditions: tuple[Condition, ...] = ()
    window_s: Window | None = None
    imported: bool = False
    covariates: tuple[str, ...] = ()

    @property
    def accuracy_coded(self) -> bool:
        return (self.lower, self.upper) == ACCURACY_CODED

    @property
    def factors(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition.levels]

    @property
    def numbers(self) -> list[str]:
        return [*(c.name for c in self.conditions if not c.levels), *self.covariates]

    def named(self, *roles: Role) -> list[str]:
        return [factor.name for factor in self.factors if factor.role in roles]


@dataclass(frozen=True)
class Cohort:
    """One task under one design, from people or from simulation but never both.

    `trials` are in the order shown and hold no practice. Unanswered trials and those outside the
    window are still there, because they count as history.
    """

    name: str
    design: Design
    trials: pd.DataFrame
    fate: np.ndarray
    info: RunInfo
    people: pd.DataFrame
    """By participant: the columns of participants.tsv, and conditions that differ only between
    people.
    """

    @property
    def manipulation(self) -> str | None:
        """Leite & Ratcliff's name for what biased the blocks, if it was one thing."""
        kinds = self.trials["manipulation"].unique() if "manipulation" in self.trials else []
        return str(kinds[0]) if len(kinds) == 1 else None


def read_design(
    trials: pd.DataFrame, info: RunInfo, window: Window | None, covariates: tuple[str, ...]
) -> Design:
    """The sidecar's roles where it gives them, and otherwise those that the trials show."""
    person, block = grouped(trials, ["participant"]), grouped(trials, STRETCH)
    conditions = []
    for name in info.conditions:
        codes, levels = coded(trials[name])
        stated = info.factors.get(name)
        if (
            _is_steady(codes, person)
            and not (stated and stated.role == "sequence")
            and name != ALTERNATION
        ):
            continue
        if stated:
            blocked, listed = stated.changes != "trial", (*stated.levels,)
            conditions.append(
                Condition(name, stated.role, listed, blocked, stated.favours, stated.sets)
            )
            continue
        blocked = len(levels) <= MOST_BLOCKED_LEVELS and _is_steady(codes, block)
        roles: dict[str, Role] = {"bias": "bias", ALTERNATION: "sequence"}
        role = roles.get(name, "context" if blocked else "strength")
        favours = {level: level for level in levels if level in (info.lower, info.upper)}
        is_number = len(levels) > MOST_NUMERIC_LEVELS and pd.api.types.is_numeric_dtype(
            trials[name]
        )
        conditions.append(
            Condition(
                name,
                role,
                () if is_number else (*levels,),
                blocked,
                favours if role == "bias" else {},
            )
        )
    return Design(
        info.lower, info.upper, tuple(conditions), window, info.origin == "imported", covariates
    )


def between_people(trials: pd.DataFrame, info: RunInfo, design: Design) -> pd.DataFrame:
    """The conditions that differ between participants only. Those of a design are factors."""
    person = grouped(trials, ["participant"])
    within = [
        condition.name
        for condition in design.conditions
        if not _is_steady(coded(trials[condition.name])[0], person)
    ]
    first = trials.take(np.unique(person, return_index=True)[1]).set_index("participant")
    people = first[
        [name for name in info.conditions if name not in within and first[name].nunique() > 1]
    ]
    stated = {name: info.factors[name].levels for name in people if name in info.factors}
    return people.assign(
        **{n: pd.Categorical(people[n].map(label), levels, True) for n, levels in stated.items()}
    )


def with_expectation(trials: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Adds `previous`, the stimulus before, and `bias`, the one that it makes likelier."""
    sign = (trials["stimulus"] == design.upper).to_numpy(int) - (
        trials["stimulus"] == design.lower
    ).to_numpy(int)
    previous = Succession.of(trials).previous(sign)
    likelier = previous * np.sign(0.5 - trials[ALTERNATION].to_numpy(float)).astype(int)
    answers = np.array([design.lower, NEUTRAL, design.upper])
    return trials.assign(previous=answers[previous + 1], bias=answers[likelier + 1])


def ends_of(favours: Mapping[str, str], lower: str, upper: str) -> tuple[str, ...]:
    """The first level that favours the lower answer and the last that favours the upper, if both
    exist.
    """
    by_answer = [
        [level for level in favours if favours[level] == answer] for answer in (lower, upper)
    ]
    return (by_answer[0][0], by_answer[1][-1]) if all(by_answer) else ()


def _is_steady(codes: np.ndarray, group: np.ndarray) -> bool:
    last = np.zeros(group.max(initial=0) + 1, int)
    last[group] = codes
    return bool((codes == last[group]).all())
