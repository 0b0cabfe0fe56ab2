"""Simulated participants with known diffusion parameters, made without the lab package."""

import numpy as np

from twochoice_analysis import diffusion

BIASES = np.array(["low", "neutral", "high"])
TRUTH = {"a": 1.3, "ter": 0.34, "eta": 1.2, "sz": 0.45, "st": 0.13}
DRIFTS = np.array([-3.6, -1.2, 1.0, 3.4])
STARTS = np.array([0.5, 0.66, 0.8])
CRITERIA = np.array([-0.6, 0.0, 0.5])
FULL = {"v": ["level"], "z": ["bias"], "dc": ["bias"]}


def biased_participant(n, seed=0, criteria=CRITERIA, stray=0.0):
    rng = np.random.default_rng(seed)
    bias, level = rng.integers(3, size=n), rng.integers(4, size=n)
    drawn = diffusion.sample(n, v=DRIFTS[level] + criteria[bias], z=STARTS[bias], **TRUTH, seed=rng)
    strays = rng.random(n) < stray
    return drawn.assign(
        bias=BIASES[bias],
        level=level + 1,
        response=np.where(np.where(strays, rng.random(n) < 0.5, drawn["upper"]), "high", "low"),
        response_time=np.where(strays, rng.uniform(0.02, 2.5, n), drawn["response_time"]),
    ).drop(columns="upper")


def true_values(criteria=CRITERIA):
    """In the order of a fit's `parameters`, without contaminants."""
    t = TRUTH
    return np.r_[t["a"], t["ter"], t["st"], STARTS, t["sz"], DRIFTS, criteria[[0, 2]], t["eta"]]
