"""A family's estimates, effects, comparison and participants' panels, whatever the model."""

from collections.abc import Sequence

import pandas as pd

from twochoice_analysis.chapter import Chapter, Figure, Table, each_participant
from twochoice_analysis.findings import bias
from twochoice_analysis.findings.fits import Fits
from twochoice_analysis.findings.ranking import CLEAR_BIC, Ranking, rank
from twochoice_analysis.findings.statistics import NESTED_LEVEL
from twochoice_analysis.models.parameters import MIXTURE
from twochoice_analysis.models.variants import Variant
from twochoice_analysis.report.chapters import distributions, effects, sequences
from twochoice_analysis.report.figures.effects import excess_bic, from_zero
from twochoice_analysis.report.formatting import capitalised
from twochoice_analysis.report.words import bias as bias_words
from twochoice_analysis.report.words import effects as effect_words
from twochoice_analysis.report.words import fits as words
from twochoice_analysis.report.words import methods, models
from twochoice_analysis.report.words.cautions import cautions
from twochoice_analysis.report.words.terms import terms

KINDS = {"diffusion": "diffusion model", "sequential": "model of trial-to-trial change"}
HIDDEN = ["held", "is_term"]


def chapter(
    fits: Fits, shifts: Sequence[bias.Shift], other_shifts: Sequence[bias.Shift]
) -> Chapter:
    """`other_shifts` are those of the other cohorts of the same origin."""
    variants, model = fits.request.variants, fits.variant(fits.ranking.best).model
    found = sequences.chapter(fits) if model.remembers else distributions.chapter(fits)
    nouns = effect_words.model_nouns(fits.variant(fits.measuring))
    hypotheses = bias.hypotheses(fits, shifts, other_shifts)
    shifted = {(shift.measure, shift.column) for shift in shifts}
    shifted |= {(effect.measure, "manipulation") for effect in fits.effects if shifts}
    tested = [effect for effect in fits.effects if (effect.measure, effect.column) not in shifted]
    plain = [effect for effect in tested if effect.kind != "term"]
    slopes, term_nouns = terms(fits)
    opening = f"in {words.name_of(fits, fits.measuring)}, " * (len(variants) > 1)
    descriptions = {variant.name: variant.description for variant in variants}
    found.findings += [
        *bias_words.shifts(shifts, nouns, opening),
        *map(bias_words.hypothesis, hypotheses),
        *effect_words.sentences([e for e in plain if not e.between], nouns, opening),
        *effect_words.sentences(slopes, term_nouns, opening),
        *effect_words.sentences([e for e in plain if e.between], nouns, opening),
        *words.scale(
            fits.variant(fits.measuring),
            [s.measure for s in shifts] + [e.measure for e in plain if e.reliable],
        ),
        *words.best_model(fits.ranking, KINDS.get(model.family, "model"), descriptions),
        *words.disagreement(fits, shifts, tested, nouns),
        *(() if shifts or model.remembers else words.nested_models(fits)),
        *words.fit_quality(fits),
    ]
    found.cautions += cautions(fits)
    what = f"The parameters of {words.name_of(fits, fits.measuring)}"
    several = len({shift.source for shift in shifts}) > 1  # a mean over them would mean little
    drawn = [
        effect
        for effect in (plain if several else fits.effects)
        if effect.kind != "term"
        and (
            effect.measure not in model.minor
            or effect.reliable
            or (effect.measure, effect.column) in shifted
        )
    ]
    found.group += [*effects.drawn(drawn, nouns, what), *effects.of_terms(slopes, term_nouns, what)]
    found.group += [*_shifts(fits, shifts, nouns, several), *_estimates(fits)]
    found.comparisons[:0] = _comparisons(fits)
    _add_panels(found, fits)
    found.methods[-1] += " " + models.parameters(fits.variant(fits.measuring))
    found.methods += methods.paragraphs(fits, bool(shifts))
    found.references += methods.references(fits, bool(shifts))
    return found


def across_families(families: Sequence[Fits]) -> Chapter | None:
    """All models together, for the participants in whom all account for the same trials."""
    scores = [f.tables["scores"] for f in families if f.request.fitting.method in ("bayes", "ml")]
    if len(scores) < 2:
        return None
    every = pd.concat(scores, ignore_index=True)
    people = every.groupby("participant")
    every = every[
        (people["n"].transform("nunique") == 1)
        & (people["model"].transform("size") == every["model"].nunique())
    ]
    if every.empty:
        return None
    ranking = rank(every)
    family = {v.name: v.model.family for f in families for v in f.request.variants}
    kinds = {name: f"a {KINDS.get(kind, 'model')}" for name, kind in family.items()}
    winners = ranking.table["model"].groupby(ranking.table["model"].map(family)).first()
    have_effects = sum(bool(f.effects) for f in families) > 1
    return Chapter(
        "All models",
        words.best_kind(rank(every[every["model"].isin(winners)]), kinds, have_effects),
        comparisons=ranking_items(ranking)[:1],
    )


