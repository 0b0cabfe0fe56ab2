"""The sequential model's part in `analyse`: see chapter.Family."""

from twochoice_analysis.chapter import Chapter, Tables
from twochoice_analysis.cohort import Cohort
from twochoice_analysis.sequential.models import MODELS
from twochoice_analysis.sequential.participant import fit_participant
from twochoice_analysis.sequential.settings import Settings, choose

__all__ = ["choose", "fit_participant", "knows", "model_names", "summarise"]


def knows(model: str) -> bool:
    return model.casefold() in MODELS


def model_names() -> list[str]:
    return list(MODELS)


def summarise(tables: Tables, cohort: Cohort, settings: Settings) -> Chapter:
    from twochoice_analysis.sequential.summary import (
        chapter_of,
    )  # workers that fit need no matplotlib

    return chapter_of(tables, cohort, settings)
