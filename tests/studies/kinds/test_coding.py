"""People code the random sample of a measurement, as crowd workers or as members."""

from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.urls import reverse
from django.utils import timezone

from generation.actions.codes import draw_sample
from generation.results.codes import peoples_codes
from hypoweb.errors import InputError
from hypoweb.projects.models import User
from hypoweb.replication.parts import Choices
from studies.actions import designing, portions, running, sources
from studies.method import briefs
from studies.replication.results import results
from studies.reports.methods import paragraphs
from studies.results.flow import flow
from tests.forms import form_on, forms_on, open_form
from tests.generation.codes.packages import codes_agree
from tests.generation.measurements import finished_measurement
from tests.replication.conftest import Files
from tests.studies.bots import Bot, new_browser, prolific
from tests.studies.results.people import rows_of, url

BRIEF = {"kind": "coding", "consent": {"contacts": "The lab"}, "rules": {"attention_checks": 1}}


class Coder(Bot):
    """Says yes to the first cue for an even text, and no to all else."""

    def choose(self, question, options):
        if self.passages and self.passages[0].startswith("Text "):
            return int("feature 1" not in question or int(self.passages[0][5:]) % 2)
        return super().choose(question, options)


@pytest.fixture
def measurement(project):
    rows = [(f"Text {n}", "secret") for n in range(1, 9)]
    found = finished_measurement(project, ["body", "outcome"], rows, [[1, 0]] * 8)
    draw_sample(found, 4)
    return found


def launched(measurement, **changes):
    brief = BRIEF | {"measurement": measurement.pk, "coders": 2, "texts_each": 2} | changes
    design = sources.design_for(measurement.project, brief, "The brief")
    study = designing.create(measurement.project, design, name="Codes", by=None)
    return designing.launch(study, seen=study.revision, by=None)


def close(study):
    running.move(study, "close", by=None)


class Member:
    def __init__(self, name, study, signed_in):
        self.user = User.objects.create_user(name)
        study.project.memberships.create(user=self.user, role="reviewer")
        self.study, self.client = study, signed_in(self.user)

    def page(self):
        return self.client.get(url("study_portions", self.study))

    def portion(self, **how):
        [form] = [form for form in forms_on(self.page()) if "portion" in form.label]
        address = form.send(self.client, consent="on")["Location"]
        browser = new_browser()
        browser.cookies.update({name: one.value for name, one in self.client.cookies.items()})
        return Coder(address, self.study.design, browser=browser, **how).open()


@pytest.mark.parametrize("seed", range(20))
def test_the_planned_number_of_people_gives_every_text_its_coders_whoever_drops_out(seed):
    rng = Random(seed)
    texts = [f"Text {n}" for n in range(rng.randint(1, 30))]
    sizes = {"coders": rng.randint(1, 4), "texts_each": rng.randint(1, 9)}
    design = briefs.design_from(BRIEF | sizes | {"texts": texts, "cues": ["Is it?"]}, "The brief")
    plans = []

    while len(plans) < design.participants:
        plans.append(design.choose_items(Counter(n for plan in plans for n in plan), rng))
        if rng.random() < 0.3:
            plans.pop(rng.randrange(len(plans)))

    assert all(len(set(plan)) == design.texts_each for plan in plans)
    assert not design.needs_more_answers(Counter(n for plan in plans for n in plan))


def test_crowd_workers_code_blind_and_their_codes_count_once_the_study_closes(
    measurement, project, client
):
    start = client.get(reverse("study_measurement", args=[project.pk, measurement.pk]), follow=True)
    form_on(start, "Make the draft").send(client, name="Codes", contacts="The lab", coders=2)
    study = project.studies.get()
    open_form(client, url("study", study), "Launch").send(client)
    study = project.studies.get()
    written = client.get(reverse("study_document", args=[project.pk, study.pk, "design.yaml"]))
    assert "secret" not in written.text and study.design.pay.reward_cents > 0

    careless = Coder.of(study, **prolific(1), attentive=False).start().answer(2)
    assert "matters" not in careless.response.text and "secret" not in careless.response.text
    careless.finish()
    for number in (2, 3):
        Coder.of(study, **prolific(number)).finish()
    assert Coder.of(study, **prolific(4)).open().heading == "This study is full"
    assert peoples_codes(measurement).coded_rows == set()
    early = Files.of(project)
    close(study)

    codes = peoples_codes(measurement)
    assert codes.by_cue[0] == {row: row % 2 == 0 for row in codes.drawn}
    assert {votes.total for votes in codes.votes[0].values()} == {2}
    report = client.get(reverse("report", args=[project.pk, "study", study.pk])).text
    assert "People coded 4 of 4 texts, and 4 had at least 2 coders." in report
    exported = client.get(url("export_study", study), {"file": "responses.csv"})
    assert len(rows_of(exported.getvalue())) == 3 * 4 * 2
    assert all(map(codes_agree, [early, Files.of(project)]))


