"""The chances of what was observed, under any model, with contaminants and limits of time.

A trial is a lapse, which is late; or a fast guess; or a stray, at a time that is uniform up to the
slowest response; or else it comes from the process. Guesses and strays are either response.

A trial that is too slow or unanswered is known to be late, and counts as that. One that is too fast
is dropped, and chances are conditional on that.
"""

import numpy as np

from twochoice_analysis.data.levels import combined
from twochoice_analysis.data.trials import Trials
from twochoice_analysis.models.kernel.lanes import WIDTH
from twochoice_analysis.models.kernel.mixing import mix
from twochoice_analysis.models.model import Model

GUESSES_S = 0.04, 0.3  # their density is a parabola between these times
FAR_STRAYS = 0.1
LEAST_MASS = 1e-4  # below this the kernel's absolute error would show, and a fit could chase it
TAIL = 10  # responses, which show how fast the tail falls


class Observations:
    """Responses at given times, or by given times if `cumulative`; and then late trials.

    Each is in the circumstances of one of the `trials`, whose process is its `row`.
    """

    def __init__(
        self,
        model: Model,
        trials: Trials,
        row: np.ndarray,
        answered: tuple[np.ndarray, np.ndarray, np.ndarray],
        late: np.ndarray,
        cumulative: bool = False,
    ) -> None:
        which, upper, rt = answered
        self.model, self.cumulative = model, cumulative
        self.trial = np.append(which, late)
        self.row, self.person = row[self.trial], trials.person[self.trial]
        self.responses = model.responses(row[which], upper, rt)
        self.late = _Limit(model, row[late], trials.latest[late]) if len(late) else None

        self.earliest = self.latest = None
        self.mass = np.empty(0, int)
        limits = trials.earliest[self.trial], trials.latest[self.trial]
        if (trimmed := is_trimmed(trials)) or limits[0].any():
            self.earliest = _Limit(model, self.row, *limits[: 1 + trimmed])
            self.mass = self.earliest.index
            if trimmed:
                self.latest = _Limit(model, self.row, *limits, time=1)

        low, *ends = (end[which] for end in trials.stray_range)
        self.others = np.zeros((len(self.trial), 3))
        self.others[len(which) :, 0] = 1
        self.others[: len(which), 1] = _guesses(rt, low, cumulative) / 2
        for share, end in zip((1 - FAR_STRAYS, FAR_STRAYS), ends, strict=True):
            within = np.clip(rt - low, 0, end - low) if cumulative else rt <= end
            self.others[: len(which), 2] += share / 2 * within / (end - low)

    @classmethod
    def of(cls, model: Model, trials: Trials, row: np.ndarray) -> "Observations":
        """In the order of `trials.used`."""
        which = trials.measured
        return cls(
            model, trials, row, (which, trials.response[which] > 0, trials.rt[which]), trials.late
        )

    def chances(self, processes: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each one's chance with its derivatives by the process; and those by the shares."""
        found = (self.responses.cumulative if self.cumulative else self.responses.density)(
            processes
        )
        if self.late:
            found = np.vstack([found, self.late.after(processes)[self.late.index]])
        by_shares = np.empty((len(found), 3))
        mix(found, self._masses(processes), self.mass, self.others, shares, self.person, by_shares)
        return found, by_shares

    def _masses(self, processes: np.ndarray) -> np.ndarray:
        outside = [self.latest.after(processes)] if self.latest else []
        if self.earliest and self.earliest.last > self.model.soonest(processes):
            outside.append(self.earliest.before(processes))
        if not outside:
            return np.empty((0, WIDTH))
        masses = np.eye(WIDTH)[0] - sum(outside)
        masses[masses[:, 0] < LEAST_MASS] = LEAST_MASS * np.eye(WIDTH)[0]
        return masses


class _Limit:
    """The distinct combinations of a process and some times, for either response."""

    def __init__(self, model: Model, row: np.ndarray, *times: np.ndarray, time: int = 0) -> None:
        codes = (
            np.unique(each, return_inverse=True)[1] for each in times if each.min() < each.max()
        )
        self.index, examples = combined(row, *codes)
        rt, upper = times[time][examples], np.repeat([False, True], len(examples))
        self.responses = model.responses(np.tile(row[examples], 2), upper, np.tile(rt, 2))
        self.last = rt.max()

    def before(self, processes: np.ndarray) -> np.ndarray:
        return self.responses.cumulative(processes).reshape(2, -1, WIDTH).sum(axis=0)

    def after(self, processes: np.ndarray) -> np.ndarray:
        return self.responses.survival(processes).reshape(2, -1, WIDTH).sum(axis=0)


def is_trimmed(trials: Trials) -> bool:
    """Whether responses run up to the latest time, and yet none is late.

    The late ones were then removed beforehand, and chances are conditional on that.
    """
    if len(trials.late) or np.isinf(trials.latest).any():
        return False
    gaps = np.sort((trials.latest - trials.rt)[trials.measured])[: TAIL + 1]
    return bool(gaps[0] <= 3 * (gaps[-1] - gaps[:-1]).sum() / TAIL)


def guess_times(low: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Times drawn from the guesses' distribution, after `low`."""
    done = rng.uniform(_guessed_by(low), 1)
    return GUESSES_S[0] + np.ptp(GUESSES_S) * (0.5 - np.sin(np.arcsin(1 - 2 * done) / 3))


def _guesses(rt: np.ndarray, low: np.ndarray, cumulative: bool) -> np.ndarray:
    left = np.maximum(1 - _guessed_by(low), 1e-3)
    if cumulative:
        return np.maximum(_guessed_by(rt) - _guessed_by(low), 0) / left
    return 6 * _progress(rt) * (1 - _progress(rt)) / (GUESSES_S[1] - GUESSES_S[0]) / left


def _guessed_by(rt: np.ndarray) -> np.ndarray:
    x = _progress(rt)
    return x * x * (3 - 2 * x)


def _progress(rt: np.ndarray) -> np.ndarray:
    return np.clip((rt - GUESSES_S[0]) / (GUESSES_S[1] - GUESSES_S[0]), 0, 1)
