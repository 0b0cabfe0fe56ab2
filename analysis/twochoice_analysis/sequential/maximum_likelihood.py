"""The search for the maximum of a likelihood that has kinks and cliffs.

The kinks, where a threshold meets a bound, are mild. The cliffs are not. After a long run at the
lowest threshold, the start all but touches it, so the decision takes no time and the RT must fall
within the range of non-decision times. Each such trial near an end of that range makes a cliff.
The search first blurs them away by keeping the thresholds clear of the start. It then tries the
foot of each nearby cliff in turn.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from twochoice_analysis.sequential.descent import Point, Space, lowest
from twochoice_analysis.sequential.history import History
from twochoice_analysis.sequential.models import Model, Values
from twochoice_analysis.sequential.search import Search
from twochoice_analysis.sequential.trial_likelihood import Likelihood, trial_states

ROUGH_BLUR, FINE_BLUR = 0.015, 0.003  # in scaled units, which are seconds
ROUGH_CONTAMINANTS = 0.01  # so that no single trial can steer the exploration
INSTANT = 0.03  # from start to boundary, at unit noise: crossed in about a millisecond
CLIFF_REACH_S, CLIFFS_OUTSIDE, CLIFFS_INSIDE = 0.01, 5, 3
CLIFF_MARGIN_S = 0.004  # so as to come at the cliffs from their feet
PROMISING, PROMISING_FOOT = 10, 2  # in log-likelihood


class MaximumLikelihood(Search):
    heat = 6

    def __init__(self, history: History, contaminants: float | None) -> None:
        fixed = {} if contaminants is None else {"contaminants": float(contaminants)}
        # Without contaminants, the fastest answer must leave time for a decision.
        super().__init__(
            history, fixed, np.nanmin(history.rt) - 1e-7 if contaminants == 0 else np.inf
        )
        self.likelihood = Likelihood(history)
        self.size = len(self.likelihood.used)

    def explore(self, model: Model, start: Values, evaluations: int) -> Point:
        fixed = {"contaminants": max(ROUGH_CONTAMINANTS, self.fixed.get("contaminants", 0))}
        return self._blurred(Space(model, len(start.snr), fixed), start, ROUGH_BLUR, evaluations)

    def approach(self, space: Space, rough: Values) -> Values:
        p = self._blurred(space, rough, FINE_BLUR, 15).p
        return p._replace(st=p.st + CLIFF_MARGIN_S) if self._cliffs(space, p).size else p

    def improve(self, space: Space, start: Values) -> Point:
        start = start._replace(z_up=min(start.z_up, self.useful_rise(start)))
        best = self._descend(space, start, 20)
        for side in (1, -1):
            best = self._try(space, best, self._feet(space, best.p, side), PROMISING_FOOT)
        if best.p.offset and best.p.z_down:
            # The floor has a kink at an offset of zero: the optimum may lie just across, or on it.
            best = self._try(space, best, [best.p._replace(offset=-best.p.offset)], PROMISING)
            on_kink = replace(space, fixed={**space.fixed, "offset": 0.0})
            best = self._try(on_kink, best, [best.p], PROMISING_FOOT)
        return best

    def useful_rise(self, p: Values) -> float:
        """Once every error restores z_max, a larger z_up changes nothing and has no slope."""
        threshold = trial_states(self.history, p)[1][0]
        return float(np.max(p.z_max - threshold[self.history.outcome < 0], initial=0))

    def _blurred(self, space: Space, start: Values, blur: float, evaluations: int) -> Point:
        likelihood = partial(self.likelihood, blur=blur)
        point = space.descend(
            likelihood, start._replace(z_max=start.z_max - blur), 0.05, evaluations
        )
        return replace(point, p=point.p._replace(z_max=point.p.z_max + blur))

    def _descend(self, space: Space, start: Values, evaluations: int) -> Point:
        """Between the nearest cliffs, where the likelihood is smooth."""
        start = space.inside(start)
        early, late = self._cliffs(space, start)
        onset = early[early > start.ter - start.st / 2 - 1e-9].min(initial=space.latest_onset)
        end = late[late < start.ter + start.st / 2 + 1e-9].max(initial=-np.inf)
        between = replace(space, latest_onset=onset, earliest_end=end)
        return between.descend(self.likelihood, start, 1e-3, evaluations)

    def _try(self, space: Space, best: Point, others: list[Values], margin: float) -> Point:
        """Descends from the best of `others`, if it comes within `margin` of the best so far."""
        inside = map(space.inside, others)
        points = [Point(p, -self.likelihood.scores(space.model, p)[0].sum()) for p in inside]
        if points and (other := lowest(*points)).value < best.value + margin:
            return lowest(best, self._descend(space, other.p, 8))
        return best

    def _cliffs(self, space: Space, p: Values) -> np.ndarray:
        """Where the early and the late end of non-decision time just admit each instant trial."""
        bias, threshold = (rows[0] for rows in trial_states(self.history, p))
        start = 0 if space.model.primes_drift else bias
        distance = (threshold - self.history.outcome * start) * np.sqrt(p.snr.mean())
        instant = (distance < INSTANT) & ~np.isnan(self.history.rt)
        rt, needed = self.history.rt[instant], 2e-6 + (abs(distance[instant]) / 2e4) ** (2 / 3)
        return np.array([rt - needed, rt])

    def _feet(self, space: Space, p: Values, side: int) -> list[Values]:
        """`p` with its early (-1) or late (1) end moved to each of the next cliffs."""
        outward = np.unique(side * (self._cliffs(space, p)[int(side > 0)] - p.ter) - p.st / 2)
        outward = outward[(abs(outward) > 1e-5) & (abs(outward) < CLIFF_REACH_S)]
        here = np.searchsorted(outward, 0)
        moves = outward[max(here - CLIFFS_INSIDE, 0) : here + CLIFFS_OUTSIDE]
        return [p._replace(ter=p.ter + side * move / 2, st=p.st + move) for move in moves]
