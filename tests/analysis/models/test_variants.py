from itertools import product

import pandas as pd
import pytest

from support.participants import biased_participant
from twochoice_analysis import diffusion
from twochoice_analysis.errors import InputError
from twochoice_analysis.inference.fitting import Fitting
from twochoice_analysis.inference.nesting import nested_pairs
from twochoice_analysis.models.defaults import EXPERIMENT_2, MANIPULATIONS
from twochoice_analysis.models.variants import read_model

PLAIN = Fitting("ml", 0)


def conditions(**columns):
    table = pd.DataFrame(list(product(*columns.values())) * 30, columns=list(columns))
    return table.join(diffusion.sample(len(table), a=1, v=0, z=0.5, ter=0.3, st=0.1, seed=0))


def lay_out(name, table):
    return PLAIN.lay_out(variant := read_model(name), PLAIN.read(table, [variant]))


BETWEEN = conditions(bias=["low", "neutral", "high"], level="12345678")
WITHIN = conditions(manipulation=MANIPULATIONS, bias=["low", "high"], level="123456")
COUNTS = {"full": 18, "no-dc": 16, "same-z": 16}
COUNTS |= {"I": 20, "II": 23, "III": 24, "IV": 23, "V": 22, "VI": 23}


@pytest.mark.parametrize("name", COUNTS)
def test_shipped_models_have_the_papers_counts(name):
    design = WITHIN if name in EXPERIMENT_2 else BETWEEN
    assert len(lay_out(name, design).coefficients) == COUNTS[name]


def test_models_nest_as_the_paper_says():
    variants = [read_model(name) for name in EXPERIMENT_2]
    nested = set(nested_pairs(PLAIN.fit(PLAIN.read(WITHIN, variants), variants)))
    assert nested == {("I", "II"), ("V", "II")}


@pytest.mark.parametrize(
    ("levels", "free"),
    [("low neutral high", ["low", "high"]), ("0 1 2", ["0", "2"]), ("low high", ["high"])],
)
def test_dc_is_zero_at_neutral_or_else_the_middle_or_first_level(levels, free):
    layout = lay_out("full", conditions(bias=levels.split(), level="12"))
    assert [f.condition for f in layout.coefficients if f.parameter == "dc"] == [
        f"bias={x}" for x in free
    ]


def test_a_users_file_fixes_ties_and_negates(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(
        """
        ETA: 1.2
        z:
          - {where: {bias: [Low, neutral]}}
          - {fixed: a / 2}
        v:
          - {where: {level: [1, 4]}, negated: {level: 1}}
          - {by: level}
        dc: {fixed: 1e-1, negated: {bias: low}}
        """
    )
    values = diffusion.fit(biased_participant(3000), model=path).conditions
    values = values.set_index(["bias", "level"])
    assert values["eta"].tolist() == pytest.approx([1.2] * 12)
    assert values["z"]["low", "1"] == values["z"]["neutral", "3"] != values["z"]["high", "1"]
    assert values["z"]["high", "1"] == pytest.approx(values["a"].iloc[0] / 2)
    assert values["v"]["low", "1"] == pytest.approx(-values["v"]["low", "4"])
    assert (values["dc"]["low", "1"], values["dc"]["high", "1"]) == pytest.approx((-0.1, 0.1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("zz: free", r"line 1, zz: no such key\. Did you mean 'z'"),
        ("a: free\nsz: 0,5", "line 2, sz: expected free, a number"),
        ("sz: no", "expected free, a number"),
        ("sz: .inf", "expected free, a number"),
        ("sz: inf", "finite"),
        ("sz:", "found nothing"),
        ("a: a/2", "only z can be"),
        ("z: {by: bias, fixed: 0.5}", "both be fixed and vary"),
        ("z: [{by: bias}, {fixed: 0.5}]", "must come last"),
        ("z: {where: {bias: low}}", "z: no rule covers bias=neutral"),
        ("z: [{where: {bias: lwo}}, {}]", "no trial has bias = 'lwo'. Did you mean 'low'"),
        ("z: 0.5\nzr: 0.5", "as z or as zr"),
        ("zr: 1.5", "zr is a fraction"),
        ("base: sequentail", "line 1, base: .* Did you mean 'sequential'"),
        ("a: {formula: 'exec(x)'}", "line 1, a: .* calls exec"),
        ("priors: {a: {mean: -1}}", "a cannot be -1"),
        ("between: {aa: group}", "no parameter 'aa'"),
        ("dc: free", "cannot be identified"),
        ("v: {by: [bias, level]}\ndc: {by: bias}", "cannot be identified"),
    ],
)
def test_faults_in_a_file_are_named(tmp_path, text, cause):
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        diffusion.fit(biased_participant(500), model=path)
