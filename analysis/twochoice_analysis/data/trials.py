"""Trials as a model sees them: two answers, times, and what is known of the late ones."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from twochoice_analysis.data.checks import require_columns, response_times
from twochoice_analysis.data.history import History, groups_of, no_response, positions
from twochoice_analysis.data.levels import coded, combined, grouped, label, order
from twochoice_analysis.data.schema import ACCURACY_CODED
from twochoice_analysis.data.screening import Fate, Screen
from twochoice_analysis.data.succession import Succession
from twochoice_analysis.errors import InputError, suggestion

DERIVED = ("sign", "previous_stimulus", "previous_response", "previous_error")
UPPER_ANSWERS = ("high", "right", "upper", ACCURACY_CODED[1])
NO_ANSWER = "none"


@dataclass(frozen=True)
class Trials:
    """An entry per trial, practice aside. Those that are not measured still count as history."""

    table: pd.DataFrame
    answers: tuple[str, str]
    """At the lower boundary, then the upper."""
    source: np.ndarray
    """Each trial's row in `table`, which copies of a trial share."""
    person: np.ndarray
    """Whose parameters apply, from 0."""
    response: np.ndarray
    """1 for the upper answer, -1 for the lower, 0 for none."""
    rt: np.ndarray
    fate: np.ndarray
    earliest: np.ndarray
    latest: np.ndarray
    """The times between which a response is measured."""
    position: np.ndarray | None = None
    """How many trials led up to each without a break, if they are in the order shown."""
    far_share: float = 0.0
    """Of a person's responses, the slowest, which strays seldom reach."""

    @classmethod
    def planned(cls, is_upper: np.ndarray, table: pd.DataFrame) -> "Trials":
        """One block that is yet to be answered, from whether each right answer is the upper one."""
        answers, order, none = ("lower", "upper"), np.arange(len(table)), np.zeros(len(table), int)
        table = table.assign(stimulus=pd.Categorical.from_codes(1 * is_upper, answers))
        unanswered = none, none + np.nan, none + Fate.UNANSWERED
        return cls(table, answers, order, none, *unanswered, none + 0.0, none + np.inf, order)

    @cached_property
    def measured(self) -> np.ndarray:
        return np.flatnonzero(self.fate == Fate.MEASURED)

    @cached_property
    def late(self) -> np.ndarray:
        return np.flatnonzero(self.fate < Fate.FAST)

    @cached_property
    def used(self) -> np.ndarray:
        """The trials that a likelihood accounts for."""
        return np.append(self.measured, self.late)

    @cached_property
    def people(self) -> int:
        return int(self.person.max()) + 1

    @cached_property
    def sign(self) -> np.ndarray:
        """1 where the right answer is the upper one, -1 where it is the lower, 0 if there
        is none.
        """
        require_columns(self.table, ["stimulus"])
        codes, labels = coded(self.table["stimulus"])
        if others := [text for text in labels if text not in self.answers]:
            raise InputError(
                "stimulus and response must name the same two categories, but a stimulus is "
                f"{others[0]!r} and the responses are {' and '.join(self.answers)}."
            )
        return np.array([*(2 * self.answers.index(t) - 1 for t in labels), 0])[codes[self.source]]

    @cached_property
    def outcome(self) -> np.ndarray:
        """1 if correct, -1 for an error, 0 otherwise."""
        return self.sign * self.response

    @cached_property
    def transition(self) -> np.ndarray:
        """1 if the stimulus repeats, -1 if it alternates, 0 after a break."""
        return self.sign * self.previous(self.sign)

    def previous(self, values: np.ndarray) -> np.ndarray:
        assert self.position is not None, "the trials were not read in order"
        return np.roll(values, 1) * (self.position > 0)

    def column(self, name: str) -> pd.Series:
        """One of the table's columns, or else a derived one."""
        if name == "stimulus" and self.table[name].hasnans:
            return self.table[name].astype(object).fillna(NO_ANSWER)
        if name in self.table:
            return self.table[name]
        values = {
            "sign": lambda: self.sign,
            "previous_stimulus": lambda: self.previous(self.sign),
            "previous_response": lambda: self.previous(self.response),
            "previous_error": lambda: self.previous(self.outcome < 0),
        }[name]()
        return pd.Series(values.astype(float), self.table.index, name=name)

    def groups(self, columns: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each of `used`, the number of its combination of levels; and a trial of each."""
        codes = (self.levels(name)[0][self.source[self.used]] for name in columns)
        group, examples = combined(0 * self.used, *codes)
        return group, self.used[examples]

    def labels(self, columns: Sequence[str], which: np.ndarray) -> dict[str, np.ndarray]:
        found = {name: self.levels(name) for name in columns}
        return {
            n: np.array([*labels, None])[codes[self.source[which]]]
            for n, (codes, labels) in found.items()
        }

    def levels(self, name: str) -> tuple[np.ndarray, list[str]]:
        """A column, coded once for all the models that ask."""
        return self._levels.get(name) or self._levels.setdefault(name, coded(self.column(name)))

    @cached_property
    def _levels(self) -> dict[str, tuple[np.ndarray, list[str]]]:
        return {}

    def sorted_times(self, group: np.ndarray) -> np.ndarray:
        """The measured times, in order of their group and then of size."""
        rt = self.rt[self.measured]
        by_time = np.argsort(rt)
        narrow = group[by_time].astype(np.min_scalar_type(group.max()))  # for a radix sort
        return rt[by_time[np.argsort(narrow, kind="stable")]]

    @cached_property
    def stray_range(self) -> list[np.ndarray]:
        """For each trial: where strays begin, where most of them end, and where the rest do.

        They run from the earliest time that is measured to the person's slowest response. From the
        fastest response instead, they could stand in for a participant's errors. Among thousands of
        trials, a few slow decisions outlast the strays and would thin them out, so most end before
        the `far_share` of trials.
        """
        person = self.person[self.measured]
        counts, times = np.bincount(person, minlength=self.people), self.sorted_times(person)
        found = [self.earliest]
        for share in (self.far_share, 0):
            end = times[np.cumsum(counts) - 1 - (share * counts).astype(int)][self.person]
            found.append(np.maximum(np.minimum(end, self.latest), self.earliest + 1e-3))
        return found

    def history(self, by: Sequence[str], difficulty: Sequence[str] = ()) -> History:
        assert self.position is not None, "the trials were not read in order"
        group, groups = groups_of(self.table, list(by))
        return History(
            positions(self.position, self.sign != 0),
            self.transition,
            self.outcome,
            np.where((self.fate == Fate.MEASURED) & (self.sign != 0), self.rt, np.nan),
            group[self.source],
            groups,
            grouped(self.table, difficulty)[self.source],
        )

    def take(self, which: np.ndarray) -> "Trials":
        """These trials, which must be whole blocks if their order matters."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(
            self, **{k: v[which] for k, v in arrays.items() if isinstance(v, np.ndarray)}
        )

    def of_person(self, person: int) -> "Trials":
        own = self.take(np.flatnonzero(self.person == person))
        return replace(own, person=0 * own.person)

    def copies(self, count: int) -> "Trials":
        """The same trials again, as those of further people."""
        again = self.take(np.tile(np.arange(len(self.rt)), count))
        copy = np.repeat(np.arange(count), len(self.rt))
        return replace(again, person=again.person + self.people * copy)

    def without(self, which: np.ndarray) -> "Trials":
        """With these trials as history only."""
        return replace(self, fate=np.where(which, Fate.SET_ASIDE, self.fate))

    def answered(self, upper: np.ndarray, rt: np.ndarray) -> "Trials":
        """With other responses, held to the same limits. A time of NaN is no response."""
        reasons = [self.fate == Fate.SET_ASIDE, np.isnan(rt), rt > self.latest, rt < self.earliest]
        fates = [Fate.SET_ASIDE, Fate.UNANSWERED, Fate.SLOW, Fate.FAST]
        response = np.where(np.isnan(rt), 0, np.where(upper, 1, -1))
        return replace(
            self, response=response, rt=rt, fate=np.select(reasons, fates, Fate.MEASURED)
        )


