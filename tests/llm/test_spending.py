import json
from decimal import Decimal

import pytest
from django.db import connection

from hypoweb.llm.models import Meter
from tests.llm.conftest import questions
from tests.model_server import completion

ANSWER = json.dumps({"label": "truthful"})
CENT = 10**7


def test_cost_counts_cached_and_reasoning_tokens_as_parts(ask, make_endpoint, model_server):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 200,
        "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100},
        "completion_tokens_details": {"reasoning_tokens": 150},
    }
    model_server.override = lambda request: completion(ANSWER, usage=usage)
    endpoint = make_endpoint(
        input_price=2, output_price=8, cached_price=Decimal("0.2"), cache_write_price=Decimal("2.5")
    )

    meter = ask(endpoint=endpoint).meter

    assert (meter.prompt_tokens, meter.completion_tokens) == (1000, 200)
    assert meter.cost_nanousd == (300 * 2 + 600 * 0.2 + 100 * 2.5 + 200 * 8) * 1000


def test_a_model_without_prices_has_an_unknown_cost_not_zero(ask):
    assert ask().meter.known_cost_nanousd is None


@pytest.mark.parametrize("usage", [{}, {"prompt_tokens": None, "prompt_tokens_details": None}])
def test_tokens_that_the_server_does_not_report_are_marked_estimated(ask, model_server, usage):
    model_server.override = lambda request: completion(ANSWER, usage=usage)

    call = ask().meter.calls.get()

    assert call.tokens_estimated and call.prompt_tokens > 50


@pytest.mark.parametrize("concurrency", [1, 32])
def test_the_cap_is_never_passed_and_raising_it_resumes(
    ask, make_endpoint, model_server, project, concurrency
):
    usage = {"prompt_tokens": 150, "completion_tokens": 100}  # 1.15 cents
    model_server.override = lambda request: completion(ANSWER, usage=usage)
    project.spending_cap_cents = 20
    project.save()
    endpoint = make_endpoint(input_price=10, output_price=100, concurrency=concurrency)
    ask(questions(5), endpoint)

    asked = ask(questions(40), endpoint)

    assert "raise the cap" in asked.job.error
    assert 17 * CENT < Meter.objects.spent_nanousd() <= 20 * CENT
    assert asked.meter.reserved_nanousd == 0

    project.spending_cap_cents = 100
    project.save()
    assert ask(questions(40), again=asked).labels == ["truthful"] * 40
    assert (len(model_server.received), Meter.objects.spent_nanousd()) == (40, 46 * CENT)


def test_a_cap_set_during_a_batch_holds_for_the_rest_of_it(
    ask, make_endpoint, model_server, project
):
    def set_the_cap(request):
        project.spending_cap_cents = 0
        project.save()
        connection.close()

    model_server.override = set_the_cap

    asked = ask(questions(20), make_endpoint(input_price=1, output_price=1, concurrency=4))

    assert "raise the cap" in asked.job.error
    assert asked.outcomes == ["answered"] * 4


def test_a_cap_refuses_a_model_without_prices(ask, project, model_server):
    project.spending_cap_cents = 100
    project.save()

    assert "has no prices" in ask().job.error
    assert model_server.received == []


def test_a_spent_cap_does_not_stop_a_free_model(ask, make_endpoint, project):
    project.spending_cap_cents = 0
    project.save()

    assert ask(endpoint=make_endpoint("llamacpp")).outcomes == ["answered"]
