import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from twochoice_analysis.batch.cache import frame_digest

ROWS = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", "a, b", None]),
        st.sampled_from([0.5, 1.0, None]),
        st.integers(0, 1),
    ),
    min_size=1,
    max_size=3,
)


def table(rows):
    return pd.DataFrame(rows, columns=["x", "y", "z"]).astype({"x": "str", "y": float})


@given(ROWS, ROWS)
def test_tables_share_a_digest_only_if_they_are_equal(one, other):
    assert (frame_digest(table(one)) == frame_digest(table(other))) == (one == other)


@given(ROWS, ROWS)
def test_a_digest_does_not_depend_on_the_table_that_rows_were_cut_from(before, rows):
    cut = pd.concat([table(before), table(rows)]).iloc[len(before) :]
    assert frame_digest(cut) == frame_digest(table(rows))


def test_names_and_types_count():
    plain = table([("a", 1.0, 1)])
    tables = (
        plain,
        plain.rename(columns={"x": "w"}),
        plain.astype({"z": bool}),
        plain[["y", "x", "z"]],
    )
    assert len(set(map(frame_digest, tables))) == len(tables)
