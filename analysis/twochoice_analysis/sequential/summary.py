"""The report's chapter: every participant's tables, brought together."""

import pandas as pd

from twochoice_analysis.chapter import Chapter, Figure, Table, Tables
from twochoice_analysis.cohort import Cohort
from twochoice_analysis.sequential import figures, findings, statistics
from twochoice_analysis.sequential.fitting import fit_models
from twochoice_analysis.sequential.methods import methods
from twochoice_analysis.sequential.participant import DATA
from twochoice_analysis.sequential.settings import Settings

BARS = "Points are means of participants' means, and bars their standard errors."
CRITERIA = ["aic", "aicc", "bic"]


def chapter_of(tables: Tables, cohort: Cohort, settings: Settings) -> Chapter:
    model, means, scores = settings.models[0], tables["means"], tables["scores"]
    observed = means[means["source"] == DATA]
    anovas = statistics.anovas_of(observed, ["condition"])
    slowing = _slowing(tables["slowing"])
    ranking = _ranking(scores)
    parameters = tables["parameters"][tables["parameters"]["model"] == model]
    own_scores = scores[scores["model"] == model]
    levels = parameters["condition"][parameters["parameter"] == "snr"].nunique()

    chapter = Chapter("Sequential effects and the sequential model")
    chapter.methods = methods(settings, levels)
    chapter.findings = [
        *findings.sequences(observed, anovas),
        *findings.post_error(slowing[slowing["source"] == DATA]),
        *findings.best_model(ranking),
        findings.fit_quality(own_scores),
    ]
    chapter.cautions = findings.cautions(anovas, scores, own_scores, parameters)
    chapter.group = [
        *_effects(means[means["source"].isin([DATA, model])], tables["histories"]),
        _slowing_table(slowing),
        *_anova_tables(anovas),
        _parameter_table(parameters, model),
        *(
            Table(f"all-{name}", name, tables[name], shown=False)
            for name in tables
            if name != "detail"
        ),
    ]
    if settings.method == "means" and len(own_scores) > 1:
        trials = cohort.trials[cohort.trials["participant"].isin(own_scores["participant"])]
        chapter.group.append(_group_fit(trials, settings))
    if len(settings.models) > 1:
        chapter.comparisons = _comparisons(ranking, scores, means)
    own = dict(list(parameters.groupby("participant")))
    for name, detail in tables["detail"].groupby("participant", sort=False):
        caption = (
            "The fitted state over one block, given this participant's errors, and the "
            f"distribution of all analysed RTs against the {model} model's."
        )
        chapter.participants[name] = [
            Figure("fit", caption, detail.drop(columns="participant"), figures.participant),
            Table(
                "estimates", f"The {model} model.", own[name].drop(columns=["participant", "model"])
            ),
        ]
    return chapter


def _group_means(means: pd.DataFrame, *measures: str) -> pd.DataFrame:
    chosen = means[means["measure"].isin(measures)]
    return statistics.across_participants(chosen, ["source", "condition", "measure", "label"])


def _effects(means: pd.DataFrame, histories: pd.DataFrame) -> list[Table | Figure]:
    points = statistics.tradeoff_points(means, ["source", "condition"])
    lines = {
        source: statistics.regression(rows) for source, rows in points.groupby("source", sort=False)
    }
    items: list[Table | Figure] = [
        Figure(
            "sequences",
            "RT and errors by the last two transitions, R for a repetition and A for an "
            f"alternation, with the current one last (the paper's Figures 2 and 6). {BARS}",
            _group_means(means, "rt", "error_rate"),
            figures.by_condition,
        ),
        Figure(
            "correct-and-error",
            f"RT of correct answers and of errors (Figures 3 and 7). {BARS}",
            _group_means(means, "rt_correct", "rt_error"),
            figures.correct_and_error,
        ),
        Figure(
            "histories",
            f"RT and errors by the last four transitions, oldest at the bottom. {BARS}",
            _group_means(histories, "rt", "error_rate"),
            figures.by_condition,
        ),
        Figure(
            "around-errors",
            f"RT before, on and after an error (Figures 5 and 9). {BARS}",
            _group_means(means, "around_errors"),
            figures.by_condition,
        ),
    ]
    if lines:
        caption = "The sequential RT tradeoff (Figures 4 and 8). Areas grow with the error rate."
        regressions = pd.DataFrame(lines).T.rename(columns={"intercept": "intercept_s"})
        items[2:2] = [
            Figure("tradeoff", caption, points, figures.tradeoff),
            Table(
                "tradeoff-regression",
                "Correct RT regressed on error RT.",
                regressions.reset_index(names="source"),
            ),
        ]
    return items


