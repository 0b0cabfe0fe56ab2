"""What fitted coefficients predict, beside what was observed, contaminants and limits included."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from twochoice_analysis.data.levels import combined
from twochoice_analysis.data.trials import Trials
from twochoice_analysis.inference.bins import QUANTILES, response_quantiles
from twochoice_analysis.inference.observations import (
    FAR_STRAYS,
    Observations,
    guess_times,
)
from twochoice_analysis.inference.processes import Processes
from twochoice_analysis.models.layout import Layout

GRID_POINTS = 200
MOST_PROCESSES = 32  # of a condition; past that, evenly spaced trials stand for all


@dataclass(frozen=True)
class Predictions:
    layout: Layout
    trials: Trials
    x: np.ndarray

    @cached_property
    def processes(self) -> Processes:
        return Processes(self.layout, self.trials).move_to(self.x)

    def share_by(self, trial: np.ndarray, upper: np.ndarray, rt: np.ndarray) -> np.ndarray:
        """The chance of a measured response by each time, along the last axis of `rt`."""
        shares = self._cumulative(trial, upper, np.pad(rt, ((0, 0), (1, 0))))
        return shares[:, 1:] - shares[:, :1]

    def ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """For each of `trials.used`: the share of like responses that would be faster; and the
        chances of the lower and of the upper response, in two rows.
        """
        trials, used = self.trials, self.trials.used
        limits = (pd.factorize(each[used])[0] for each in (trials.earliest, trials.latest))
        alike, examples = combined(self.processes.row[used], *limits)
        ends = np.broadcast_to([0, np.inf], (2 * len(examples), 2))
        either = np.tile(used[examples], 2), np.repeat([False, True], len(examples))
        first, last = self._cumulative(*either, ends).T.reshape(2, 2, -1)
        upper = trials.response[used] > 0
        reached = self._cumulative(used, upper, np.nan_to_num(trials.rt[used, None]))[:, 0]
        own = 1 * upper, alike
        rank = (reached - first[own]) / np.maximum((last - first)[own], 1e-12)
        return rank, (last - first)[:, alike]

    def _cumulative(self, trial: np.ndarray, upper: np.ndarray, rt: np.ndarray) -> np.ndarray:
        trials = self.trials
        rt = np.clip(rt, trials.earliest[trial, None], trials.latest[trial, None])
        answered = np.repeat(trial, rt.shape[1]), np.repeat(upper, rt.shape[1]), rt.ravel()
        asked = Observations(
            self.layout.model, trials, self.processes.row, answered, trial[:0], True
        )
        return self.processes.chances(asked).values.reshape(rt.shape)

    def curves(self, group: np.ndarray, times: np.ndarray) -> np.ndarray:
        """The share of each group's trials with a response by each time, in row 2 group + upper."""
        used = self.trials.used
        alike, examples = combined(group, self.processes.row[used])
        counts, owner = np.bincount(alike), group[examples]
        place = np.arange(len(owner)) - np.searchsorted(owner, owner)
        kept = place % -(-np.bincount(owner) // MOST_PROCESSES)[owner] == 0
        trial, counts, owner = used[examples[kept]], counts[kept], owner[kept]
        grid = np.broadcast_to(times, (2 * len(trial), len(times)))
        shares = self.share_by(np.repeat(trial, 2), np.tile([False, True], len(trial)), grid)
        shares = (
            shares.reshape(len(trial), -1) * (counts / np.bincount(owner, counts)[owner])[:, None]
        )
        return np.add.reduceat(shares, np.flatnonzero(np.diff(owner, prepend=-1))).reshape(
            -1, len(times)
        )

    def quantiles(self, group: np.ndarray) -> pd.DataFrame:
        """Each response's share and RT quantiles, indexed by the group of each of `trials.used`."""
        trials = self.trials
        rt, sizes = trials.rt[trials.measured], np.bincount(group)
        grid = np.geomspace(np.quantile(rt, 0.01) / 2, 3 * rt.max(), GRID_POINTS)
        shares = self.curves(group, np.append(grid, np.inf))
        predicted = [np.interp(np.multiply(QUANTILES, row[-1]), row[:-1], grid) for row in shares]
        observed, counts = response_quantiles(trials, group[: len(rt)], len(sizes), inset=1 / 3)
        curve = np.repeat(np.arange(len(counts)), len(QUANTILES))
        return pd.DataFrame(
            {
                "response": np.array(trials.answers)[curve % 2],
                "n": counts[curve],
                "share_observed": counts[curve] / sizes[curve // 2],
                "share_predicted": shares[curve, -1],
                "quantile": np.tile(QUANTILES, len(counts)),
                "rt_observed": observed.ravel(),
                "rt_predicted": np.ravel(predicted),
            },
            index=curve // 2,
        )

    def histograms(self, group: np.ndarray, edges: np.ndarray) -> pd.DataFrame:
        """Each response's density between `edges`, indexed as in `quantiles`."""
        trials, sizes = self.trials, np.repeat(np.bincount(group), 2)
        curve = 2 * group[: len(trials.measured)] + (trials.response[trials.measured] > 0)
        observed = np.histogram2d(
            curve, trials.rt[trials.measured], [np.arange(len(sizes) + 1), edges]
        )[0]
        curve = np.repeat(np.arange(len(sizes)), len(edges) - 1)
        return pd.DataFrame(
            {
                "response": np.array(trials.answers)[curve % 2],
                "rt": np.tile(((edges[:-1] + edges[1:]) / 2).round(6), len(sizes)),
                "density_observed": (observed / sizes[:, None] / np.diff(edges)).ravel(),
                "density_predicted": (np.diff(self.curves(group, edges)) / np.diff(edges)).ravel(),
            },
            index=curve // 2,
        )

    def simulate(self, rng: np.random.Generator, runs: int = 1) -> Trials:
        """The trials with the model's responses in place of those given, `runs` times over."""
        layout, trials = self.layout.copies(runs), self.trials.copies(runs)
        p = layout.values(self.x if self.x.ndim == 1 else np.tile(self.x, (runs, 1)))
        size, (low, near, far) = len(trials.rt), trials.stray_range
        high = np.where(rng.random(size) < FAR_STRAYS, far, near)
        lapse, guess, stray = (
            rng.random(size) < p[name][layout.row] for name in ("lapses", "guesses", "contaminants")
        )
        given = np.where(lapse, 0, np.where(guess | stray, rng.choice([-1, 1], size), np.nan))
        upper, rt = layout.model.simulate(p, layout.row, trials, given, rng)
        rt[stray], rt[guess] = rng.uniform(low[stray], high[stray]), guess_times(low[guess], rng)
        rt[lapse] = np.nan
        return trials.answered(np.where(guess | stray, given > 0, upper), rt)
