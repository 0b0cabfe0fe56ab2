"""What the effects and the fits say, in plain words."""

import pandas as pd

from twochoice_analysis.report.formatting import counted, named, p_is
from twochoice_analysis.sequential import statistics
from twochoice_analysis.statistics import t_test

LEVEL = 0.05
SWAP = str.maketrans("RA", "AR")


def expectedness(means: pd.DataFrame, confounded: bool) -> list[str]:
    times = statistics.by_expectedness(means)
    times = 1000 * times.pivot(index="participant", columns=["correctness", "expectedness"])["mean"]
    correct, error = (
        t_test(times[kind, "unexpected"] - times[kind, "expected"])
        for kind in ("rt_correct", "rt_error")
    )
    as_in_paper = correct["ci_low"] > 0 > error["ci_high"] and not confounded
    return [
        "When the stimulus broke a pattern of repeating or alternating, rather than keeping to it, "
        f"correct answers were {_difference(correct)}, and errors were {_difference(error)}."
        + " This is the pattern that Goldfarb et al. found."
        * int(as_in_paper)
    ]


def conditions(means: pd.DataFrame, anovas: pd.DataFrame) -> list[str]:
    effects = anovas[anovas["test"] == "RT by sequence"].dropna(subset="p")
    if len(effects) < 3:
        return []
    row = effects.iloc[-1]
    verb = "differed" if row["p"] < LEVEL else "did not clearly differ"
    return [
        f"The effect of the sequence on RT {verb} between "
        f"{named(list(means['condition'].unique()))} (F({row['df1'] * row['epsilon']:.2f}, "
        f"{row['df2'] * row['epsilon']:.2f}) = {row['F']:.2f}, {p_is(row['p'])})."
    ]


def mirror(means: pd.DataFrame) -> list[str]:
    """Whether the outer two of three probabilities of alternation match with R and A swapped."""
    rows = means[means["measure"] == "rt"]
    times = 1000 * rows.pivot_table("mean", "label", "condition", sort=False)
    if times.shape != (4, 3) or not times.columns.str.endswith("% alternation").all():
        return []
    low, high = times.iloc[:, 0], times.iloc[:, 2]
    swapped = high.rename(lambda sequence: sequence.translate(SWAP))
    direct, mirrored = (low - high).abs().mean(), (low - swapped).abs().mean()
    verb = "mirrored" if mirrored < direct / 2 else "did not clearly mirror"
    return [
        f"RTs at {low.name} {verb} those at {high.name}: the sequences' means were {direct:.0f} ms "
        f"apart, and {mirrored:.0f} ms with repetitions and alternations swapped."
    ]


def tradeoff(points: pd.DataFrame) -> list[str]:
    line = statistics.regression(points)
    if pd.isna(line["p"]):
        return []
    opening = "There was no clear sequential RT tradeoff between errors and correct answers"
    if line["p"] < LEVEL:
        kind = (
            "slower correct answers: the"
            if line["slope"] < 0
            else "faster correct answers: the opposite of the"
        )
        opening = f"Sequences with faster errors had {kind} sequential RT tradeoff"
    opening += statistics.within_conditions(points)
    slope = f"{line['slope']:.2f}".replace("-", "−")
    return [f"{opening} (slope {slope}, R² = {line['r2']:.2f}, {p_is(line['p'])})."]


def post_error(slowing: pd.DataFrame) -> list[str]:
    slowing = slowing[slowing["n"] > 0]
    if slowing.empty:
        return []
    parts = [
        f"{row.measure} {row.mean:+.0f} ms".replace("-", "−")
        + (f", {p_is(row.p)}" if pd.notna(row.p) else "")
        for row in slowing.itertuples()
    ]
    clear, opening = (slowing["ci_low"] > 0).sum(), "There was no clear post-error slowing"
    if slowing["p"].isna().all():
        opening = "Post-error slowing could be measured but not tested"
    elif clear:
        scope = "every measure" if clear == len(slowing) else counted(clear, "measure")
        opening = f"Answers slowed after an error, by {scope}"
    return [f"{opening} ({'; '.join(parts)})."]


def fit_quality(scores: pd.DataFrame) -> str:
    poor, people = scores["poor"].sum(), len(scores)
    scope = f" for {poor or people} of {people} participants" if people > 1 else ""
    return (
        f"The {scores['model'].iloc[0]} model fits {'poorly' if poor else 'adequately'}{scope}. "
        "On the measure that it fits worst, it typically misses by "
        f"{scores['misfit_means'].median():.1f} standard errors; chance gives about 1."
    )


def about_fits(scores: pd.DataFrame, parameters: pd.DataFrame) -> list[str]:
    """Cautions. `parameters` are those of the model that is set beside the data."""
    model, said = parameters["model"].iloc[0], []
    if len(poor := scores[(scores["model"] == model) & scores["poor"]]):
        said.append(
            f"The {model} model fits {_people(poor)} poorly: treat its estimates with care."
        )
    for name, rows in scores[~scores["converged"]].groupby("model", sort=False):
        said.append(f"The {name} fit did not converge for {_people(rows)}.")
    bounded = parameters[parameters["at_bound"] & (parameters["parameter"] != "contaminants")]
    counts = bounded.groupby("parameter", sort=False)["participant"].nunique()
    if len(counts):
        parts = [f"{name} for {counted(count, 'participant')}" for name, count in counts.items()]
        said.append(f"Some estimates of the {model} model are at a bound: {named(parts)}.")
    return said


def about_tests(anovas: pd.DataFrame, people: int, confounded: bool) -> list[str]:
    said = [
        "One stimulus was much more frequent than the other within blocks. Repetitions are then "
        "mostly of that stimulus, so these sequential effects include the effect of frequency."
    ] * int(confounded)
    if people < statistics.FEWEST_FOR_ANOVA:
        return [*said, f"There are no ANOVAs with only {counted(people, 'participant')}."]
    for row in anovas[anovas["left_out"] != ""].drop_duplicates("test").itertuples():
        rest = f"{row.n} remain" if row.n >= statistics.FEWEST_FOR_ANOVA else "too few remain"
        said.append(
            f"Empty cells left these participants out of the ANOVA of {row.test}: "
            f"{row.left_out} ({rest})."
        )
    return said


def _people(rows: pd.DataFrame) -> str:
    return f"participant{'s' * (len(rows) > 1)} {named(list(rows['participant']))}"


def _difference(test: dict[str, float]) -> str:
    """From a t-test of a difference in milliseconds."""
    if not test["n"]:
        return "too few to compare"
    size = f"{abs(test['mean']):.0f} ms {'slower' if test['mean'] > 0 else 'faster'}"
    if pd.isna(test["p"]):
        return f"{size} (untested)"
    doubt = "" if test["p"] < LEVEL else "not significant: "
    return f"{size} ({doubt}t({test['n'] - 1:.0f}) = {abs(test['t']):.2f}, {p_is(test['p'])})"
