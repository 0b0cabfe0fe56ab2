"""The diffusion model's part in `analyse`: see chapter.Family."""

from twochoice_analysis.diffusion.model import find_model
from twochoice_analysis.diffusion.model import shipped_names as model_names
from twochoice_analysis.diffusion.participant import fit_participant
from twochoice_analysis.diffusion.settings import choose
from twochoice_analysis.diffusion.summary import relate, summarise

__all__ = ["choose", "fit_participant", "knows", "model_names", "relate", "summarise"]


def knows(model: str) -> bool:
    return find_model(model) is not None
