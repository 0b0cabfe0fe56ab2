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
MOST_ROUNDS = 8
SETTLED, PROMISING = 0.02, 30  # in log-likelihood


class MaximumLikelihood(Search):
    def __init__(self, history: History, contaminants: float | None) -> None:
        fixed = {} if contaminants is None else {"contaminants": float(contaminants)}
        # Without contaminants, the fastest answer must leave time for a decision.
        super().__init__(
            history, fixed, np.nanmin(history.rt) - 1e-7 if contaminants == 0 else np.inf
        )
        self.likelihood = Likelihood(history)
        self.size = len(self.likelihood.used)

    def explore(self, model: Model, start: Values) -> Point:
        fixed = {"contaminants": max(ROUGH_CONTAMINANTS, self.fixed.get("contaminants", 0))}
        return self._blurred(Space(model, len(start.snr), fixed), start, ROUGH_BLUR)

    def refine(self, model: Model, start: Values) -> Point:
        space = self.space(model)
        descend = partial(space.descend, self.likelihood)
        p = self._blurred(space, start, FINE_BLUR).p
        if len(self._instant(model, p)[0]):
            p = p._replace(st=p.st + 0.004)  # so as to come at the cliffs from below
        best = Point(p, np.inf)
        for _ in range(MOST_ROUNDS):
            previous, p = best.value, best.p
            p = p._replace(z_up=min(p.z_up, self.useful_rise(p)))
            if len(self._instant(model, p)[0]):
                best = self._best_ends(space, descend(p, 1e-3, 8))
                best = descend(best.p, 1e-3, 15, hold=("ter", "st"))
            else:
                best = descend(p, 1e-4, 30)
            # The floor has a kink at no offset, which can leave an optimum on each side.
            if best.p.offset and best.p.z_down:
                mirrored = self._at(space, best.p._replace(offset=-best.p.offset))
                if mirrored.value < best.value + PROMISING:
                    best = lowest(best, descend(mirrored.p, 1e-3, 8, hold=("ter", "st")))
            if previous - best.value < SETTLED:
                return replace(best, converged=True)
        return replace(best, converged=False)

    def _blurred(self, space: Space, start: Values, blur: float) -> Point:
        likelihood = partial(self.likelihood, blur=blur)
        point = space.descend(likelihood, start._replace(z_max=start.z_max - blur), 0.05, 20)
        return replace(point, p=point.p._replace(z_max=point.p.z_max + blur))

    def useful_rise(self, p: Values) -> float:
        """Once every error restores z_max, a larger z_up changes nothing and has no slope."""
        threshold = trial_states(self.history, p)[1][0]
        return float(np.max(p.z_max - threshold[self.history.outcome < 0], initial=0))

    def _instant(self, model: Model, p: Values) -> tuple[np.ndarray, np.ndarray]:
        """The RTs of decisions that take almost no time, and the distances that they cross."""
        bias, threshold = (rows[0] for rows in trial_states(self.history, p))
        start = 0 if model.primes_drift else bias
        distance = (threshold - self.history.outcome * start) * np.sqrt(p.snr.mean())
        instant = (distance < INSTANT) & ~np.isnan(self.history.rt)
        return self.history.rt[instant], distance[instant]

    def _best_ends(self, space: Space, best: Point) -> Point:
        rt, distance = self._instant(space.model, best.p)
        # The early end does best just short of an RT, by the time that its decision needs.
        for side, feet in ((1, rt), (-1, rt - 2e-6 - (distance / 1e4) ** (2 / 3))):
            p = best.p
            outward = np.unique(side * (feet - p.ter) - p.st / 2)
            outward = outward[abs(outward) < CLIFF_REACH_S]
            here = np.searchsorted(outward, 0)
            for move in outward[max(here - CLIFFS_INSIDE, 0) : here + CLIFFS_OUTSIDE]:
                moved = p._replace(ter=p.ter + side * move / 2, st=p.st + move)
                best = lowest(best, self._at(space, moved))
        return best

    def _at(self, space: Space, p: Values) -> Point:
        p = space.inside(p)
        return Point(p, -self.likelihood.scores(space.model, p)[0].sum())
