"""Which models suit a cohort, and what its conditions are called."""

from dataclasses import dataclass

import pandas as pd

from twochoice_analysis.chapter import Options
from twochoice_analysis.cohort import Cohort
from twochoice_analysis.diffusion.calls import check_against
from twochoice_analysis.diffusion.data import NEUTRAL
from twochoice_analysis.diffusion.model import Model, read_model
from twochoice_analysis.diffusion.objectives import METHODS
from twochoice_analysis.likelihood import Window
from twochoice_analysis.sequential.history import read_history

EXPERIMENT_1 = ("full", "no-dc", "same-z")
EXPERIMENT_2 = ("I", "II", "III", "IV", "V", "VI")
SET_BEFOREHAND = ("a", "z", "ter")  # so a condition can move them only if it is known in advance
MANIPULATIONS = ("frequency", "payoff", "cutoff", "cutoff-frequency")


@dataclass(frozen=True)
class Settings:
    models: tuple[Model, ...]
    lower: str
    upper: str
    window: Window | None
    method: str
    contaminants: float | None
    bootstrap: int
    markov: bool
    """Whether `bias` and `previous` are to be made from the sequence of stimuli."""


def choose(cohort: Cohort, options: Options) -> Settings | None:
    """Markov tasks are left to the sequential model unless a diffusion model is named."""
    design, trials = cohort.design, cohort.trials
    markov = "p_alternation" in design.conditions and "bias" not in design.conditions
    if markov and not options.models and not design.imported:
        return None
    if markov:
        trials = with_expectation(trials, design.lower, design.upper)
    manipulations = set(trials["manipulation"]) if "manipulation" in design.conditions else set()
    biased = (markov or "bias" in design.conditions) and trials["bias"].nunique() > 1
    within = manipulations == set(MANIPULATIONS) and not design.imported
    suited = EXPERIMENT_2 if within else EXPERIMENT_1 if biased else EXPERIMENT_1[:1]

    # The paper's three models speak of `level` and `bias`, which every design has in some form.
    others = [c for c in design.conditions if c not in ("bias", "p_alternation")]
    own_levels = "level" in design.conditions and not design.imported
    meanings = {
        "level": ["level"] if own_levels else ["stimulus", *others],
        "bias": ["manipulation"] * (len(manipulations) > 1) + ["bias"] if biased else [],
    }
    models = [read_model(name) for name in options.models or suited]
    blocked = [column for column in cohort.blocked_conditions() if column in others]
    models = [_adapted(m, meanings, blocked) if m.name in EXPERIMENT_1 else m for m in models]
    for model in models:
        check_against(model, trials)
    method = options.method if options.method in METHODS else "ml"
    return Settings(
        tuple(models),
        design.lower,
        design.upper,
        design.window_s,
        method,
        options.contaminants,
        options.bootstrap if method == "chi2" else 0,
        markov,
    )


def measuring_model(settings: Settings) -> str | None:
    """The paper's model for reading off effects, if it is among those fitted.

    A model that was picked for lacking an effect could not measure it.
    """
    names = {model.name for model in settings.models}
    return "full" if "full" in names else "II" if names >= set(EXPERIMENT_2) else None


def with_expectation(trials: pd.DataFrame, lower: str, upper: str) -> pd.DataFrame:
    """Adds `previous`, the stimulus before, and `bias`, the one that it makes likelier."""
    history = read_history(trials)
    trials = history.trials
    previous = trials["stimulus"].shift().where(history.position > 0, NEUTRAL)
    other = previous.map({lower: upper, upper: lower, NEUTRAL: NEUTRAL})
    chance = trials["p_alternation"].astype(float)
    bias = previous.where(chance < 0.5, other).where(chance != 0.5, NEUTRAL)
    return trials.assign(previous=previous, bias=bias)


def _adapted(model: Model, meanings: dict[str, list[str]], blocked: list[str]) -> Model:
    if not meanings["bias"]:  # a criterion has nothing to differ between
        model = model.model_copy(update={"dc": Model().dc, "description": "No drift criterion"})
    return model.varying_by(meanings).also_by(SET_BEFOREHAND, blocked)
