"""The methods paragraph, from the settings that were used."""

from twochoice_analysis.diffusion.findings import SLIGHT
from twochoice_analysis.diffusion.goodness import MISFIT_LEVEL, POOR_MISFIT
from twochoice_analysis.diffusion.group import LEVEL
from twochoice_analysis.diffusion.model import PARAMETERS, Model, Rule
from twochoice_analysis.diffusion.settings import Settings
from twochoice_analysis.report.formatting import milliseconds, named

BINS = (
    "over bins cut at each response's .1, .3, .5, .7 and .9 quantiles (one bin under five trials)"
)
FITTED_BY = {
    "ml": "maximum likelihood",
    "g2": f"minimising G² {BINS}",
    "chi2": f"minimising Pearson's χ² {BINS}, as in Leite and Ratcliff (2011)",
}


def methods(settings: Settings) -> list[str]:
    said = [
        "The diffusion model (Ratcliff & McKoon, 2008) was fitted to each participant by "
        f"{FITTED_BY[settings.method]}, with {settings.upper} responses at the upper boundary.",
        *map(_model, settings.models),
    ]
    if settings.markov:
        said.append("A trial's bias was the stimulus that the one before it made more likely.")
    if settings.contaminants != 0:
        share = settings.contaminants
        said.append(
            f"{'An estimated proportion' if share is None else f'A fixed {100 * share:g}%'} of "
            "trials were taken as contaminants,"
            " uniform over both responses and up to the slowest time."
        )
    if settings.window:
        window = milliseconds(settings.window)
        said.append(f"Probabilities were renormalised to the window of {window}.")
    information = "observed" if settings.method == "ml" else "expected"
    said.append(
        f"Standard errors came from the {information} information. A fit was called poor if G² "
        f"over the model's quantiles had p < {MISFIT_LEVEL} and Cohen's w ≥ {POOR_MISFIT}."
    )
    if len(settings.models) > 1:
        test = "the χ² distribution of the difference in deviance"
        if settings.method == "chi2":
            test = f"a parametric bootstrap of up to {settings.bootstrap} samples"
        said.append(
            f"Models were compared by AIC and BIC, and nested ones at the {LEVEL:.0%} level by "
            f"{test}. A parameter was said to move if most participants' nested tests, or a paired "
            "t test across them, were significant at that level, and its shift would change "
            f"choices of a neutral stimulus by at least {100 * SLIGHT:g} percentage points."
        )
    return said


def _model(model: Model) -> str:
    special = [name for name in PARAMETERS if getattr(model, name) != (Rule(),)]
    parts = [f"{name} {'; '.join(map(_rule, getattr(model, name)))}" for name in special]
    if plain := [name for name in PARAMETERS if name not in special]:
        parts.append(f"one value each of {named(plain)}")
    return f"Model {model.name} (s = {model.s:g}) had {'; '.join(parts)}."


def _rule(rule: Rule) -> str:
    def matching(wanted: dict[str, tuple[str, ...]]) -> str:
        return " and ".join(f"{key} is {' or '.join(values)}" for key, values in wanted.items())

    text = f"by {named(rule.by)}" if rule.by else "single"
    if rule.fixed is not None:
        text = f"fixed at {rule.fixed if isinstance(rule.fixed, str) else f'{rule.fixed:g}'}"
    if rule.where:
        text += f" where {matching(rule.where)}"
    return text + (f", negated where {matching(rule.negated)}" if rule.negated else "")
