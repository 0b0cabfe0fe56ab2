"""Slow first-passage values that share no code or method with the kernel.

The distribution function is Blurton, Kesselmeier & Gondan's (2017) closed form, and the density is
the image series. Starts and non-decision times are averaged by brute force.
"""

import numpy as np
from scipy.special import log_ndtr

IMAGES = np.arange(60)[:, None, None]
NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)


def _graded(low, high):
    """Nodes and weights over (low, high), ever finer toward `low`."""
    edges = low + (high - low) * np.r_[0, np.geomspace(1e-7, 0.1, 16), np.linspace(0.2, 1, 9)]
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + NODES)).ravel(), (half * WEIGHTS).ravel()


def _at_lower(t, a, v, z, eta, cumulative):
    """For a row of times and a column of starts."""
    j = IMAGES[: 4 + int(9 * np.sqrt(t.max()) / a)]
    r, spread = j * a + np.where(j % 2, a - z, z), 1 + eta**2 * t
    log = (eta**2 * z**2 - 2 * v * z - v**2 * t) / (2 * spread) - r**2 / (2 * t)
    if not cumulative:
        return ((-1) ** j * r * np.exp(log)).sum(axis=0) / np.sqrt(2 * np.pi * t**3 * spread)
    total = 0
    for sign in (-1, 1):
        x = (r + sign * v * t + eta**2 * (r - sign * z) * t) / np.sqrt(t * spread)
        total = total + (-1) ** j * np.exp(log + x**2 / 2 + log_ndtr(-x))
    return total.sum(axis=0)


def _over_starts(times, upper, a, v, z, eta, sz, cumulative):
    if upper:
        v, z = -v, a - z
    starts, weights = _graded(z - sz / 2, z + sz / 2) if sz else (np.array([z]), np.ones(1))
    times = np.atleast_1d(times)
    values = _at_lower(np.maximum(times, 1e-30), a, v, starts[:, None], eta, cumulative)
    return np.where(times > 0, weights @ values / weights.sum(), 0)


def pdf(rt, upper, a, v, z, ter, eta, sz, st):
    if not st:
        return _over_starts(rt - ter, upper, a, v, z, eta, sz, False)[0]
    ends = rt - ter + np.array([-st, st]) / 2
    return np.diff(_over_starts(ends, upper, a, v, z, eta, sz, True))[0] / st


def cdf(rt, upper, a, v, z, ter, eta, sz, st):
    if not st or rt <= ter - st / 2:
        return _over_starts(rt - ter, upper, a, v, z, eta, sz, True)[0]
    times, weights = _graded(max(rt - ter - st / 2, 0), rt - ter + st / 2)
    return weights @ _over_starts(times, upper, a, v, z, eta, sz, True) / st


def plausible(rng):
    """Parameters at s = 1. Each spread is often zero, and starts often touch a boundary."""
    a, ter = rng.uniform(0.4, 3.5), rng.uniform(0.2, 0.6)
    z = a * rng.choice([rng.uniform(0.2, 0.8), rng.uniform(0.01, 0.1), rng.uniform(0.9, 0.99)])
    return {
        "a": a,
        "v": rng.uniform(-8, 8),
        "z": z,
        "ter": ter,
        "eta": rng.choice([0, rng.uniform(0, 3.5)]),
        "sz": 2 * min(z, a - z) * rng.choice([0, rng.uniform(), 1]),
        "st": rng.choice([0, rng.uniform(0.01, 0.4)], p=[0.3, 0.7]),
    }


def telling_times(rng, parameters, n):
    """Times from a tenth of a millisecond after the leading edge to the far tail."""
    return parameters["ter"] - parameters["st"] / 2 + 10 ** rng.uniform(-4, 0.7, n)