def test_a_later_study_takes_the_new_texts_and_gives_nobody_a_text_again(measurement):
    first = launched(measurement, coders=1, texts_each=4)
    Coder.of(first, **prolific(1)).finish()
    with pytest.raises(InputError, match="or is in a running study"):
        launched(measurement)
    again = launched(measurement, only_new_texts=False)
    assert Coder.of(again, **prolific(1)).open().heading == "You cannot take part in this study"

    rows = draw_sample(measurement, 6).rows
    assert [text.row for text in launched(measurement).design.texts] == rows[4:]
    whole = launched(measurement, only_new_texts=False, texts_each=6)
    plan = Coder.of(whole, **prolific(1)).start().answer().participant.plan
    assert sorted(number for page, number in plan if page == "item") == [4, 5]


def test_members_stop_and_go_on_and_take_portions_until_each_text_has_its_coders(
    measurement, signed_in
):
    study = launched(measurement, coded_by="members")
    ann, bo, cy = (Member(name, study, signed_in) for name in ("ann", "bo", "cy"))
    assert Bot.of(study, **prolific(1)).open().heading.startswith("This study is for the members")

    stopped = ann.portion().answer(3)
    study.participants.update(deadline=timezone.now() - timedelta(days=9))
    assert ann.portion().passages == stopped.passages
    assert "Your code" not in stopped.finish().text
    assert ann.portion().finish().participant.opening_pages == 0
    assert "Nothing is left for you" in ann.page().text
    bo.portion(attentive=False).finish()
    bo.portion().finish()
    assert "Nothing is left for you" in bo.page().text
    assert "2 have their 2 different coders" in cy.page().text
    cy.portion().finish()
    assert "Nothing is left for you" in cy.page().text
    close(study)

    codes = peoples_codes(measurement)
    assert codes.coders == 3 and [votes.total for votes in codes.votes[0].values()] == [2] * 4
    assert study.design.pay.reward_cents == 0 and "Nobody is paid." in study.preregistration
    assert "3 members of the project took part, unpaid, and began 5 portions." in " ".join(
        paragraphs(study, flow(study))
    )
    [result] = results(study.project, Choices())
    assert result.stored() == result.recompute() and codes_agree(Files.of(study.project))


@pytest.mark.parametrize(("progress", "barred"), [("working", True), ("no_place", False)])
def test_a_related_study_bars_a_member_unless_it_had_no_place_for_them(
    measurement, signed_in, progress, barred
):
    first = launched(measurement, coded_by="members")
    second = launched(measurement, coded_by="members", only_new_texts=False)
    second.related.add(first)
    ann = Member("ann", first, signed_in)
    ann.portion()
    first.participants.update(progress=progress)

    obstacle = portions.obstacle(second, ann.user)

    assert obstacle == (second.design.say("portion_barred") if barred else "")


def test_a_member_needs_a_session_and_a_running_study_but_can_withdraw(measurement, signed_in):
    study = launched(measurement, coded_by="members", comprehension=[])
    ann = Member("ann", study, signed_in)
    ann.portion().finish()
    second = ann.portion()

    session = second.browser.cookies.pop("hypoweb_session")
    assert second.reload().heading.startswith("This study is for the members")
    second.browser.cookies["hypoweb_session"] = session
    close(study)
    study.participants.update(deadline=timezone.now())
    assert second.reload().heading == "This study is closed"
    second.open(form_on(ann.page(), "Withdraw from this study").send(ann.client).url).answer()

    assert not study.participants.kept().exists() and "You have withdrawn" in ann.page().text


def test_people_must_get_the_same_texts_and_questions_as_the_model(measurement, project, client):
    fields = launched(measurement, coded_by="members").design.model_dump(mode="json")
    draft = designing.create(project, sources.design_for(project, fields, "It"), name="D", by=None)
    form = open_form(client, url("edit_study", draft), "Save")

    assert "same questions as the model" in form.send(client, cues="Is it nice?").text
    form.send(client, cues="Does the text have feature 2?", texts_each=1)
    design = project.studies.get(pk=draft.pk).design
    assert (len(design.cues), design.participants, design.pay.reward_cents) == (1, 8, 0)
    fields["texts"][0]["parts"] = ["Another text"]
    with pytest.raises(InputError, match="are not those of “Measured texts”"):
        sources.design_for(project, fields, "It")