def read_trials(
    table: pd.DataFrame,
    upper: object,
    screen: Screen,
    columns: Sequence[str] = (),
    in_order: bool = False,
    apart: bool = False,
) -> Trials:
    """`columns` are those that will be used. If `apart`, each participant is a person."""
    position = None
    if in_order or any(name in DERIVED[1:] and name not in table for name in columns):
        succession = Succession.of(table)
        table, position = table.iloc[succession.order], succession.position
    fate, earliest, latest = screen(table, columns)
    if not (fate == Fate.MEASURED).any():
        raise no_response(screen)
    rt, (codes, labels) = response_times(table), coded(table["response"])
    given = [labels[code] for code in np.flatnonzero(np.bincount(codes[~np.isnan(rt)]))]
    answers = _answers(given, table, upper)
    response = np.where(
        np.isnan(rt), 0, np.array([2 * (t == answers[1]) - 1 for t in labels])[codes]
    )
    source = np.arange(len(table))
    person = grouped(table, ["participant"] * apart)
    return Trials(table, answers, source, person, response, rt, fate, earliest, latest, position)


def _answers(given: list[str], table: pd.DataFrame, upper: object) -> tuple[str, str]:
    """`upper` may be both answers, lower first, where they are known already."""
    if isinstance(upper, tuple):
        return upper
    if len(given) == 1:  # as from someone who made no error
        shown = coded(table["stimulus"])[1] if "stimulus" in table else []
        if isinstance(table["response"].dtype, pd.CategoricalDtype):
            shown = [label(answer) for answer in table["response"].cat.categories]
        given = sorted(
            {*given, *(ACCURACY_CODED if given[0] in ACCURACY_CODED else shown)}, key=order
        )
    if len(given) != 2:
        raise InputError(
            f"The model needs trials of exactly two responses, but these have {len(given)}: "
            f"{', '.join(given[:6])}."
        )
    wanted = UPPER_ANSWERS if upper is None else (label(upper).casefold(),)
    for index, answer in enumerate(given):
        if answer.casefold() in wanted:
            return given[1 - index], answer
    if upper is ...:  # either will do
        usual = given[0].casefold() in UPPER_ANSWERS
        return given[usual], given[not usual]
    if upper is None:
        raise InputError(f"Say which response is at the upper boundary: upper={given[1]!r}?")
    raise InputError(f"upper is {upper!r}, which no response is. {suggestion(upper, given)}")
