"""The population's estimates and effects, its people, and how far the fit can be trusted."""

from collections.abc import Sequence

import pandas as pd

from twochoice_analysis.chapter import Chapter, Figure, Table, each_participant
from twochoice_analysis.data.levels import label
from twochoice_analysis.findings.effects import is_covariate
from twochoice_analysis.findings.fits import Fits
from twochoice_analysis.findings.group import GroupFits
from twochoice_analysis.findings.typical import GroupEffect
from twochoice_analysis.inference.participant import BAND
from twochoice_analysis.models.defaults import MANIPULATIONS
from twochoice_analysis.models.formulas import columns_in
from twochoice_analysis.report.contents import file_name
from twochoice_analysis.report.figures import group as figures
from twochoice_analysis.report.formatting import axis_name, capitalised, model_name
from twochoice_analysis.report.words import group as words
from twochoice_analysis.report.words import group_methods as methods

MOST_ROWS = 8  # of a panel of the forest plot


def chapter(found: GroupFits, alone: Fits | None, peers: Sequence[GroupFits]) -> Chapter:
    """`alone` are people's own fits, and `peers` the other cohorts' of the same origin."""
    fit, variant = found.fit, found.fit.hierarchy.layout.variant
    result = Chapter(f"Hierarchical {variant.model.family} model", cautions=words.cautions(found))
    result.methods, result.references = methods.paragraphs(found), methods.references(found)
    result.files = {
        "draws" + f"-{file_name(name)}" * (each is not fit) + ".nc": bytes(
            each.to_arviz().to_netcdf(engine="h5netcdf")
        )
        for name, each in found.fits.items()
    }
    unit = f", and s = {variant.s:g}" * any(p.in_noise_units for p in variant.model.parameters)
    if found.checks is not None:
        checks = _checks(found, found.checks)
        result.findings = [
            *words.effects(found),
            *words.disagreement(found, alone),
            *map(words.answer, found.answers(peers)),
            *words.comparison(found),
            words.checks(checks),
        ]
        caption = (
            f"The population in {model_name(variant.name)}, with 95% credible intervals. A mean is "
            "in the parameter's own units. An SD or any other term is of its logarithm if it is "
            f"positive, and of its logit if it is a proportion. Times are in seconds{unit}."
        )
        result.group = [*_effects(found), Table("population", caption, fit.population)]
        result.group += [_people(found), _drawn_checks(found, checks)]
        for person, own in each_participant(fit.participants):
            caption = "Estimates that draw on the group, with 95% credible intervals."
            result.participants[person] = [Table("estimates", caption, own)]
    result.group += _diagnostics(found)
    result.comparisons = _comparison(found)
    return result


def _effects(found: GroupFits) -> list[Table | Figure]:
    effects, drawn = found.typical.effects, []
    for effect in sorted(effects, key=lambda e: bool(e.within and e.between)):
        noun = words.described(found, effect)[0]
        if effect.size.clear or not (effect.within and effect.between):
            sizes = {name: noun.factor * size for name, size in effect.size._asdict().items()}
            drawn.append({"measure": noun.axis, "label": _label(effect), **sizes})
    if not drawn:
        return []
    frame = pd.DataFrame(drawn).groupby("measure", sort=False).head(MOST_ROWS)
    caption = "Effects on the typical participant. An interaction is drawn only if it is clear."
    caption += f" The table has those past {MOST_ROWS} in a panel." * (len(frame) < len(drawn))
    table = pd.DataFrame(
        {"measure": e.measure, "effect": _label(e), **e.size._asdict(), "clear": e.size.clear}
        for e in effects
    )
    return [
        Figure("forest", caption, frame.reset_index(drop=True), figures.forest),
        Table("effects", "Every effect, in seconds and proportions.", table, shown=False),
    ]


def _label(effect: GroupEffect) -> str:
    return " × ".join(
        f"{span.source} " * (span.source in MANIPULATIONS)
        + span.column
        + f": {span.last} vs {span.first}" * bool(span.first)
        for span in (effect.within, effect.between)
        if span
    )


