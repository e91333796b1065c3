import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.conf import settings
from django.urls import reverse

from studies.models import Participant, Study
from studies.models.studies import new_token
from tests.studies.bots import Bot, new_browser, prolific
from tests.studies.designs import launched, likert, utility

OTHER = {"id_parameter": "workerId", "completion_code": "C1ABC"}
PLACEHOLDERS = {"PROLIFIC_PID": "{{%PROLIFIC_PID%}}", "SESSION_ID": "{{%SESSION_ID%}}"}


def previewing(client, study, arm):
    browser = new_browser()
    browser.cookies[settings.SESSION_COOKIE_NAME] = client.session.session_key
    link = reverse("preview_study", args=[study.project_id, study.pk, arm])
    return Bot(link, study.design, browser=browser)


def test_nothing_is_stored_or_assigned_before_consent(project):
    recruitment = {"completion_code": "C1ABC", "no_consent_code": "NO1"}
    bot = Bot.of(launched(project, utility(recruitment=recruitment)), **prolific(1))

    bot.open().open().open()
    assert [box.name for box in bot.page.xpath("//input[@type!='hidden']")] == ["consent"]
    assert "tick the box" in bot.answer(consent=[]).text
    assert "complete?cc=NO1" in bot.follow("do not want").response.text
    assert "C1ABC" not in bot.response.text and not Participant.objects.exists()

    assert bot.start().participant.progress == "working"


@pytest.mark.parametrize("query", [{}, prolific(1), {"workerId": "W1"}, PLACEHOLDERS])
def test_a_consent_sent_twice_with_no_cookie_makes_one_participant(project, query):
    study = launched(project, utility(recruitment=OTHER | {"open_link": True}))
    form = Bot.of(study, **query).open().fill()

    for _ in range(2):
        assert Bot.of(study).send(form).heading == "Before you begin"

    assert Participant.objects.count() == 1


def test_someone_whose_consent_was_stored_but_never_answered_can_come_back(project):
    study = launched(project, utility(recruitment=OTHER))
    bot = Bot.of(study, workerId="W1").open()
    Bot.of(study).send(bot.fill())

    assert bot.open().heading == "Before you begin"


def test_simultaneous_arrivals_fill_the_arms_evenly_and_no_further(project):
    study = launched(project, utility(participants=6))
    bots, together = [Bot.of(study).open() for _ in range(9)], threading.Barrier(9)

    with ThreadPoolExecutor(9) as pool:
        headings = Counter(pool.map(lambda b: (together.wait(60), b.answer().heading)[1], bots))

    assert headings == {"Before you begin": 6, "This study is full": 3}
    assert Counter(Participant.objects.values_list("arm", flat=True)) == {0: 3, 1: 3}


def test_both_prolific_ids_resume_on_a_new_device_and_a_finisher_sees_the_code_again(project):
    study = launched(project, utility())
    first = Bot.of(study, **prolific(1)).start().answer(4)
    shouted = {name.lower(): f" {value.upper()}" for name, value in prolific(1).items()}

    second = Bot.of(study, **shouted).open()

    assert second.response.text == first.response.text
    second.finish()
    Study.objects.update(state="closed")
    assert "C1ABC" in Bot.of(study, **prolific(1)).open().text
    assert Participant.objects.count() == 1


@pytest.mark.parametrize(
    ("came", "guessed"),
    [
        ({"workerId": "1234"}, {"workerId": "1234"}),
        (prolific(1), prolific(1) | {"SESSION_ID": ""}),
        (prolific(1), prolific(1) | {"SESSION_ID": prolific(2)["SESSION_ID"]}),
        (prolific(1) | {"SESSION_ID": ""}, prolific(1) | {"SESSION_ID": ""}),
    ],
)
def test_an_id_alone_opens_nothing_but_the_resume_link_does(project, came, guessed):
    study = launched(project, utility(recruitment=OTHER))
    early = Bot.of(study, **guessed).open()
    bot = Bot.of(study, **came).start().answer(2)

    assert early.answer().heading == "This id has already been used"
    assert Bot.of(study, **guessed).open().heading == "This id has already been used"
    assert Bot(bot.response.url).open().heading == "We cannot tell who you are"
    assert Bot(bot.resume_link[:-1]).open().response.status_code == 404
    assert Bot(bot.resume_link).open().response.text == bot.response.text
    assert bot.open(study.entry_path).participant == Participant.objects.get()


def test_two_people_on_one_browser_are_two_people(project):
    study, browser = launched(project, utility()), new_browser()
    one = Bot.of(study, browser=browser, **prolific(1)).start()
    two = Bot.of(study, browser=browser, **prolific(2)).start()

    one.answer(3)
    two.answer()

    assert list(Participant.objects.values_list("position", flat=True)) == [3, 1]


