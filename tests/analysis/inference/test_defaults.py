"""The default fit, with the few trials and the mess that labs have. benchmarks/calibration.py has
more.
"""

import numpy as np
import pandas as pd
import pytest

from support import public
from support.markov import participant
from twochoice_analysis import diffusion, load, sequential
from twochoice_analysis.inference import ensemble

TRUTH = {"a": 1.6, "v": 1.2, "z": 0.8, "ter": 0.35, "eta": 1, "sz": 0.4, "st": 0.15}
PLAIN = {"a": 1.3, "v": 1.5, "z": 0.65, "ter": 0.36, "eta": 0.8, "sz": 0.2, "st": 0.1}


def drawn(n, seed=0, **truth):
    upper = np.arange(n) % 2 == 0
    trials = diffusion.sample(n, **truth | {"v": np.where(upper, 1, -1) * truth["v"]}, seed=seed)
    return trials.drop(columns="upper").assign(stimulus=np.where(upper, "upper", "lower"))


def rows_of(fit):
    return fit.parameters.drop_duplicates("parameter", keep="last").set_index("parameter")


def covered(fit, truth, names=("a", "v", "z", "ter")):
    rows = rows_of(fit)
    return [rows["ci_low"][name] <= truth[name] <= rows["ci_high"][name] for name in names]


@pytest.mark.parametrize("method", ["bayes", "ml"])
def test_intervals_cover_with_400_trials_of_one_stimulus(method):
    fits = (
        diffusion.fit(diffusion.sample(400, **TRUTH, seed=seed), method=method)
        for seed in range(25)
    )
    assert np.mean([covered(fit, TRUTH) for fit in fits], axis=0).min() >= 0.88


def test_intervals_cover_where_nothing_varies_across_trials():
    truth = TRUTH | {"eta": 0, "sz": 0, "st": 0}
    fits = (diffusion.fit(diffusion.sample(400, **truth, seed=seed)) for seed in range(25))
    assert np.mean([covered(fit, truth) for fit in fits], axis=0).min() >= 0.8


@pytest.mark.parametrize("spreads", [{}, {"eta": 0, "sz": 0, "st": 0}], ids=["typical", "absent"])
def test_intervals_cover_with_thousands_of_trials_of_one_stimulus(spreads):
    truth = TRUTH | spreads
    fits = (diffusion.fit(diffusion.sample(2500, **truth, seed=seed)) for seed in range(50))
    assert np.mean([covered(fit, truth) for fit in fits], axis=0).min() >= 0.88


def test_an_interval_reaches_the_fit_without_sz_unless_that_is_ruled_out():
    seen = set()
    for seed in range(12):
        trials = diffusion.sample(2500, **TRUTH | {"sz": 0.4 + seed % 2}, seed=seed)
        fit, without = diffusion.fit(trials), diffusion.fit(trials, fixed={"sz": 0})
        statistic = 2 * (fit.log_likelihood - without.log_likelihood)
        if statistic < 3.5:
            assert all(covered(fit, rows_of(without)["estimate"]))
            assert rows_of(fit)["ci_low"]["sz"] == 0
            seen.add("allowed")
        elif statistic > 12:
            assert rows_of(fit)["ci_low"]["sz"] > 0
            seen.add("ruled out")
    assert seen == {"allowed", "ruled out"}


def test_the_chains_draw_from_a_skewed_density():
    def gamma(u):  # the logarithms of variables of shape 4
        return (4 * u - np.exp(u)).sum(axis=1), 4 - np.exp(u)

    draws = np.exp(ensemble.sample(gamma, np.full(3, np.log(4)), 4 * np.eye(3), 200))
    np.testing.assert_allclose(
        np.quantile(draws, [0.025, 0.5, 0.975]), [1.09, 3.672, 8.767], rtol=0.04
    )


@pytest.mark.parametrize("stated", [True, False])
def test_trials_that_missed_a_deadline_count_as_late(stated):
    trials = drawn(2000, **PLAIN)
    trials.loc[trials["response_time"] > 0.85, ["response", "response_time"]] = np.nan
    fit = diffusion.fit(trials, depends_on={"v": "stimulus"}, deadline=0.85 if stated else None)
    assert trials["response"].isna().mean() > 0.15
    assert rows_of(fit)["estimate"]["a"] == pytest.approx(1.3, rel=0.06)
    assert fit.goodness["verdict"] == "good"


def test_lapses_are_not_taken_for_slow_decisions():
    trials = drawn(2000, **PLAIN)
    trials.loc[::9, ["response", "response_time"]] = np.nan
    found = rows_of(diffusion.fit(trials, depends_on={"v": "stimulus"}))["estimate"]
    assert found[["a", "lapses"]].tolist() == pytest.approx([1.3, 0.11], rel=0.08)


