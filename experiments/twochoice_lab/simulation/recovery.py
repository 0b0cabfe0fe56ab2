"""Hands simulated participants of a design to the analysis, to learn what the design can tell."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from twochoice_analysis.batch.parallel import Failure, Workers
from twochoice_analysis.batch.requests import by_family, make_request, means_request, named_models
from twochoice_analysis.chapter import Options
from twochoice_analysis.data.cohort import Cohort, read_design
from twochoice_analysis.errors import InputError, suggestion
from twochoice_analysis.findings.recovery import Recovery, summarise
from twochoice_analysis.inference.nesting import nested_pairs, widest
from twochoice_analysis.inference.participant import Request, Tables
from twochoice_analysis.inference.recovery import TRUE, recover_participant
from twochoice_analysis.models.catalogue import MODELS
from twochoice_lab.design.config import Experiment
from twochoice_lab.design.plan import make_plan
from twochoice_lab.session.log import describe_run
from twochoice_lab.simulation.diffusion import Diffusion, true_parameters
from twochoice_lab.simulation.sequential import Sequential
from twochoice_lab.simulation.study import Truth, default_model, draw_participants, simulate_trials
from twochoice_lab.simulation.truth import TrueValues, population

SIMULATORS = (Diffusion.model, *(name for name, model in MODELS.items() if model.plausible))
EFFECTS = {"z": 0.005, "dc": 0.03, "k": 0.02, "z_up": 0.03, "g_r": 0.03}


def recover(
    experiment: Experiment,
    participants: int,
    effects: Mapping[str, float],
    spread: float,
    alpha: float,
    seed: int,
    workers: Workers,
    given: TrueValues | None = None,
    models: Sequence[str] = (),
) -> Recovery:
    """Without `models`, those that `analyse` would fit, or else one that has the `effects`."""
    named = named_models(Options(models))
    model = named[0].model.name if named else _model_with(effects, experiment, given)
    simulating = given.model if given else model if model in SIMULATORS else None
    truths = draw_participants(experiment, participants, seed, simulating, given)
    cohort = _cohort(experiment, _trials(experiment, truths[0], 1, seed))
    variants = by_family(named, cohort).get(named[0].model.family if named else model)
    variants = variants or named_models(Options(["full" if model == Diffusion.model else model]))
    request = means_request(variants, cohort, Options()) or make_request(
        variants, cohort, Options()
    )
    try:
        fits = request.fitting.fit(request.read(cohort.trials), request.variants)
    except InputError as error:
        raise InputError(f"{experiment.source}: this design cannot be fitted. {error}") from None
    measuring = widest(list(fits), nested_pairs(fits)) or variants[0].name
    free = {c.parameter for c in fits[measuring].layout.coefficients}
    free |= {"z", "zr"} if free & {"z", "zr"} else set()
    if absent := [name for name in effects if name not in free]:
        cause = (
            f"model {measuring} does not estimate {absent[0]!r} in this design. "
            f"{suggestion(absent[0], sorted(free))}"
        )
        raise InputError(f"--effect: {cause}")

    tasks = [
        (experiment, truth, number, seed, request, measuring)
        for number, truth in enumerate(truths, 1)
    ]
    results = workers.map(_recover_one, tasks, "Simulating and fitting")
    failures = [result.reason for result in results if isinstance(result, Failure)]
    done = {
        f"sim{n:03}": tables
        for n, tables in enumerate(results, 1)
        if not isinstance(tables, Failure)
    }
    if len(done) < 2:
        raise InputError(f"{experiment.source}: this design cannot be fitted. {failures[0]}")
    usual = {name: size for name, size in EFFECTS.items() if name in free} or {"ter": 0.02}
    return summarise(done, effects or usual, spread, alpha, failures)


def _model_with(
    effects: Mapping[str, float], experiment: Experiment, given: TrueValues | None
) -> str:
    """The design's usual model, unless another has more of these parameters."""
    usual = given.model if given else default_model(experiment)
    return max(
        [usual, *SIMULATORS], key=lambda name: len(effects.keys() & population(name).parameters)
    )


def _trials(experiment: Experiment, truth: Truth, number: int, seed: int) -> pd.DataFrame:
    trials = simulate_trials(experiment, truth, f"sim{number:03}", seed=seed).query("practice == 0")
    if "deadline" not in trials and (deadline := experiment.config.timing.deadline_ms):
        trials = trials.assign(deadline=deadline / 1000)
    return trials.reset_index(drop=True).infer_objects()


def _cohort(experiment: Experiment, trials: pd.DataFrame) -> Cohort:
    info = describe_run(make_plan(experiment, "sim001"), "simulated", {})
    return Cohort(
        experiment.label,
        read_design(trials, info, info.window_s, ()),
        trials,
        np.empty(0),
        info,
        pd.DataFrame(),
    )


def _recover_one(
    experiment: Experiment, truth: Truth, number: int, seed: int, request: Request, measuring: str
) -> Tables:
    """The true values go along where they are those of the model that is fitted."""
    trials, variant = (
        _trials(experiment, truth, number, seed),
        next(v for v in request.variants if v.name == measuring),
    )
    if isinstance(truth, Diffusion) and variant.model.name == "diffusion":
        trials = trials.join(true_parameters(experiment, truth, trials).add_prefix(TRUE))
    elif isinstance(truth, Sequential) and truth.base == variant.model.name and not variant.columns:
        trials = trials.assign(**{TRUE + name: value for name, value in truth.values.items()})
    return recover_participant(trials, [seed, number], request, measuring)
