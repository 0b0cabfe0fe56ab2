"""The report's chapter: every participant's tables, brought together."""

from twochoice_analysis.chapter import Chapter, Table, Tables
from twochoice_analysis.cohort import Cohort
from twochoice_analysis.ranking import best_model, rank
from twochoice_analysis.sequential import effects_section, findings, fits_section, statistics
from twochoice_analysis.sequential.methods import methods
from twochoice_analysis.sequential.models import MODELS
from twochoice_analysis.sequential.participant import DATA
from twochoice_analysis.sequential.settings import ALTERNATION, Settings

UNEVEN = 0.12
DESCRIPTIONS = {name: model.description for name, model in MODELS.items()}
SAVED = {
    "parameters": "Every participant's estimates under every model.",
    "scores": "Every fit's likelihood, criteria and misfit.",
    "means": "The paper's means for every participant, in the data and under every model.",
    "histories": "The same by the last four transitions.",
    "slowing": "Every participant's post-error slowing in every condition.",
}


def chapter_of(tables: Tables, cohort: Cohort, settings: Settings) -> Chapter:
    model, means, scores = settings.models[0], tables["means"], tables["scores"]
    observed = means[means["source"] == DATA]
    anovas = statistics.anovas_of(observed, ["condition"])
    slowing = effects_section.group_slowing(tables["slowing"])
    ranking = rank(scores, ("aic", "aicc", "bic"), scores["poor"])
    parameters = tables["parameters"][tables["parameters"]["model"] == model]
    own_scores = scores[scores["model"] == model]
    levels = parameters["condition"][parameters["parameter"] == "snr"].nunique()
    confounded = settings.by != ALTERNATION and _imbalance(cohort) > UNEVEN

    compared = means[means["source"].isin([DATA, model])]
    points = statistics.tradeoff_points(compared, ["source", "condition"], settings.by)

    chapter = Chapter("Sequential effects and the sequential model")
    chapter.methods = methods(settings, levels)
    chapter.findings = [
        *findings.expectedness(observed, confounded),
        *findings.conditions(observed, anovas),
        *findings.mirror(observed),
        *findings.tradeoff(points[points["source"] == DATA]),
        *findings.post_error(slowing[slowing["source"] == DATA]),
        *best_model(ranking, "model of trial-to-trial change", DESCRIPTIONS),
        findings.fit_quality(own_scores),
    ]
    chapter.cautions = [
        *findings.about_tests(anovas, len(own_scores), confounded),
        *findings.about_fits(scores, parameters),
    ]
    chapter.group = [
        *effects_section.effect_figures(compared, points, tables["histories"]),
        effects_section.slowing_table(slowing),
        *effects_section.anova_tables(anovas),
        fits_section.parameter_table(parameters, model),
        *(Table(f"all-{name}", about, tables[name], shown=False) for name, about in SAVED.items()),
    ]
    if settings.method == "means" and len(own_scores) > 1:
        trials = cohort.trials[cohort.trials["participant"].isin(own_scores["participant"])]
        chapter.group.append(fits_section.group_fit(trials, settings))
    if len(settings.models) > 1:
        chapter.comparisons = fits_section.comparisons(ranking, scores, means)
    chapter.participants = fits_section.participants(tables["detail"], parameters, scores)
    return chapter


def _imbalance(cohort: Cohort) -> float:
    """How far a stimulus's share of a block is from a half, on average."""
    upper = (cohort.trials["stimulus"] == cohort.design.upper).astype(float)
    return (cohort.by_block(upper).transform("mean") - 0.5).abs().mean()
