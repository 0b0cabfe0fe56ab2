"""Finds a model's best parameters for one objective."""

import numpy as np

from twochoice_analysis.diffusion.limits import Limits
from twochoice_analysis.diffusion.objectives import Objective
from twochoice_analysis.diffusion.structure import Structure
from twochoice_analysis.optimiser import Optimum, minimise

TOLERANCE = 1e-6


def search(objective: Objective, limits: Limits, start: np.ndarray) -> Optimum:
    structure = limits.structure

    def evaluate(x: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        value, gradients, curvatures = objective(structure.cells(x))
        gradient = np.tensordot(gradients, structure.matrix)
        return value, gradient, over_free(structure, curvatures)

    return minimise(evaluate, start, limits, TOLERANCE)


def over_free(structure: Structure, by_cell: np.ndarray) -> np.ndarray:
    """Sums each cell's matrix of second derivatives into one over the free parameters."""
    free = len(structure.free)
    return structure.matrix.reshape(-1, free).T @ (by_cell @ structure.matrix).reshape(-1, free)
