"""A table's main analysis and its checks, on pages, in the report and in a package."""

import json

import lxml.etree
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from hypoweb.jobs import starting
from hypoweb.replication import verifying
from metaanalysis.actions import reviews, searches
from metaanalysis.method.discovery import SearchPlan
from metaanalysis.method.protocol import Moderator
from metaanalysis.method.rows import EffectRow
from metaanalysis.results import plots
from metaanalysis.results.checks import Checks
from metaanalysis.results.outcomes import main_analysis
from tests.database import empty_the_database
from tests.metaanalysis.conftest import send, url
from tests.metaanalysis.desk.conftest import press, words
from tests.metaanalysis.tables import protocol_of, stored_table
from tests.replication.conftest import Files, quietly

KIND = Moderator(name="kind")
TRIALS = b"""study,ai,n1i,ci,n2i,kind,cluster size,icc,derived
Ames 2001,4,100,12,100,ward,,,
Bell 1999,0,50,0,50,ward,,,
Cole 2005,10,200,20,200,ward,11,0.1,
Diaz 2003,9,80,10,80,home,,,yes
Egan 2010,15,120,14,110,home,,,
"""
CHOICES = {"model": "mh", "by": 0, "without": 2, "cumulative": "year"}


@pytest.fixture
def upload(client, project):
    protocol = protocol_of("log_odds_ratio", KIND, benefit="lower")
    review = reviews.create(project, "Infections", protocol, by=None)

    def upload(content=TRIALS):
        file = SimpleUploadedFile("trials.csv", content)
        address = reverse("upload_effects", args=[project.pk, review.pk])
        return send(client, client.post(address, {"file": file}, follow=True)).context["table"]

    return upload


def keep(client, table):
    return press(client.get(url("pooled", table), CHOICES), "Make this the main analysis")


def test_kept_choices_reach_the_report_and_the_next_table(client, project, upload, monkeypatch):
    monkeypatch.setattr(plots.Plot, "shown", lambda *_, **__: "<svg></svg>")
    table = upload()
    stale = client.get(url("pooled", table), {"model": "peto"})

    page = words(keep(client, table))
    report = words(client.get(reverse("report", args=[project.pk, "review", table.review_id])))

    # By hand: Σ ad/n = 14.21, and Σ bc/n = 21.34, with Cole's counts halved.
    for text in (page, report):
        assert "The pooled odds ratio is 0.67" in text
        assert "Without the chosen studies (Ames 2001)" in text
        assert "Without derived numbers (Diaz 2003)" in text
        assert "It needs at least 10 studies, and has 4." in text
    for fact in (
        "Mantel and Haenszel, 1959",
        "divided by the design effect (2)",
        "ordered by year",
    ):
        assert fact in report
    assert "changed in another tab" in press(stale, "Make this the main analysis").text
    later = main_analysis(upload(TRIALS + b"Fox 2012,1,20,2,20,home,,,\n").outcome)
    assert (later.plan.model, later.plan.without, later.participants) == (
        "mh",
        ("Ames 2001",),
        1130,
    )


@pytest.mark.parametrize("width", [{}, {"narrow": 1}], ids=["desk", "phone"])
def test_the_forest_plot_has_what_journals_print(client, upload, width):
    picture = client.get(url("plot", upload(), "forest", "svg"), CHOICES | width).content

    root = lxml.etree.fromstring(picture)
    text = " ".join(" ".join(root.itertext()).split())

    for part in (
        *("4/100", "12/100", "38/550", "56/540", "Not estimable", "Cole 2005*", "100.0%"),
        *("kind: ward", "Subtotal", "Heterogeneity: Q(3)", "Test for subgroup differences: Q(1)"),
        *("0.31 (0.095 to 0.98)", "Odds ratio (log scale)", "← Favours treatment"),
    ):
        assert part in text
    assert not width or float(root.get("width")) <= 343


def test_a_table_from_before_the_choice_keeps_its_trials_with_no_events(upload):
    table = upload()
    assert main_analysis(table.outcome).analysis.pooled.k == 4
    table.review.tables.update(plan=None)
    assert main_analysis(table.outcome).analysis.pooled.k == 5


def test_studies_at_high_risk_are_left_out_of_a_sensitivity_analysis(upload, monkeypatch):
    monkeypatch.setattr("metaanalysis.results.checks.studies_at_high_risk", lambda _: {"Egan 2010"})
    checks = Checks(main_analysis(upload().outcome))
    assert [(one.kind, one.fit.studies) for one in checks.sensitivity] == [
        ("high_risk", 3),
        ("derived", 3),
    ]
    assert "has not been judged" in str(list(checks.on_sensitivity()))


def test_verify_recomputes_the_main_analysis_and_needs_none_in_an_older_package(
    transactional_db, client, project, upload
):
    keep(client, upload())
    package = Files.of(project)
    [stated] = [path for path in package if path.endswith("-analysis.json")]
    altered = package.changed("metaanalysis/table", lambda row: {"plan": {"model": "peto"}})
    older = package.changed("metaanalysis/table", lambda row: {"outcome": None})
    older = Files({p: c for p, c in older.items() if p != stated and "reviewoutcome" not in p})

    def differing(files):
        empty_the_database()  # Verifying needs an empty site.
        verdict = verifying.verify(files.resealed().open(), quietly)
        return [one.name for one in verdict.differing + verdict.damage]

    assert len(json.loads(package[stated])["cumulative"]) == 5
    assert differing(package) == differing(older) == [] and stated in differing(altered)


def searched(project, measure, **plan):
    rows = [EffectRow(n, f"S{n:02}", 0.7 + n / 100, 0.1, {"kind": "ab"[n % 2]}) for n in range(40)]
    table = stored_table(project, protocol_of(measure, KIND), rows)
    project.reviews.update(sealed=plan.get("sealed", []))
    return searches.begin(table, SearchPlan(**plan), None, by=None, start=starting.here)


@pytest.mark.parametrize(
    ("measure", "said"),
    [("log_odds_ratio", "the mean odds ratio is 2."), ("fisher_z", "the mean correlation is 0.6")],
)
def test_a_search_speaks_on_the_measures_own_scale(client, project, measure, said):
    page = words(client.get(searched(project, measure).get_absolute_url()))
    assert said in page and "+" not in page


def test_a_sealed_discovery_names_its_test_and_has_no_bound_that_includes_no_effect(
    client, project
):
    search = searched(project, "log_odds_ratio", sealed=[f"S{n:02}" for n in range(20)])
    search.result["candidates"][0]["valid"]["bound"] = -0.1
    search.save()

    page = words(client.get(search.get_absolute_url()))

    assert "Discovery above 1" in page and "0.90" not in page
    assert "Holm's method" in page and "max-T" not in page


def test_an_unweighted_result_says_why_it_has_no_funnel(client, project):
    table = stored_table(project, protocol_of(), [EffectRow(n, str(n), n) for n in range(3)])
    assert "There is no funnel plot" in client.get(url("pooled", table)).text
