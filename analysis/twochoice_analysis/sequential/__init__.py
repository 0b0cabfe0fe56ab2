"""Sequential effects, post-error slowing and the diffusion model of Goldfarb et al. (2012).

Recent repetitions and alternations prime the start of each decision. The thresholds fall after a
correct answer and rise after an error. Times are in seconds.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from twochoice_analysis.sequential.fitting import Fit, compare, fit
    from twochoice_analysis.sequential.measures import around_errors, effects, post_error_slowing
    from twochoice_analysis.sequential.statistics import anovas, tradeoff

__all__ = [
    "Fit",
    "anovas",
    "around_errors",
    "compare",
    "effects",
    "fit",
    "post_error_slowing",
    "tradeoff",
]


def __getattr__(name: str) -> Any:
    # On first use, so that simulating a participant needs neither pandas nor the fits.
    if name in __all__:
        for home in ("measures", "statistics", "fitting"):
            if name in vars(module := import_module(f"{__name__}.{home}")):
                return vars(module)[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
