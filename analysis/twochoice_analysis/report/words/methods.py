"""How the models were fitted and compared, as prose, from the settings that were used."""

from twochoice_analysis.data.screening import Fate
from twochoice_analysis.findings.bias import SLIGHT
from twochoice_analysis.findings.fits import Fits
from twochoice_analysis.findings.statistics import LEVEL, NESTED_LEVEL
from twochoice_analysis.inference.comparison import FEWEST_SAMPLES
from twochoice_analysis.inference.goodness import MISFIT_LEVEL, POOR_MISFIT
from twochoice_analysis.inference.intervals import MANY
from twochoice_analysis.inference.priors import prior_of
from twochoice_analysis.models.defaults import EXPERIMENT_1, EXPERIMENT_2, is_shipped
from twochoice_analysis.models.parameters import MIXTURE, TYPICAL_RT_S, Scale
from twochoice_analysis.report.formatting import model_name, named
from twochoice_analysis.report.words import models

BINS = (
    "over bins cut at each response's .1, .3, .5, .7 and .9 quantiles (one bin under five trials)"
)
FITTED_BY = {
    "bayes": "the mode of the posterior, from the likelihood of every trial and weak priors",
    "ml": "maximum likelihood, from every trial",
    "g2": f"minimising the likelihood-ratio statistic G² {BINS}",
    "chi2": f"minimising Pearson's χ² {BINS}",
    "means": "least squares on up to 19 means for each condition",
}
SHAPES = {  # and the names of a prior's two numbers
    Scale.LOG: ("log-normal", "median", "SD of the logarithm"),
    Scale.LOGIT: ("logit-normal", "median", "SD of the logit"),
    Scale.PLAIN: ("normal", "mean", "SD"),
}


def paragraphs(fits: Fits, shifted: bool) -> list[str]:
    """They follow the definition of the parameters. `shifted` is whether a bias was tested."""
    variants, base = fits.request.variants, fits.variant(fits.measuring)
    source = ", after Leite and Ratcliff (2011)" * _are_leites(fits, shifted)
    opening = f"We fitted {len(variants)} models{source}. " * (len(variants) > 1)
    return [
        opening + models.in_full(base, len(variants) > 1),
        " ".join(models.rival(base, variant) for variant in variants if variant is not base),
        _fitting(fits),
        _priors(fits) if fits.request.fitting.method == "bayes" else "",
        _goodness(fits),
        " ".join(filter(None, [_comparison(fits), _bias(fits) * shifted])),
    ]


def references(fits: Fits, shifted: bool) -> list[str]:
    settings, several = fits.request.fitting, len(fits.request.variants) > 1
    cited = {
        "akaike1974": several,
        "besag1991": settings.method == "chi2" and len(fits.nested),
        "cohen1988": _goodness(fits),
        "leite2011": shifted or (several and _are_leites(fits, shifted)),
        "ratcliff2002": settings.method != "means" and settings.contaminants != 0,
        "schwarz1978": several,
    }
    own = [key for variant in fits.request.variants for key in variant.model.references]
    return own + [key for key, is_cited in cited.items() if is_cited]


def _are_leites(fits: Fits, shifted: bool) -> bool:
    return all(
        is_shipped(variant, *EXPERIMENT_2) or (shifted and variant.name in EXPERIMENT_1)
        for variant in fits.request.variants
    )


def _fitting(fits: Fits) -> str:
    method = fits.request.fitting.method
    said = [f"Each participant's parameters were estimated by {FITTED_BY[method]}."]
    if method == "means":
        return said[0]
    said += _other_trials(fits)
    borrowed = f" With under {MANY:,} trials, they were those of a posterior under weak priors."
    said.append(
        "A participant's 95% intervals came from the curvature at the optimum or, where that was "
        "a poor approximation, from draws from the posterior."
        + borrowed
        * bool(method != "bayes" and fits.tables["scores"]["n"].min() < MANY)
        + " Where the data did not rule out that the variabilities across trials are absent, the "
        "intervals were widened to cover the fit without them."
    )
    return " ".join(said)


