"""How far the trials are from what a fitted model predicts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import chdtrc, xlogy

from twochoice_analysis.inference.predictions import Predictions

LEAST_EXPECTED = 5
MOST_BINS = 10
MISFIT_LEVEL = 0.01
POOR_MISFIT = 0.3  # Cohen's w for a medium effect


def goodness_of_fit(
    predictions: Predictions, partitions: Mapping[str, np.ndarray]
) -> dict[str, Any]:
    """The test of the way to part the trials that fits worst, with Bonferroni's correction.

    Each test is G-squared over bins that the model finds equally likely. Bins at the data's own
    quantiles would reject true models too often in sparse conditions. Estimates from unbinned
    trials do not use up whole degrees of freedom (Chernoff & Lehmann, 1954), so none are
    subtracted. Thousands of trials reveal any misfit, so its size counts too: `misfit` is Cohen's w
    for the excess of G-squared over its degrees of freedom.
    """
    trials = predictions.trials
    used, answered = trials.used, len(trials.measured)
    upper = trials.response[used] > 0
    rank, (lower_share, upper_share) = predictions.ranks()
    shares = lower_share, upper_share, np.maximum(1 - lower_share - upper_share, 0)
    outcome = np.where(np.arange(len(used)) < answered, upper, 2)

    tests = []
    for name, group in partitions.items():
        expected = np.column_stack([np.bincount(group, share) for share in shares]) + 1e-9
        bins = np.clip(expected // LEAST_EXPECTED, 1, (MOST_BINS, MOST_BINS, 1)).astype(int).ravel()
        curve, expected = 3 * group + outcome, expected.ravel()
        place = np.clip(rank * bins[curve], 0, bins[curve] - 1).astype(int)
        observed = np.bincount((np.cumsum(bins) - bins)[curve] + place, minlength=bins.sum())
        g2 = 2 * float(xlogy(observed, observed / np.repeat(expected / bins, bins)).sum())
        df = max(int(bins.sum() - (expected[2::3] < 0.5).sum()) - len(expected) // 3, 1)
        p, misfit = (
            min(len(partitions) * float(chdtrc(df, max(g2, 0))), 1.0),
            (max(g2 - df, 0) / len(used)) ** 0.5,
        )
        verdict = "good" if p >= MISFIT_LEVEL else "poor" if misfit >= POOR_MISFIT else "imperfect"
        tests.append(
            {"g2": g2, "df": df, "p_fit": p, "misfit": misfit, "worst_by": name, "verdict": verdict}
        )
    return max(tests, key=lambda test: (test["verdict"] != "good", test["misfit"]))
