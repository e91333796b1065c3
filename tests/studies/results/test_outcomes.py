"""From stored answers to the results page, the command and the exports."""

import argparse
import io
import json
from datetime import timedelta

import lxml.html
import pytest
from django.utils import timezone
from openpyxl import load_workbook
from pytest import approx
from scipy import stats

from hypoweb.errors import InputError
from studies.management import analysis, results
from studies.results import exports
from studies.results.outcomes import outcomes
from tests.studies import designs
from tests.studies.bots import Bot, prolific
from tests.studies.results.people import judge, rater, rows_of, url, utility_study, voter


@pytest.fixture(autouse=True)
def commands_act_as_the_owner(owner):
    owner.is_superuser = True
    owner.save()


def run(command, *arguments):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    result = command.compute(parser.parse_args([str(argument) for argument in arguments]))
    return json.loads(json.dumps(result, allow_nan=False))


def test_a_utility_study_gives_every_figure(project, client):
    study = utility_study(project, state="closed")
    judge(study, 1, "0000", fault="failed_checks")

    page = client.get(url("study_results", study))

    found = page.context["outcomes"]
    control, aided = [1 / 4, 1 / 2, 1 / 2], [3 / 4, 3 / 4, 1]
    for result, people in ((found.main, aided), (found.with_failed_checks, [*aided, 0])):
        reference = stats.ttest_ind(people, control, equal_var=False)
        assert result.analysis.comparisons[0].welch.p == approx(reference.pvalue)
        assert result.findings[0] in page.text
    [aid] = found.aids
    assert [use.count for use in (*aid.used, aid.none_used)] == [8, 3, 0, 3]
    assert [level.count for level in aid.helpfulness] == [0, 1, 0, 1, 1]
    assert "for 75.0% of 12 answers" in page.text and "2 of 3 people" in page.text
    tree = lxml.html.fromstring(page.text)
    assert len(tree.xpath("//*[@class='chart'][svg][following-sibling::*//table]")) == 3
    assert not tree.xpath("//*[@style]")


def test_previews_tests_and_those_left_out_change_no_outcome(project):
    study = utility_study(project)
    before = outcomes(study)

    for fields in (
        {"mode": "preview"},
        {"mode": "test"},
        {"fault": "timed_out"},
        {"fault": "too_fast"},
        {"progress": "working"},
        {"withdrawn_at": timezone.now()},
    ):
        judge(study, 1, "0000", **fields)

    assert outcomes(study) == before
    counts = run(results, study.pk)
    assert (counts["started"], counts["completed"], counts["answers"]) == (10, 9, 9 * 4)


def test_ratings_are_matched_to_their_hypotheses_whatever_the_order_shown(project, client):
    study = designs.launched(project, designs.likert(), state="closed")
    rater(study, [(1, 3), (5, 3), (2, 3), (4, 2), (1, 4), (5, 3)])
    rater(study, [(2, 3), (5, 4), (1, 2), (4, 3), (1, 3), (4, 3)])

    page = client.get(url("study_results", study))

    clarity = page.context["analysis"].dimensions[0]
    assert [method.mean for method in clarity.methods] == approx([8 / 6, 27 / 6])
    assert "Clarity: “method-1” was rated higher than “method-0”" in page.text
    assert (
        "Novelty: a difference between “method-1” and “method-0” was not established" in page.text
    )
    rows = rows_of(exports.write(study, "responses.csv", ids=False))
    ours = [r["rating"] for r in rows if (r["method"], r["dimension"]) == ("method-1", "Clarity")]
    assert sorted(ours) == list("444555")


def test_votes_count_in_the_order_in_which_valid_voters_finished(project, client):
    study, now = designs.launched(project, designs.novelty(), state="closed"), timezone.now()
    last = voter(study, {0: False, 1: False}, finished_at=now + timedelta(minutes=1))
    voter(study, {0: False, 1: False}, fault="failed_checks")
    for novel in (True, True, False):
        voter(study, {0: novel})

    page = client.get(url("study_results", study))

    first, second = page.context["analysis"].pairs[:2]
    assert (first.verdict, second.verdict, second.votes) == ("novel", "short of votes", 1)
    assert "In 1 of 1 pair (100.0%" in page.text
    rows = rows_of(exports.write(study, "responses.csv", ids=False))
    assert [row["counted"] for row in rows if row["participant"] == str(last)] == ["false", "true"]
    assert sum(row["counted"] == "true" for row in rows) == 4


