"""Counts what each cohort's analysis leaves out, and flags what a researcher should look at."""

import numpy as np
import pandas as pd

from twochoice_analysis.batch.chance import BLOCK, against_chance, chance_levels
from twochoice_analysis.batch.pooling import Pool
from twochoice_analysis.chapter import Chapter, Figure, Table
from twochoice_analysis.report.formatting import counted, milliseconds, named
from twochoice_analysis.report.response_times import draw_response_times

CHANCE_ALPHA = 0.05
MOST_EXCLUDED = 0.10  # of a participant's trials after practice, before it is flagged
MOST_WITH_DROPPED_FRAMES = 0.05
HISTOGRAM_BINS = 60
READ = ("stimulus", "response_time", "correct", "premature", "dropped_frames")
FATES = {
    "practice": "Practice",
    "unanswered": "No response",
    "too_fast": "Faster than the window",
    "too_slow": "Slower than the window",
    "analysed": "Analysed",
}


def fates(trials: pd.DataFrame, window: tuple[float, float] | None) -> pd.Series:
    """Each trial's first reason for being left out, or `analysed`."""
    low, high = window or (-np.inf, np.inf)
    time = trials["response_time"].astype(float)
    reasons = [trials["practice"] == 1, time.isna() | trials["response"].isna()]
    reasons += [time < low, time > high]
    codes = np.select([reason.to_numpy(bool) for reason in reasons], range(4), default=4)
    return pd.Series(pd.Categorical.from_codes(codes, list(FATES)), trials.index)


def describe(pool: Pool, trials: pd.DataFrame, window: tuple[float, float] | None) -> Chapter:
    """The quality of `trials`, which are all of the pool's, practice included."""
    trials = trials.filter([*BLOCK, *READ]).assign(fate=fates(trials, window))
    trials["chance"] = chance_levels(trials[trials["fate"] != "practice"])
    people, sessions = _participants(trials), _sessions(pool)
    totals = people[list(FATES)].sum()
    chapter = Chapter("Data quality", cautions=_cautions(people, sessions))
    chapter.findings = [
        f"{counted(len(people), 'participant')}, {counted(len(sessions), 'session')} and "
        f"{counted(len(trials), 'trial')}, of which {totals['analysed']:,} were analysed."
    ]
    chapter.methods = _methods(totals, len(people), window)
    exclusions = pd.DataFrame(
        {"status": FATES.values(), "trials": totals, "share_percent": 100 * totals / len(trials)}
    )
    chapter.group = [Table("exclusions", "Every logged trial, counted once.", exclusions)]
    answered = trials[~trials["fate"].isin(["practice", "unanswered"])]
    if len(answered):
        caption = (
            "Response times of all participants, and accuracy at each. Up to 0.5% are off "
            "the scale. Chance is what the same responses would score if made blind."
        )
        chapter.group += [Figure("response-times", caption, _bins(answered), draw_response_times)]
    shown = people.drop(columns=["chance", "p_above_chance", "premature_presses"], errors="ignore")
    unfinished = sessions[sessions["logged"] < sessions["planned"]]
    caption = "Each participant's trials. Accuracy and median RT are of those analysed."
    chapter.group += [
        Table("participants", caption, shown),
        Table("participants-in-full", "With the test against chance.", people, shown=False),
        Table("sessions", "Every session's trials.", sessions, shown=False),
    ]
    if len(unfinished):
        caption = "Unfinished sessions. Their trials are analysed."
        chapter.group += [Table("unfinished-sessions", caption, unfinished)]
    return chapter


