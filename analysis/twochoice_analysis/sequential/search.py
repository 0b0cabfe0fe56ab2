"""Finds each model's optimum, building on those of the models nested in it."""

from abc import ABC, abstractmethod

import numpy as np

from twochoice_analysis.sequential import starts
from twochoice_analysis.sequential.descent import Point, Space, lowest
from twochoice_analysis.sequential.history import History
from twochoice_analysis.sequential.models import MODELS, Model, Values


class Search(ABC):
    """Every start is explored roughly, and the best is refined. Nothing is left to chance."""

    size: int
    """How many observations are fitted."""

    def __init__(
        self, history: History, fixed: dict[str, float], latest_onset: float = np.inf
    ) -> None:
        self.history, self.fixed, self.latest_onset = history, fixed, latest_onset
        self.found: dict[Model, Point] = {}

    @abstractmethod
    def explore(self, model: Model, start: Values) -> Point: ...

    @abstractmethod
    def refine(self, model: Model, start: Values) -> Point: ...

    def space(self, model: Model) -> Space:
        return Space(model, len(self.history.levels), self.fixed, self.latest_onset)

    def optimum(self, model: Model) -> Point:
        if model not in self.found:
            rough = lowest(*(self.explore(model, start) for start in self._starts(model)))
            best = self.refine(model, rough.p)
            for name in model.nests:
                if (nested := self.optimum(MODELS[name])).value < best.value:
                    best = lowest(self.refine(model, nested.p), nested)
            self.found[model] = best
        return self.found[model]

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
        return [*starts.with_adjustment(self.history, primed), both]