def test_outcomes_are_hidden_until_the_study_closes_and_each_look_is_recorded(
    project, client, tmp_path
):
    study = utility_study(project)

    for name in ("study_results", "study_participants", "look_at_outcomes", "export_study"):
        page = client.get(url(name, study), {"file": "responses.csv"}, follow=True)
        assert page["Content-Type"].startswith("text/html") and "83.3%" not in page.text
    assert run(results, study.pk)["outcomes"] is None
    with pytest.raises(InputError, match="Close the study first, or add --outcomes"):
        run(results, study.pk, "--export", tmp_path / "all.xlsx")
    assert not study.events.exists()

    assert "83.3%" in client.post(url("look_at_outcomes", study)).text
    client.post(url("export_study_on_record", study), {"file": "responses.csv"})
    assert "83.3%" in "".join(results.summarise(run(results, study.pk, "--outcomes")))
    project.studies.update(state="closed")

    closed = run(results, study.pk)
    assert closed["outcomes"]["main"]["analysis"]["arms"][1]["accuracy"] == approx(5 / 6)
    assert closed["departures"] == ["Outcomes were seen 3 times before the study closed."]


def test_ids_are_exported_only_on_request_which_is_recorded(project, client):
    study = designs.launched(project, designs.utility(), state="closed")
    named = judge(study, 1, "1100", recruiter_id="WORKER-1", comment="=1+1")
    judge(study, 1, "1111", recruiter_id="WORKER-2", comment="Secret", withdrawn_at=timezone.now())

    def cells(response):
        book = load_workbook(io.BytesIO(response.content))
        described = {row[:2] for row in list(book["codebook"].values)[1:]}
        assert described == {(s.title, c.value) for s in book.worksheets[:-1] for c in s[1]}
        return {cell for sheet in book for row in sheet.values for cell in row}

    plain = cells(client.get(url("export_study", study)))
    assert {named.pseudonym, "=1+1", "withdrawn"} <= plain and not study.events.exists()
    assert not plain & {"WORKER-1", "WORKER-2", "Secret", named.token}

    asked = {"file": "workbook.xlsx", "ids": "on"}
    identified = cells(client.post(url("export_study_on_record", study), asked))
    assert identified & {"WORKER-1", "WORKER-2", "Secret", named.token} == {"WORKER-1"}
    assert [event.what for event in study.events.all()] == ["exported ids"]
    assert b"'=1+1" in client.get(url("export_study", study), {"file": "questions.csv"}).content


def test_analysing_the_export_gives_the_studys_own_result(project, tmp_path, capsys):
    study, file = utility_study(project, state="closed"), tmp_path / "answers.csv"
    judge(study, 1, "0000", fault="too_fast")
    flags = (
        "--participant participant --arm arm --correct correct --control unaided-arm --item item"
    )

    own = run(results, study.pk, "--export", file)
    again = run(analysis, file, *flags.split(), "--include", "in_analysis")

    assert again["comparisons"] == own["outcomes"]["main"]["analysis"]["comparisons"]
    run(analysis, file, *flags.split())
    assert "Add --include in_analysis" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["utility", "likert", "novelty"])
def test_everything_opens_with_nobody_and_when_one_leaves_and_one_finishes(project, client, kind):
    question = {"text": "Ready?", "options": ["Yes", "No"], "accepted": ["Yes"]}
    asked = {"screening": [question], "comprehension": [question], "survey": [{"text": "More?"}]}
    study = designs.launched(project, getattr(designs, kind)(**asked))
    assert "cannot be computed because" in client.post(url("look_at_outcomes", study)).text

    Bot.of(study, **prolific(1)).start()
    Bot.of(study, **prolific(2)).finish()
    project.studies.update(state="closed")

    page = client.get(url("study_results", study)).text
    assert "cannot be computed because" in page and "Incomplete" in page
    assert "Incomplete" in client.get(url("study_participants", study)).text
    files = {f: client.get(url("export_study", study), {"file": f}) for f in exports.files(study)}
    assert {response.status_code for response in files.values()} == {200}
    standings = [row["standing"] for row in rows_of(files["participants.csv"].content)]
    assert standings == ["starting", "usable"]
    pages = {row["page"] for row in rows_of(files["questions.csv"].content)}
    assert pages >= {"screening", "comprehension", "check", "survey"}


def test_people_who_take_the_study_through_its_pages_are_scored_as_they_answered(project):
    study = designs.launched(project, designs.utility())
    Bot.of(study, **prolific(0), attentive=False).finish()
    for n in range(1, 5):
        bot = Bot.of(study, **prolific(n), seed=n).start()
        bot.accuracy = bot.participant.arm
        bot.finish()

    found = outcomes(study)

    assert [(arm.n, arm.accuracy) for arm in found.main.analysis.arms] == [(2, 0), (2, 1)]
    assert sum(arm.n for arm in found.with_failed_checks.analysis.arms) == 5
    assert (found.aids[0].answers, found.aids[0].raters) == (8, 2)
