"""The largest error of `diffusion.pdf` and `cdf`, against the tests' independent formulas."""

import sys
from pathlib import Path

import numpy as np

from twochoice_analysis import diffusion

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import first_passage

SETS, TIMES = 1500, 6

rng, errors = np.random.default_rng(0), {"pdf": [], "cdf": []}
for _ in range(SETS):
    parameters, upper = first_passage.plausible(rng), rng.random() < 0.5
    times = first_passage.telling_times(rng, parameters, TIMES)
    for name, found in errors.items():
        exact = [getattr(first_passage, name)(rt, upper, **parameters) for rt in times]
        found.append(np.abs(getattr(diffusion, name)(times, upper, **parameters) - exact).max())
for name, found in errors.items():
    print(f"{name}: largest absolute error {max(found):.1e} in {SETS * TIMES:,} values")
