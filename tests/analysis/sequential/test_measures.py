from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.markov import by_hand, participant
from twochoice_analysis import sequential
from twochoice_analysis.errors import InputError


def test_left_right_right_is_ar_and_empty_cells_stay():
    table = sequential.effects(by_hand("LRR"))
    assert list(table) == [
        "participant",
        "sequence",
        "rt_correct",
        "rt_error",
        "rt",
        "error_rate",
        "n",
    ]
    assert list(table["sequence"]) == ["RR", "AR", "RA", "AA"]
    assert list(table["n"]) == [0, 1, 0, 0]
    np.testing.assert_allclose(table["rt"], [np.nan, 0.33, np.nan, np.nan])


@given(st.text("LR", min_size=1, max_size=40), st.sets(st.integers(1, 40)), st.integers(1, 4))
def test_effects_agree_with_a_plain_loop(stimulus, errors, order):
    trials = by_hand(stimulus, errors)
    letters = "".join("R" if a == b else "A" for a, b in pairwise(stimulus))
    for row in sequential.effects(trials, order=order).itertuples():
        ends = [i for i in range(order, len(stimulus)) if letters[i - order : i] == row.sequence]
        rt, wrong = trials["response_time"][ends], trials["trial"][ends].isin(errors)
        expected = [len(ends), rt.mean(), rt[~wrong].mean(), rt[wrong].mean(), wrong.mean()]
        np.testing.assert_allclose(
            [row.n, row.rt, row.rt_correct, row.rt_error, row.error_rate], expected
        )


def test_too_long_a_history_is_refused():
    with pytest.raises(InputError, match="from 1 to 8"):
        sequential.effects(by_hand("LRR"), order=40)


def test_post_error_measures_by_hand():
    trials = by_hand("LLLLLLL", errors=[4], rt=[0.31, 0.42, 0.40, 0.30, 0.60, 0.50, 0.44])
    assert list(sequential.around_errors(trials)["rt"]) == [0.40, 0.30, 0.60]
    slowing = sequential.post_error_slowing(trials).set_index("method")["slowing"]
    assert slowing["traditional"] == pytest.approx(0.60 - np.mean([0.42, 0.40, 0.50, 0.44]))
    assert slowing["robust"] == pytest.approx(0.60 - 0.40)
    assert slowing["matched"] == pytest.approx(0.60 - 0.42)  # the first trial is the error's twin


def test_nothing_is_measured_across_a_break():
    trials = by_hand("LLLL", errors=[2, 3], block=[1, 1, 2, 2])
    assert list(sequential.around_errors(trials)["n"]) == [1, 2, 1]


def test_difficulty_is_not_mistaken_for_slowing():
    hard = np.array([0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1])
    trials = by_hand("L" * 12, errors=[4, 9], rt=0.4 + 0.3 * hard, hard=hard)
    assert sequential.post_error_slowing(trials)["slowing"].min() > 0.1
    within = sequential.post_error_slowing(trials, difficulty="hard")
    np.testing.assert_allclose(within["slowing"], 0, atol=1e-12)


def test_the_parity_figures(parity):
    """The run with long intervals comes first, then the one with short."""
    table = sequential.effects(parity, by="rsi_condition")
    table["wrong"] = table["n"] * table["error_rate"]
    cells = table.groupby(["rsi_condition", "sequence"], sort=False)
    n, wrong = cells["n"].sum(), cells["wrong"].sum()
    rt = [474.3, 515.2, 516.9, 520.1, 481.7, 528.6, 533.5, 537.0]
    np.testing.assert_allclose(1000 * cells["rt_correct"].mean(), rt, atol=0.05)
    np.testing.assert_allclose(n - wrong, [1398, 1386, 1418, 1467, 1503, 1376, 1370, 1413])
    np.testing.assert_allclose(100 * wrong / n, [6.4, 9.7, 7.6, 6.6, 4.9, 9, 9.5, 7.4], atol=0.05)

    slowing = sequential.post_error_slowing(parity, by="block").groupby(["method", "block"])
    means = 1000 * slowing["slowing"].mean()[["traditional", "robust"]]
    np.testing.assert_allclose(means, [3.1, 56.5, 32.1, 78.1], atol=0.05)
    assert list(slowing["n"].sum()["robust"]) == [345, 374]


def test_cho_histories_come_back_in_their_order(shared_data):
    cho = pd.read_csv(shared_data / "public" / "cho2002" / "cho2002_rt.csv")
    blocks = []
    for row in cho.itertuples():
        sides = np.cumsum([0, *(letter == "A" for letter in row.history)]) % 2
        stimulus = "".join("LR"[side] for side in sides)
        blocks.append(by_hand(stimulus, rt=[np.nan] * 4 + [row.mean_rt_ms / 1000], block=row.Index))
    trials = pd.concat(blocks)
    table = sequential.effects(trials, order=4)
    assert list(table["sequence"]) == list(cho["history"])
    np.testing.assert_allclose(1000 * table["rt"], cho["mean_rt_ms"])
    np.testing.assert_allclose(1000 * sequential.effects(trials)["rt"], [327.5, 367, 380.5, 341.5])


def test_simulated_participants_show_the_papers_patterns():
    trials = pd.concat(participant(seed=seed, blocks=90) for seed in range(8))
    table = sequential.effects(trials, by="p_alternation").drop(columns="participant")
    means = table.groupby(["p_alternation", "sequence"], sort=False).mean()
    expected, unexpected = means.loc[0.5].loc[["RR", "AA"]], means.loc[0.5].loc[["AR", "RA"]]
    assert unexpected["rt_correct"].min() > expected["rt_correct"].max()
    assert unexpected["rt_error"].max() < expected["rt_error"].min()
    assert unexpected["error_rate"].min() > expected["error_rate"].max()
    low, high = means.loc[0.1, "rt"].to_numpy(), means.loc[0.9, "rt"].to_numpy()
    assert abs(low - high[::-1]).max() < 0.012 < 0.04 < abs(low - high).max()
    assert sequential.post_error_slowing(trials)["slowing"].min() > 0.03
    line = sequential.tradeoff(trials, by="p_alternation")
    assert line["slope"] < 0
    assert line["p"] < 0.05