def _participants(trials: pd.DataFrame) -> pd.DataFrame:
    people = trials.groupby(["participant", "fate"], observed=False).size().unstack()
    people = people.set_axis(list(FATES), axis="columns").loc[trials["participant"].unique()]
    analysed = trials[trials["fate"] == "analysed"]
    test = against_chance(analysed, analysed["participant"]).reindex(people.index)
    people = people.assign(
        accuracy_percent=100 * test["accuracy"],
        median_rt_ms=1000 * analysed.groupby("participant")["response_time"].median(),
        chance=test["chance"],
        p_above_chance=test["p"],
    )
    after_practice = people[list(FATES)[1:]].sum(axis=1)
    flags = {
        "chance": people["p_above_chance"] >= CHANCE_ALPHA,
        "exclusions": people["analysed"] < (1 - MOST_EXCLUDED) * after_practice,
        "no trials": people["analysed"] == 0,
    }
    if "premature" in trials:
        people["premature_presses"] = trials.groupby("participant")["premature"].sum()
    if "dropped_frames" in trials:
        late = (analysed["dropped_frames"].fillna(0) > 0).groupby(analysed["participant"]).sum()
        people["with_dropped_frames"] = late.reindex(people.index, fill_value=0)
        flags["frames"] = late.reindex(people.index) > MOST_WITH_DROPPED_FRAMES * people["analysed"]
    raised = pd.DataFrame(flags).fillna(False).astype(bool)
    people["flags"] = [", ".join(raised.columns[row]) for row in raised.to_numpy()]
    return people.reset_index()


def _sessions(pool: Pool) -> pd.DataFrame:
    runs = pd.DataFrame(
        [(g.participant, g.session, len(g.trials), g.info.planned_trials) for g in pool.logs],
        columns=["participant", "session", "logged", "planned"],
    ).astype({"planned": float})
    return runs.groupby(["participant", "session"], as_index=False, sort=False).agg(
        runs=("logged", "size"), logged=("logged", "sum"), planned=("planned", "max")
    )


def _bins(answered: pd.DataFrame) -> pd.DataFrame:
    time = answered["response_time"].astype(float)
    reach_ms = 1000 * time.quantile(0.995, interpolation="higher")
    width_ms = 10 * (reach_ms // (10 * HISTOGRAM_BINS) + 1)
    edges = np.arange(reach_ms // width_ms + 2) * width_ms / 1000
    bins = pd.cut(time, edges, right=False)
    table = against_chance(answered, bins).drop(columns="p")
    table["analysed"] = (answered["fate"] == "analysed").groupby(bins, observed=False).sum()
    return pd.DataFrame({"from_s": edges[:-1], "to_s": edges[1:]}).join(
        table.reset_index(drop=True)
    )


def _cautions(people: pd.DataFrame, sessions: pd.DataFrame) -> list[str]:
    meanings = {
        "chance": "Accuracy is not reliably above chance for {}. Their trials are still analysed.",
        "exclusions": f"Over {MOST_EXCLUDED:.0%} of trials were unanswered or outside the window "
        "for {}.",
        "no trials": "There are no trials to analyse for {}.",
        "frames": f"Over {MOST_WITH_DROPPED_FRAMES:.0%} of trials had dropped frames for {{}}. "
        "Those trials are still analysed.",
    }
    cautions = []
    for flag, meaning in meanings.items():
        if who := list(people["participant"][people["flags"].str.contains(flag)]):
            cautions.append(meaning.format(f"participant{'s' * (len(who) > 1)} {named(who)}"))
    unfinished = sessions[sessions["logged"] < sessions["planned"]]
    if which := [f"{row.participant} (session {row.session})" for row in unfinished.itertuples()]:
        cautions.append(f"Unfinished, and analysed as far as logged: {named(which)}.")
    return cautions


def _methods(totals: pd.Series, people: int, window: tuple[float, float] | None) -> list[str]:
    after_practice = totals.sum() - totals["practice"]

    def share(*reasons: str) -> str:
        number = totals[list(reasons)].sum()
        return f"{counted(number, 'trial')}, {number / max(after_practice, 1):.1%}"

    size = f"{counted(after_practice, 'trial')} from {counted(people, 'participant')}"
    practice = f", not counting {totals['practice']:,} of practice" if totals["practice"] else ""
    methods = [f"The analysis began with {size}{practice}."]
    if totals["unanswered"]:
        methods.append(f"Trials without a response were excluded ({share('unanswered')}).")
    if window is None:
        return [*methods, "No trial was excluded for its response time."]
    limits = milliseconds(window)
    return [
        *methods,
        f"Response times outside {limits} were excluded ({share('too_fast', 'too_slow')}).",
    ]