def _people(found: GroupFits) -> Figure:
    between, table = found.fit.hierarchy.between, found.fit.participants
    named = (name for formula in between.formulas.values() for name in columns_in(formula))
    group: object = "A participant"
    if name := next((name for name in named if not is_covariate(between.people[name])), None):
        labels = {who: f"{axis_name(name)}: {label(v)}" for who, v in between.people[name].items()}
        group = table["participant"].map(labels)
    count = len(found.fit.hierarchy.layout.coefficients)
    caption = (
        "Each participant's estimates, with 95% credible intervals. They are drawn toward their "
        "group's, so a further test on them would overstate its evidence."
        + f" The first {figures.MOST_PANELS} of {count} are drawn; the table has all."
        * (count > figures.MOST_PANELS)
    )
    return Figure("participants", caption, table.assign(group=group), figures.people)


def _checks(found: GroupFits, checks: pd.DataFrame) -> pd.DataFrame:
    request = found.request
    if request.design.accuracy_coded:
        checks = checks[checks["statistic"] != "share_upper"]
    return checks.assign(column=checks["column"].replace(BAND, f"{request.number} (fifths)"))


def _drawn_checks(found: GroupFits, checks: pd.DataFrame) -> Figure:
    shares = {
        "accuracy": "Correct (%)",
        "share_upper": f"“{found.request.design.upper}” responses (%)",
    }
    is_share, values = (
        checks["statistic"].isin(shares),
        ["observed", "predicted", "ci_low", "ci_high"],
    )
    frame = checks.assign(
        column=checks["column"].map(axis_name),
        measure=checks["statistic"].map(lambda name: shares.get(name, "RT (ms)")),
        kind=checks["statistic"].map(
            lambda name: "" if name in shares else name if name == "errors" else "correct responses"
        ),
        **checks[values].mul(is_share.map({True: 100, False: 1000}), axis=0),
    )
    caption = (
        "Posterior predictive checks, on everyone's trials together. Bars span 95% of the studies "
        "simulated from the fit. The times are the .1, .5 and .9 quantiles of correct responses, "
        "and the median of errors."
    )
    return Figure("checks", caption, frame.reset_index(drop=True), figures.checks)


def _diagnostics(found: GroupFits) -> list[Table | Figure]:
    chains = pd.DataFrame(
        {"model": name, "draws": fit.chains.energy.size, "r_hat": fit.r_hat}
        | {"ess": fit.ess, "divergences": fit.divergences, "converged": fit.converged}
        for name, fit in found.fits.items()
    )
    every = pd.concat({name: fit.population for name, fit in found.fits.items()}, names=["model"])
    return [
        Table(
            "diagnostics",
            "The worst R-hat and ESS in each population. ArviZ opens draws.nc.",
            chains,
        ),
        Table(
            "priors",
            f"{capitalised(model_name(found.measuring))}: its priors. Spread is the half-normal "
            "scale of the SD between participants, and effect the SD of a difference between them.",
            methods.priors(found.fit),
        ),
        Table(
            "populations",
            "Every model's population, with each row's R-hat. Use none that did not converge.",
            every.reset_index(level="model").reset_index(drop=True),
            shown=False,
        ),
    ]


def _comparison(found: GroupFits) -> list[Table | Figure]:
    rows = []
    for name in found.ranked:
        loo, lead = found.validations[name], found.lead(found.ranked[0], name)
        rows.append(
            {"model": name, "elpd": loo.elpd, "behind_best": lead.elpd, "se": lead.se}
            | {
                "effective_parameters": loo.effective_parameters,
                "unreliable_trials": loo.unreliable,
            }
        )
    caption = (
        "Leave-one-out cross-validation (PSIS-LOO): the expected log density of new trials, and "
        "how far each model is behind the best, with the standard error of that difference."
    )
    return [Table("cross-validation", caption, pd.DataFrame(rows))] if rows else []
