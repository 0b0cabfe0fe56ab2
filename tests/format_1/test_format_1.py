"""A simulated session as log format 1 stores it. Later releases must open these files unedited."""

from pathlib import Path

import pandas as pd

from twochoice_analysis import load
from twochoice_lab.config import load_experiment
from twochoice_lab.plan import make_plan

HERE = Path(__file__).parent


def test_every_value_is_read():
    (log,) = HERE.glob("*.tsv")
    written, trials = pd.read_csv(log, sep="\t"), load(HERE)
    assert len(written) == 12
    pd.testing.assert_frame_equal(trials[list(written)], written, check_dtype=False)
    assert set(trials["origin"]) == {"simulated"}


def test_its_config_still_gives_the_same_design_and_trials():
    """Or a study could not go on across an upgrade."""
    experiment, trials = load_experiment(HERE / "motion.yaml"), load(HERE)
    assert set(trials["design"]) == {experiment.design}
    planned = make_plan(experiment, "sim001").trials
    assert [trial.item.answer for trial in planned] == list(trials["stimulus"])