def _other_trials(fits: Fits) -> list[str]:
    share, free = fits.request.fitting.contaminants, set(fits.tables["parameters"]["parameter"])
    said = []
    if share != 0:
        said.append(
            f"{'An estimated share' if share is None else f'A fixed {100 * share:g}%'} of trials "
            "were taken as contaminants (Ratcliff & Tuerlinckx, 2002): either response, at any "
            "time up to the slowest."
        )
    if "guesses" in free:
        said.append(
            "For participants with responses under 270 ms, a share of fast guesses was "
            "estimated too."
        )
    if (fits.cohort.fate < Fate.FAST).any():
        said.append(
            "A trial that was unanswered or too slow entered as the probability of no response "
            "until then" + ", allowing for an estimated share of lapses" * ("lapses" in free) + "."
        )
    if fits.request.design.window_s or (fits.cohort.fate == Fate.GUESS).any():
        said.append("The likelihood allowed for the exclusion of fast responses.")
    return said


def _priors(fits: Fits) -> str:
    """Of every model's free parameters."""
    shapes: dict[tuple[str, ...], list[str]] = {}
    stated: dict[str, list[str]] = {}
    for variant in sorted(fits.request.variants, key=lambda v: v.name != fits.measuring):
        free = set(fits.of("parameters", variant.name)["parameter"])
        for parameter in (p for p in (*variant.model.parameters, *MIXTURE) if p.name in free):
            prior = prior_of(parameter, variant, TYPICAL_RT_S)
            name = f"the share of {parameter.name}" if parameter in MIXTURE else parameter.name
            numbers = [f"{value:.2g}" for value in (prior.centre, prior.sd) if value is not None]
            earlier, entry = stated.setdefault(name, []), f"{name} ({', '.join(numbers)})"
            if entry not in earlier:
                shape = ("half-normal", "scale") if prior.sd is None else SHAPES[parameter.scale]
                own = f" in {model_name(variant.name)}" * bool(earlier)
                shapes.setdefault(shape, []).append(entry + own)
                earlier.append(entry)
    listed = (
        f"{shape[0]} ({', '.join(shape[1:])}) for {named(each, most=30)}"
        for shape, each in shapes.items()
    )
    return (
        f"For a median response time of {TYPICAL_RT_S:g} s, the priors were {'; '.join(listed)}. "
        "They were rescaled to each participant's own median."
    )


def _goodness(fits: Fits) -> str:
    return (
        "Goodness of fit was tested in each participant by the likelihood-ratio statistic G², "
        "over bins that the model finds equally likely, across the stimuli and each factor in "
        f"turn. A fit was good if p ≥ {f'{MISFIT_LEVEL:g}'[1:]}, and otherwise poor if the "
        f"misfit's effect size w (Cohen, 1988) reached {POOR_MISFIT:g}. Tests within a "
        f"participant were at the {NESTED_LEVEL:.0%} level, not {LEVEL:.0%}, because each is "
        "repeated for every participant."
    ) * ("verdict" in fits.tables["scores"])


def _comparison(fits: Fits) -> str:
    if len(fits.request.variants) < 2:
        return ""
    said = (
        "Models were compared by the Bayesian information criterion (BIC; Schwarz, 1978) and by "
        "Akaike's (AIC; Akaike, 1974), summed over participants."
    )
    if len(fits.nested):
        test = "a likelihood-ratio test"
        if fits.request.fitting.method == "chi2":
            test = (
                f"a parametric bootstrap of up to {max(fits.request.bootstrap, FEWEST_SAMPLES)} "
                "samples (Besag & Clifford, 1991)"
            )
        said += (
            f" Nested models were also compared in each participant, by {test}. Effects were read "
            f"from {model_name(fits.measuring)}, in which most others are nested, since a model "
            "that lacks an effect cannot measure it."
        )
    return said


def _bias(fits: Fits) -> str:
    nested = ", or the nested test in most participants," * bool(len(fits.nested))
    return (
        "To tell which process a bias moved (Leite & Ratcliff, 2011), the levels that favour "
        f"either response were compared. A parameter was said to move if the paired t test{nested} "
        "was significant, and if the shift would change choices of a neutral stimulus by at least "
        f"{100 * SLIGHT:g} percentage points."
    )
