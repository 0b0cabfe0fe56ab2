"""Counts what each cohort's analysis leaves out, and flags what a researcher should look at."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from twochoice_analysis.data.cohort import Cohort
from twochoice_analysis.data.screening import Fate
from twochoice_analysis.findings.chance import against_chance, chance_levels

CHANCE_ALPHA = 0.05
MOST_EXCLUDED = 0.10  # of a participant's trials after practice, before it is flagged
MOST_WITH_DROPPED_FRAMES = 0.05
HISTOGRAM_BINS = 60
READ = (
    "participant",
    "session",
    "block",
    "trial",
    "stimulus",
    "correct",
    "response_time",
    "premature",
    "dropped_frames",
)
COUNTS = {
    "interrupted": Fate.SET_ASIDE,
    "unanswered": Fate.UNANSWERED,
    "too_fast": Fate.FAST,
    "guesses": Fate.GUESS,
    "too_slow": Fate.SLOW,
    "extreme": Fate.EXTREME,
    "analysed": Fate.MEASURED,
}


@dataclass(frozen=True)
class Quality:
    people: pd.DataFrame
    """By participant: trials by fate, accuracy, and its test against chance."""
    flags: pd.DataFrame
    """By participant, whether each flag is raised."""
    extremes: pd.DataFrame
    """The trials that were too slow to be a decision."""
    bins: pd.DataFrame
    """Answered trials and their accuracy, by response time."""


def assess(cohort: Cohort, practice: pd.Series) -> Quality:
    """`practice` counts each participant's practice trials, and names all who were logged."""
    trials = cohort.trials.filter(READ).assign(
        chance=chance_levels(cohort.trials), fate=cohort.fate
    )
    trials["participant"] = pd.Categorical(trials["participant"], practice.index)  # coded once
    person, analysed = trials["participant"], trials[cohort.fate == Fate.MEASURED]
    cell = len(Fate) * person.cat.codes.to_numpy(int) + cohort.fate
    counts = np.bincount(cell, minlength=len(Fate) * len(practice)).reshape(-1, len(Fate))
    people = pd.DataFrame({name: counts[:, fate] for name, fate in COUNTS.items()}, practice.index)
    after_practice = people.sum(axis=1)
    people.insert(0, "practice", practice)
    test = against_chance(analysed, analysed["participant"]).reindex(people.index)
    people = people.assign(
        accuracy_percent=100 * test["accuracy"],
        median_rt_ms=1000 * analysed.groupby("participant")["response_time"].median(),
        chance=test["chance"],
        p_above_chance=test["p"],
        guesses_until_ms=1000
        * trials[cohort.fate == Fate.GUESS].groupby("participant")["response_time"].max(),
    )
    flags = {
        "chance": people["p_above_chance"] >= CHANCE_ALPHA,
        "guesses": people["guesses"] > 0,
        "interrupted": people["interrupted"] > 0,
        "extreme": people["extreme"] > 0,
        "exclusions": people["analysed"] + people["guesses"] < (1 - MOST_EXCLUDED) * after_practice,
        "no trials": people["analysed"] == 0,
    }
    if "premature" in trials and not cohort.design.imported:
        people["premature_presses"] = trials["premature"].groupby(person).sum()
    if "dropped_frames" in trials and not cohort.design.imported:
        late = (analysed["dropped_frames"].fillna(0) > 0).groupby(analysed["participant"]).sum()
        people["with_dropped_frames"] = late.reindex(people.index, fill_value=0)
        flags["frames"] = (
            people["with_dropped_frames"] > MOST_WITH_DROPPED_FRAMES * people["analysed"]
        )
    extremes = cohort.trials.loc[
        cohort.fate == Fate.EXTREME, ["participant", "session", "block", "trial", "response_time"]
    ]
    return Quality(
        people,
        pd.DataFrame(flags),
        extremes,
        _bins(trials[~np.isin(cohort.fate, [Fate.UNANSWERED, Fate.SET_ASIDE])]),
    )


def _bins(answered: pd.DataFrame) -> pd.DataFrame:
    time = answered["response_time"].astype(float)
    if time.empty:
        return pd.DataFrame()
    reach_ms = 1000 * time[answered["fate"] != Fate.EXTREME].quantile(0.995, interpolation="higher")
    width_ms = 10 * (reach_ms // (10 * HISTOGRAM_BINS) + 1)
    edges = np.arange(reach_ms // width_ms + 2) * width_ms / 1000
    bins = pd.cut(time, edges, right=False)
    table = against_chance(answered, bins).drop(columns="p")
    table["trials"] = time.groupby(bins, observed=False).size()
    table["analysed"] = (answered["fate"] == Fate.MEASURED).groupby(bins, observed=False).sum()
    return pd.DataFrame({"from_s": edges[:-1], "to_s": edges[1:]}).join(
        table.reset_index(drop=True)
    )
