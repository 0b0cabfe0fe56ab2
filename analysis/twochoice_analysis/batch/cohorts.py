"""Makes a pool of logs into a cohort: settles its window, and accounts for its trials."""

from twochoice_analysis.batch.chance import SEARCH_ALPHA, cutoffs, search_windows
from twochoice_analysis.batch.pooling import Pool
from twochoice_analysis.batch.quality import describe
from twochoice_analysis.chapter import Chapter, Table
from twochoice_analysis.cohort import Cohort, Design
from twochoice_analysis.errors import InputError
from twochoice_analysis.report.formatting import milliseconds

SEARCH_METHOD = (
    "These cutoffs were found as in Leite and Ratcliff (2011), by moving a 50 ms window up from "
    "100 ms and down from 2,000 ms until accuracy in it was above chance (one-sided binomial test "
    f"over all participants, p < {SEARCH_ALPHA}, with chance allowing for each block's stimulus "
    "probabilities)."
)


def make_cohort(
    pool: Pool, window: tuple[float, float] | None, find_window: bool
) -> tuple[Cohort, Chapter]:
    """The cohort, and the chapter on its data's quality."""
    info, logged = pool.info, pool.trials()
    trials = logged[logged["practice"] == 0].reset_index(drop=True)
    cautions, searched = [], None
    if find_window:
        searched = search_windows(trials)
        try:
            window = cutoffs(searched)
        except InputError as error:
            cautions.append(f"{error} The study's own setting was used instead.")
    found = find_window and window is not None
    if window is None:
        window = info.window_s
        if any(log.info.window_s != window for log in pool.logs):
            cautions.append(
                "The logs name different response time windows, and the commonest was used for "
                "all. Choose another with --window."
            )
    elif info.deadline_s is not None and window[1] > info.deadline_s:
        if window[0] >= info.deadline_s:
            raise InputError(f"--window starts after the deadline of {info.deadline_s:g} s.")
        window = window[0], info.deadline_s
        cautions.append(f"The window was cut to {milliseconds(window)} by the response deadline.")
    quality = describe(pool, logged, window)
    quality.cautions += cautions
    if found:
        quality.methods.append(SEARCH_METHOD)
    if searched is not None:
        quality.group.append(Table("window-search", "The search for cutoffs.", searched))
    design = Design(info.lower, info.upper, info.conditions, window, info.origin == "imported")
    return Cohort(pool.name, design, trials, info), quality
