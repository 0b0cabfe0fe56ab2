"""How well parameters come back, and the power that follows from their errors."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.stats import nct
from scipy.stats import t as student

STUDY_SIZES = (4, 6, 8, 12, 16, 24, 32, 48, 64)


def accuracy(estimates: pd.DataFrame) -> pd.DataFrame:
    """For each parameter: r with the truth, and the mean and root-mean-square error.

    A parameter's conditions are pooled after taking out their means, which would inflate r.
    """
    values = estimates[["true", "estimate"]]
    groups = values.groupby([estimates["parameter"], estimates["condition"]])
    centred, error = values - groups.transform("mean"), values["estimate"] - values["true"]
    rows = []
    for name, rows_of in estimates.groupby("parameter", sort=False).groups.items():
        true, estimate = centred.loc[rows_of].to_numpy().T
        sizes = np.linalg.norm(true) * np.linalg.norm(estimate)
        r = true @ estimate / sizes if sizes > 1e-12 else np.nan
        mean_size = values.loc[rows_of, "true"].abs().mean()
        rows.append(
            (name, mean_size, r, error[rows_of].mean(), (error[rows_of] ** 2).mean() ** 0.5)
        )
    return pd.DataFrame(rows, columns=["parameter", "typical_size", "r", "bias", "rmse"])


def difference_noise(estimates: pd.DataFrame) -> float:
    """For one parameter, the SD of the error in one participant's difference between conditions.

    If it varies by bias, that is from low to high within a fit (the noisiest manipulation's).
    Otherwise it is between two separate fits, as of two sessions.
    """
    errors = estimates.assign(error=estimates["estimate"] - estimates["true"])
    wide = errors.pivot(index="participant", columns="condition", values="error")
    highs = [name for name in wide if name.endswith("bias=high")]
    if not highs:
        return float(np.sqrt(2 * wide.var().mean()))
    # A level that is absent is the reference, which is zero without error.
    return max(
        (wide[high] - wide.get(high.removesuffix("high") + "low", 0)).std() for high in highs
    )


def smoothed(noise: pd.Series) -> pd.Series:
    """Noise by number of trials, as a power law that falls at least as the square root does.

    One length's noise, from a few participants, is too rough to choose between lengths by.
    """
    x, y = np.log(noise.index.to_numpy(float)), np.log(noise.clip(lower=1e-12).to_numpy())
    x -= x.mean()
    slope = min(x @ y / (x @ x), -0.5) if x.any() else 0.0
    return pd.Series(np.exp(y.mean() + slope * x), noise.index)


def t_test_power(effect: float, sd: float, participants: np.ndarray, alpha: float) -> np.ndarray:
    """Of a two-sided paired t test."""
    df, shift = participants - 1, np.minimum(abs(effect) / sd * np.sqrt(participants), 40)
    critical = student.isf(alpha / 2, df)
    return nct.sf(critical, df, shift) + nct.sf(critical, df, -shift)


def power(
    estimates: pd.DataFrame, effects: Mapping[str, float], spread: float, alpha: float
) -> pd.DataFrame:
    """By trials and participants, for effects whose SD across people is `spread` of their size."""
    tables = []
    for name, effect in effects.items():
        lengths = estimates[estimates["parameter"] == name].groupby("trials")
        for trials, noise in smoothed(lengths.apply(difference_noise)).items():
            sd = np.hypot(noise, spread * effect)
            chances = t_test_power(effect, sd, np.array(STUDY_SIZES), alpha)
            columns = {"parameter": name, "effect": effect, "trials": trials}
            tables.append(pd.DataFrame(columns | {"participants": STUDY_SIZES, "power": chances}))
    return pd.concat(tables, ignore_index=True)