def ranking_items(ranking: Ranking) -> list[Table | Figure]:
    if len(ranking.table) < 2:
        return []
    caption = (
        "Each criterion summed over participants, above that of the best model, and the number "
        "of participants for whom a model is best, or fits poorly. An estimated share of "
        "contaminants, guesses or lapses counts as a free parameter."
    )
    about = f"A point for each participant and model. A lead of {CLEAR_BIC} is strong evidence."
    return [
        Table("ranking", caption, ranking.table),
        Figure("bic", about, ranking.excess, excess_bic),
    ]


def _shifts(
    fits: Fits, shifts: Sequence[bias.Shift], nouns: effect_words.Nouns, draw: bool
) -> list[Table | Figure]:
    if not shifts:
        return []
    about = f"Shifts toward “{fits.request.design.upper}” in {words.name_of(fits, fits.measuring)}"
    table = pd.DataFrame(
        {"source": s.source, "shift_in": s.measure, "from": s.first, "to": s.last}
        | s.test._asdict()
        | {"p_corrected": s.p}
        for s in shifts
    )
    each = pd.concat({(s.source, s.measure): s.each for s in shifts}, names=["source", "shift_in"])
    items: list[Table | Figure] = [
        Table("shifts", f"{about}, with 95% intervals.", table),
        Table(
            "participant-shifts",
            "Each participant's shifts.",
            each.reset_index(name="shift"),
            shown=False,
        ),
    ]
    if draw:
        panels = [
            effects.long(
                nouns[measure].factor
                * pd.DataFrame({s.source: s.each for s in shifts if s.measure == measure}),
                "Shift in\n" + nouns[measure].axis.lower(),
                "Manipulation",
            )
            for measure in sorted({shift.measure for shift in shifts}, reverse=True)
        ]
        caption = f"{about}, by each manipulation that the model lets move the parameter."
        items.insert(0, Figure("by-manipulation", caption, pd.concat(panels), from_zero))
    return items


def _estimates(fits: Fits) -> list[Table | Figure]:
    items: list[Table | Figure] = []
    for index, model in enumerate(fits.shown):
        variant, table = fits.variant(model), fits.means(model)
        table.insert(1, "meaning", table["parameter"].map(_meanings(variant)))
        unit = f", and s = {variant.s:g}" * any(p.in_noise_units for p in variant.model.parameters)
        role = ", the best by BIC" if index == 0 else ", from which effects are read"
        caption = (
            f"Estimates across participants in {words.name_of(fits, model)}"
            f"{role * (len(fits.request.variants) > 1)}. Times are in seconds{unit}."
        )
        items.append(Table("estimates" if index == 0 else f"estimates-{model}", caption, table))
    items += effects.table(fits.effects)
    every = fits.tables["parameters"].drop(columns="is_term")
    return [
        *items,
        Table("parameters", "Every participant's estimates under every model.", every, shown=False),
    ]


def _meanings(variant: Variant) -> dict[str, str]:
    """A formula's coefficients are on its scale."""
    return {
        p.name: models.SCALES.get(p.scale, "").removeprefix("the ")
        * bool(variant.rules_of(p)[0].formula)
        + p.meaning
        for p in (*variant.model.parameters, *MIXTURE)
    }


def _comparisons(fits: Fits) -> list[Table | Figure]:
    items = ranking_items(fits.ranking)
    if len(fits.nested):
        caption = (
            "Nested tests: how many participants reject the smaller model at the "
            f"{NESTED_LEVEL:.0%} level, and their p-values combined by Fisher's method."
        )
        items += [
            Table("nested-summary", caption, fits.nested),
            Table(
                "nested-tests",
                "Each participant's nested tests.",
                fits.tables["tests"],
                shown=False,
            ),
        ]
    return [
        *items,
        Table("scores", "Each fit's objective and goodness.", fits.tables["scores"], shown=False),
    ]


def _add_panels(found: Chapter, fits: Fits) -> None:
    best = fits.ranking.best
    columns = ["participant", "model", "free", "log_likelihood", "aic", "bic", "p_fit", "verdict"]
    estimates = fits.of("parameters", best)
    if estimates["is_term"].any():
        estimates.insert(2, "meaning", estimates["parameter"].map(_meanings(fits.variant(best))))
    parts = {
        "estimates": (
            f"{capitalised(words.name_of(fits, best))}, with 95% intervals.",
            estimates.drop(columns=HIDDEN),
        ),
        "scores": ("Each model's fit.", fits.tables["scores"].filter(columns)),
    }
    for name, (caption, table) in parts.items():
        for person, own in each_participant(table):
            found.participants.setdefault(person, []).append(Table(name, caption, own))
