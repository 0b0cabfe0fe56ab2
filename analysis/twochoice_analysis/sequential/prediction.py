"""Runs a fitted model through a participant's own stimuli, to set its behaviour beside theirs."""

from dataclasses import replace

import numpy as np

from twochoice_analysis.passage.compiler import compiled
from twochoice_analysis.passage.sampling import draw
from twochoice_analysis.sequential import states
from twochoice_analysis.sequential.history import History
from twochoice_analysis.sequential.measures import paper_means
from twochoice_analysis.sequential.models import Model, Values

POOR_MEANS = 2.0  # standard errors
POOR_DISTRIBUTION = 0.05
CHANCE_DISTANCE = 1.63  # over the root of the number of trials: Kolmogorov's 1% point


def simulated(history: History, model: Model, p: Values, runs: int, seed: int = 0) -> History:
    """`runs` copies of the history, with the model's answers in place of the participant's."""
    strays = (np.nanmin(history.rt), np.nanmax(history.rt))
    history = history.take(np.tile(np.arange(len(history.rt)), runs))
    bias = states.biases(history.position, history.transition, p.k, p.offset, p.delta)[0]
    rng = np.random.default_rng(seed)
    stray = rng.random(len(bias)) < p.contaminants
    outcome = stray * rng.choice([-1, 1], len(bias))
    rt = rng.uniform(*strays, len(bias))
    _respond(
        *(rng, history.position, bias, p.snr[history.level], p.snr.mean(), model.primes_drift),
        *(p.ter, p.st, p.z_down, p.z_up, p.floor, p.z_max, outcome, rt),
    )
    low, high = history.window or (0, np.inf)
    return replace(history, outcome=outcome, rt=np.where((rt >= low) & (rt <= high), rt, np.nan))


def misfit(data: History, model: History) -> dict[str, float | bool]:
    """How far the simulated trials are from the real ones.

    misfit_means is the root mean square of the paper's means' misses in standard errors: about 1
    for the true model. misfit_distribution is the largest gap between the distribution functions.
    """
    observed, expected = paper_means(data), paper_means(model)
    rate = (expected["mean"] * expected["n"] + 1) / (expected["n"] + 2)
    spread = np.fmax(expected["sd"], observed["sd"])
    spread = spread.where(expected["measure"] != "error_rate", np.sqrt(abs(rate * (1 - rate))))
    se = (spread * np.sqrt(1 / observed["n"] + 1 / expected["n"])).where(expected["n"] >= 5)
    means = np.sqrt((((observed["mean"] - expected["mean"]) / se) ** 2).mean())

    times, simulated_times = data.signed_times, model.signed_times
    below = np.searchsorted(simulated_times, times) / max(len(simulated_times), 1)
    # Midway up each step, so that times rounded to a millisecond or a frame are not held against it.
    steps = (np.searchsorted(times, times, "left") + np.searchsorted(times, times, "right")) / 2
    gap = abs(below - steps / len(times)).max()
    poor = means > POOR_MEANS or gap > max(POOR_DISTRIBUTION, CHANCE_DISTANCE / np.sqrt(len(times)))
    return {"misfit_means": means, "misfit_distribution": gap, "poor": bool(poor)}


@compiled
def _respond(
    rng: np.random.Generator,
    position: np.ndarray,
    bias: np.ndarray,
    snr: np.ndarray,
    mean_snr: float,
    primes_drift: bool,
    ter: float,
    st: float,
    z_down: float,
    z_up: float,
    floor: float,
    z_max: float,
    outcome: np.ndarray,
    rt: np.ndarray,
) -> None:
    """Fills in `outcome` and `rt` where no stray answer has been given."""
    threshold = z_max
    for i in range(len(position)):
        if position[i] == 0:
            threshold = z_max
        if outcome[i] == 0:
            a, v, z = states.unit_noise(snr[i], mean_snr, threshold, bias[i], z_max, primes_drift)
            correct, rt[i] = draw(rng, a, v, z, ter, 0.0, 0.0, st)
            outcome[i] = 1 if correct else -1
        threshold = states.adjusted(threshold, outcome[i], z_down, z_up, floor, z_max)