@pytest.mark.parametrize("n", [150, 2000])
@pytest.mark.parametrize("told", ["stimulus", "kind"])
def test_fast_guesses_do_not_stretch_the_non_decision_time(n, told):
    trials, rng = drawn(n, **PLAIN).rename(columns={"stimulus": told}), np.random.default_rng(1)
    guess = rng.random(n) < 0.12
    trials.loc[guess, "response"] = rng.choice(["lower", "upper"], guess.sum())
    trials.loc[guess, "response_time"] = rng.uniform(0.1, 0.25, guess.sum())
    fit = diffusion.fit(trials, depends_on={"v": told})
    assert rows_of(fit)["estimate"]["st"] < 0.2
    assert all(covered(fit, PLAIN, ["ter", "st"]))


def test_anticipations_that_follow_the_sequence_are_no_guesses():
    trials = (
        participant().drop(columns="p_alternation").query("block % 3 == 2").reset_index(drop=True)
    )
    before = [trials["stimulus"].shift(k) for k in (1, 2, 3)]
    early = (before[0] == before[2]) & (trials.index % 5 == 0)
    times = trials["response_time"].mask(early, 0.1 + trials.index % 97 / 1000)
    anticipating = trials.assign(
        response=trials["response"].mask(early, before[1]), response_time=times
    )
    guessing = trials.assign(response=trials["response"].mask(early, "left"), response_time=times)
    everything = sequential.effects(trials)["n"].sum()
    assert sequential.effects(anticipating)["n"].sum() == everything
    assert sequential.effects(guessing)["n"].sum() <= everything - 0.9 * early.sum()


def test_one_endless_trial_changes_little():
    trials = drawn(600, **PLAIN)
    spoilt = pd.concat([trials, trials[:1].assign(response_time=1175.0)])
    before, after = (
        diffusion.fit(table, depends_on={"v": "stimulus"}) for table in (trials, spoilt)
    )
    np.testing.assert_allclose(
        after.conditions[["a", "v", "ter"]], before.conditions[["a", "v", "ter"]], rtol=0.01
    )
    assert "1 trials, from 1175.000" in repr(after)


def test_someone_who_made_no_error_is_fitted():
    trials = (
        diffusion.sample(100, **PLAIN | {"v": 6}, seed=0).query("upper").assign(response="correct")
    )
    assert rows_of(diffusion.fit(trials, fixed={"zr": 0.5}))["ci_low"]["v"] > 3


@pytest.mark.parametrize("method", ["bayes", "ml"])
def test_a_window_lets_no_estimate_run_away(shared_data, method):
    for _, person in load(shared_data / "faults" / "runaway" / "data").groupby("participant"):
        fit = diffusion.fit(person, model="full", method=method, window=(0.27, 1.7))
        assert rows_of(fit)["estimate"]["a"] == pytest.approx(0.175, abs=0.025)


def test_an_interval_leaves_out_what_the_likelihood_rules_out_beside_a_ridge(shared_data, tmp_path):
    trials = load(public.imported(tmp_path, shared_data, "brightness")).query("participant == 'nh'")
    model = {"formulas": {"v": "center(brightness)", "a": "instruction"}, "window": (0.2, 2.5)}
    fit, held = (diffusion.fit(trials, "light", fixed=f, **model) for f in ({}, {"eta": 1}))
    assert fit.log_likelihood - held.log_likelihood > 5
    assert fit.parameters.set_index("parameter")["ci_low"]["eta"] > 1


def test_the_prior_does_not_pass_a_shift_of_the_start_on_to_the_criterion():
    """Else a test across many people finds a criterion that none of them has."""
    cue = np.repeat([-1, 1], 120)
    sign, gaps = cue * np.resize([1, 1, 1, 1, -1], len(cue)), []
    for seed in range(8):
        truth = PLAIN | {"a": 0.9, "v": 1.5 * sign, "z": 0.45 + 0.12 * cue}
        trials = diffusion.sample(len(cue), **truth, seed=seed).assign(cue=cue, sign=sign)
        model = {"depends_on": {"v": "sign", "zr": "cue", "dc": "cue"}, "contaminants": 0}
        fits = (diffusion.fit(trials, method=method, **model) for method in ("bayes", "ml"))
        criteria = (fit.conditions.groupby("cue")["dc"].mean() for fit in fits)
        gaps.append(np.subtract(*(dc["1"] - dc["-1"] for dc in criteria)))
    assert abs(np.mean(gaps)) < 0.08


def test_intervals_hold_the_posterior_where_fast_responses_hold_the_edge(
    shared_data, tmp_path, monkeypatch
):
    trials = load(public.imported(tmp_path, shared_data, "lexical-decision"))
    own = trials.query("participant == '18'")
    fit = diffusion.fit(own, own["response"].dropna().iloc[0], depends_on={"v": "stimulus"})
    low, high = fit.parameters[["ci_low", "ci_high"]].to_numpy().T
    monkeypatch.setattr(ensemble, "FEWEST_ROUNDS", 100)
    draws = ensemble.posterior_draws(fit.search.objective, fit.search.priors, fit.optimum)
    draws = fit.layout.reported(draws, relative=False)
    held = ((low <= draws) & (draws <= high)).mean(axis=0)
    assert held[fit.layout.among("ter", "st")].min() > 0.88
