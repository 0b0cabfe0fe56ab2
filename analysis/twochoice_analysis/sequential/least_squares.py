"""The paper's method: least squares on 19 means for each condition (its equation 10)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from twochoice_analysis.sequential.descent import Evaluation, Objective, Point, Space
from twochoice_analysis.sequential.expectation import expected_means
from twochoice_analysis.sequential.history import History
from twochoice_analysis.sequential.measures import paper_means
from twochoice_analysis.sequential.models import Model, Values
from twochoice_analysis.sequential.search import Search

STEP = 1e-6
EXACT_FIT = 1e-14


class LeastSquares(Search):
    """Data and model are both averaged over those participants who have trials behind a mean."""

    heat = 10

    def __init__(self, history: History) -> None:
        super().__init__(history, {"st": 0.0, "contaminants": 0.0})
        levels = len(history.levels)
        cells = history.cells.merge(pd.DataFrame({"difficulty level": range(levels)}), how="cross")
        self.split = replace(history, cell=history.cell * levels + history.level, cells=cells)
        means = paper_means(self.split)
        self.filled = means["n"].to_numpy() > 0
        groups = means[self.filled].groupby([*cells.columns[1:], "measure", "label"])
        self.group, self.observed = groups.ngroup().to_numpy(), groups["mean"].mean().to_numpy()
        self.size = len(self.observed)

    def explore(self, model: Model, start: Values, evaluations: int) -> Point:
        return self.space(model).descend(self._objective(), start, 0.05, evaluations)

    def improve(self, space: Space, start: Values) -> Point:
        return space.descend(self._objective(), start, 1e-3, 15)

    def residuals(self, model: Model, p: Values) -> np.ndarray:
        expected = expected_means(self.split, model, p)[self.filled]
        return np.bincount(self.group, expected) / np.bincount(self.group) - self.observed

    def _objective(self) -> Objective:
        """Minus the log-likelihood of normal residuals, which rises with their sum of squares."""
        least = np.inf

        def objective(model: Model, p: Values, free: np.ndarray) -> Evaluation:
            nonlocal least
            residuals = self.residuals(model, p)
            variance = residuals @ residuals / self.size + EXACT_FIT
            slopes = np.zeros((len(free), self.size))
            if variance < least:  # an uphill step is not taken, so it needs no slopes
                least = variance
                for row, nudge in enumerate(STEP * np.eye(len(p.vector))[free]):
                    slopes[row] = (
                        self.residuals(model, Values.of(p.vector + nudge)) - residuals
                    ) / STEP
            value = self.size / 2 * (np.log(2 * np.pi * variance) + 1)
            return value, slopes @ residuals / variance, slopes @ slopes.T / variance

        return objective
