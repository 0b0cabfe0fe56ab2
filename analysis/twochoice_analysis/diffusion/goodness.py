"""How far the trials are from what the fitted model predicts."""

import numpy as np
from scipy.special import chdtrc, xlogy

from twochoice_analysis.diffusion.data import Data
from twochoice_analysis.diffusion.predictions import share_by

LEAST_EXPECTED = 5
MOST_BINS = 10
MISFIT_LEVEL = 0.01
POOR_MISFIT = 0.3  # Cohen's w for a medium effect


def goodness_of_fit(data: Data, cells: np.ndarray) -> dict[str, float | str]:
    """G-squared over bins that the model finds equally likely, and a verdict.

    Bins at the data's own quantiles would reject true models too often in sparse conditions.
    Estimates from unbinned trials do not use up whole degrees of freedom (Chernoff & Lehmann,
    1954), so none are subtracted. Thousands of trials reveal any misfit, so its size counts too:
    `misfit` is Cohen's w for the excess of G-squared over its degrees of freedom.
    """
    curve, curves = 2 * data.cell + data.upper, np.arange(2 * len(cells))
    totals = np.maximum(share_by(data, cells, curves, np.array(np.inf)), 1e-12)
    expected = totals * data.counts()[curves // 2]
    bins = np.clip(expected // LEAST_EXPECTED, 1, MOST_BINS).astype(int)
    rank = share_by(data, cells, curve, data.rt) / totals[curve]
    place = np.clip(rank * bins[curve], 0, bins[curve] - 1).astype(int)
    observed = np.bincount((np.cumsum(bins) - bins)[curve] + place, minlength=bins.sum())
    g2 = 2 * float(xlogy(observed, observed / np.repeat(expected / bins, bins)).sum())
    df = int(bins.sum()) - len(cells)
    p, misfit = float(chdtrc(df, max(g2, 0))), (max(g2 - df, 0) / len(data.rt)) ** 0.5
    verdict = "good" if p >= MISFIT_LEVEL else "poor" if misfit >= POOR_MISFIT else "imperfect"
    return {"g2": g2, "df": df, "p_fit": p, "misfit": misfit, "verdict": verdict}
