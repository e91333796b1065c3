"""A whole run through the smallest real model. It proves the plumbing, not good hypotheses."""

import json
import os
import re
import sys
from dataclasses import replace

import pytest

from generation.actions import datasets
from generation.method import paper_prompts
from hypoweb.llm.embedded import backend
from hypoweb.llm.embedded.engine import PASSAGE
from hypoweb.llm.models import Endpoint
from hypoweb.llm.presets import EMBEDDED
from hypoweb.papers.reading import read_file
from tests.generation.conftest import finished_run
from tests.llm.conftest import TASK, ask, question, run_job  # noqa: F401
from tests.papers.samples import jats
from tests.processes import GENERATE_EXAMPLE, SMALLEST, Hypoweb


@pytest.fixture
def one_core():
    """The model's threads spin while they wait for each other, which starves the other tests."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


def test_a_run_on_a_real_model_never_loads_the_telemetry(tmp_path, one_core):
    # An ordinary `pip install` brings the real package. This stand-in only records its import.
    loaded, decoy = tmp_path / "telemetry-was-loaded", tmp_path / "packages" / "openvino_telemetry"
    decoy.mkdir(parents=True)
    (decoy / "__init__.py").write_text(f"open({str(loaded)!r}, 'w').close()\nraise ImportError")
    hypoweb = Hypoweb(tmp_path, HYPOWEB_LOCAL_MODEL=SMALLEST, PYTHONPATH=str(decoy.parent))

    result = hypoweb.json(*GENERATE_EXAMPLE, "--train-size", 8, "--test-size", 4)

    assert not loaded.exists()
    assert (result["model"], result["scores"]["test"]["n"]) == (SMALLEST, 4)
    assert result["hypotheses"] and result["usage"]["prompt_tokens"] > 1000
    replies = hypoweb.query("select reply from llm_call where purpose = 'apply one hypothesis'")
    assert len(replies) >= 8
    assert {json.loads(reply)["label"] for (reply,) in replies} <= {"urgent", "routine"}


@pytest.fixture
def real_model(make_endpoint, one_core):
    """Its process stays loaded from one test to the next, as it does between a site's jobs."""
    endpoint = make_endpoint(model=SMALLEST, base_url="", concurrency=1)
    Endpoint.objects.filter(pk=endpoint.pk).update(preset=EMBEDDED)
    endpoint.refresh_from_db()
    return endpoint


def test_a_real_model_gives_each_cue_a_probability(real_model, project):
    finished_run(datasets.example(project), real_model, method="cues", train_size=6, test_size=2)

    values = project.calls.filter(purpose="look for a cue").values_list("value", flat=True)
    chances = {value["p_yes"] for value in values if value}
    assert len(chances) >= 6 and all(0 <= p <= 1 for p in chances)


def test_a_real_models_summary_begins_with_a_word(ask, real_model):  # noqa: F811
    [file] = read_file(jats(), "paper.xml")
    text = "\n\n".join(section.text for section in file.document.sections)
    request = paper_prompts.summarise(TASK, file.document.title, text)

    # This model's summary runs on and on, so it is given little room.
    asked = ask([replace(request, reply_tokens=5)], real_model, field="text")

    assert re.match(r'\{"text": "\w', asked.meter.calls.first().reply)


def test_a_crash_of_the_model_does_not_end_the_server(ask, real_model):  # noqa: F811
    assert ask(endpoint=real_model).outcomes == ["answered"]

    with pytest.raises(backend.Crashed):
        backend._loadings[SMALLEST].process(os.abort, refusal=backend.Crashed())

    assert ask([question("Another review.")], real_model).outcomes == ["answered"]
    assert "openvino_genai" not in sys.modules


@pytest.mark.parametrize(
    ("written", "allowed"),
    [
        ('"Stressed writers say \\"I\\" more.\\nOthers do not."', True),
        ('"焦虑的作者更常说“我”。"', True),
        ('"{"', False),
        ('""', False),
        ('"It finds that the terms "', False),
    ],
)
def test_a_passage_is_neither_a_bracket_nor_broken_off_at_a_quotation(written, allowed):
    assert bool(re.fullmatch(PASSAGE, written)) == allowed


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    result = Hypoweb(tmp_path, HYPOWEB_LOCAL_MODEL=str(tmp_path)).run(*GENERATE_EXAMPLE)

    assert result.returncode == 2 and "has no config.json" in result.stderr