def test_a_tab_left_open_cannot_answer_for_whoever_resumed_in_that_browser(project):
    study = launched(project, utility())
    one, two = Bot.of(study).start(), Bot.of(study).start()
    one.browser.get(two.resume_link)

    one.answer()

    assert list(Participant.objects.values_list("position", flat=True)) == [0, 0]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (PLACEHOLDERS, 2),
        (prolific(1) | {"SESSION_ID": PLACEHOLDERS["SESSION_ID"]}, 2),
        ({"workerId": "%SURVEY_CODE%"}, 2),
        (prolific(1) | {"SESSION_ID": "0k3j5h7g9f1d"}, 1),
    ],
)
def test_odd_ids_are_test_runs_and_placeholders_merge_nobody(project, query, rows):
    study = launched(project, utility(participants=2, recruitment=OTHER))

    assert "Test run" in Bot.of(study, **query).start().text
    assert "C1ABC" in Bot.of(study, **query).finish().text

    assert list(Participant.objects.values_list("mode", flat=True)) == ["test"] * rows
    assert {Bot.of(study, **prolific(n)).start().participant.arm for n in (1, 2)} == {0, 1}


@pytest.mark.parametrize(
    ("changes", "query", "heading", "status"),
    [
        ({"state": "draft"}, prolific(1), "This study is not open yet", 200),
        ({"state": "paused"}, prolific(1), "This study is paused", 200),
        ({"state": "closed"}, PLACEHOLDERS, "This study is closed", 200),
        ({"places": 0}, prolific(1), "This study is full", 200),
        ({}, {"workerId": " "}, "This link is missing your id", 200),
        ({}, {"workerId": "1" * 201}, "This link is damaged", 400),
        ({}, {"workerId": "1\0"}, "This link is damaged", 400),
        ({"token": "another"}, prolific(1), "There is no such study", 404),
    ],
)
def test_whoever_cannot_join_is_told_before_consent(project, changes, query, heading, status):
    study = launched(project, utility(recruitment=OTHER))
    Study.objects.update(**changes)

    bot = Bot.of(study, **query).open()

    assert (bot.heading, bot.response.status_code, bot.page.forms) == (heading, status, [])
    bot.send((bot.link, {"consent": "yes", "ticket": new_token()}))
    assert bot.heading == heading and not Participant.objects.exists()


def test_related_studies_bar_by_id_or_else_by_browser_in_both_directions(project):
    one, two, unrelated = (launched(project, likert()) for _ in range(3))
    one.related.add(two)
    Bot.of(one, **prolific(1)).start()
    anonymous = Bot.of(two).start()

    again = prolific(1) | {"SESSION_ID": prolific(2)["SESSION_ID"]}
    assert "related" in Bot.of(two, **again).open().text
    assert "related" in anonymous.open(one.entry_path).text
    assert Bot.of(one, browser=anonymous.browser, **prolific(3)).open().page.forms
    assert Bot.of(unrelated, **again).open().page.forms


def test_previews_show_the_chosen_arm_and_never_count(project, client):
    study = launched(project, utility())
    for arm in (1, 1, 1, 1, 0):
        bot = previewing(client, study, arm).start()
        assert "Preview." in bot.text and ("Hint 0." in bot.text) == bool(arm)
    bot.finish()

    people = [Bot.of(study).start().participant for _ in range(4)]

    assert Counter(person.arm for person in people) == {0: 2, 1: 2}
    assert list(study.participants.live()) == people
    assert previewing(client, study, 2).open().response.status_code == 404


def test_a_draft_can_be_previewed_and_an_edit_ends_the_preview(project, client):
    study = launched(project, utility(recruitment={}), state="draft", places=0)
    assert "finished" in previewing(client, study, 0).finish().heading
    bot = previewing(client, study, 1).start()

    Study.objects.update(revision=new_token())

    assert bot.answer().heading == "This preview is out of date"


def test_pages_are_not_cached_and_leak_no_address(project):
    bot, seen = Bot.of(launched(project, likert()), **prolific(1)), []
    bot.browser.event_hooks["response"].append(seen.append)

    bot.finish().withdraw()

    assert {response.headers["Cache-Control"] for response in seen} == {"no-store"}
    assert {response.headers["Referrer-Policy"] for response in seen} == {"same-origin"}
    assert not any(bot.participant.token in str(response.url) for response in seen)
    (cookie,) = bot.browser.cookies.jar
    assert cookie.has_nonstandard_attr("HttpOnly")
