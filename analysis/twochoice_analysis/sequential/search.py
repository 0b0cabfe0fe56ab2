"""Finds each model's optimum, building on those of the models nested in it."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from twochoice_analysis.sequential import starts
from twochoice_analysis.sequential.descent import Point, Space, lowest
from twochoice_analysis.sequential.history import History
from twochoice_analysis.sequential.models import MODELS, Model, Values

FINALISTS = 2
MOST_ROUNDS = 8
SETTLED = 0.02  # in log-likelihood


class Search(ABC):
    """The starts race on a rough objective, and the winner is refined. Nothing is random."""

    size: int
    """How many observations are fitted."""
    heat: int
    """The evaluations that every start gets."""

    def __init__(
        self, history: History, fixed: dict[str, float], latest_onset: float = np.inf
    ) -> None:
        self.history, self.fixed, self.latest_onset = history, fixed, latest_onset
        self.found: dict[Model, Point] = {}

    @abstractmethod
    def explore(self, model: Model, start: Values, evaluations: int) -> Point: ...

    @abstractmethod
    def improve(self, space: Space, start: Values) -> Point:
        """One round on the exact objective."""

    def approach(self, space: Space, rough: Values) -> Values:
        """Where the first round begins."""
        return rough

    def space(self, model: Model) -> Space:
        return Space(model, len(self.history.levels), self.fixed, self.latest_onset)

    def optimum(self, model: Model) -> Point:
        if model not in self.found:
            best = self.refine(model, self._race(model))
            for name in model.nests:
                if (nested := self.optimum(MODELS[name])).value < best.value:
                    best = lowest(self.refine(model, nested.p), nested)
            self.found[model] = best
        return self.found[model]

    def refine(self, model: Model, rough: Values) -> Point:
        """At a kink no slope vanishes, so convergence means that a fresh round gains nothing."""
        space = self.space(model)
        best = Point(self.approach(space, rough), np.inf)
        for _ in range(MOST_ROUNDS):
            previous, best = best, self.improve(space, best.p)
            if previous.value - best.value < SETTLED:
                return replace(best, converged=True)
        return replace(best, converged=False)

    def _race(self, model: Model) -> Values:
        heat = [self.explore(model, start, self.heat) for start in self._starts(model)]
        leaders = sorted(heat, key=lambda point: point.value)[:FINALISTS]
        best = lowest(*(self.explore(model, point.p, 2 * self.heat) for point in leaders))
        others = (
            self.explore(model, p, 3 * self.heat) for p in starts.second_thoughts(best.p, model)
        )
        return lowest(best, *others).p

    def _starts(self, model: Model) -> list[Values]:
        if not model.nests:
            return [starts.without_history(self.history)]
        plain = self.optimum(MODELS["no-history"]).p
        if "z_up" in model.without:
            return starts.with_priming(plain)
        if "k" in model.without:
            return starts.with_adjustment(self.history, plain)
        primed, adjusted = (self.optimum(MODELS[n]).p for n in ("priming-only", "threshold-only"))
        both = adjusted._replace(k=primed.k, offset=primed.offset, delta=primed.delta)
        fresh = starts.with_priming(starts.without_history(self.history))[0]
        return [
            both,
            *starts.with_adjustment(self.history, primed)[:3],
            *starts.with_adjustment(self.history, fresh)[::3],
        ]
