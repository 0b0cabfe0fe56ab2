"""What fitted cells predict, beside what was observed: contaminants and the window included."""

from dataclasses import replace

import numpy as np
import pandas as pd

from twochoice_analysis.diffusion.data import Data
from twochoice_analysis.diffusion.objectives import QUANTILES, response_quantiles
from twochoice_analysis.diffusion.structure import CONTAMINANTS
from twochoice_analysis.likelihood import Observations
from twochoice_analysis.passage import ETA2
from twochoice_analysis.passage.distribution import Responses
from twochoice_analysis.passage.sampling import draw_many

GRID_POINTS = 400


def cumulative(data: Data, cells: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The share of a condition's trials with a response by each time, in row 2 cell + upper."""
    low, high = data.window or (0, np.inf)
    times = np.clip(np.append(low, times), low, high)
    curve = np.repeat(np.arange(2 * len(cells)), len(times))
    at = Responses(curve // 2, curve % 2, np.tile(times, 2 * len(cells)))
    observations = Observations(data.cell, data.upper, data.rt, data.window)
    process, stray = cells[:, :CONTAMINANTS], observations.stray_cumulative(at.rt)
    mixed, _ = observations.mix(at.cumulative(process), at.cell, stray, process, cells[0, -1])
    shares = mixed.reshape(-1, len(times))
    return shares[:, 1:] - shares[:, :1]


def quantiles(data: Data, cells: np.ndarray) -> pd.DataFrame:
    grid = np.geomspace(np.quantile(data.rt, 0.01) / 2, 3 * data.rt.max(), GRID_POINTS)
    shares = cumulative(data, cells, np.append(grid, np.inf))
    predicted = [np.interp(np.multiply(QUANTILES, row[-1]), row[:-1], grid) for row in shares]
    observed, counts = response_quantiles(data)
    curve = np.repeat(np.arange(len(counts)), len(QUANTILES))
    table = pd.DataFrame(data.conditions).iloc[curve // 2].reset_index(drop=True)
    return table.assign(
        response=np.array(data.answers)[curve % 2],
        n=counts[curve],
        proportion=counts[curve] / data.counts()[curve // 2],
        proportion_model=shares[curve, -1],
        quantile=np.tile(QUANTILES, len(counts)),
        rt=observed.ravel(),
        rt_model=np.ravel(predicted),
    )


def resample(data: Data, cells: np.ndarray, rng: np.random.Generator) -> Data:
    """As many trials in each condition, drawn from the model."""
    rows = cells[:, :CONTAMINANTS].copy()
    rows[:, ETA2:] **= 0.5
    low, high = data.window or (0, np.inf)
    stray = rng.random(len(data.rt)) < cells[0, CONTAMINANTS]
    upper = rng.random(len(stray)) < 0.5
    rt = np.where(stray, rng.uniform(data.rt.min(), data.rt.max(), len(stray)), -1.0)
    while (wanted := np.flatnonzero((rt < low) | (rt > high))).size:
        drawn = np.empty(len(wanted), bool), np.empty(len(wanted))
        draw_many(rng, rows[data.cell[wanted]], *drawn)
        upper[wanted], rt[wanted] = drawn
    return replace(data, upper=upper, rt=rt)
