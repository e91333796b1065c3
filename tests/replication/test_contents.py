"""What a package holds, and what it must not."""

import json
import re
from collections import Counter

import pytest
from django.apps import apps
from django.conf import settings

from hypoweb.replication.parts import all_records, parts
from studies.results.departures import LOOKED
from tests.conftest import API_KEY
from tests.replication import example
from tests.replication.conftest import Files
from tests.studies.bots import Bot
from tests.studies.designs import launched, utility


def test_every_model_is_either_packed_or_expressly_left_out():
    ours = [
        model
        for model in apps.get_models(include_auto_created=True)
        if not (model._meta.auto_created or model).__module__.startswith("django.")
    ]
    packed = [records.model for records in all_records()]
    left_out = [model for part in parts() for model in part.left_out]

    def with_its_owner(model):
        return model._meta.auto_created in left_out and model not in left_out

    assert Counter(packed + left_out) == Counter(m for m in ours if not with_its_owner(m))


@pytest.mark.parametrize("records", all_records(), ids=lambda records: records.path())
def test_every_field_is_either_packed_or_expressly_left_out(records):
    fields = {field.name for field in records.model._meta.concrete_fields} - {"id", "project"}

    assert sorted(records.fields.split() + records.left_out.split()) == sorted(fields)


def test_every_kind_of_job_is_either_packed_or_expressly_left_out():
    listed = [kind for part in parts() for kind in (*part.jobs, *part.jobs_left_out)]

    assert sorted(listed) == sorted(settings.JOB_KINDS)


def test_the_example_has_rows_of_every_kind(packed):
    assert [r.path() for r in all_records() if not packed.usual[r.path()]] == []


def test_it_holds_no_key_id_code_or_link(packed):
    everything = b"".join(packed.with_texts.values()).decode(errors="replace").casefold()
    everything = re.sub(r"[0-9a-f]{32,}", "", everything)  # A checksum can hold a code by chance.
    secrets = [API_KEY, example.PROLIFIC_TOKEN, example.PROLIFIC_STUDY, "panel.example"]
    secrets += ["ann@example.org", example.prolific(99)["PROLIFIC_PID"], *packed.secrets]

    assert {example.CODE, example.WORKER} < set(secrets)
    assert [secret for secret in secrets if secret.casefold() in everything] == []
    assert "i am [removed], or [removed]; a friend is [removed]" in everything


def test_full_texts_are_only_packed_if_asked_for(packed):
    def quoting(files):
        return {p[:6] if p.startswith("files/") else p for p in files if b"Marmalade" in files[p]}

    assert quoting(packed.usual) == set()
    assert quoting(packed.with_texts) == {
        "files/",
        "records/papers/paper.jsonl",
        "records/papers/sourcerecord.jsonl",
        "records/llm/call.jsonl",
    }


def test_someone_who_withdrew_is_counted_and_no_more(packed):
    (gone,) = [row for row in packed.usual.rows("studies/participant") if row["withdrawn_at"]]

    assert gone["id"] not in {row["participant"] for row in packed.usual.rows("studies/answer")}
    assert (gone["plan"], gone["correct"]) == ([], 0)
    assert example.WITHDRAWN_WORDS.encode() not in b"".join(packed.usual.values())


def test_sealed_studies_are_named_and_their_effects_are_not(packed):
    files = packed.with_texts

    for study in packed.sealed:
        holding = {path for path in files if f'"{study}"'.encode() in files[path]}
        assert holding == {f"records/metaanalysis/{k}.jsonl" for k in ("review", "subgroupsearch")}
    assert not any(b"Site 0," in content for content in files.values())
    assert "12 sealed studies" in " ".join(json.loads(files["manifest.json"])["notes"])


def test_an_open_study_is_packed_on_its_record_or_left_out(project, owner):
    study = launched(project, utility())
    Bot.of(study).finish()

    without = Files.of(project, open_outcomes=False)
    assert not study.events.exists()
    whole = Files.of(project)

    assert without.rows("studies/answer") == [] != whole.rows("studies/answer")
    assert not any(path.startswith("results/") for path in without)
    assert list(study.events.values_list("what", "by")) == [(LOOKED, owner.pk)]
    assert [row["what"] for row in whole.rows("studies/event")] == [LOOKED]


def test_it_has_a_figures_clicks_and_only_with_full_texts_the_image(packed):
    for files_of, has_image in ((packed.usual, False), (packed.with_texts, True)):
        [figure] = files_of.rows("metaanalysis/figure")
        assert figure["digest"].encode() in files_of["records/metaanalysis/sheet.jsonl"]
        assert (f"files/{figure['digest']}" in files_of) == has_image
