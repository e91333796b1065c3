import math

import pytest

from generation.method import cues
from hypoweb.llm.probabilities import from_logprobs
from tests.llm.conftest import TASK
from tests.model_server import completion, failure

LOOKING = cues.look_for(TASK, ["A review."], "Is it long?")


def position(token, **others):
    weighed = [{"token": word, "logprob": math.log(p)} for word, p in others.items()]
    return {"token": token, "top_logprobs": weighed}


def test_spellings_are_added_up_and_other_words_left_out():
    content = [position('{"answer":'), position('"no', No=0.5, no=0.3, yes=0.05, It=0.1)]

    assert from_logprobs({"content": content}) == pytest.approx(0.05 / 0.85)


@pytest.mark.parametrize(
    "logprobs",
    [
        {"content": None},
        {"content": [position("yes")]},
        {"content": [position("Yes", Yes=0.9), position("no", no=1)]},
        {"content": [{"token": "yes", "top_logprobs": [{"token": "yes", "logprob": math.nan}]}]},
        "nonsense",
    ],
)
def test_what_cannot_be_trusted_gives_no_probability(logprobs):
    assert from_logprobs(logprobs) is None


def test_a_model_cannot_write_its_own_probability(ask, model_server):
    model_server.override = lambda request: completion('{"answer": "Yes", "p_yes": 0.01}')

    call = ask([LOOKING], field="answer").meter.calls.get()

    assert call.value == {"answer": "yes", "p_yes": None}


def test_only_yes_or_no_questions_ask_for_probabilities(ask, model_server):
    ask()
    ask([LOOKING], field="answer")

    assert [r.body.get("logprobs") for r in model_server.received] == [None, True]


@pytest.mark.parametrize("status", [400, 403])
def test_a_refusal_to_give_them_names_the_setting(ask, model_server, status):
    model_server.override = lambda request: failure(status, message="logprobs are not allowed")

    job = ask([LOOKING], field="answer").job

    job.refresh_from_db()
    assert "untick “Ask for probabilities”" in job.error
