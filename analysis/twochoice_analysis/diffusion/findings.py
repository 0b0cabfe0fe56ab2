"""What the fits say, in plain words: which parameter moved, and the paper's three hypotheses."""

from dataclasses import dataclass

import pandas as pd

from twochoice_analysis.diffusion.group import LEVEL
from twochoice_analysis.diffusion.settings import EXPERIMENT_1, EXPERIMENT_2, Settings
from twochoice_analysis.ranking import best_model
from twochoice_analysis.report.formatting import counted, named, p_is
from twochoice_analysis.statistics import t_test

H1 = "Hypothesis 1, that frequency and payoff bias a decision in the same way,"
H2 = "Hypothesis 2, that frequency moves the starting point and the cutoff the drift criterion,"
H3 = "Hypothesis 3, that cutoff and frequency together move both,"
H1_OPEN = f"{H1} needs data from both tasks."
EXPECTED = {  # whether the start moves, whether the criterion does, and who says so
    "frequency": (True, False, H2),
    "cutoff": (False, True, H2),
    "cutoff-frequency": (True, True, H3),
}
SLIGHT = 0.025  # a change in the share of either choice, for a neutral stimulus
MOST_GROUPS_COMPARED = 4
NOUNS = {
    "a": "boundary separation",
    "start": "starting point",
    "dc": "drift criterion",
    "ter": "non-decision time",
}
UNITS = {"start": " of the boundary separation", "ter": " s"}
MODEL_WITHOUT = {"start": "same-z", "dc": "no-dc"}


@dataclass(frozen=True)
class Evidence:
    settings: Settings
    scores: pd.DataFrame
    ranking: pd.DataFrame
    nested: pd.DataFrame
    shifts: pd.DataFrame
    """From `full` where it was fitted, and else from the best model."""

    def rejections(self, smaller: str, larger: str) -> tuple[int, int]:
        pair = self.nested[(self.nested["smaller"] == smaller) & (self.nested["larger"] == larger)]
        return int(pair["rejected"].sum()), int(pair["n"].sum())

    def shift(self, manipulation: str, measure: str) -> pd.Series:
        rows = self.shifts[self.shifts["manipulation"] == manipulation]
        return rows.set_index("participant")[measure]


def findings(evidence: Evidence) -> list[str]:
    descriptions = {model.name: model.description for model in evidence.settings.models}
    names, said = set(descriptions), best_model(evidence.ranking, "diffusion model", descriptions)
    manipulations = list(evidence.shifts["manipulation"].unique())
    if names >= set(EXPERIMENT_1) and len(manipulations) == 1:
        return _one_manipulation(evidence, manipulations[0]) + said
    if names >= set(EXPERIMENT_2) and manipulations:
        return said + _four_manipulations(evidence)
    return said + [
        f"Model {row.larger} fits better than {row.smaller}, which is nested in it, for "
        f"{row.rejected} of {counted(row.n, 'participant')} at the {LEVEL:.0%} level."
        for row in evidence.nested.itertuples()
    ]


def between_groups(biases: pd.DataFrame, model: str) -> list[str]:
    """For designs that are not the paper's: how each group differs from the first."""
    people = biases.groupby("group", sort=False)
    groups = [(name, rows.set_index("participant")) for name, rows in people]
    said = []
    for name, rows in groups[1:] if len(groups) <= MOST_GROUPS_COMPARED else []:
        changes = {measure: rows[measure] - groups[0][1][measure] for measure in NOUNS}
        parts = [
            f"the {NOUNS[measure]} by {_shift(t_test(change), measure)}"
            for measure, change in changes.items()
            if change.abs().max() > 1e-12  # else the model holds it still
        ]
        if parts:
            said.append(f"From {groups[0][0]} to {name}, model {model} changes {named(parts)}.")
    return said


def fit_quality(scores: pd.DataFrame, model: str) -> str:
    counts = scores["verdict"].value_counts()
    meanings = {
        "good": "good",
        "imperfect": "slightly but detectably off",
        "poor": "poor",
        "degenerate": "degenerate",
    }
    parts = [f"{how} for {counts[key]}" for key, how in meanings.items() if key in counts]
    people = counted(len(scores), "participant")
    return f"The fit of the diffusion model ({model}) is {named(parts)} of {people}."


