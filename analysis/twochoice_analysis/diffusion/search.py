"""Finds a model's best parameters for one objective."""

import numpy as np

from twochoice_analysis.diffusion.data import Data
from twochoice_analysis.diffusion.limits import Limits, first_guess
from twochoice_analysis.diffusion.objectives import Objective, objective_for
from twochoice_analysis.diffusion.structure import Structure
from twochoice_analysis.optimiser import Optimum, minimise

TOLERANCE = 1e-6
ROUGH_BELOW, SMOOTH_FROM = 1000, 3000  # among few trials, a fast one makes a peak of its own
FURTHER_STARTS = (  # factors on the first guess at ter, eta, sz, st and contaminants
    (0.85, 1.0, 0.5, 1.8, 0.1),
    (1.15, 1.5, 3.0, 0.4, 2.5),
    (1.10, 0.4, 2.5, 1.4, 1.0),
    (0.85, 2.0, 0.3, 0.3, 0.1),
    (1.00, 0.3, 1.0, 0.1, 2.5),
)


def best(data: Data, method: str, limits: Limits) -> Optimum:
    """Searches from one guess, and from further ones where the surface may have several peaks."""
    objective, guess = objective_for(method, data), first_guess(data)
    found = search(objective, limits, limits.start(data, guess))
    sharp = (limits.reached(found.x) & limits.structure.among("st")).any()
    further = 0 if method != "ml" or len(data.rt) >= SMOOTH_FROM else 1
    if not found.converged or (method == "ml" and (sharp or len(data.rt) < ROUGH_BELOW)):
        further = len(FURTHER_STARTS)
    for factors in FURTHER_STARTS[:further]:
        other = search(objective, limits, limits.start(data, guess * (1, 1, 1, *factors)))
        found = other if other.value < found.value - 10 * TOLERANCE else found
    return found


def search(
    objective: Objective, limits: Limits, start: np.ndarray, tolerance: float = TOLERANCE
) -> Optimum:
    structure = limits.structure

    def evaluate(x: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        value, gradients, curvatures = objective(structure.cells(x))
        gradient = np.tensordot(gradients, structure.matrix)
        return value, gradient, over_free(structure, curvatures)

    return minimise(evaluate, start, limits, tolerance)


def over_free(structure: Structure, by_cell: np.ndarray) -> np.ndarray:
    """Sums each cell's matrix of second derivatives into one over the free parameters."""
    free = len(structure.free)
    return structure.matrix.reshape(-1, free).T @ (by_cell @ structure.matrix).reshape(-1, free)
