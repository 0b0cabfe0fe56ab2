"""The optimiser of all models: damped Gauss-Newton steps under inequality constraints.

Outer products of per-trial scores (Berndt, Hall, Hall & Hausman, 1974) are the right curvature
only where the model is true. Near the optimum, recent steps correct them by the BFGS update,
so that real data converge as fast as simulated data do.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from twochoice_analysis.threads import one_thread

Evaluate = Callable[[np.ndarray], tuple[float, np.ndarray, np.ndarray]]
"""The value, its gradient, and a positive semi-definite stand-in for its Hessian."""
Constraints = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Slacks that must stay at or above zero, and their Jacobian."""

LEAST_DAMPING = 1e-10
NEAR = 1.0  # a gain in log-likelihood; the steps before a larger one tell nothing of the curvature
STALLED = 1e3  # a gain under this many tolerances may be lost in the objective's own error
BOWL = 10  # a rise in log-likelihood, by an optimum's curvature
MEMORY = 12
PATIENCE = 8  # evaluations of a rough objective
OVERSHOOT = 1e-8  # of a constraint


@dataclass(frozen=True)
class Optimum:
    x: np.ndarray
    value: float
    gradient: np.ndarray
    curvature: np.ndarray
    converged: bool
    evaluations: int


@one_thread()
def minimise(
    evaluate: Evaluate,
    start: np.ndarray,
    constraints: Constraints,
    tolerance: float = 1e-6,
    most_evaluations: int = 300,
    longest: np.ndarray | float = np.inf,
    roughness: float = 0.0,
    known: Sequence[Optimum] = (),
) -> Optimum:
    """Goes downhill from a feasible `start` until a full step promises less than `tolerance`.

    No step changes a coordinate by more than `longest`. On an objective with `roughness`, secants
    mislead, and the search also ends once several tries together gain less than that. A search
    that enters the bowl of a `known` optimum ends with that one.
    """
    x = np.array(start, float)
    value, gradient, curvature = evaluate(x)
    slack, jacobian = constraints(x)
    secants: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=0 if roughness else MEMORY)
    recent: deque[float] = deque(maxlen=PATIENCE + 1)
    hessian, damping, evaluations = curvature, LEAST_DAMPING, 1
    while True:
        slack = np.maximum(slack, 0)
        step, promised = _step(gradient, hessian, LEAST_DAMPING, slack, jacobian)
        recent.append(value)
        converged = promised < tolerance or (
            len(recent) > PATIENCE and recent[0] - value < roughness
        )
        if (
            converged
            and secants
            and _step(gradient, curvature, 1e-6, slack, jacobian)[1] > (STALLED * tolerance)
        ):
            secants.clear()  # they overstate the curvature
            hessian = curvature
            continue
        if converged or evaluations >= most_evaluations:
            break
        expected = promised
        if damping > LEAST_DAMPING:
            step, expected = _step(gradient, hessian, damping, slack, jacobian)
        if expected < tolerance / STALLED:
            converged = promised < STALLED * tolerance
            break
        if (excess := np.abs(step / longest).max()) > 1:
            step = step / excess
            expected = -gradient @ step - step @ hessian @ step / 2
        reached, *limits = _restored(x + step, constraints, hessian)
        evaluations += 1
        if limits[0].min(initial=0) < -OVERSHOOT:
            damping = _shorter(damping, step, curvature, expected)
            continue
        trial = evaluate(reached)
        gain = value - trial[0]
        if not (gain > 0 and np.isfinite(trial[2]).all()):
            damping = _shorter(damping, step, curvature, expected)
            continue
        if gain > 0.5 * expected:
            damping = max(damping / 10, LEAST_DAMPING)
        elif gain < 0.1 * expected:
            damping = _shorter(damping, step, curvature, expected) / 3
        if gain > NEAR:
            secants.clear()
        secants.append((reached - x, trial[1] - gradient))
        x, (slack, jacobian), (value, gradient, curvature) = reached, limits, trial
        for other in known:
            away = x - other.x
            if value > other.value and away @ other.curvature @ away / 2 < BOWL:
                return replace(other, evaluations=evaluations)
        hessian = _corrected(curvature, secants) if gain < 10 * NEAR else curvature
    return Optimum(x, value, gradient, curvature, converged, evaluations)


