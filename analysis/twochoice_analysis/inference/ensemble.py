"""Draws from one person's posterior, by many short chains of Hamiltonian Monte Carlo at once.

The chains start from the normal approximation at the mode, which also sets their metric, so they
need almost no warm-up. One call of the kernel moves them all.
"""

from collections.abc import Callable

import numpy as np

from twochoice_analysis.inference.likelihood import Likelihood
from twochoice_analysis.inference.optimiser import Optimum
from twochoice_analysis.inference.priors import Priors

CHAINS, LEAPS = 20, 4
WARM_UP = 5
ACCEPTANCE = 0.75
FEWEST_ROUNDS, MOST_ROUNDS = 10, 30
WORK = 24_000  # trials times rounds, with each row of conditions worth WORK_OF_ROW trials
WORK_OF_ROW = 100

LogDensity = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Of a row of coordinates for each chain, with its gradient."""


def posterior_draws(own: Likelihood, priors: Priors, mode: Optimum) -> np.ndarray:
    """Of the coefficients, in rows."""
    layout, trials = own.layout, own.trials
    likelihood = Likelihood(layout.copies(CHAINS), trials.copies(CHAINS))

    def density(u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (x, slopes), (penalty, pull) = priors.to_x(u), priors.penalty(u)
        logs, gradient = likelihood.by_person(x)
        return logs - penalty, gradient * slopes - pull

    # Over a standard error, and not at a point, as the chains will meet it.
    u, root = priors.to_u(mode.x), np.linalg.inv(np.linalg.cholesky(mode.curvature))
    steps = np.vstack([root, -root])
    padded = np.resize(steps, (-(-len(steps) // CHAINS), CHAINS, len(u)))
    slopes = np.vstack([density(u + part)[1] for part in padded])[: len(steps)] @ root.T
    bend = (slopes[len(u) :] - slopes[: len(u)]) / 2
    values, vectors = np.linalg.eigh(np.nan_to_num(bend + bend.T) / 2)
    factor = np.linalg.solve(root, vectors)
    precision = (factor * np.clip(values, 0.3, 4)) @ factor.T
    work = len(trials.used) + WORK_OF_ROW * len(layout.design)
    rounds = np.clip(WORK // work, FEWEST_ROUNDS, MOST_ROUNDS)
    return priors.to_x(sample(density, u, precision, rounds))[0]


def sample(density: LogDensity, mode: np.ndarray, precision: np.ndarray, rounds: int) -> np.ndarray:
    """The draws of all chains, which are the same every time."""
    rng, size = np.random.default_rng(0), len(mode)
    root = np.linalg.inv(np.linalg.cholesky(precision))

    def whitened(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        value, gradient = density(mode + z @ root)
        return np.nan_to_num(value, nan=-np.inf), np.clip(np.nan_to_num(gradient @ root.T), -50, 50)

    z = 0.7 * rng.standard_normal((CHAINS, size))
    (value, gradient), step, draws = whitened(z), 0.7 / size**0.25, []
    for done in range(WARM_UP + rounds):
        if done < WARM_UP:  # a chain that starts far out would stay there
            stuck = value < np.median(value) - 3 * np.sqrt(size)
            other = np.where(stuck, rng.choice(np.flatnonzero(~stuck), CHAINS), np.arange(CHAINS))
            z, value, gradient = z[other], value[other], gradient[other]
        steps = step * rng.uniform(0.5, 1.5, (CHAINS, 1))
        momentum = rng.standard_normal(z.shape)
        energy, moved, slope = value - (momentum**2).sum(axis=1) / 2, z, gradient
        for _ in range(LEAPS):
            momentum = momentum + steps / 2 * slope
            moved = moved + steps * momentum
            height, slope = whitened(moved)
            momentum = momentum + steps / 2 * slope
        chance = np.exp(np.minimum(height - (momentum**2).sum(axis=1) / 2 - energy, 0))
        taken = rng.random(CHAINS) < chance
        z[taken], value[taken], gradient[taken] = moved[taken], height[taken], slope[taken]
        if done < WARM_UP:
            step *= np.exp(chance.mean() - ACCEPTANCE)
        else:
            draws.append(z.copy())
    return mode + np.vstack(draws) @ root
