import csv
import json

import pytest
from django.urls import reverse

from hypoweb.errors import InputError
from hypoweb.replication import verifying
from metaanalysis.actions import freezing, reviews
from metaanalysis.method.desk.corrections import corrected
from metaanalysis.method.desk.effects import effects_of
from metaanalysis.method.desk.typed import as_typed
from metaanalysis.results import files
from tests.database import empty_the_database
from tests.metaanalysis.conftest import send
from tests.metaanalysis.desk import papers
from tests.metaanalysis.desk.conftest import at, press, words
from tests.metaanalysis.extraction.example import read, reading, table
from tests.metaanalysis.extraction.trial import (
    DAYS,
    DEPRESSION,
    REMISSION,
    from_trial,
    named,
    protocol,
    replying,
    trial,
)
from tests.replication.conftest import Files, quietly

OTHERS = ["Days off", {"name": "Remission", "measure": "log_risk_ratio"}]
EVENTS = protocol("Remission", "log_risk_ratio")
# Nothing in it says what its numbers are, and its sample sizes have columns of their own.
BARE = table(
    3,
    "More",
    [
        ["Outcome", "A", "N", "B", "N", "C", "N"],
        ["Stay", "7 (3–11)", "21", "8 (4–12)", "22", "9 (5–13)", "23"],
        ["Alive", "18", "21", "19", "22", "20", "23"],
        ["Dead", "3", "21", "3", "22", "3", "23"],
    ],
)
STAY = named(
    "median",
    value=("3:B2=7", "3:F2=9"),
    spread=("3:B2=3; 11", "3:F2=5; 13"),
    size=("3:C2=21", "3:G2=23"),
    spread_is="quartiles",
)
ALIVE = named("non-events", value=("3:B3=18", "3:F3=20"), size=("3:C3=21", "3:G3=23"))


def after(asked, row, **numbers):
    content = trial(more=BARE)
    [row] = from_trial(asked, row, content=content).rows
    was = as_typed(row, asked)
    typed = type(was)(was.words, was.numbers | numbers, was.facts, source="Page 2")
    return corrected(row, typed, asked, read(content).tables)


@pytest.mark.parametrize(
    ("asked", "row", "numbers", "values"),
    [
        (protocol(), DAYS, {"treatment_value": "1:C4"}, {"mean": 7, "sd": 4.6226, "n": 38}),
        (protocol(), DAYS, {"treatment_size": "10"}, {"mean": 6.739, "sd": 6.8807}),
        (protocol(), DAYS, {"treatment_value": "1:B3"}, {"mean": 12.3, "sd": 5.2}),
        (protocol(), DEPRESSION, {"treatment_value": "1:B5"}, {"mean": 7.1, "sd": 0.93804}),
        (protocol(), STAY, {"treatment_value": "3:D2"}, {"mean": 8, "sd": 6.3399, "n": 22}),
        (EVENTS, REMISSION, {"treatment_value": "1:C7"}, {"events": 13, "n": 38}),
        (EVENTS, REMISSION, {"treatment_value": "1:B8 + 1:B9"}, {"events": 7, "n": 40}),
        (EVENTS, ALIVE, {"treatment_value": "3:D3"}, {"events": 3, "n": 22}),
        (EVENTS, ALIVE, {"treatment_value": "3:B4"}, {"events": 3, "n": 21}),
    ],
)
def test_derived_numbers_follow_a_correction(asked, row, numbers, values):
    found = after(asked, row, **numbers).values()

    assert {part: found[f"treatment_{part}"] for part in values} == pytest.approx(values, rel=1e-3)


def test_a_correction_that_leaves_a_median_unconverted_is_refused():
    with pytest.raises(InputError, match="6 is a median"):
        after(protocol(), DAYS, treatment_spread="")


@pytest.fixture
def record(project, endpoint, model_server):
    rows = [row | {"outcome": n} for n, row in enumerate((DEPRESSION, DAYS, REMISSION), 1)]
    model_server.override = reading(results=replying(*rows))
    review = reviews.create(project, "Exercise", protocol(other_outcomes=OTHERS), by=None)
    return papers.extract(review, [endpoint], content=trial())


def frozen(record, outcome=""):
    made = freezing.freeze(record.review, unreviewed=True, by=None, outcome=outcome)
    return list(csv.DictReader(files.effects(made, "csv").decode("utf-8-sig").splitlines()))


def test_the_desk_and_the_export_show_the_outcome_and_the_arithmetic(client, record):
    key = record.extraction.found.rows[2].key
    page = words(client.get(record.get_absolute_url(), {"row": key}))
    progress = client.get(at("review_progress", record.review))
    made = press(progress, "Freeze", outcome="Remission", unreviewed="on").context["table"]

    assert "Treatment events (1:B7): 0.425 × 40 = 17" in page and "Risk ratio 2.55" in page
    assert (made.name, made.protocol.measure) == ("Extracted rows: Remission", "log_risk_ratio")
    [days] = frozen(record, "Days off")
    assert "Derived: (11 − 3) / 1.301 = 6.151" in days["treatment_spread_source"]


def test_two_outcomes_never_share_a_table(record):
    every = freezing.rows_to_freeze(freezing.statuses_of(record.review.records), unreviewed=True)

    unfiltered = effects_of(every, record.review.protocol)

    assert (len(unfiltered.entries), len(unfiltered.left_out)) == (1, 2)
    assert [row["treatment_mean"] for row in frozen(record)] == ["12.3"]


def test_rows_stay_with_an_outcome_that_is_renamed_or_moved(client, record):
    def edit(**changes):
        send(client, client.get(at("edit_review", record.review)), **changes)

    edit(**{"outcome": "Low mood", "outcomes-0-name": "Absence"})
    edit(**{"outcome": "Absence", "outcomes-0-name": "Low mood"})
    assert [row["treatment_mean"] for row in frozen(record, "Low mood")] == ["12.3"]
    edit(**{"outcomes-0-DELETE": "on", "outcomes-1-DELETE": "on"})
    edit(outcome="Sick leave")

    [row] = frozen(record)
    assert (row["outcome"], float(row["control_n"])) == ("Sick leave", 42)
    assert "median" in row["treatment_mean_source"]
    assert len(record.review.tables.first().left_out) == 2


def test_the_rows_of_a_first_outcome_do_not_pass_to_a_new_main_one(client, project):
    review = reviews.create(project, "Exercise", protocol(), by=None)
    address = reverse("edit_review", args=[project.pk, review.pk])
    changes = {"outcome": "Sleep", "outcomes-0-name": "Depression", "rows": "whole_trial"}

    saved = send(client, client.get(address), **changes).context["protocol"]

    assert (saved.outcome_called(""), saved.rows) == ("Depression", "whole_trial")


def test_verify_derives_the_numbers_again(transactional_db, record, project):
    papers.correct(record, project.members.first(), 1, numbers={"treatment_value": "1:C4"})
    frozen(record, "Days off")
    package = Files.of(project, full_texts=True)
    altered = package.changed(
        "metaanalysis/record", lambda row: json.loads(json.dumps(row).replace("10)", "12)"))
    )

    def verified(files):
        empty_the_database()  # Verifying needs an empty site.
        return verifying.verify(files.resealed().open(), quietly)

    whole, other = verified(package), verified(altered)

    assert whole.damage == whole.differing == whole.unchecked == []
    assert "has 10 from cell 1:C4" in str(other.differing)
