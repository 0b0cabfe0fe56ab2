"""How the start and the threshold move from trial to trial (Goldfarb et al., equations 7 to 9).

Both are in the paper's scaled units: thresholds lie at plus and minus z, with the correct answer
above. The single steps run as plain Python and inside compiled loops, so that simulated
participants and fits share them.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

UNBIASED = 0.5
# A start on a threshold, or thresholds that touch, would decide in no time and have no density.
CLEARANCE = 1e-6


@register_jitable
def lowest_threshold(k: float, offset: float) -> float:
    """The largest bias that priming can give, below which the threshold never falls."""
    return k / 2 + abs(offset)


@register_jitable
def primed(memory: float, transition: int, k: float, offset: float) -> float:
    """The bias toward the correct answer. A transition is 1 (repetition), -1 or 0 (first trial)."""
    return transition * (k * (memory - UNBIASED) + offset)


@register_jitable
def remembered(memory: float, transition: int, position: int, delta: float) -> float:
    """The memory of repetitions after the trial at `position`, which counts from 0."""
    return UNBIASED if position < 2 else delta * memory + (1 - delta) * (transition > 0)


@register_jitable
def adjusted(
    threshold: float, outcome: int, z_down: float, z_up: float, floor: float, z_max: float
) -> float:
    """The threshold after an outcome of 1 (correct), -1 (error) or 0 (no answer)."""
    return min(max(threshold - z_down * (outcome > 0) + z_up * (outcome < 0), floor), z_max)


@register_jitable
def unit_noise(snr: Any, threshold: Any, start: Any, gain: Any) -> tuple[Any, Any, Any]:
    """Boundary separation, drift and start for noise s = 1. `gain` multiplies the drift alone."""
    scale, half = np.sqrt(snr), threshold + CLEARANCE
    return 2 * half * scale, gain * scale, (half + start) * scale
