"""The full diffusion model, as Leite & Ratcliff (2011) fit it.

Evidence starts at `z`, between boundaries at 0 and `a`, and drifts at `v` plus the criterion `dc`
with noise `s`. Across trials, drift is normal with SD `eta`; the start and the non-decision time
(mean `ter`) are uniform with full ranges `sz` and `st`. Times are in seconds.
"""

from twochoice_analysis.diffusion.calls import compare, fit
from twochoice_analysis.diffusion.comparison import Comparison
from twochoice_analysis.diffusion.fitting import Fit
from twochoice_analysis.diffusion.functions import cdf, pdf, sample

__all__ = ["Comparison", "Fit", "cdf", "compare", "fit", "pdf", "sample"]
