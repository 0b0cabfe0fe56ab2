import numpy as np
import pytest
from scipy.integrate import simpson

from twochoice_analysis.likelihood import Observations

CELLS = {
    "full": np.array([[1.4, 1.1, 0.6, 0.33, 1.0, 0.16, 0.02]]),
    "fixed drift and start": np.array([[1.4, 1.1, 0.6, 0.33, 0.0, 0.0, 0.02]]),
}


@pytest.mark.parametrize("window", [(0.1, 0.9), (0.4, 1.1)])
@pytest.mark.parametrize("kind", CELLS)
def test_the_mixture_integrates_to_one_over_the_window(kind, window):
    times = np.linspace(*window, 4001)
    trials = Observations(np.zeros(8002), np.repeat([0, 1], 4001), np.tile(times, 2), window)
    likelihood = np.exp(trials.scores(CELLS[kind], 0.07)[0]).reshape(2, -1).sum(axis=0)
    assert simpson(likelihood, x=times) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("window", [None, (0.35, 1.1), (0.35, np.inf)])
@pytest.mark.parametrize("kind", CELLS)
def test_scores_are_the_slopes_of_the_log_likelihood(kind, window):
    trials = Observations(np.zeros(4), [0, 1, 1, 0], [0.36, 0.45, 0.7, 1.05], window)
    at = np.append(CELLS[kind], 0.05)

    def scores(x):
        return trials.scores(x[None, :7], x[7])

    for column in np.flatnonzero(at):
        step = 1e-6 * np.eye(8)[column]
        slope = (scores(at + step)[0] - scores(at - step)[0]) / 2e-6
        np.testing.assert_allclose(scores(at)[1][:, column], slope, rtol=1e-3, atol=1e-3)
