"""The likelihood of every trial."""

from copy import copy

import numpy as np

from twochoice_analysis.data.trials import Trials
from twochoice_analysis.inference.observations import Observations
from twochoice_analysis.inference.processes import Chances, Processes
from twochoice_analysis.models.kernel.mixing import LEAST_PROBABILITY
from twochoice_analysis.models.layout import Layout

Terms = tuple[float, np.ndarray, np.ndarray]
"""An objective on the scale of minus a log-likelihood, its gradient, and about its Hessian."""
IMPOSSIBLE = 1e4  # for a trial with no chance, which has no slope either: no step may buy that
NUDGE = 1e-4  # of a coefficient's typical size


class Likelihood:
    def __init__(self, layout: Layout, trials: Trials) -> None:
        self.layout, self.trials, self.processes = layout, trials, Processes(layout, trials)
        self.observations = Observations.of(layout.model, trials, self.processes.row)
        self.size = len(trials.used)

    def of(self, layout: Layout) -> "Likelihood":
        """For other coefficients over the same rows."""
        other = copy(self)
        other.layout, other.processes = layout, Processes(layout, self.trials)
        return other

    def __call__(self, x: np.ndarray) -> Terms:
        """The curvature is the outer product of the trials' scores."""
        chances = self.processes.move_to(x).chances(self.observations)
        gradient, curvature = chances.products(1 / chances.values)
        impossible = np.count_nonzero(chances.values <= LEAST_PROBABILITY)
        return IMPOSSIBLE * impossible - np.log(chances.values).sum(), -gradient, curvature

    def by_trial(self, x: np.ndarray) -> np.ndarray:
        """The log-likelihood of each of `trials.used`."""
        return np.log(self.processes.move_to(x).chances(self.observations).values)

    def by_person(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each person's log-likelihood and its gradient. `x` has a row for each."""
        logs, gradient = self._for_people(x)
        return np.bincount(self.observations.person, logs, len(x)), gradient

    def of_all(self, x: np.ndarray) -> tuple[float, np.ndarray]:
        """The same, with the sum of their log-likelihoods."""
        logs, gradient = self._for_people(x)
        return logs.sum(), gradient

    def _for_people(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = self.processes.move_to(x).chances(self.observations)
        weights = 1 / chances.values
        return -np.log(weights), chances.slopes(weights, self.observations.person, len(x))

    def information(self, x: np.ndarray) -> np.ndarray:
        """Minus the Hessian, by differences of the gradient, for a model without memory.

        Rows are then independent, so one nudge serves all coefficients that share none. A chance
        is linear in each share of the mixture, so among those the scores' products serve.
        """
        layout, steps = self.layout, NUDGE * self.layout.sizes
        row, applies = layout.row[self.observations.trial], layout.design != 0

        def by_row(chances: Chances) -> np.ndarray:
            return chances.slopes(1 / chances.values, row, len(applies))

        chances = self.processes.move_to(x).chances(self.observations)
        here, information = by_row(chances), chances.products(1 / chances.values)[1]
        own_count = len(self.processes.nudged.sizes)
        for owner in np.unique(layout.owner[:own_count]):
            own = np.flatnonzero(layout.owner == owner)
            for together in [own] if applies[:, own].sum(axis=1).max() == 1 else own[:, None]:
                nudged = x.copy()
                nudged[together] += steps[together]
                change = here - by_row(self.processes.move_to(nudged).chances(self.observations))
                information[together] = applies[:, together].T @ change / steps[together, None]
        information[own_count:, :own_count] = information[:own_count, own_count:].T
        return (information + information.T) / 2
