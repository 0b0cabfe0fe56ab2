"""Plausible diffusion parameters for a design, from Leite & Ratcliff's (2011) mean estimates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from twochoice_lab.simulation.participants import Diffusion, Value
from twochoice_lab.tasks.base import Task
from twochoice_lab.tasks.numerosity import Numerosity

PAPER_CUTOFF = 50


@dataclass(frozen=True)
class Estimates:
    """With s = 0.1 and `high` at the upper boundary. `z` and `dc` are for low, neutral, high."""

    a: float
    ter: float
    st: float
    eta: float
    sz: float
    z: tuple[float, float, float]
    dc: tuple[float, float, float]
    v: tuple[float, ...]
    """For bands of five counts, centred on the paper's cutoff."""
    cutoff_shift: int

    def mirrored(self) -> "Estimates":
        low, neutral, high = (self.a - z for z in self.z)
        dc, v = (-self.dc[0], 0.0, -self.dc[2]), tuple(-v for v in self.v)
        return replace(self, z=(low, neutral, high), dc=dc, v=v)


# fmt: off
_PRINTED = {  # Experiment 1's full model, which the paper prints with `low` at the upper boundary
    "frequency": Estimates(
        0.117, 0.329, 0.119, 0.142, 0.055, (0.077, 0.058, 0.044), (0.004, 0, 0.008),
        (0.516, 0.408, 0.270, 0.085, -0.137, -0.316, -0.448, -0.543), 10),
    "payoff": Estimates(
        0.137, 0.375, 0.118, 0.155, 0.049, (0.070, 0.066, 0.063), (0.026, 0, -0.043),
        (0.597, 0.460, 0.283, 0.093, -0.109, -0.304, -0.472, -0.583), 10),
    "cutoff": Estimates(
        0.129, 0.344, 0.121, 0.231, 0.074, (0.064, 0.058, 0.062), (0.260, 0, -0.093),
        (0.624, 0.454, 0.264, 0.076, -0.152, -0.378, -0.552, -0.705), 10),
    "cutoff-frequency": Estimates(
        0.120, 0.319, 0.124, 0.104, 0.049, (0.072, 0.056, 0.045), (0.180, 0, -0.140),
        (0.449, 0.355, 0.216, 0.065, -0.099, -0.237, -0.363, -0.487), 10),
}
EXPERIMENT_1 = {name: estimates.mirrored() for name, estimates in _PRINTED.items()}
EXPERIMENT_2 = {  # Model II. It had no neutral blocks: their start is ours.
    name: Estimates(0.108, 0.359, 0.191, 0.164, sz, z, dc,
                    (-0.359, -0.244, -0.095, 0.068, 0.221, 0.334), 5)
    for name, sz, z, dc in (
        ("frequency", 0.050, (0.035, 0.054, 0.070), (0, 0, 0)),
        ("payoff", 0.041, (0.051, 0.054, 0.062), (0, 0, 0)),
        ("cutoff", 0.032, (0.052, 0.052, 0.052), (-0.047, 0, 0.072)),
        ("cutoff-frequency", 0.031, (0.045, 0.054, 0.062), (-0.047, 0, 0.072)),
    )
}
# fmt: on


def typical(config: Task) -> Diffusion:
    """The average participant: Experiment 1's for one manipulation, Experiment 2's for several.

    Drift is read off the paper's by a level's ratio to the design's mean cutoff, and the criterion
    grows with a cutoff's distance from that mean. Other tasks get values of ours.
    """
    if not isinstance(config, Numerosity):
        v = dict(zip(config.answers, (-0.42, 0.42), strict=True))
        return Diffusion(a=0.1, ter=0.32, v=v, z=0.05, eta=0.12, sz=0.03, st=0.1)
    table = EXPERIMENT_1 if len(config.manipulations) == 1 else EXPERIMENT_2
    middle = fmean(s.cutoff for biases in config.manipulations.values() for s in biases.values())
    z, dc = {}, {}
    for name, biases in config.manipulations.items():
        paper = table[name]
        for bias, structure in biases.items():
            index = ("low", "neutral", "high").index(bias)
            z[name, bias], dc[name, bias] = paper.z[index], paper.dc[index]
            if "cutoff" in name:
                shift = (structure.cutoff - middle) * PAPER_CUTOFF / middle / paper.cutoff_shift
                dc[name, bias] = abs(shift) * paper.dc[0 if shift > 0 else 2]
    sz = {name: table[name].sz for name in config.manipulations}
    v = _drifts(config, paper, middle)
    return Diffusion(paper.a, paper.ter, v, z, dc, paper.eta, sz, paper.st)


def individual(mean: Diffusion, rng: np.random.Generator) -> Diffusion:
    """A participant who differs from `mean` in size of effects but not in their direction."""

    def factor(spread: float) -> float:  # log-normal with mean 1, cut at 2 SD
        return float(np.exp(spread * np.clip(rng.standard_normal(), -2, 2) - spread**2 / 2))

    caution, bias, start_range = factor(0.15), factor(0.15), factor(0.1)
    drift, criterion, a = factor(0.18), factor(0.3), mean.a * caution
    z = _each(mean.z, lambda z: a / 2 + (z * caution - a / 2) * bias)
    starts = z.values() if isinstance(z, Mapping) else [z]
    widest = 1.9 * min(min(start, a - start) for start in starts)
    return replace(
        mean,
        a=a,
        ter=mean.ter * factor(0.1),
        st=mean.st * factor(0.2),
        eta=mean.eta * factor(0.2),
        v=_each(mean.v, lambda v: v * drift),
        dc=_each(mean.dc, lambda dc: dc * criterion),
        z=z,
        sz=_each(mean.sz, lambda sz: min(sz * caution * start_range, widest)),
    )


def _drifts(config: Numerosity, paper: Estimates, middle: float) -> dict[Any, float]:
    asterisks, levels = config.asterisks, dict[int, list[int]]()
    for count in range(asterisks.fewest, asterisks.most + 1):
        levels.setdefault(asterisks.level(count), []).append(count)
    centres = 5 * (np.arange(len(paper.v)) - (len(paper.v) - 1) / 2)
    return {
        level: float(np.interp((fmean(n) - middle - 0.5) * PAPER_CUTOFF / middle, centres, paper.v))
        for level, n in levels.items()
    }


def _each(value: Value, change: Callable[[float], float]) -> Value:
    return {k: change(v) for k, v in value.items()} if isinstance(value, Mapping) else change(value)
