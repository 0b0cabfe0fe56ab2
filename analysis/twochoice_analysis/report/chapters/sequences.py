"""The data beside a model with memory: the effects of the sequence and of errors."""

import pandas as pd

from twochoice_analysis.chapter import Chapter, Figure, Table, each_participant
from twochoice_analysis.data.cohort import ALTERNATION
from twochoice_analysis.data.levels import label
from twochoice_analysis.findings import sequence_tests
from twochoice_analysis.findings.fits import Fits
from twochoice_analysis.findings.sequences import DATA, Sequences
from twochoice_analysis.report.chapters import rivals
from twochoice_analysis.report.figures import sequences as figures
from twochoice_analysis.report.words import sequences as words


def chapter(fits: Fits) -> Chapter:
    found, best = Sequences(fits), fits.ranking.best
    result = Chapter(
        "Sequential effects and the sequential model", words.findings(found), words.cautions(found)
    )
    result.methods = [words.METHOD]
    result.references = ["goldfarb2012", "dutilh2012", "greenhouse1959"]
    result.group = [*_figures(found), *_tables(found)]
    rivals.add_to(result, found)
    caption = (
        f"The state of model {best} over one block, given this participant's errors, and the "
        "distribution of all analysed RTs against the model's."
    )
    for person, own in each_participant(fits.tables["detail"]):
        result.participants[person] = [Figure("fit", caption, own, figures.participant)]
    return result


def _in_words(table: pd.DataFrame, factor: str | None) -> pd.DataFrame:
    def name(level: object) -> str:
        if factor == ALTERNATION and isinstance(level, float | int):
            return f"{100 * level:g}% alternation"
        return f"{factor} {label(level)}" if factor else "all blocks"

    return table.assign(condition=table["condition"].map(name))


def _figures(found: Sequences) -> list[Table | Figure]:
    means, shown = found.means, [DATA, found.fits.ranking.best]

    def figure(name: str, about: str, table: pd.DataFrame, *measures: str) -> Figure:
        chosen = table[table["source"].isin(shown)]
        frame = _in_words(sequence_tests.group_means(chosen, *measures), found.factor)
        draw = figures.correct_and_error if "rt_error" in measures else figures.by_condition
        return Figure(name, f"{about} {words.BARS}", frame, draw)

    items: list[Table | Figure] = [
        figure(
            "sequences",
            "RT and errors by the last two transitions, R for a repetition and A for an "
            "alternation, with the current one last (Goldfarb et al.'s Figures 2 and 6).",
            *(means, "rt", "error_rate"),
        ),
        figure(
            "correct-and-error",
            "RT of correct answers and of errors (Goldfarb et al.'s Figures 3 and 7).",
            means,
            "rt_correct",
            "rt_error",
        ),
        figure(
            "histories",
            "RT and errors by the last four transitions, oldest at the bottom.",
            found.histories,
            "rt",
            "error_rate",
        ),
        figure(
            "around-errors",
            "RT before, on and after an error (Goldfarb et al.'s Figures 5 and 9).",
            means,
            "around_errors",
        ),
    ]
    if len(points := _in_words(found.tradeoff_points, found.factor)):
        lines = {
            source: sequence_tests.regression(rows)
            for source, rows in points.groupby("source", sort=False)
        }
        regressions = pd.DataFrame(lines).T.rename(columns={"intercept": "intercept_s", "r2": "R²"})
        caption = (
            "The sequential RT tradeoff (Goldfarb et al.'s Figures 4 and 8). Areas grow with "
            "the error rate."
        )
        items[2:2] = [
            Figure("tradeoff", caption, points, figures.tradeoff),
            Table(
                "tradeoff-regression",
                "Correct RT regressed on error RT.",
                regressions.reset_index(names="source"),
            ),
        ]
    return items


def _tables(found: Sequences) -> list[Table | Figure]:
    slowing = pd.DataFrame(
        {"source": s, "measure": m, **test._asdict()}
        for (s, m), test in found.slowing_tests.items()
    )
    times = ["mean", "ci_low", "ci_high"]
    slowing[times] *= 1000
    shown = found.anovas.drop(columns=["p_uncorrected", "partial_eta2", "left_out"])
    saved = {
        "anovas": (found.anovas, "With partial η², uncorrected p and who was left out."),
        "means": (
            found.means,
            "The paper's means for every participant, in the data and under every model.",
        ),
        "histories": (found.histories, "The same by the last four transitions."),
        "slowing": (found.slowing, "Every participant's post-error slowing in every condition."),
    }
    return [
        Table(
            "post-error-slowing",
            "How much slower a correct answer is after an error than after a correct answer "
            "(traditional), than just before that error (robust), and than after a correct "
            "answer as fast as the error (matched), with 95% intervals. n counts participants.",
            slowing.drop(columns="df").rename(columns={name: f"{name}_ms" for name in times}),
        ),
        Table(
            "anovas",
            "Repeated-measures ANOVAs on the data. p is Greenhouse-Geisser corrected by epsilon.",
            shown.rename(columns={"generalised_eta2": "generalised_η²"}),
            shown=bool(found.anovas["F"].notna().any()),
        ),
        *(
            Table(f"all-{name}", about, table, shown=False)
            for name, (table, about) in saved.items()
        ),
    ]
