"""What the speed benchmarks share: a clock, a simulated participant, and the peer, hddm-wfpt."""

from time import process_time

import numpy as np
import pandas as pd
from hddm_wfpt import wfpt
from threadpoolctl import threadpool_limits

from twochoice_analysis import diffusion

SHARED = {"a": 1.25, "ter": 0.35, "eta": 1.5, "sz": 0.5, "st": 0.12}
STARTS = np.array([0.46, 0.62, 0.80])
DRIFTS = np.array([-5.4, -4.4, -3.0, -1.2, 0.9, 2.7, 4.1, 5.2])


def seconds(work, repeats=7):
    """The median CPU time on one thread, after one call to compile."""
    with threadpool_limits(1):
        work()
        times = []
        for _ in range(repeats):
            began = process_time()
            work()
            times.append(process_time() - began)
    return float(np.median(times))


def simulated_participant(n, seed=0):
    """Three bias levels by eight stimulus levels, as in Leite & Ratcliff's frequency task."""
    rng = np.random.default_rng(seed)
    bias = rng.integers(3, size=n)
    level = rng.integers(4, size=n) + 4 * (rng.random(n) < (bias + 1) / 4)
    trials = diffusion.sample(n, v=DRIFTS[level], z=STARTS[bias], **SHARED, seed=rng)
    return trials.assign(bias=bias, level=level)


def for_peer(a, v, z, ter, eta, sz, st):
    return v, eta, a, z / a, sz / a, ter, st


def signed_times(trials, upper="upper"):
    return np.where(trials["response"] == upper, 1, -1) * trials["response_time"].to_numpy()


def peer_likelihood(cells):
    """One evaluation at HDDM's tolerances, for pairs of signed times and `for_peer` parameters."""
    return lambda: sum(wfpt.wiener_like(x, *p, 1e-4, 2, 2, 1, 1e-3, 0, 0.1) for x, p in cells)


def peer_likelihood_at_truth(trials: pd.DataFrame):
    return peer_likelihood(
        [
            (signed_times(cell), for_peer(v=DRIFTS[level], z=STARTS[bias], **SHARED))
            for (bias, level), cell in trials.groupby(["bias", "level"])
        ]
    )
