from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import simpson

from support.markov import participant
from twochoice_analysis import diffusion
from twochoice_analysis.inference.fitting import Fitting
from twochoice_analysis.inference.likelihood import Likelihood
from twochoice_analysis.inference.priors import Priors
from twochoice_analysis.models.layout import lay_out
from twochoice_analysis.models.variants import read_model

VALUES = {"a": 1.4, "v": 1.1, "z": 0.6, "ter": 0.33, "eta": 1.0, "sz": 0.4, "st": 0.14}
KINDS = {"full": {}, "fixed drift and start": {"eta": 0, "sz": 0}}
FREE = dict.fromkeys(("lapses", "guesses", "contaminants"))


def likelihood_of(table, variant, shares, **settings):
    trials = replace(Fitting(upper=..., **settings).read(table, [variant]), far_share=0.01)
    return Likelihood(lay_out(variant, trials, shares), trials)


@pytest.mark.parametrize("late", [True, False], ids=["with a late trial", "trimmed"])
@pytest.mark.parametrize("window", [(0.1, 0.9), (0.4, 1.1)])
@pytest.mark.parametrize("kind", KINDS)
def test_all_that_can_happen_adds_up_to_one(kind, window, late):
    times = np.linspace(*window, 4001)
    table = pd.DataFrame(
        {"response": np.repeat(["lower", "upper"], 4001), "response_time": np.tile(times, 2)}
    )
    table = pd.concat([table, table[: int(late)].assign(response_time=2.0)])
    shares = {"lapses": 0.04 * late, "guesses": 0.05 * (window[0] < 0.3), "contaminants": None}
    variant = read_model("diffusion").amended(fixed=VALUES | KINDS[kind])
    chances = np.exp(
        likelihood_of(table, variant, shares, window=window).by_trial(np.array([0.07]))
    )
    answered = simpson(chances[:8002].reshape(2, -1).sum(axis=0), x=times)
    assert answered + chances[8002:].sum() == pytest.approx(1, abs=1e-5)


def test_a_missed_deadline_has_the_chance_of_a_later_response():
    table = diffusion.sample(50, **VALUES, seed=0)
    table.loc[table["response_time"] > 0.7, ["response", "response_time"]] = np.nan
    fit = diffusion.fit(
        table,
        method="ml",
        contaminants=0,
        deadline=0.7,
        fixed={k: VALUES[k] for k in VALUES if k != "v"},
    )
    at, answered = VALUES | {"v": fit.parameters["estimate"].item()}, table.dropna()
    late = (len(table) - len(answered)) * np.log(1 - diffusion.cdf(0.7, [True, False], **at).sum())
    assert fit.log_likelihood == pytest.approx(
        late + np.log(diffusion.pdf(answered["response_time"], answered["upper"], **at)).sum()
    )


@pytest.mark.parametrize(
    ("model", "formulas"),
    [
        ("diffusion", {}),
        (
            "diffusion",
            {"v": "sign:x", "a": "x", "ter": "x", "zr": "previous_response", "eta": "x", "st": "x"},
        ),
        ("sequential", {}),
        (
            "drift-priming",
            {"snr": "x", "delta": "x", "z_down": "x", "z_up": "x", "k": "x", "z_max": "x"},
        ),
    ],
)
@given(seed=st.integers(0, 10**6))
def test_the_gradient_is_the_slope_of_the_likelihood(model, formulas, seed):
    table, rng = (
        TABLE.assign(x=np.random.default_rng(seed).normal(size=len(TABLE))),
        np.random.default_rng(seed),
    )
    likelihood = likelihood_of(
        table, read_model(model).amended(formulas=formulas), FREE, window=(0.3, 0.6)
    )
    priors, sizes = Priors(likelihood.layout, likelihood.trials), likelihood.layout.sizes
    x = priors.to_x(priors.centre - priors.half + 0.05 * priors.sd * rng.normal(size=len(sizes)))[0]
    direction = 1e-5 * sizes * rng.normal(size=len(x))
    slope = (likelihood(x + direction)[0] - likelihood(x - direction)[0]) / 2
    terms = likelihood(x)[1] * direction
    assert terms.sum() == pytest.approx(slope, abs=1e-3 * abs(terms).sum())
    np.testing.assert_allclose(
        -likelihood.by_person(x[None])[1][0] * direction, terms, atol=1e-6 * abs(terms).sum()
    )


def test_the_information_is_the_slope_of_the_gradient():
    table = diffusion.sample(3000, **VALUES, seed=0).assign(half=np.arange(3000) % 2)
    table.loc[:29, "response_time"] = np.linspace(0.1, 0.25, 30)
    table.loc[30:59, ["response", "response_time"]] = np.nan
    fit = diffusion.fit(table, depends_on={"v": "half"}, window=(0.05, 3))
    likelihood, x = fit.search.objective, fit.optimum.x
    steps = np.diag(1e-4 * np.abs(x))
    slopes = [(likelihood(x + h)[1] - likelihood(x - h)[1]) / (2 * h.sum()) for h in steps]
    scale = np.outer(*[np.diagonal(slopes) ** 0.5] * 2)
    assert fit.layout.among("lapses", "contaminants").sum() == 2
    np.testing.assert_allclose(likelihood.information(x) / scale, slopes / scale, atol=0.03)


TABLE = participant(blocks=1)
