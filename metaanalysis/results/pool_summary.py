"""A pooled result as plain values: the JSON of `hypoweb pool`, and what a package states."""

from dataclasses import asdict
from typing import Any

from metaanalysis.method.measures import natural, natural_name
from metaanalysis.method.pooling.analysis import Analysis
from metaanalysis.method.pooling.fitting import PooledFit, Term
from metaanalysis.method.pooling.influence import CumulativeStep
from metaanalysis.method.pooling.moderation import between_subgroups, regress, subgroups
from metaanalysis.method.pooling.plan import AnalysisPlan
from metaanalysis.models import Table
from metaanalysis.results import sentences
from metaanalysis.results.checks import Checks
from metaanalysis.results.pooled import Pooled

MOST_SUBGROUPS = 30  # of one moderator


def summary(table: Table, analysis: Analysis, checks: Checks | None = None) -> dict[str, Any]:
    if checks is None:
        by = tuple(moderator.name for moderator in table.protocol.moderators)
        plan = AnalysisPlan(model=analysis.model, errors=analysis.errors, by=by, no_events="keep")
        checks = Checks(Pooled(table, plan))
    pooled, left_out = checks.pooled, [*table.left_out, *map(asdict, analysis.left_out)]
    attempts = ("influence", "cumulative", "trim_and_fill", "pet_peese")
    reasons = {name: getattr(checks, name).why_not for name in attempts}
    reasons["funnel"] = sentences.why_no_funnel(analysis)
    if pooled.moderators and analysis.pools_counts:
        reasons["regression"] = "Mantel-Haenszel and Peto have no meta-regression."
    return numbers(checks) | {
        "left_out": sorted(left_out, key=lambda gone: gone["row"]),
        "scale": pooled.scale,
        "findings": [f"{sentences.method(analysis)}.", *pooled.findings],
        "checks": [
            *checks.on_sensitivity(),
            checks.on_influence(),
            *checks.on_asymmetry(),
            *filter(None, [checks.caution_on_asymmetry(), reasons["funnel"]]),
        ],
        "not_applicable": {name: why for name, why in reasons.items() if why},
        "cautions": [*table.cautions(), *pooled.cautions],
        "table": table.pk,
    }


def numbers(checks: Checks) -> dict[str, Any]:
    """Without any sentence, since a later release may word one otherwise and must still agree."""
    pooled = checks.pooled
    analysis, measure = pooled.analysis, pooled.table.protocol.measure
    egger, steps = analysis.egger(), checks.cumulative.result
    influence = checks.influence.result
    return _fit(analysis.pooled, measure) | {
        "sigma2": analysis.pooled.sigma2,
        "tau2_ci": analysis.tau2_interval(),
        "prediction": analysis.prediction,
        "participants": pooled.participants,
        "egger": asdict(egger) if egger else None,
        "regression": _regression(pooled),
        "subgroups": _subgroups(pooled),
        "sensitivity": [
            {"kind": one.kind, "without": one.studies, **_fit(one.fit, measure)}
            for one in checks.sensitivity
        ],
        "influence": [asdict(one) for one in influence] if influence else None,
        "cumulative": [_step(step, measure) for step in steps] if steps else None,
        "trim_and_fill": _trim_and_fill(checks, measure),
        "pet_peese": _pet_peese(checks, measure),
        "measure": measure,
        "model": analysis.model,
        "errors": analysis.errors,
    }


def _term(term: Term | None, measure: str) -> dict[str, Any]:
    found = {name: getattr(term, name, None) for name in ("estimate", "se", "ci", "p", "df")}
    if not (term and natural_name(measure)):
        return found | {"natural": None}
    ends = [natural(end, measure) for end in term.ci] if term.ci else None
    return found | {"natural": {"estimate": natural(term.estimate, measure), "ci": ends}}


def _fit(fit: PooledFit | None, measure: str) -> dict[str, Any]:
    test = fit.q if fit else None
    return {
        **{name: getattr(fit, name, None) for name in ("k", "studies", "tau2", "i2")},
        **_term(fit.terms[0] if fit else None, measure),
        "q": test and test.statistic,
        "q_p": test and test.p,
    }


def _step(step: CumulativeStep, measure: str) -> dict[str, Any]:
    return {"study": step.study, "year": step.year, **_fit(step.fit, measure)}


def _trim_and_fill(checks: Checks, measure: str) -> dict[str, Any] | None:
    if (found := checks.trim_and_fill.result) is None:
        return None
    own = {name: getattr(found, name) for name in ("estimator", "side", "missing", "missing_se")}
    filled = [{"effect": effect, "variance": variance} for effect, variance in found.filled]
    return own | {"filled": filled} | _fit(found.fit, measure)


def _pet_peese(checks: Checks, measure: str) -> dict[str, Any] | None:
    if (found := checks.pet_peese.result) is None:
        return None
    return asdict(found) | _term(found.adjusted, measure)


def _subgroups(pooled: Pooled) -> list[dict[str, Any]]:
    """For each moderator that has few enough values to be read."""
    analysis, found = pooled.analysis, []
    for moderator in map(pooled.settled, pooled.moderators):
        values = {row.moderators.get(moderator.name) for row in analysis.every_row}
        if moderator.kind == "number" or len(values) <= MOST_SUBGROUPS:
            fits, test = subgroups(analysis, moderator), between_subgroups(analysis, moderator)
            groups = [{"name": name, **_fit(fit, analysis.measure)} for name, fit in fits.items()]
            found.append(
                {"moderator": moderator.name, "groups": groups, "test": test and asdict(test)}
            )
    return found


def _regression(pooled: Pooled) -> dict[str, Any] | None:
    """Unlike the site, `hypoweb pool` also regresses on free text, taking it as categories."""
    named = {moderator.name: moderator for moderator in pooled.table.protocol.moderators}
    moderators = [named[name] for name in pooled.plan.by if name in named]
    if not moderators or pooled.analysis.pools_counts:
        return None
    found = regress(pooled.analysis, moderators)
    terms = zip(found.names, found.fit.terms, strict=True)
    return {
        "terms": [{"name": name, **asdict(term)} for name, term in terms],
        "test": asdict(found.fit.moderators) if found.fit.moderators else None,
        "k": found.fit.k,
        "tau2": found.fit.tau2,
        "r2": found.r2,
        "left_out": [{"row": gone.row, "reason": gone.reason} for gone in found.left_out],
    }
