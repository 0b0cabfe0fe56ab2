import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy.stats import combine_pvalues, ttest_rel

from twochoice_analysis.diffusion import group


def test_paired_tests_match_scipy_and_holms_correction():
    values = np.random.default_rng(0).normal([0, 0.5, 2], size=(8, 3))
    wide = pd.DataFrame(values, columns=["bias=low", "bias=neutral", "bias=high"])
    long = wide.rename_axis("participant").melt(None, None, "condition", "estimate", None, False)
    table = group.paired_tests(long.reset_index().assign(parameter="z"))
    assert len(table) == 3
    for row in table.itertuples():
        expected = ttest_rel(wide[row.condition], wide[row.minus])
        assert (row.t, row.p) == pytest.approx(tuple(expected))
        assert (row.ci_low, row.ci_high) == pytest.approx(tuple(expected.confidence_interval()))
    np.testing.assert_allclose(table["p_holm"], pingouin.multicomp(table["p"], method="holm")[1])


def test_nested_tests_are_counted_and_combined():
    p = [0.004, 0.2, 0.03]
    tests = pd.DataFrame({"smaller": "no-dc", "larger": "full", "df": 2, "statistic": 1.0, "p": p})
    pooled = group.pooled_tests(tests).iloc[0]
    assert pooled["rejected"] == 1
    assert pooled["combined_p"] == pytest.approx(combine_pvalues(p).pvalue)
