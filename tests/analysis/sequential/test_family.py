import numpy as np
import pandas as pd
import pytest

from support.markov import participant
from twochoice_analysis.chapter import Figure, Options
from twochoice_analysis.cohort import Cohort, Design
from twochoice_analysis.report.figures import render
from twochoice_analysis.sequential import family

MOTION = Design("left", "right", ("p_alternation",), (0.1, 0.9))


def chapter_of(people, design=MOTION, **options):
    cohort = Cohort("task", design, pd.concat(people, ignore_index=True), None)
    settings = family.choose(cohort, Options(**options))
    fits = {t["participant"].iloc[0]: family.fit_participant(t, settings) for t in people}
    tables = {
        name: pd.concat({who: fit[name] for who, fit in fits.items()}, names=["participant"])
        .reset_index("participant")
        .reset_index(drop=True)
        for name in next(iter(fits.values()))
    }
    return family.summarise(tables, cohort, settings)


def drawn(chapter):
    items = [*chapter.group, *chapter.comparisons, *next(iter(chapter.participants.values()))]
    return {i.name: render(i.draw, i.frame).svg for i in items if isinstance(i, Figure)}


def test_which_cohorts_and_models_are_chosen():
    def chosen(design, *models, method="ml"):
        return family.choose(Cohort("task", design, None, None), Options(models, method))

    numerosity = Design("low", "high", ("level", "bias"), None)
    assert chosen(numerosity) is None
    assert len(chosen(numerosity, "sequential").models) == len(chosen(MOTION).models) == 5
    assert chosen(MOTION, "Priming-only").models == ("priming-only",)
    assert chosen(MOTION, method="chi2").method == "ml"
    assert all(map(family.knows, family.model_names()))
    assert not family.knows("full")


def test_a_simulated_study_gives_back_the_papers_findings():
    chapter = chapter_of([participant(seed=seed, blocks=18) for seed in range(4)])
    text = " ".join(chapter.findings)
    assert "This is the pattern that Goldfarb et al. found" in text
    assert "RTs at 10% alternation mirrored those at 90% alternation" in text
    assert "slowed after an error, by every measure" in text
    assert "by BIC is sequential" in text
    assert "fits adequately for 4 of 4" in text
    assert "maximum likelihood, renormalised to the window" in " ".join(chapter.methods)
    figures = drawn(chapter)
    assert len(figures) == 8
    assert "90% alternation" in figures["sequences"]
    assert "RARA" in figures["histories"]


def test_a_poor_fit_is_said_to_be_poor():
    chapter = chapter_of([participant()], models=["priming-only"])
    assert "The priming-only model fits poorly" in chapter.findings[-1]
    assert "fits participant 1 poorly" in " ".join(chapter.cautions)
    assert not chapter.comparisons


def test_empty_cells_and_unanswered_trials_leave_a_whole_chapter():
    people = [participant(seed=seed, blocks=3, length=40) for seed in range(3)]
    people[1]["response"] = people[1]["stimulus"]
    people[2].loc[::7, ["response", "response_time"]] = np.nan
    chapter = chapter_of(people, method="means")
    assert any("ANOVA of RT around errors" in line and "2" in line for line in chapter.cautions)
    assert "group-fit" in [item.name for item in chapter.group]
    assert "nan" not in " ".join(chapter.findings)
    assert len(drawn(chapter)) == 8


@pytest.mark.parametrize("errors", [True, False])
def test_imported_conditions_split_the_effects_and_stay_text(errors):
    trials = participant(blocks=2, length=100).drop(columns="p_alternation")
    trials["mean"] = trials["block"].map({1: "$a", 2: "_b$"})
    trials["stimulus"] = np.where(trials["trial"] % 4, "left", "right")
    trials["response"] = trials["stimulus"].mask(errors & (trials["trial"] % 9 == 0), "right")
    chapter = chapter_of([trials], Design("left", "right", ("mean",), None, imported=True))
    assert "mean $a" in drawn(chapter)["sequences"]
    assert "much more frequent" in chapter.cautions[0]
    assert "ratio varied by mean" in " ".join(chapter.methods)
