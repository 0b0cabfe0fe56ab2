"""One downhill run of the optimiser, within the values that a model allows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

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
NOBODY = -1


@dataclass(frozen=True)
class Point:
    p: Values
    value: float
    converged: bool = False


def lowest(*points: Point) -> Point:
    return min(points, key=lambda point: point.value)


@dataclass(frozen=True)
class Space:
    """A model's free parameters, and the linear constraints on them."""

    model: Model
    levels: int
    fixed: Mapping[str, float]
    latest_onset: float = np.inf
    earliest_end: float = -np.inf
    """Limits to the ends of the range of non-decision times, ter - st / 2 and ter + st / 2."""

    @cached_property
    def names(self) -> np.ndarray:
        return np.array(Values._fields + ("snr",) * (self.levels - 1))

    @cached_property
    def held(self) -> dict[str, Any]:
        return {**self.fixed, **dict.fromkeys(self.model.without, 0.0)}

    @cached_property
    def free(self) -> np.ndarray:
        return np.flatnonzero([name not in self.held for name in self.names])

    @cached_property
    def bounds(self) -> np.ndarray:
        return np.transpose([BOUNDS.get(name, (-np.inf, np.inf)) for name in self.names])

    @cached_property
    def rules(self) -> tuple[np.ndarray, ...]:
        """The parameter that each constraint is said to hold back; and matrix @ vector >= least."""
        unit, index = np.eye(len(self.names)), Values._fields.index
        e = Values(*unit[: len(Values._fields)])
        rules = [
            *((i, unit[i], self.bounds[0, i]) for i in self.free),
            *((i, -unit[i], -self.bounds[1, i]) for i in self.free),
            (index("ter"), e.ter - e.st / 2, 0.0),
            (NOBODY, e.st / 2 - e.ter, -self.latest_onset),
            (NOBODY, e.ter + e.st / 2, self.earliest_end),
        ]
        # A step that spans the threshold's whole range cannot be told from a larger one.
        for name, step in (("z_down", e.z_down), ("z_up", e.z_up)):
            owner = index("z_max" if name in self.held else name)
            rules += [(owner, e.z_max - e.k / 2 - sign * e.offset - step, 0.0) for sign in (1, -1)]
        return tuple(map(np.array, zip(*(r for r in rules if np.isfinite(r[2])), strict=True)))

    def reached(self, p: Values) -> tuple[np.ndarray, np.ndarray]:
        """Which free parameters are at a bound, and the constraints that hold them there."""
        owners, matrix, least = self.rules
        active = (matrix @ p.vector - least < 1e-8) & (owners != NOBODY)
        return np.isin(self.free, owners[active]), matrix[active][:, self.free]

    def inside(self, p: Values) -> Values:
        """`p`, moved within the constraints if need be."""
        p = self._bounded(p.vector)
        z_max = max(p.z_max, p.floor)
        room, onset = z_max - p.floor, p.ter - p.st / 2
        if onset > self.latest_onset + 1e-9:
            onset = 0.99 * self.latest_onset
        p = p._replace(z_down=min(p.z_down, room), z_up=min(p.z_up, room))
        return p._replace(ter=max(onset, 0) + p.st / 2, z_max=z_max)

    def descend(
        self, objective: Objective, start: Values, tolerance: float, evaluations: int
    ) -> Point:
        origin, free = self.inside(start).vector, self.free
        x, origin[free] = origin[free], 0
        spread = np.eye(len(origin))[:, free]
        _, matrix, least = self.rules
        found = minimise(
            lambda x: objective(self.model, self._bounded(origin + spread @ x), free),
            x,
            linear(matrix[:, free], least - matrix @ origin),
            tolerance,
            evaluations,
        )
        return Point(self._bounded(origin + spread @ found.x), float(found.value))

    def _bounded(self, vector: np.ndarray) -> Values:
        return Values.of(np.clip(vector, *self.bounds))._replace(**self.held)
