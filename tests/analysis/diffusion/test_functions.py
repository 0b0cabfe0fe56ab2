import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kstest

from support import first_passage
from twochoice_analysis import diffusion
from twochoice_analysis.errors import InputError

SEEDS = st.integers(0, 10**6)
PLAIN = {"a": 1.2, "v": 1.0, "z": 0.5, "ter": 0.3}


def test_reference_values(shared_data):
    table = pd.read_csv(shared_data / "reference" / "diffusion_values.csv")
    parameters = table[["a", "v", "z", "ter", "eta", "sz", "st"]]
    for name in ("pdf", "cdf"):
        values = getattr(diffusion, name)(table["rt"], table["upper"], **parameters)
        np.testing.assert_allclose(values, table[name], rtol=0, atol=1e-7)


@given(seed=SEEDS, upper=st.booleans())
def test_values_match_independent_formulas(seed, upper):
    rng = np.random.default_rng(seed)
    parameters = first_passage.plausible(rng)
    times = first_passage.telling_times(rng, parameters, 3)
    for name, tolerance in (("pdf", 1e-5), ("cdf", 1e-7)):
        exact = [getattr(first_passage, name)(rt, upper, **parameters) for rt in times]
        values = getattr(diffusion, name)(times, upper, **parameters)
        np.testing.assert_allclose(values, exact, rtol=0, atol=tolerance)


@given(seed=SEEDS)
def test_the_cdf_rises_to_one_and_nothing_is_nan(seed):
    rng = np.random.default_rng(seed)
    parameters = first_passage.plausible(rng)
    edge = parameters["ter"] - parameters["st"] / 2
    times = np.r_[-np.inf, 0, edge, edge + np.geomspace(1e-15, 1e4, 3000), 1e300, np.inf]
    both = np.array([[False], [True]])
    cdf, pdf = (call(times, both, **parameters) for call in (diffusion.cdf, diffusion.pdf))
    assert (np.diff(cdf) >= 0).all()
    assert cdf[:, 1].sum() == 0
    assert cdf[:, -1].sum() == pytest.approx(1, abs=1e-7)
    assert (pdf >= 0).all()
    assert np.isfinite(pdf).all()


@pytest.mark.parametrize("seed", range(12))
def test_samples_follow_the_cdf(seed):
    parameters = first_passage.plausible(np.random.default_rng(seed))
    trials = diffusion.sample(200_000, **parameters, seed=seed)
    lower = diffusion.cdf(np.inf, False, **parameters)
    ranks = diffusion.cdf(trials["response_time"], trials["upper"], **parameters)
    assert kstest(ranks + lower * trials["upper"], "uniform").pvalue > 0.001


def test_samples_have_the_textbook_mean_and_repeat_with_their_seed():
    trials = diffusion.sample(1_000_000, a=2, v=1, z=1, ter=0.3, seed=1)
    assert trials["response_time"].mean() == pytest.approx(0.3 + np.tanh(1), abs=0.002)
    assert trials["upper"].mean() == pytest.approx(1 / (1 + np.exp(-2)), abs=0.001)
    assert trials.head(5).equals(diffusion.sample(5, a=2, v=1, z=1, ter=0.3, seed=1))


@pytest.mark.parametrize("v", [0, 1e-9, -1e-5])
def test_a_drift_near_zero(v):
    parameters = PLAIN | {"v": v, "eta": 0, "sz": 0, "st": 0.1}
    for rt in (0.27, 0.5, 30):
        exact = first_passage.cdf(rt, True, **parameters)
        assert diffusion.cdf(rt, True, **parameters) == pytest.approx(exact, abs=1e-8)


def test_noise_only_sets_the_unit():
    tenths = {"a": 0.12, "v": 0.1, "z": 0.05, "ter": 0.3, "eta": 0.1, "sz": 0.02, "s": 0.1}
    assert diffusion.pdf(0.5, True, **tenths) == pytest.approx(
        diffusion.pdf(0.5, True, **PLAIN, eta=1, sz=0.2)
    )


def test_arguments_broadcast():
    assert np.ndim(diffusion.cdf(0.5, True, **PLAIN)) == 0
    assert diffusion.pdf([], True, **PLAIN).shape == (0,)
    grid = diffusion.pdf([0.4, 0.5, 0.6], True, **PLAIN | {"v": [[0.5], [1.0]]})
    np.testing.assert_allclose(grid[1], diffusion.pdf([0.4, 0.5, 0.6], 1, **PLAIN))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"z": 1.3}, "between 0 and a"),
        ({"sz": 1.1}, "sz/2"),
        ({"st": 0.7}, "st/2"),
        ({"eta": -1}, "negative"),
        ({"v": np.nan}, "finite"),
        ({"upper": "high"}, "true or false"),
        ({"rt": np.nan}, "missing"),
    ],
)
def test_impossible_arguments_are_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        diffusion.pdf(**{"rt": 0.5, "upper": True} | PLAIN | change)
