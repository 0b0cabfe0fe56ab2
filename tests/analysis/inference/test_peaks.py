"""The searches reach the highest peak, as judged by many more starts."""

import numpy as np
import pytest

from support import public
from support.markov import participant, plausible_parameters
from twochoice_analysis import diffusion, load, sequential


def lowest_of_many(fit, count):
    search, rng = fit.search, np.random.default_rng(0)
    priors, starts = search.priors, list(search.limits.starts(search.priors, thorough=True))
    jitter = 0.05 * priors.sd * rng.normal(size=(count, len(priors.sd)))
    starts += list(priors.to_x(priors.to_u(fit.optimum.x) + jitter)[0])
    return min(search.near(start).value for start in starts)


@pytest.mark.parametrize("seed", range(6))
def test_fast_responses_beside_the_leading_edge_hide_no_peak(seed):
    values = {"a": 1.1, "v": 2.5, "z": 0.6, "ter": 0.38, "eta": 0.5, "sz": 0.3, "st": 0.12}
    trials = diffusion.sample(2000, **values, seed=seed)
    trials.loc[:19, "response_time"] = np.random.default_rng(seed).uniform(0.29, 0.33, 20)
    fit = diffusion.fit(trials)
    assert fit.objective < lowest_of_many(fit, 8) + 0.5


def test_nor_do_those_of_real_people(shared_data, tmp_path):
    trials = load(public.imported(tmp_path, shared_data, "lexical-decision"))
    for _, own in trials.groupby("participant"):
        fit = diffusion.fit(own, own["response"].dropna().iloc[0], depends_on={"v": "stimulus"})
        assert fit.objective < lowest_of_many(fit, 0) + 2


@pytest.mark.parametrize("seed", range(3))
def test_a_model_with_memory_fits_no_worse_beside_rivals_than_alone(seed):
    trials = participant(plausible_parameters(np.random.default_rng(seed)), seed)
    for name, fit in diffusion.compare(
        trials, ["sequential", "priming-only", "two-filters"]
    ).fits.items():
        assert fit.converged
        assert fit.objective < sequential.fit(trials, model=name).objective + 0.5


@pytest.mark.parametrize("seed", [1079, 1082, 1157])
def test_the_fastest_response_of_a_sequence_is_not_left_for_a_stray(seed):
    true = plausible_parameters(np.random.default_rng(seed))
    fit = sequential.fit(participant(true, seed))
    from_truth = fit.search.near(fit.layout.nearest(vars(true) | {"contaminants": 1e-4}))
    assert fit.objective < from_truth.value + 0.1