def _slowing(slowing: pd.DataFrame) -> pd.DataFrame:
    """Over all conditions together."""
    people = statistics.pooled(slowing, ["source", "label", "participant"])
    groups = (1000 * people["mean"]).groupby([people["source"], people["label"]], sort=False)
    return pd.DataFrame(
        {"source": source, "measure": measure, **statistics.t_test(values)}
        for (source, measure), values in groups
    )


def _slowing_table(slowing: pd.DataFrame) -> Table:
    return Table(
        "post-error-slowing",
        "How much slower a correct answer is after an error than after a correct answer "
        "(traditional), than just before that error (robust), and than after a correct answer as "
        "fast as the error (matched), with 95% intervals. n counts participants.",
        slowing.rename(columns={"mean": "mean_ms", "low": "from_ms", "high": "to_ms"}),
    )


def _anova_tables(anovas: pd.DataFrame) -> list[Table]:
    shown = anovas.drop(columns=["p_uncorrected", "partial_eta2", "left_out"])
    caption = "Repeated-measures ANOVAs on the data. p is Greenhouse-Geisser corrected by epsilon."
    return [
        Table(
            "anovas",
            caption,
            shown.rename(columns={"generalised_eta2": "generalised_η²"}),
            shown=bool(anovas["F"].notna().any()),
        ),
        Table("all-anovas", caption, anovas, shown=False),
    ]


def _parameter_table(parameters: pd.DataFrame, model: str) -> Table:
    table = parameters.groupby(["parameter", "condition"], sort=False).agg(
        mean=("estimate", "mean"),
        sd=("estimate", "std"),
        median=("estimate", "median"),
        at_bound=("at_bound", "sum"),
    )
    caption = f"Participants' estimates under the {model} model, in the paper's scaled units."
    return Table("parameters", caption, table.reset_index())


def _group_fit(trials: pd.DataFrame, settings: Settings) -> Table:
    fit = fit_models(settings.history(trials), settings.models[:1], "means", None)[0]
    caption = (
        f"One fit to the group's {fit.search.size} means, as in the paper. The sum of squares is "
        f"{fit.objective:.3g}{'' if fit.converged else ', and the search did not converge'}."
    )
    return Table("group-fit", caption, fit.parameters.drop(columns="se"))


def _ranking(scores: pd.DataFrame) -> pd.DataFrame:
    above = scores[CRITERIA] - scores.groupby("participant")[CRITERIA].transform("min")
    totals = above.groupby(scores["model"]).sum(min_count=1)
    wins = (above == 0).groupby(scores["model"]).sum()
    table = (totals - totals.min()).add_prefix("excess_").join(wins.add_prefix("best_by_"))
    table["poor_fits"] = scores.groupby("model")["poor"].sum()
    return table.sort_values("excess_bic").reset_index()


def _comparisons(
    ranking: pd.DataFrame, scores: pd.DataFrame, means: pd.DataFrame
) -> list[Table | Figure]:
    above = scores["bic"] - scores.groupby("participant")["bic"].transform("min")
    pooled = statistics.pooled(means.dropna(), ["source", "measure", "label", "participant"])
    return [
        Table(
            "ranking",
            "Each criterion summed over participants, above that of the best model, and the "
            "number of participants for whom a model is best, or fits poorly.",
            ranking,
        ),
        Figure(
            "comparison",
            "A point for each participant and model. A difference of 10 is strong evidence.",
            scores[["participant", "model"]].assign(bic_above_best=above),
            figures.comparison,
        ),
        Figure(
            "rivals",
            f"The data beside every model, over all conditions (Figures 2, 3 and 5). {BARS}",
            _group_means(
                pooled.assign(condition="all"),
                "rt_correct",
                "rt_error",
                "error_rate",
                "around_errors",
            ),
            figures.rivals,
        ),
    ]
