"""Standard errors and intervals."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from twochoice_analysis.diffusion.limits import Limits
from twochoice_analysis.diffusion.objectives import Objective
from twochoice_analysis.diffusion.search import over_free
from twochoice_analysis.diffusion.structure import CONTAMINANTS, Structure, scale
from twochoice_analysis.likelihood import LEAST_CONTAMINANTS, LEAST_SPREAD

NUDGES = (1e-4, 1e-3, 1e-4, 1e-5, 1e-3, 1e-4, 1e-5)  # in a cell's columns
Z_95 = ndtri(0.975)


def observed_information(objective: Objective, structure: Structure, x: np.ndarray) -> np.ndarray:
    """The Hessian of a negative log-likelihood, by differences of its gradient.

    Cells are independent, so one nudge to a column of every cell serves all its parameters. The
    likelihood is linear in the contaminants, so their own entry is the squared score already.
    """
    cells = structure.cells(x)
    _, gradients, by_cell = objective(cells)
    for column in np.flatnonzero(structure.matrix[:, :CONTAMINANTS].any(axis=(0, 2))):
        nudged = cells.copy()
        nudged[:, column] += NUDGES[column]
        change = (objective(nudged)[1] - gradients) / NUDGES[column]
        by_cell[:, column], by_cell[:, CONTAMINANTS, column] = change, change[:, CONTAMINANTS]
    information = over_free(structure, by_cell)
    return (information + information.T) / 2


def inverse(information: np.ndarray) -> np.ndarray | None:
    """The covariance, unless the data leave some direction undetermined."""
    if not (np.isfinite(information).all() and (information.diagonal() > 0).all()):
        return None
    sizes = np.outer(*[information.diagonal() ** 0.5] * 2)
    values, vectors = np.linalg.eigh(information / sizes)
    return (vectors / values) @ vectors.T / sizes if values[0] > 1e-9 else None


def estimates(limits: Limits, x: np.ndarray, covariance: np.ndarray | None) -> pd.DataFrame:
    """A row for each free parameter, in the model's units.

    The interval of a spread is symmetric in its square, where the likelihood is near quadratic.
    """
    structure, squared = limits.structure, limits.squared
    estimate, at_bound = limits.unsquared(x), limits.reached(x)
    error = np.full(len(x), np.nan) if covariance is None else covariance.diagonal() ** 0.5
    interval = x + np.outer([-Z_95, Z_95], error)
    positive = ~structure.among("v", "dc")
    interval[:, positive] = np.maximum(interval[:, positive], 0)
    interval[:, squared] **= 0.5
    error[squared] /= 2 * estimate[squared]
    floors = np.isin(limits.lowest, (LEAST_SPREAD, LEAST_CONTAMINANTS))
    estimate[floors & (estimate < limits.lowest + 1e-6)] = 0
    units = np.array([scale(free.parameter, structure.model.s) for free in structure.free])
    parameter, condition = zip(*structure.free, strict=True)
    return pd.DataFrame(
        {
            "parameter": parameter,
            "condition": condition,
            "estimate": estimate * units,
            "se": np.where(at_bound, np.nan, error * units),
            "ci_low": interval[0] * units,
            "ci_high": interval[1] * units,
            "at_bound": at_bound,
        }
    )
