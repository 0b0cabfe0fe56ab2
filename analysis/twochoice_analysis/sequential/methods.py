"""The report's methods sentences, from the settings that were used."""

from twochoice_analysis.report.formatting import milliseconds, named
from twochoice_analysis.sequential.models import MODELS
from twochoice_analysis.sequential.participant import RUNS
from twochoice_analysis.sequential.prediction import POOR_DISTRIBUTION, POOR_MEANS
from twochoice_analysis.sequential.settings import Settings


def methods(settings: Settings, levels: int) -> list[str]:
    said = [
        "Trials were sorted by the repetitions and alternations of the stimulus, within blocks."
    ]
    if settings.window:
        window = milliseconds(settings.window)
        said.append(f"Responses outside {window} were not measured, but counted as history.")
    said.append(
        "Post-error slowing was measured in three ways (traditional, robust and matched). "
        "Repeated-measures ANOVAs used the Greenhouse-Geisser correction, and left out participants with an empty cell."
    )
    first, *rivals = (MODELS[name].description for name in settings.models)
    said.append(
        f"A diffusion model with {first} (after Goldfarb et al., 2012) was fitted to each participant by {_method(settings)}."
    )
    if levels > 1:
        source = named(settings.difficulty) if settings.difficulty else "distance from the cutoff"
        said.append(f"Its signal-to-noise ratio varied by {source}, with the boundaries shared.")
    if rivals:
        said.append(f"It was compared by AIC, AICc and BIC with models that have {named(rivals)}.")
    said.append(
        f"Predictions come from {RUNS} runs through each participant's own stimuli. A fit was "
        f"called poor if it missed the means by over {POOR_MEANS:g} standard errors (root mean "
        f"square), or the distribution of RTs by over {POOR_DISTRIBUTION:g} and beyond chance."
    )
    return said


def _method(settings: Settings) -> str:
    if settings.method == "means":
        return "least squares on up to 19 means for each condition, with exact expectations"
    share = (
        "an estimated share"
        if settings.contaminants is None
        else f"{100 * settings.contaminants:g}%"
    )
    strays = "no" if settings.contaminants == 0 else f"{share} of uniform"
    window = ", renormalised to the window" if settings.window else ""
    return f"trial-level maximum likelihood{window}, with a range of non-decision times and {strays} contaminants"
