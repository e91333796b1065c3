"""People who were screened out or timed out are paid once, by Prolific or by a bonus."""

from argparse import Namespace

import pytest
from django.utils import timezone

from hypoweb.errors import InputError
from studies.actions import designing, payouts, people
from studies.management import bonuses as bonuses_command
from studies.models import Bonus, ProlificAccount, Study
from tests.studies import designs
from tests.studies.bots import Bot
from tests.studies.bots import prolific as ids_of
from tests.studies.results.people import judge, url

QUESTION = [{"text": "Do you keep bees?", "options": ["Yes", "No"], "accepted": ["Yes"]}]
WRONG = {"answer-0": ["1"]}


def received(prolific, person):
    return prolific.rewarded[person.submission_id] + sum(prolific.paid[person.submission_id])


def redesign(study, **changes):
    design = designs.utility(screening=QUESTION, **changes)
    Study.objects.update(written=design.model_dump(mode="json"), revision=f"{study.revision}2")
    study.refresh_from_db()


@pytest.mark.parametrize("has_feature", [True, False])
def test_screening_is_paid_in_any_workspace_and_failed_comprehension_is_not(
    study, prolific, press, settings, has_feature
):
    settings.SITE_URL, prolific.has_screen_out_payments = "https://lab.example", has_feature
    prolific.studies.clear()
    redesign(study, comprehension=QUESTION)
    Study.objects.update(state="draft", prolific_id="")
    study = designing.launch(study, seen=study.revision, by=None)
    assert "$0.20 for anyone from Prolific who is screened out" in study.preregistration
    if not has_feature:
        assert "create the draft without them" in press("draft").error
    assert not press("draft" if has_feature else "plain_draft").error
    bots = [Bot.of(study, **ids_of(n)).start() for n in range(3)]
    bots[0].answer(**WRONG), bots[1].answer(**WRONG), bots[2].answer().answer(2, **WRONG)
    for n in (0, 2):
        prolific.hand_in(ids_of(n), bots[n].page.findtext(".//*[@class='code']/strong"))
    prolific.submit(ids_of(1), "TIMED-OUT")  # never entered the code

    press("sync"), press("quote"), press("pay"), press("sync")

    assert [received(prolific, bot.participant) for bot in bots] == [20, 20, 0]
    assert Bonus.objects.filter(state="paid").count() == (1 if has_feature else 2)


def test_a_study_that_was_listed_before_can_pay_for_screening(study, finisher, prolific, press):
    redesign(study)
    returned, waiting = (
        finisher("", status=status, progress="screened_out")
        for status in ("RETURNED", "AWAITING REVIEW")
    )
    press("sync")
    assert not Bonus.objects.exists()

    press("owe_screened_out", times=2), press("quote"), press("pay")

    assert (received(prolific, returned), received(prolific, waiting)) == (20, 0)


@pytest.mark.parametrize("approves", [True, False])
def test_a_finisher_who_timed_out_gets_reward_and_bonus_even_if_they_are_equal(
    study, finisher, prolific, press, page, owner, approves
):
    redesign(study, pay={"reward_cents": 200, "bonus_cents": 50})
    late, prolific.approves_lapsed = finisher("1111", status="TIMED-OUT"), approves
    press("quote"), press("pay")

    assert not press("approve").error
    if not approves:
        press("quote"), press("pay")

    assert received(prolific, late) == 400 and 'value="approve"' not in page().text
    people.erase(late, by=owner)
    press("sync")
    assert (page().context["approved"], "Differences" in page().text) == (approves, False)


def test_a_reward_that_is_approved_by_hand_meanwhile_is_not_sent_as_a_bonus(
    finisher, prolific, press
):
    late, other = finisher("0000", status="TIMED-OUT"), finisher("0000", status="RETURNED")
    press("sync"), press("approve"), press("quote")
    prolific.approves_lapsed = True
    prolific.approve(late.submission_id, "APPROVE")

    assert not press("pay").error

    assert (received(prolific, late), received(prolific, other)) == (200, 200)
    assert [bonus.state for bonus in Bonus.objects.all()] == ["cancelled", "paid"]


def test_a_reward_that_was_paid_by_hand_as_a_bonus_is_not_approved(finisher, prolific, press):
    late, prolific.approves_lapsed = finisher("0000", status="TIMED-OUT"), True
    press("sync")
    prolific.paid[late.submission_id].append(200)

    press("approve")

    assert received(prolific, late) == 200


def test_a_list_names_a_person_once(study, finisher, press, owner):
    late = finisher(status="TIMED-OUT")
    press("sync"), press("approve")

    lists = [payouts.as_file(payouts.export(study, "list", by=owner)).decode() for _ in range(2)]

    assert lists == [f"{late.recruiter_id},0.30", f"{late.recruiter_id},2.00"]
    assert study.events.filter(what="looked at outcomes").count() == 1  # A bonus shows a score.


@pytest.mark.parametrize("source", ["prolific", "other"])
def test_erasing_needs_word_of_a_reward_that_cannot_be_looked_up(study, client, owner, source):
    assert not ProlificAccount.objects.exists()
    person = judge(study, 0, "0000", source=source, recruiter_id="a" * 24)
    with pytest.raises(InputError, match="cannot see whether"):
        people.erase(person, by=owner)
    assert 'name="paid"' in client.get(url("study_participant", study, person.pk)).text

    client.post(url("erase_participant", study, person.pk), {"sure": "on", "paid": "on"})

    assert study.participants.get().erased_at


@pytest.mark.parametrize(("source", "way"), [("prolific", "list"), ("other", "other_list")])
def test_a_list_warns_if_a_paid_and_erased_person_may_be_in_it(
    study, client, owner, monkeypatch, source, way
):
    monkeypatch.setattr(bonuses_command, "find", lambda number, to_change: study)

    def warnings():
        return bonuses_command.compute(Namespace(id=study.pk, out=None))["warnings"]

    person = judge(study, 0, "1110", source=source, recruiter_id="a" * 24)
    payouts.settle(payouts.export(study, way, by=owner), paid=True, by=owner)
    assert "be paid again" in client.get(url("study_participant", study, person.pk)).text
    people.erase(person, by=owner, was_paid=True)
    judge(study, 0, "1110", source=source, recruiter_id="b" * 24)  # who began before the erasure
    assert warnings() == []

    judge(study, 0, "1111", source=source, recruiter_id="a" * 24, consented_at=timezone.now())

    [warning] = warnings()
    assert warning.startswith("1 of the people to be paid began after you erased someone")
    listed = client.get(payouts.export(study, way, by=owner).get_absolute_url())
    assert "1 of the people to be paid began after" in listed.text
