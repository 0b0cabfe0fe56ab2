import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from twochoice_analysis.ranking import best_model, rank

MODELS = ["wide", "narrow", "odd"]


def scores_of(bics):
    rows = [
        (f"p{i}", *pair) for i, row in enumerate(bics) for pair in zip(MODELS, row, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["participant", "model", "bic"])
    return table.assign(aic=-table["bic"], free=3)


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 3), min_size=1, max_size=6))
def test_sums_and_wins_match_a_count_by_hand(bics):
    scores = scores_of(bics)
    table = rank(scores, ["bic"], scores["bic"] > 0).set_index("model")
    totals = [sum(column) for column in zip(*bics, strict=True)]
    winners = [row.index(min(row)) for row in bics]
    assert table["excess_bic"].is_monotonic_increasing
    for index, model in enumerate(MODELS):
        assert table["excess_bic"][model] == totals[index] - min(totals)
        assert table["best_by_bic"][model] == winners.count(index)
        assert table["poor_fits"][model] == sum(row[index] > 0 for row in bics)


def test_a_narrow_lead_and_a_disagreement_are_said():
    scores = scores_of([(5.0, 1.0, 30.0), (2.0, 3.0, 30.0)])
    ranking = rank(scores, ["aic", "bic"], scores["bic"] > 99)
    assert best_model(ranking, "model", dict.fromkeys(MODELS, "")) == [
        "The best model by BIC is narrow: it wins for 1 of 2 participants, and leads wide by 3.0 "
        "summed over them, which is not decisive. AIC prefers odd."
    ]
