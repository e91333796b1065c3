from dataclasses import replace

import pytest
from django.db import OperationalError

from hypoweb.llm.models import Call
from hypoweb.projects import actions
from tests.llm.conftest import question, questions
from tests.model_server import completion


def test_a_repeated_job_is_free_and_can_still_be_audited(ask, client, model_server):
    first, second = ask(questions(5)), ask(questions(5))

    assert second.labels == first.labels
    assert (second.meter.sent, second.meter.replayed, second.meter.prompt_tokens) == (0, 5, 0)
    assert len(model_server.received) == 5
    call = second.meter.calls.first()
    assert call.source.body["messages"][1] in client.get(call.get_absolute_url()).context["prompt"]


def test_running_a_job_again_adds_nothing_to_its_record(ask):
    ask(questions(2))
    asked = ask(questions(3))

    assert ask(questions(3), again=asked).outcomes == ["replayed", "replayed", "answered"]


def test_identical_requests_in_one_batch_are_sent_once(ask, model_server):
    assert len(ask([question()] * 4).labels) == 4
    assert len(model_server.received) == 1


def test_a_request_given_up_stays_so_for_that_job_alone(ask, model_server):
    model_server.override = lambda request: completion("lorem ipsum")
    asked = ask()
    model_server.override = lambda request: None

    assert ask().labels != [None]
    assert ask(again=asked).labels == [None]


@pytest.mark.parametrize("change", ["sample", "temperature", "model", "extra_body", "project"])
def test_what_could_change_a_reply_makes_a_new_call(ask, make_endpoint, owner, change):
    ask()
    options = {
        "sample": lambda: {"requests": [replace(question(), sample=1)]},
        "temperature": lambda: {"temperature": 0.7},
        "model": lambda: {"endpoint": make_endpoint(model="larger")},
        "extra_body": lambda: {"endpoint": make_endpoint(extra_body={"top_p": 0.5})},
        "project": lambda: {
            "endpoint": make_endpoint(project=actions.create_project("Other", owner=owner))
        },
    }

    assert ask(**options[change]()).outcomes == ["answered"]


def test_a_new_key_or_price_keeps_the_stored_replies(ask, make_endpoint):
    ask()

    assert ask(endpoint=make_endpoint(encrypted_key="", input_price=1)).outcomes == ["replayed"]


def test_a_reply_outlasts_a_locked_database(ask, model_server, monkeypatch):
    store, failures = Call.objects.bulk_create, [OperationalError("database is locked")] * 2

    def locked_at_first(calls):
        if failures:
            raise failures.pop()
        return store(calls)

    monkeypatch.setattr(Call.objects, "bulk_create", locked_at_first)

    assert (ask().outcomes, len(model_server.received), failures) == (["answered"], 1, [])
