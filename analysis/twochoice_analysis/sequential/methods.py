"""The report's methods sentences, from the settings that were used."""

from twochoice_analysis.report.formatting import named
from twochoice_analysis.sequential.misfit import POOR_DISTRIBUTION, POOR_MEANS
from twochoice_analysis.sequential.models import MODELS
from twochoice_analysis.sequential.participant import RUNS
from twochoice_analysis.sequential.settings import Settings


def methods(settings: Settings, levels: int) -> list[str]:
    first, *rivals = (MODELS[name].description for name in settings.models)
    said = [
        "Trials were sorted by the repetitions and alternations of the stimulus within each "
        "block, and excluded responses still counted as history.",
        "Post-error slowing was measured in three ways (traditional, robust and matched).",
        "Repeated-measures ANOVAs used the Greenhouse-Geisser correction, and each left out the "
        "participants who had an empty cell.",
        f"A diffusion model with {first} (after Goldfarb et al., 2012) was fitted to each "
        f"participant by {_method(settings)}.",
    ]
    if levels > 1:
        source = named(settings.difficulty) if settings.difficulty else "distance from the cutoff"
        said.append(f"Its signal-to-noise ratio varied by {source}, with the boundaries shared.")
    if rivals:
        said.append(f"It was compared by AIC, AICc and BIC with models with: {'; '.join(rivals)}.")
    return [
        *said,
        f"Predictions come from {RUNS} runs through each participant's own stimuli.",
        f"A fit was called poor if it missed the means of any measure by over {POOR_MEANS:g} "
        "standard errors (root mean square), or the distribution function of the RTs by over "
        f"{POOR_DISTRIBUTION:g} and more than chance.",
    ]


def _method(settings: Settings) -> str:
    if settings.method == "means":
        return "least squares on up to 19 means for each condition, with no simulation noise"
    share = "an estimated share of"
    if settings.contaminants is not None:
        share = f"{100 * settings.contaminants:g}%" if settings.contaminants else "no"
    return (
        f"trial-level maximum likelihood{', renormalised to the window' if settings.window else ''}"
        f", with a range of non-decision times and {share} contaminants"
    )
