"""All participants' fits, as a chapter of the report."""

from collections.abc import Sequence

import pandas as pd

from twochoice_analysis.chapter import Chapter, Figure, Table, Tables
from twochoice_analysis.cohort import Cohort
from twochoice_analysis.diffusion import figures, group
from twochoice_analysis.diffusion.findings import (
    H1_OPEN,
    Evidence,
    between_groups,
    findings,
    fit_quality,
    frequency_against_payoff,
)
from twochoice_analysis.diffusion.methods import methods
from twochoice_analysis.diffusion.participant import split_columns
from twochoice_analysis.diffusion.settings import Settings, measuring_model
from twochoice_analysis.ranking import rank, table_and_figure
from twochoice_analysis.report.formatting import named

MOST_PAIRS_SHOWN = 8
GLOSSARY = (
    "a is the boundary separation, z the starting point, v the drift and dc its criterion, ter the "
    "non-decision time in seconds; sz and st are ranges across trials, and eta the SD of drift."
)


def summarise(tables: Tables, cohort: Cohort, settings: Settings) -> Chapter:
    scores = tables["scores"]
    ranking = rank(scores, ("aic", "bic"), scores["verdict"].isin(["poor", "degenerate"]))
    best = ranking["model"][0]
    measuring = measuring_model(settings) or best
    lone = cohort.trials["manipulation"].unique() if "manipulation" in cohort.trials else []
    only = lone[0] if len(lone) == 1 else "sequence" if settings.markov else "bias"
    parameters = group.trusted(tables["parameters"], scores)
    biases = group.in_order(_of(group.trusted(tables["biases"], scores), measuring))
    shifts = group.shifts(biases, settings.lower, settings.upper, only)
    evidence = Evidence(settings, scores, ranking, group.pooled_tests(tables["tests"]), shifts)
    changes = between_groups(biases, measuring) if shifts.empty else []
    estimates = _estimates(parameters, biases, measuring, evidence)
    every = Table("parameters", "Every participant's estimates.", tables["parameters"], shown=False)
    return Chapter(
        title="Diffusion model",
        findings=[*findings(evidence), *changes, fit_quality(_of(scores, best), best)],
        cautions=_cautions(tables, best, measuring),
        group=[*_fit(tables, best, settings), *estimates, every],
        comparisons=_comparisons(tables, evidence),
        participants=_participants(tables, best, measuring),
        methods=methods(settings),
    )


def _of(table: pd.DataFrame, model: str) -> pd.DataFrame:
    return table[table["model"] == model].drop(columns="model")


def _cautions(tables: Tables, best: str, measuring: str) -> list[str]:
    scores, parameters = tables["scores"], _of(tables["parameters"], measuring)
    degenerate = _of(scores, measuring).query("verdict == 'degenerate'")
    parameters = parameters[~parameters["participant"].isin(degenerate["participant"])]
    at_limit = parameters[parameters["at_bound"] & (parameters["estimate"] != 0)]
    troubles = [
        (
            _of(scores, best).query("verdict == 'poor'"),
            f"Model {best} fits poorly, so its estimates may mislead. A model file that lets more "
            "vary by condition, such as a or z, may fit better (see --model)",
        ),
        (
            degenerate,
            f"In model {measuring}, a, eta or the contaminants ran to the top of their range, so "
            "the estimates mean nothing and are left out of the group's",
        ),
        (scores[~scores["converged"]], "A search did not converge"),
        (parameters[parameters["ci_low"].isna()], "The data do not determine every parameter"),
        *(
            (rows, f"In model {measuring}, {name} ended at a limit other than zero")
            for name, rows in at_limit.groupby("parameter", sort=False)
        ),
    ]
    found = ((list(rows["participant"].unique()), trouble) for rows, trouble in troubles)
    return [f"Participant{'s' * (len(who) > 1)} {named(who)}: {why}." for who, why in found if who]


def relate(chapters: Sequence[Chapter]) -> None:
    """Settles the first hypothesis where one chapter is of frequency and one of payoff."""
    open_ = [chapter for chapter in chapters if H1_OPEN in chapter.findings]
    frames = [i.frame for c in open_ for i in c.group if i.name == "participant-shifts"]
    starts = {frame["manipulation"].iloc[0]: frame["start"] for frame in frames if len(frame) > 1}
    if len(frames) == len(starts) == 2:
        verdict = frequency_against_payoff(starts["frequency"], starts["payoff"])
        for chapter in open_:
            chapter.findings[chapter.findings.index(H1_OPEN)] = verdict


