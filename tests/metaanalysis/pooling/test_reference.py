"""Every figure that metafor and clubSandwich give for seven classic tables."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2

from hypoweb.tabular import read_table
from metaanalysis.method.effects.columns import guess
from metaanalysis.method.effects.reading import read_effects
from metaanalysis.method.pooling.analysis import Analysis
from metaanalysis.method.pooling.moderation import regress
from metaanalysis.method.protocol import Moderator
from tests.metaanalysis.tables import protocol_of

TABLES = {  # the measure, the column of studies, and the moderator
    "bcg": ("log_risk_ratio", None, lambda row: float(row["ablat"])),
    "normand1999": ("hedges_g", None, lambda row: float(row["n1i"]) + float(row["n2i"])),
    "hine1989": ("risk_difference", None, lambda row: float(row["n1i"]) + float(row["n2i"])),
    "curtis1998": ("log_response_ratio", "paper", lambda row: float(row["time"])),
    "konstantopoulos2011": ("other", "district", lambda row: float(row["year"]) - 1990),
    "assink2016": ("other", "study", lambda row: row["deltype"]),
    "bangertdrowns2004": ("other", None, lambda row: row["grade"]),
}
FITS = {
    "FE": ("fixed", "model"),
    "DL": ("dl", "model"),
    "REML": ("reml", "model"),
    "REML_knha": ("reml", "knha"),
    "REML_CR2": ("reml", "robust"),
    "meta_regression": ("reml", "model"),
    "meta_regression_knha": ("reml", "knha"),
    "three_level": ("multilevel", "model"),
    "three_level_CR2": ("multilevel", "robust"),
    "three_level_meta_regression": ("multilevel", "model"),
    "three_level_meta_regression_CR2": ("multilevel", "robust"),
}


def close(expected):
    return pytest.approx(expected, abs=1e-4)


@pytest.fixture
def classic(shared):
    folder = shared / "data" / "meta" / "classic"
    reference = json.loads((folder / "reference.json").read_text())["datasets"]

    def classic(name, measure=None):
        usual, study, moderator = TABLES[name]
        table = read_table((folder / f"{name}.csv").read_bytes(), f"{name}.csv")
        protocol = protocol_of(measure or usual)
        columns = guess(table.columns, protocol).model_copy(update={"study": [study] * bool(study)})
        cells = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
        entries = read_effects(table, protocol, columns).entries
        rows = [
            replace(entry.row, moderators={"m": moderator(row)})
            for entry, row in zip(entries, cells, strict=True)
        ]
        return rows, reference[name]

    return classic


def assert_matches(fit, expected):
    ours = {name: [getattr(term, name) for term in fit.terms] for name in ("estimate", "se", "p")}
    ours["statistic"] = [term.statistic for term in fit.terms]
    ours["ci_lb"], ours["ci_ub"] = zip(*(term.ci for term in fit.terms), strict=True)
    ours["df"] = [term.df for term in fit.terms][: len(expected.get("df", ()))]
    ours |= {"k": fit.k, "tau2": fit.tau2, "sigma2": fit.sigma2, "I2": 100 * fit.i2}
    ours |= {"Q": fit.q.statistic, "Q_p": fit.q.p}
    ours |= dict(zip(("pi_lb", "pi_ub"), fit.prediction or (None, None), strict=True))
    if "QM" in expected:
        ours |= {"QM": fit.moderators.statistic, "QM_p": fit.moderators.p}
    for name in ours.keys() & expected.keys():
        assert ours[name] == close(expected[name]), (name, expected["call"])


@pytest.mark.parametrize("name", TABLES)
def test_every_fit(classic, name):
    rows, reference = classic(name)
    kind = "category" if isinstance(rows[0].moderators["m"], str) else "number"

    assert reference.keys() & FITS.keys() >= {"FE", "DL", "REML", "meta_regression"}
    for key in reference.keys() & FITS.keys():
        analysis = Analysis.of(rows, *FITS[key])
        if "regression" in key:
            found = regress(analysis, [Moderator(name="m", kind=kind)])
            if "R2" in reference[key]:
                assert 100 * (found.r2 or 0) == close(reference[key]["R2"])
        assert_matches(found.fit if "regression" in key else analysis.pooled, reference[key])


@pytest.mark.parametrize(
    ("name", "measure", "key"),
    [
        *((name, None, "effect_sizes") for name in TABLES),
        ("bcg", "log_odds_ratio", "effect_sizes_OR"),
        ("normand1999", "mean_difference", "effect_sizes_MD"),
    ],
)
def test_effect_sizes(classic, name, measure, key):
    rows, reference = classic(name, measure)

    assert [row.effect for row in rows] == pytest.approx(reference[key]["yi"], abs=1e-8)
    assert [row.variance for row in rows] == pytest.approx(reference[key]["vi"], abs=1e-8)
    if measure:
        assert_matches(Analysis.of(rows, "reml", None).pooled, reference[key]["REML"])


@pytest.mark.parametrize("name", TABLES)
def test_eggers_test_and_the_interval_of_tau_squared(classic, name):
    rows, reference = classic(name)
    analysis = Analysis.of([replace(row, study=str(row.number)) for row in rows], "reml", None)
    y, v = analysis.data.y, analysis.data.v

    egger, mixed = analysis.egger(), analysis.regressed_on(np.sqrt(v)).terms[1]

    assert [egger.statistic, egger.df, egger.p] == close(
        [reference["egger_classic"][key] for key in ("t", "df", "p")]
    )
    assert mixed.p == close(reference["egger_mixed"]["p"])
    for limit, quantile in zip(analysis.tau2_interval(), (0.975, 0.025), strict=True):
        w = 1 / (v + limit)
        q, target = w @ (y - w @ y / w.sum()) ** 2, chi2.ppf(quantile, len(y) - 1)
        assert q == pytest.approx(target, abs=1e-6) if limit else q < target