def nearest_feasible(slack: np.ndarray, jacobian: np.ndarray) -> np.ndarray | None:
    """The shortest step after which slack + jacobian @ step >= 0, if there is one."""
    size = jacobian.shape[1]
    with np.errstate(all="ignore"):
        step = _step(np.zeros(size), np.eye(size), 0.0, slack, jacobian)[0]
        return step if (slack + jacobian @ step > -1e-9).all() else None


def _restored(
    x: np.ndarray, constraints: Constraints, hessian: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`x` with its slacks and their Jacobian, brought back if it has left a curved constraint."""
    for _ in range(4):
        slack, jacobian = constraints(x)
        if slack.min(initial=0) > -OVERSHOOT:
            break
        with np.errstate(all="ignore"):
            x = x + np.nan_to_num(_step(0 * x, hessian, 1e-6, slack, jacobian)[0])
    return x, slack, jacobian


def _step(
    gradient: np.ndarray,
    hessian: np.ndarray,
    damping: float,
    slack: np.ndarray,
    jacobian: np.ndarray,
) -> tuple[np.ndarray, float]:
    """The minimum of the damped quadratic within the constraints, and the gain expected there."""
    scale = 1 / np.sqrt(np.maximum(hessian.diagonal(), 1e-12))
    scaled = hessian * scale * scale[:, None]
    factor, failed = dpotrf(scaled + damping * np.eye(len(scale)))
    if failed:
        return _step(gradient, hessian, damping * 100, slack, jacobian)
    whiten = scale[:, None] * dtrtri(factor)[0]
    step = -whiten @ (gradient @ whiten)
    reach = slack + jacobian @ step
    if (reach < 0).any():
        from scipy.optimize import nnls  # slow to import, and most searches meet no constraint

        # The nearest feasible point in whitened space (Lawson & Hanson, 1974, chapter 23).
        normals = jacobian @ whiten
        lengths = np.maximum(np.linalg.norm(normals, axis=1), 1e-300)
        distances = -reach / lengths
        near = distances > -1e6 * distances.max() - 1e3
        system = np.vstack([(normals[near] / lengths[near, None]).T, distances[near]])
        system[-1] /= distances.max()
        target = np.append(np.zeros(len(step)), 1.0)
        residual = system @ nnls(system, target, maxiter=50 * system.shape[1])[0] - target
        step = step - whiten @ residual[:-1] * distances.max() / residual[-1]
        step = _pull_inside(step, slack, jacobian)
    return step, float(-gradient @ step - step @ hessian @ step / 2)


def _pull_inside(step: np.ndarray, slack: np.ndarray, jacobian: np.ndarray) -> np.ndarray:
    """Removes the overshoot that rounding leaves when the curvature is nearly singular."""
    for _ in range(20):
        reach = slack + jacobian @ step
        worst = reach.argmin()
        if reach[worst] > -1e-14:
            break
        step = step - jacobian[worst] * reach[worst] / (jacobian[worst] @ jacobian[worst])
    return step


def _shorter(damping: float, step: np.ndarray, curvature: np.ndarray, expected: float) -> float:
    """A damping that at least halves this step, however flat its direction."""
    return max(4 * damping, 3 * expected / max(step**2 @ curvature.diagonal(), 1e-300))


def _corrected(curvature: np.ndarray, secants: deque[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    hessian = curvature
    for step, change in secants:
        pushed = hessian @ step
        assumed, found = step @ pushed, step @ change
        if not assumed > 0:
            continue
        if found < 0.2 * assumed:  # Powell's damping keeps the matrix positive
            change = pushed + (change - pushed) * 0.8 * assumed / (assumed - found)
            found = 0.2 * assumed
        hessian = (
            hessian + change * (change / found)[:, None] - pushed * (pushed / assumed)[:, None]
        )
    return hessian
