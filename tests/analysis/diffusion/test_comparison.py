import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2

from support.participants import biased_participant
from twochoice_analysis import diffusion
from twochoice_analysis.diffusion.predictions import resample

MODELS = ["full", "no-dc", "same-z"]


def test_finds_the_parameter_that_moved():
    comparison = diffusion.compare(biased_participant(6000, criteria=np.zeros(3)), MODELS)
    fits, tests = comparison.fits, comparison.tests.set_index("smaller")
    statistic = 2 * (fits["full"].log_likelihood - fits["no-dc"].log_likelihood)
    assert tests["p"]["no-dc"] == pytest.approx(chi2.sf(statistic, 2))
    assert tests["p"]["same-z"] < 1e-6 < 0.01 < tests["p"]["no-dc"]
    assert comparison.scores.set_index("model")["bic"].idxmin() == "no-dc"


@settings(max_examples=6)
@given(seed=st.integers(0, 10**6), method=st.sampled_from(["ml", "g2"]))
def test_a_larger_model_never_scores_worse(seed, method):
    trials = biased_participant(250, seed, np.zeros(3), stray=0.04)
    full, *nested = diffusion.compare(trials, MODELS, method=method).scores["objective"]
    assert full <= min(nested) + 1e-6


def test_chi2_gets_a_bootstrap_p_beside_the_nominal_one():
    trials = biased_participant(3000, criteria=np.zeros(3))
    tests = diffusion.compare(trials, MODELS, method="chi2", bootstrap=19).tests.set_index(
        "smaller"
    )
    assert tests["p"]["same-z"] == 1 / 20
    assert tests["p_nominal"]["same-z"] < 1e-6
    assert tests["p"]["no-dc"] > 0.1


def test_resampling_keeps_the_window_and_gives_back_the_fit():
    fit = diffusion.fit(biased_participant(20_000, stray=0.03), model="full", window=(0.3, 1.2))
    again = resample(fit.data, fit.cells, np.random.default_rng(0))
    assert 0.3 <= again.rt.min() < again.rt.max() <= 1.2
    assert again.rt.mean() == pytest.approx(fit.data.rt.mean(), abs=0.004)
    assert again.upper.mean() == pytest.approx(fit.data.upper.mean(), abs=0.01)
