"""How far a model's simulated trials are from the real ones, and when that makes a fit poor."""

import numpy as np
import pandas as pd

from twochoice_analysis.sequential.history import History

POOR_MEANS = 2.5  # standard errors
POOR_DISTRIBUTION = 0.05
CHANCE_GAP = 1.63  # over the root of the number of trials: Kolmogorov's 1% point
FEWEST_SIMULATED = 5


def misfit(data: History, model: History, means: tuple[pd.DataFrame, pd.DataFrame]) -> dict:
    """`means` are the paper's means of the data and of the model."""
    miss, gap = _worst_miss(*means), _largest_gap(data.signed_times, model.signed_times)
    allowed = max(POOR_DISTRIBUTION, CHANCE_GAP / np.sqrt(len(data.signed_times)))
    poor = bool(miss > POOR_MEANS or gap > allowed)
    return {"misfit_means": miss, "misfit_distribution": gap, "poor": poor}


def _worst_miss(observed: pd.DataFrame, expected: pd.DataFrame) -> float:
    """In standard errors: the root mean square over a measure's cells, for the worst measure.

    Misses are also combined over conditions, which shows up those that are alike in all of them.
    """
    n = expected["n"].where(expected["n"] >= FEWEST_SIMULATED)
    # One more error and one more correct answer, so that a rate of zero has some spread.
    rate = ((expected["mean"] * n + 1) / (n + 2)).where(expected["measure"] == "error_rate")
    variance = (rate * (1 - rate)).fillna(expected["sd"] ** 2)
    variance = np.fmax(variance, observed["sd"] ** 2) * (1 / observed["n"] + 1 / n)
    misses = ((observed["mean"] - expected["mean"]) / np.sqrt(variance)).set_axis(
        pd.MultiIndex.from_frame(observed[["measure", "label"]])
    )
    alike = misses.groupby(["measure", "label"])
    combined = alike.sum() / np.sqrt(alike.count())
    return np.sqrt(max((z**2).groupby("measure").mean().max() for z in (misses, combined)))


def _largest_gap(times: np.ndarray, simulated: np.ndarray) -> float:
    """Between distribution functions, midway up each step, so that rounded times do not count."""
    steps = (np.searchsorted(times, times, "left") + np.searchsorted(times, times, "right")) / 2
    return abs(
        np.searchsorted(simulated, times) / max(len(simulated), 1) - steps / len(times)
    ).max()
