"""One participant's fits and effects, as tables for the report."""

import numpy as np
import pandas as pd

from twochoice_analysis.chapter import Tables
from twochoice_analysis.sequential.fitting import Fit, fit_models, scores
from twochoice_analysis.sequential.history import History
from twochoice_analysis.sequential.measures import paper_means, sequence_means, slowing_means
from twochoice_analysis.sequential.misfit import misfit
from twochoice_analysis.sequential.prediction import simulated
from twochoice_analysis.sequential.settings import Settings

DATA = "data"
RUNS = 10  # as in the paper
LONGEST_BLOCK_DRAWN = 200
HISTOGRAM_BINS = 60


def fit_participant(trials: pd.DataFrame, settings: Settings) -> Tables:
    history = settings.history(trials)
    fits = fit_models(history, settings.models, settings.method, settings.contaminants)
    sources = {DATA: history} | {
        fit.model.name: simulated(history, fit.model, fit.values, RUNS) for fit in fits
    }
    shown = {name: sources[name] for name in (DATA, settings.models[0])}
    means = {name: paper_means(source) for name, source in sources.items()}
    misfits = pd.DataFrame(
        misfit(history, sources[name], (means[DATA], means[name])) for name in settings.models
    )
    parameters = pd.concat({fit.model.name: fit.parameters for fit in fits}, names=["model"])
    return {
        "parameters": parameters.reset_index("model").reset_index(drop=True),
        "scores": scores(fits).join(misfits),
        "means": _beside(means),
        "histories": _beside({name: sequence_means(source, 4) for name, source in shown.items()}),
        "slowing": _beside({name: slowing_means(source) for name, source in shown.items()}),
        "detail": pd.concat([_block(fits[0], history), _distributions(*shown.values())]),
    }


def _beside(means: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A model's mean is kept only where the data have one, so that group means are comparable."""
    observed = means[DATA]["n"] > 0
    masked = {name: t.assign(mean=t["mean"].where(observed)) for name, t in means.items()}
    table = pd.concat(masked, names=["source"]).reset_index("source")
    return table.drop(columns=["participant", "sd"]).reset_index(drop=True)


def _block(fit: Fit, history: History) -> pd.DataFrame:
    """The fitted state over the first of the longest blocks."""
    last = np.minimum(history.position, LONGEST_BLOCK_DRAWN - 1).argmax()
    block = slice(last - history.position[last], last + 1)
    trial, states = history.position[block] + 1, fit.states.iloc[block]
    threshold, errors = states["threshold"].to_numpy(), history.outcome[block] < 0
    return _series(
        {
            "threshold": (trial, threshold),
            "drift bias" if fit.model.primes_drift else "start": (
                trial,
                states["start"].to_numpy(),
            ),
            "error": (trial[errors], -threshold[errors]),
        }
    )


def _distributions(data: History, model: History) -> pd.DataFrame:
    longest = 1.1 * np.nanquantile(data.rt, 0.99)
    edges = np.linspace(-longest, longest, HISTOGRAM_BINS + 1)
    series = {}
    for name, history in (("data", data), ("model", model)):
        times = history.signed_times
        density = np.histogram(times, edges)[0] / (max(len(times), 1) * (edges[1] - edges[0]))
        series[name] = ((edges[1:] + edges[:-1]) / 2, density)
    return _series(series)


def _series(series: dict[str, tuple[np.ndarray, np.ndarray]]) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame({"series": name, "x": x, "y": y}) for name, (x, y) in series.items()
    )
