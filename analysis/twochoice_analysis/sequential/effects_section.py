"""The chapter's figures and tables of the effects, with the model beside the data."""

import pandas as pd

from twochoice_analysis.chapter import Figure, Table
from twochoice_analysis.sequential import figures, statistics
from twochoice_analysis.statistics import t_test

BARS = "Points are means of participants' means, and bars their standard errors."


def group_means(means: pd.DataFrame, *measures: str) -> pd.DataFrame:
    chosen = means[means["measure"].isin(measures)]
    return statistics.across_participants(chosen, ["source", "condition", "measure", "label"])


def effect_figures(
    means: pd.DataFrame, points: pd.DataFrame, histories: pd.DataFrame
) -> list[Table | Figure]:
    lines = {
        source: statistics.regression(rows) for source, rows in points.groupby("source", sort=False)
    }
    items: list[Table | Figure] = [
        Figure(
            "sequences",
            "RT and errors by the last two transitions, R for a repetition and A for an "
            f"alternation, with the current one last (Goldfarb et al.'s Figures 2 and 6). {BARS}",
            group_means(means, "rt", "error_rate"),
            figures.by_condition,
        ),
        Figure(
            "correct-and-error",
            f"RT of correct answers and of errors (Goldfarb et al.'s Figures 3 and 7). {BARS}",
            group_means(means, "rt_correct", "rt_error"),
            figures.correct_and_error,
        ),
        Figure(
            "histories",
            f"RT and errors by the last four transitions, oldest at the bottom. {BARS}",
            group_means(histories, "rt", "error_rate"),
            figures.by_condition,
        ),
        Figure(
            "around-errors",
            f"RT before, on and after an error (Goldfarb et al.'s Figures 5 and 9). {BARS}",
            group_means(means, "around_errors"),
            figures.by_condition,
        ),
    ]
    if lines:
        caption = (
            "The sequential RT tradeoff (Goldfarb et al.'s Figures 4 and 8). Areas grow with "
            "the error rate."
        )
        regressions = pd.DataFrame(lines).T.rename(columns={"intercept": "intercept_s", "r2": "R²"})
        items[2:2] = [
            Figure("tradeoff", caption, points, figures.tradeoff),
            Table(
                "tradeoff-regression",
                f"Correct RT regressed on error RT{statistics.within_conditions(points)}.",
                regressions.reset_index(names="source"),
            ),
        ]
    return items


def group_slowing(slowing: pd.DataFrame) -> pd.DataFrame:
    """Over all conditions together."""
    people = statistics.pooled(slowing, ["source", "label", "participant"])
    groups = (1000 * people["mean"]).groupby([people["source"], people["label"]], sort=False)
    return pd.DataFrame(
        {"source": source, "measure": measure, **t_test(values)}
        for (source, measure), values in groups
    )


def slowing_table(slowing: pd.DataFrame) -> Table:
    return Table(
        "post-error-slowing",
        "How much slower a correct answer is after an error than after a correct answer "
        "(traditional), than just before that error (robust), and than after a correct answer as "
        "fast as the error (matched), with 95% intervals. n counts participants.",
        slowing.rename(columns={name: f"{name}_ms" for name in ("mean", "ci_low", "ci_high")}),
    )


def anova_tables(anovas: pd.DataFrame) -> list[Table]:
    shown = anovas.drop(columns=["p_uncorrected", "partial_eta2", "left_out"])
    caption = "Repeated-measures ANOVAs on the data. p is Greenhouse-Geisser corrected by epsilon."
    return [
        Table(
            "anovas",
            caption,
            shown.rename(columns={"generalised_eta2": "generalised_η²"}),
            shown=bool(anovas["F"].notna().any()),
        ),
        Table(
            "all-anovas",
            "With partial η², uncorrected p and who was left out.",
            anovas,
            shown=False,
        ),
    ]
