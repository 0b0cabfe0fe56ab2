"""What the effects and the fits say, in plain words."""

import pandas as pd

from twochoice_analysis.report.formatting import counted, named
from twochoice_analysis.sequential import statistics
from twochoice_analysis.sequential.models import MODELS

LEVEL = 0.05
CLEAR_BIC = 10


def sequences(means: pd.DataFrame, anovas: pd.DataFrame) -> list[str]:
    """Expectedness, the probability of alternation and the tradeoff."""
    times = statistics.by_expectedness(means)
    times = 1000 * times.pivot(index="participant", columns=["correctness", "expectedness"])["mean"]
    correct, error = (
        statistics.t_test(times[kind, "unexpected"] - times[kind, "expected"])
        for kind in ("rt_correct", "rt_error")
    )
    said = [
        "On unexpected trials (AR and RA) compared with expected ones (RR and AA), correct answers "
        f"were {_difference(correct)}, and errors were {_difference(error)}."
    ]
    if correct["low"] > 0 > error["high"]:
        said[0] += " This is the pattern that Goldfarb et al. found."

    effects = anovas[anovas["test"] == "RT by sequence"].dropna(subset="p")
    if len(effects) == 3:
        row = effects.iloc[-1]
        verb = "differed" if row["p"] < LEVEL else "did not clearly differ"
        said.append(
            f"The effect of the sequence on RT {verb} between "
            f"{named(list(means['condition'].unique()))} (F({row['df1'] * row['epsilon']:.2f}, "
            f"{row['df2'] * row['epsilon']:.2f}) = {row['F']:.2f}, {_p(row['p'])})."
        )

    line = statistics.regression(statistics.tradeoff_points(means, ["condition"]))
    if pd.notna(line["p"]):
        opening = "There was no clear sequential RT tradeoff between errors and correct answers"
        if line["p"] < LEVEL and line["slope"] < 0:
            opening = "Sequences with faster errors had slower correct answers: the RT tradeoff"
        slope = f"{line['slope']:.2f}".replace("-", "−")
        said.append(f"{opening} (slope {slope}, R² = {line['r2']:.2f}, {_p(line['p'])}).")
    return said


def post_error(slowing: pd.DataFrame) -> list[str]:
    parts = [
        f"{_difference(row)} by the {row['measure']} measure"
        for _, row in slowing[slowing["n"] > 0].iterrows()
    ]
    return [f"After an error, correct answers were {named(parts)}."] if parts else []


def best_model(ranking: pd.DataFrame) -> list[str]:
    if len(ranking) < 2:
        return []
    best, second = ranking.iloc[0], ranking.iloc[1]
    by_aic = ranking.sort_values("excess_aic")["model"].iloc[0]
    weak = ", which is not decisive" if second["excess_bic"] < CLEAR_BIC else ""
    return [
        f"By BIC, the best account of the sequential effects is {MODELS[best['model']].description} "
        f"({best['model']}). It wins for {best['best_by_bic']} of "
        f"{counted(ranking['best_by_bic'].sum(), 'participant')}, and is {second['excess_bic']:,.1f} "
        f"ahead of {second['model']}{weak}. "
        + ("AIC agrees." if by_aic == best["model"] else f"AIC prefers {by_aic}.")
    ]


def fit_quality(scores: pd.DataFrame) -> str:
    poor, people = scores["poor"].sum(), counted(len(scores), "participant")
    verdict = (
        f"poorly for {poor} of {people}" if poor else f"adequately for {len(scores)} of {people}"
    )
    return (
        f"The {scores['model'].iloc[0]} model fits {verdict}. It typically misses a participant's "
        f"means by {scores['misfit_means'].median():.1f} standard errors, where chance gives 1."
    )


def cautions(
    anovas: pd.DataFrame, scores: pd.DataFrame, own_scores: pd.DataFrame, parameters: pd.DataFrame
) -> list[str]:
    model, said = own_scores["model"].iloc[0], []
    if poor := list(own_scores["participant"][own_scores["poor"]]):
        said.append(
            f"The {model} model fits {_people(poor)} poorly, so treat those estimates with care."
        )
    for name, rows in scores[~scores["converged"]].groupby("model", sort=False):
        said.append(f"The {name} fit did not converge for {_people(list(rows['participant']))}.")
    bounded = parameters[parameters["at_bound"] & (parameters["parameter"] != "contaminants")]
    for name, rows in bounded.groupby("parameter", sort=False):
        why = ": it is zero, or any larger value fits as well" if name == "z_up" else ""
        people = _people(list(rows["participant"].unique()))
        said.append(f"In the {model} model, {name} is at a bound for {people}{why}.")
    if len(own_scores) == 1:
        return [*said, "With one participant there are no tests across participants."]
    for row in anovas[anovas["left_out"] != ""].drop_duplicates("test").itertuples():
        rest = f"{row.n} remain" if row.n > 1 else "too few remain for it"
        said.append(
            f"Empty cells left these participants out of the ANOVA of {row.test}: {row.left_out} ({rest})."
        )
    return said


def _people(names: list[str]) -> str:
    return f"participant{'s' * (len(names) > 1)} {named(names)}"


def _difference(test: pd.Series) -> str:
    """From a t-test of a difference in milliseconds."""
    if not test["n"]:
        return "too few to compare"
    size = f"{abs(test['mean']):.0f} ms {'slower' if test['mean'] > 0 else 'faster'}"
    if pd.isna(test["p"]):
        return size
    evidence = f"t({test['n'] - 1:.0f}) = {abs(test['t']):.2f}, {_p(test['p'])}"
    return (
        f"{size} ({evidence})"
        if test["p"] < LEVEL
        else f"not clearly different ({size}, {evidence})"
    )


def _p(value: float) -> str:
    return "p < .001" if value < 0.001 else f"p = {value:.3f}".replace("0.", ".", 1)