def frequency_against_payoff(frequency: pd.Series, payoff: pd.Series) -> str:
    """The first hypothesis, from each task's shifts of the start in participants of its own."""
    from scipy.stats import ttest_ind  # slow to import, and seldom needed

    p = ttest_ind(frequency, payoff, equal_var=False).pvalue
    return (
        f"{H1} is {'contradicted' if p < LEVEL else 'not contradicted'}. Frequency moved the "
        f"starting point by {frequency.mean():.1%} of the boundary separation, and payoff by "
        f"{payoff.mean():.1%} (Welch's t test between the two tasks, {p_is(p)})."
    )


def _one_manipulation(evidence: Evidence, manipulation: str) -> list[str]:
    settings, said, moved = evidence.settings, [], []
    for measure, without in MODEL_WITHOUT.items():
        noun = NOUNS[measure]
        rejected, people = evidence.rejections(without, "full")
        test = t_test(evidence.shift(manipulation, measure))
        reliable = rejected > people / 2 or test["p"] < LEVEL
        sway = evidence.shift(manipulation, "start" if measure == "start" else "dc_as_start")
        moved.append(reliable and abs(sway.mean()) >= SLIGHT)
        claim = f"{manipulation} manipulation moved the {noun}"
        opening = f"The {claim}" if moved[-1] else f"There is no clear sign that the {claim}"
        if reliable and not moved[-1]:
            opening = f"The {manipulation} manipulation barely changed the {noun}"
        said.append(
            f"{opening}. From favouring {settings.lower} to favouring {settings.upper} it shifted "
            f"by {_shift(test, measure)}, and the shift was needed for {rejected} of "
            f"{counted(people, 'participant')}."
        )
    if manipulation in EXPECTED:
        *expected, hypothesis = EXPECTED[manipulation]
        partly = any(seen and wanted for seen, wanted in zip(moved, expected, strict=True))
        verdict = "supported" if moved == expected else "partly supported" if partly else None
        scope = "" if hypothesis == H3 else f", as far as {manipulation} alone can tell"
        said.append(f"{hypothesis} is {verdict or 'not supported'}{scope}.")
    if manipulation in ("frequency", "payoff"):
        said.append(H1_OPEN)
    return said


def _four_manipulations(evidence: Evidence) -> list[str]:
    bic = evidence.scores.pivot(index="participant", columns="model", values="bic")
    people = counted(len(bic), "participant")
    wins = {name: int((bic["II"] < bic[name]).sum()) for name in ("III", "IV", "VI")}
    wins |= {name: evidence.rejections(name, "II")[0] for name in ("I", "V")}

    def verdict(*rivals: str) -> str:
        beaten = sum(wins[rival] > len(bic) / 2 for rival in rivals)
        return ("not supported", "partly supported", "supported")[beaten]

    frequency, payoff = (evidence.shift(name, "start") for name in ("frequency", "payoff"))
    difference = t_test(frequency - payoff)
    differ = wins["I"] > len(bic) / 2 or difference["p"] < LEVEL
    return [
        f"{H1} is {'contradicted' if differ else 'not contradicted'}. Frequency moved the starting "
        f"point by {_shift(t_test(frequency), 'start')} and payoff by "
        f"{_shift(t_test(payoff), 'start')}. Model II, which lets them differ, fits better than "
        f"I for {wins['I']} of {people}.",
        f"{H2} is {verdict('III', 'VI')}. By BIC, II beats VI (frequency and payoff in the "
        f"criterion) for {wins['VI']} of {people}, and III (the cutoff in the start) for "
        f"{wins['III']}. The cutoff moved the criterion by "
        f"{_shift(t_test(evidence.shift('cutoff', 'dc')), 'dc')}.",
        f"{H3} is {verdict('IV', 'V')}. II fits better than V (the criterion only) for "
        f"{wins['V']} of {people}, and by BIC beats IV (the start only) for {wins['IV']}.",
    ]


def _shift(test: dict[str, float], measure: str) -> str:
    form = "{:z.1%}" if measure == "start" else "{:z.3f}"
    mean, low, high = (form.format(test[key]) for key in ("mean", "ci_low", "ci_high"))
    text = mean + UNITS.get(measure, "")
    if pd.notna(test["p"]):
        t = f"t({test['n'] - 1}) = {test['t']:.2f}"
        text += f" (95% CI {low} to {high}; {t}, {p_is(test['p'])})"
    return text.replace("-", "−")
