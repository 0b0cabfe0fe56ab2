"""Every kind of figure, checked from its own geometry. benchmarks/figures.py has every design."""

import inspect
import pkgutil
import re
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import public
from support import toy_study as toy
from support.analysed import analysed, simulated
from support.geometry import faults, faults_in, figures_of
from support.groups import short_chains
from twochoice_analysis.report import figures
from twochoice_analysis.report.figures import distributions, effects, recovery
from twochoice_analysis.report.figures.drawing import new_sheet
from twochoice_analysis.report.figures.rendering import laid_out, render


def accuracy_coded(root):
    toy.imported(root, 4, answers=("error", "correct"))
    (model := root / "pupil.yaml").write_text("v: {by: level}\na: {formula: pupil}\nsz: 0")
    return analysed(root, models=(str(model),))


@short_chains()
def together(root):
    (model := root / "plain.yaml").write_text(
        "v: {by: stimulus}\na: {by: instruction}\neta: 0\nsz: 0\nst: 0"
    )
    return analysed(
        toy.imported(root, 6, 40), models=(str(model),), hierarchical=True, contaminants=0.02
    )


# A new figure needs a study here that draws it.
STUDIES = {
    "motion": lambda root: analysed(simulated(root, "motion", 2)),
    "within": lambda root: analysed(simulated(root, "numerosity-within", 2), models=("II",)),
    "factors": lambda root: analysed(simulated(root, "motion-speed-accuracy", 2)),
    "cued": lambda root: analysed(simulated(root, "motion-cued", 2)),
    "imported": accuracy_coded,
    "together": together,
}
RECOVERED = pd.DataFrame(
    {"parameter": np.repeat(["a", "v", "ter", "dc"], 5), "true": np.linspace(-0.01, 2, 20)}
).eval("estimate = true ** 2")
POWER = pd.DataFrame(
    {"parameter": name, "effect": 0.005, "trials": trials, "participants": n, "power": n / 64}
    for name in ("z", "dc", "ter")
    for trials in (100, 1000, 10_000)
    for n in (4, 16, 64)
)
APART = {recovery.recovered: RECOVERED, recovery.power: POWER}


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    return {name: study(tmp_path_factory.mktemp(name)) for name, study in STUDIES.items()}


@pytest.mark.parametrize("name", STUDIES)
def test_a_reports_figures_have_no_fault(studies, name):
    assert faults_in(studies[name]) == []


@pytest.mark.parametrize("name", STUDIES)
def test_methods_cite_exactly_the_references_that_are_listed(studies, name):
    (cohort,) = studies[name]
    chapters = (cohort.quality, *cohort.chapters.values())
    text = " ".join(paragraph for chapter in chapters for paragraph in chapter.methods)
    names = r"([A-Z]\w+)(?: (?:&|and) [A-Z]\w+| et al\.)?(?:'s)?,? \(?((?:19|20)\d\d)\b"
    cited = {author.lower() + year for author, year in re.findall(names, text)}
    assert cited == {key for chapter in chapters for key in chapter.references}


@pytest.mark.parametrize("draw", APART)
def test_nor_have_those_of_recover(draw):
    assert faults(draw, APART[draw]) == []


def test_every_function_that_draws_is_checked(studies):
    modules = pkgutil.walk_packages(figures.__path__, f"{figures.__name__}.")
    every = {
        function
        for module in modules
        for name, function in inspect.getmembers(import_module(module.name), inspect.isfunction)
        if function.__annotations__.get("return") == "Figure" and name[0] != "_"
    }
    drawn = {figure.draw for cohorts in studies.values() for _, figure in figures_of(cohorts)}
    assert len(every) > 10
    assert every - drawn - set(APART) == set()