def _estimates(
    parameters: pd.DataFrame, biases: pd.DataFrame, model: str, evidence: Evidence
) -> list[Table | Figure]:
    means, settings = group.means(parameters), evidence.settings
    s = next(m.s for m in settings.models if m.name == model)
    items: list[Table | Figure] = []
    spreads = biases.groupby("participant")[list(figures.MEASURES)].std().max()
    if varying := list(spreads.index[spreads > 1e-9]):
        caption = (
            f"What model {model} lets vary by {named(split_columns(settings.models)[1])}: the mean "
            "with its standard error, and each participant in grey. A higher start or criterion "
            f"favours {settings.upper}. A line is flat where the model holds it so."
        )
        points = biases[["participant", "group", *varying]]
        items.append(Figure("biases", caption, points, figures.biases))
    if len(shifts := group.shift_tests(evidence.shifts)):
        caption = (
            f"Shifts from favouring {settings.lower} to favouring {settings.upper}, in model "
            f"{model}, with 95% intervals. The start is a fraction of a. "
            "What the model holds still is left out."
        )
        items.append(Table("shifts", caption, shifts))
    caption = f"Estimates across participants in model {model}, with s = {s:g}. {GLOSSARY}"
    items.append(Table("estimates", caption, _of(means, model)))
    paired = group.paired_tests(_of(parameters, model))
    if paired["p"].notna().any():
        caption = (
            f"Paired t tests of the estimates in model {model}, with Holm's correction beside p."
        )
        items.append(Table("paired-tests", caption, paired, shown=len(paired) <= MOST_PAIRS_SHOWN))
    return [
        *items,
        Table("group-means", "Every model's mean estimates.", means, shown=False),
        Table("participant-shifts", "Each participant's shifts.", evidence.shifts, shown=False),
    ]


def _fit(tables: Tables, model: str, settings: Settings) -> list[Figure]:
    quantiles = group.averaged_quantiles(_of(tables["quantiles"], model))
    histograms = group.averaged_histograms(_of(tables["histograms"], model))
    levels, groups = (named(columns) for columns in split_columns(settings.models))
    by = f", by {groups}" if groups else ""
    if quantiles["group"].nunique() > figures.MOST_PANELS:
        by += f" (the first {figures.MOST_PANELS})"
    return [
        Figure(
            "quantile-probability",
            f"The .1, .3, .5, .7 and .9 RT quantiles of each response against its proportion{by}. "
            f"Circles: data. Crosses: model {model}. Both are means over participants. Errors "
            "lie to the left; rare responses have no circles.",
            quantiles,
            figures.quantile_probability,
        ),
        Figure(
            "choice-curves",
            f"Choices by {levels or 'level'}. Open symbols: data. Lines or crosses: model {model}.",
            figures.upper_shares(quantiles),
            figures.choice_curves,
        ),
        Figure(
            "distributions",
            f"Response times{by}. Shading: data. Lines: model {model}.",
            histograms,
            figures.distributions,
        ),
    ]


def _comparisons(tables: Tables, evidence: Evidence) -> list[Table | Figure]:
    scores = tables["scores"]
    items = table_and_figure(evidence.ranking, scores)
    if len(evidence.nested):
        caption = (
            f"Nested tests: how many participants reject the smaller model at the {group.LEVEL:.0%}"
            " level, and their p-values combined by Fisher's method."
        )
        items += [
            Table("nested-summary", caption, evidence.nested),
            Table("nested-tests", "Each participant's nested tests.", tables["tests"], shown=False),
        ]
    return [*items, Table("scores", "Each fit's objective and goodness.", scores, shown=False)]


def _participants(tables: Tables, best: str, measuring: str) -> dict[str, list[Table | Figure]]:
    columns = ["model", "free", "log_likelihood", "aic", "bic", "p_fit", "verdict", "converged"]
    tests = tables["tests"]
    if (tests["p"] == tests["p_nominal"]).all():
        tests = tests.drop(columns="p_nominal")
    parts = [
        (
            "fit",
            f"Model {best}: choices (open symbols are the data), and every RT quantile.",
            _of(tables["quantiles"], best),
        ),
        (
            "estimates",
            f"Model {measuring}, with 95% intervals.",
            _of(tables["parameters"], measuring),
        ),
        ("scores", "Each model's fit.", tables["scores"][["participant", *columns]]),
        ("nested-tests", "Nested tests.", tests),
    ]
    people: dict[str, list[Table | Figure]] = {}
    for name, caption, table in parts:
        for person, rows in table.groupby("participant", sort=False):
            own = name, caption, rows.drop(columns="participant").reset_index(drop=True)
            item = Figure(*own, figures.participant) if name == "fit" else Table(*own)
            people.setdefault(str(person), []).append(item)
    return people
