"""One downhill run of the optimiser, within the values that a model allows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from twochoice_analysis.likelihood import LEAST_CONTAMINANTS, LEAST_SPREAD, MOST_CONTAMINANTS
from twochoice_analysis.optimiser import linear, minimise
from twochoice_analysis.sequential.models import Model, Values

Evaluation = tuple[float, np.ndarray, np.ndarray]
Objective = Callable[[Model, Values, np.ndarray], Evaluation]
"""Minus a log-likelihood, with its gradient and curvature over the parameters at these indices."""

BOUNDS = {
    "st": (LEAST_SPREAD, np.inf),
    "k": (0.0, np.inf),
    "delta": (0.0, 0.995),
    "z_down": (0.0, np.inf),
    "z_up": (0.0, np.inf),
    "z_max": (1e-3, 100.0),
    "contaminants": (LEAST_CONTAMINANTS, MOST_CONTAMINANTS),
    "snr": (1e-4, 1e4),
}


@dataclass(frozen=True)
class Point:
    p: Values
    value: float
    converged: bool = False


def lowest(*points: Point) -> Point:
    return min(points, key=lambda point: point.value)


class Space:
    """A model's free parameters, and the linear constraints `matrix @ vector >= least` on them.

    The onset is the shortest non-decision time, ter - st / 2.
    """

    def __init__(
        self, model: Model, levels: int, fixed: Mapping[str, float], latest_onset: float = np.inf
    ) -> None:
        self.model, self.latest_onset = model, latest_onset
        self.fixed = {**fixed, **dict.fromkeys(model.without, 0.0)}
        self.names = np.array(Values._fields + ("snr",) * (levels - 1))
        self.free = np.flatnonzero(~np.isin(self.names, list(self.fixed)))
        self.low, self.high = np.transpose([BOUNDS.get(n, (-np.inf, np.inf)) for n in self.names])

        unit = np.eye(len(self.names))
        e = Values(*unit[: len(Values._fields)])
        onset = e.ter - e.st / 2
        index = Values._fields.index
        # Each rule has the parameter that it is said to hold back, its row and its least value.
        rules = [(i, unit[i], self.low[i]) for i in self.free]
        rules += [(i, -unit[i], -self.high[i]) for i in self.free]
        rules += [(index("ter"), onset, 0.0), (-1, -onset, -self.latest_onset)]
        # A step that spans the threshold's whole range cannot be told from a larger one.
        for name, step in (("z_down", e.z_down), ("z_up", e.z_up)):
            owner = index("z_max" if name in self.fixed else name)
            rules += [(owner, e.z_max - e.k / 2 - sign * e.offset - step, 0.0) for sign in (1, -1)]
        rules = [rule for rule in rules if np.isfinite(rule[2])]
        self.owners, self.matrix, self.least = map(np.array, zip(*rules, strict=True))

    def inside(self, p: Values) -> Values:
        """`p`, moved within the constraints if need be."""
        p = Values.of(np.clip(p.vector, self.low, self.high))._replace(**self.fixed)
        z_max = max(p.z_max, p.floor)
        room, onset = z_max - p.floor, p.ter - p.st / 2
        if onset > self.latest_onset + 1e-9:
            onset = 0.99 * self.latest_onset
        steps = {"z_down": min(p.z_down, room), "z_up": min(p.z_up, room)}
        return p._replace(ter=max(onset, 0) + p.st / 2, z_max=z_max, **steps)

    def descend(
        self,
        objective: Objective,
        start: Values,
        tolerance: float,
        most_evaluations: int,
        hold: tuple[str, ...] = (),
    ) -> Point:
        free = self.free[~np.isin(self.names[self.free], hold)]
        origin = self.inside(start).vector
        x = origin[free]
        origin[free] = 0

        def values(x: np.ndarray) -> Values:
            vector = origin.copy()
            vector[free] = np.clip(x, self.low[free], self.high[free])  # rounding may overshoot
            return Values.of(vector)

        rows = self.matrix[:, free].any(axis=1)
        constraints = linear(self.matrix[rows][:, free], (self.least - self.matrix @ origin)[rows])
        found = minimise(
            lambda x: objective(self.model, values(x), free),
            *(x, constraints, tolerance, most_evaluations),
        )
        return Point(values(found.x), found.value, found.converged)

    def active(self, p: Values) -> np.ndarray:
        """Which constraints hold `p` back."""
        return (self.matrix @ p.vector - self.least < 1e-8) & (self.owners >= 0)