def test_fast_and_slow_blocks_each_fill_their_panels(shared_data, tmp_path):
    cohorts = analysed(public.imported(tmp_path, shared_data, "brightness"), models=("full",))
    assert faults_in(cohorts) == []
    frame = dict(figures_of(cohorts))["brightness/diffusion/quantile-probability"].frame
    with laid_out(distributions.quantile_probability, frame, "") as (figure, _):
        for axis in figure.axes:
            times = np.concatenate([line.get_ydata() for line in axis.lines])
            assert np.ptp(times[np.isfinite(times)]) > 0.5 * np.ptp(axis.get_ylim())


@settings(max_examples=15)
@given(
    st.lists(
        st.text("Wil -1", min_size=1, max_size=40).filter(str.strip),
        min_size=1,
        max_size=30,
        unique=True,
    ),
    st.text("Wil ", min_size=1, max_size=120).filter(str.strip),
    st.sampled_from([1e-4, 1, 1e5]),
)
def test_labels_of_any_length_find_room(levels, name, size):
    frame = pd.DataFrame(
        {"participant": who, "level": level, "value": size * (who - place), "measure": name + end}
        for who in range(2)
        for place, level in enumerate(levels)
        for end in "ab"
    )
    assert faults(effects.by_level, frame.assign(column=name)) == []


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda axis: axis.set_xlabel(""), "x axis of panel 1 has no label"),
        (lambda axis: axis.set_yticks([]), "y axis of panel 1 has no tick labels"),
        (lambda axis: axis.plot([1, 0], color="red"), "no legend explains"),
        (lambda axis: axis.plot([1, 0], "--", color="C0"), "no legend explains"),
        (lambda axis: axis.figure.key("b", color="C0"), "look alike"),
        (lambda axis: axis.figure.text(0.02, 0.95, "here"), "'here' covers a legend"),
        (lambda axis: axis.text(0.5, 0.5, "here", va="center"), "'here' covers data"),
        (lambda axis: axis.set_xticks([0.5, 0.51], ["one", "two"]), "covers 'two'"),
        (lambda axis: axis.set_title("long " * 20), "is cut off"),
        (lambda axis: axis.set_ylim(0, 0.5), "data run off"),
        (lambda axis: axis.spines["left"].set_position("center"), "is not at its edge"),
        (lambda axis: axis.set_title("tiny", size=5), "too small"),
    ],
)
def test_the_check_finds_each_kind_of_fault(spoil, fault):
    def draw(change):
        sheet = new_sheet()
        axis = sheet.panel("x", "y")
        axis.plot([0, 1], **sheet.key("a", color="C0"))
        change(axis)
        return sheet.finished()

    assert faults(draw, lambda axis: None) == []
    assert fault in " ".join(faults(draw, spoil))


@settings(max_examples=15)
@given(st.floats(-1e3, 1e3), st.floats(-7, 7), st.booleans())
def test_a_ticks_label_is_the_value_at_its_place(centre, power, downward):
    ends = 10**power * (centre + np.array([1, -1] if downward else [-1, 1]))

    def draw(_):
        sheet = new_sheet()
        sheet.panel("x", "y").set(xlim=ends, ylim=ends)
        return sheet.finished()

    with laid_out(draw, None, "") as (figure, _):
        (axis,) = figure.axes
        anchors = [text.get_transform().transform(text.get_position()) for text in figure.texts]
        values = axis.transData.inverted().transform(anchors)
        along = [int(x < axis.bbox.x0 - 1) for x, _ in anchors]
        labels = [float(text.get_text().replace("−", "-")) for text in figure.texts]
    assert min(along.count(0), along.count(1)) >= 2
    assert labels == pytest.approx(values[np.arange(len(along)), along], abs=1e-6 * 10**power)


def test_the_stamp_moves_nothing_else():
    def texts(stamp):
        found = re.findall(
            r'<text .*? y="([\d.]+)".*?>(.*?)<', render(recovery.power, POWER, stamp).svg
        )
        return [(text, round(float(y), 2)) for y, text in found if text != stamp]

    assert "80% power" in dict(texts(""))
    assert texts("Simulated data") == texts("")
