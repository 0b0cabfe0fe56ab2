"""Information criteria. Smaller is better."""

from math import log, nan


def information_criteria(deviance: float, free: int, observations: int) -> dict[str, float]:
    """AIC, AICc and BIC, from minus twice the log-likelihood up to a constant.

    AICc (Hurvich & Tsai, 1989) does not exist unless observations exceed parameters by two.
    """
    aic, spare = deviance + 2 * free, observations - free - 1
    return {
        "aic": aic,
        "aicc": aic + 2 * free * (free + 1) / spare if spare > 0 else nan,
        "bic": deviance + free * log(observations),
    }
