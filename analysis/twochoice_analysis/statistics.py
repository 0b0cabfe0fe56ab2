"""The test across participants that both papers' analyses use."""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

T_TEST = ("n", "mean", "ci_low", "ci_high", "t", "p")


def t_test(differences: pd.Series) -> dict[str, float]:
    """The mean with its 95% interval, and the two-sided test that it is zero."""
    values = differences.dropna().to_numpy(float)
    n, mean = len(values), values.mean() if len(values) else np.nan
    error = values.std(ddof=1) / n**0.5 if n > 1 and np.ptp(values) > 1e-12 else np.nan
    reach, t = stdtrit(n - 1, 0.975) * error, mean / error
    result = n, mean, mean - reach, mean + reach, t, 2 * stdtr(n - 1, -abs(t))
    return dict(zip(T_TEST, result, strict=True))
