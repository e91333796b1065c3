"""Every URL, as every role."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from generation.actions import datasets, versions
from generation.method.instructions import Instructions
from hypoweb.papers.actions import add_file
from hypoweb.papers.models import Batch, Search
from hypoweb.projects import actions
from hypoweb.projects.models import User
from tests.generation.conftest import finished_run
from tests.papers.samples import jats

PUBLIC, SIGNED_IN, REVIEWER, RESEARCHER, OWNER = range(5)
NEEDS = {
    PUBLIC: "health sign_in sign_in_link join",
    SIGNED_IN: "home password sign_out",
    REVIEWER: """project members jobs job job_progress calls call dataset dataset_rows left_out
        data_file runs run run_live run_history predictions export_run comparison
        export_comparison banks bank prompt_set papers paper paper_file paper_batch paper_search
        bank_check export_evidence""",
    RESEARCHER: """cancel_job resume_job endpoints test_endpoint upload_dataset set_up_dataset
        change_dataset delete_dataset new_run run_example new_comparison control_comparison
        new_bank edit_bank new_prompts edit_prompts edit_summary upload_papers search_papers
        correct_paper remove_paper add_results new_check new_counterparts""",
    OWNER: """project_settings change_member invite revoke_invitation add_endpoint edit_endpoint
        remove_endpoint""",
}
LEVEL_OF = {name: level for level, names in NEEDS.items() for name in names.split()}
VISITORS = {
    "anonymous": PUBLIC,
    "stranger": SIGNED_IN,
    "administrator": SIGNED_IN,  # not a member
    "reviewer": REVIEWER,
    "researcher": RESEARCHER,
    "owner": OWNER,
}


def routes(patterns=None, inherited=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        parameters = (*inherited, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, parameters)
        else:
            yield pattern.name, parameters


@pytest.fixture
def ids(project, owner, endpoint):
    paper, dataset = add_file(project, jats(), "paper.xml")[0].paper, datasets.example(project)
    run = finished_run(dataset, endpoint, method="hyporefine", papers=[paper])
    prompts = versions.save_prompts(project, "Own", Instructions(), after=None, by=owner)
    result = {"hypotheses": []}
    check = dataset.checks.create(
        job=run.job, kind="evidence", bank=run.tested, rows=1, seed=0, result=result
    )
    comparison = dataset.comparisons.create()
    comparison.runs.add(run)
    actions.invite(project, role="reviewer", note="", by=owner)
    return {
        "project_id": project.pk,
        "membership_id": project.memberships.get().pk,
        "invitation_id": project.invitations.get().pk,
        "endpoint_id": endpoint.pk,
        "dataset_id": run.dataset_id,
        "file_id": run.dataset.files.get().pk,
        "run_id": run.pk,
        "job_id": run.job_id,
        "call_id": project.calls.first().pk,
        "bank_id": run.tested_id,
        "source_id": run.sources.get().pk,
        "prompt_set_id": prompts.pk,
        "comparison_id": comparison.pk,
        "paper_id": paper.pk,
        "batch_id": Batch.objects.create(job=run.job).pk,
        "search_id": Search.objects.create(job=run.job, keywords="x", services=[], limit=1).pk,
        "check_id": check.pk,
        "kind": "evidence",
        "token": "unknown",
        "preset": "openai",
        "split": "test",
        "name": "result.json",
        "table": "table.csv",
    }


def visit(user, name, parameters, ids):
    """The responses to GET and POST, with any change undone."""
    url = reverse(name, kwargs={parameter: ids[parameter] for parameter in parameters})
    responses = []
    for method in ("get", "post"):
        with transaction.atomic():
            client = Client()
            if user:
                client.force_login(user)
            responses.append(getattr(client, method)(url))
            transaction.set_rollback(True)
    return responses


def test_every_url_is_listed_here():
    assert sorted(name for name, _ in routes()) == sorted(LEVEL_OF)


@pytest.mark.parametrize(("visitor", "level"), VISITORS.items())
def test_every_url_admits_exactly_the_roles_that_it_should(visitor, level, project, ids):
    user = None
    if visitor != "anonymous":
        user, _ = User.objects.get_or_create(
            username=visitor, is_superuser=visitor == "administrator"
        )
    if level in (REVIEWER, RESEARCHER):
        project.memberships.create(user=user, role=visitor)

    for name, parameters in routes():
        responses = visit(user, name, parameters, ids)
        statuses = {response.status_code for response in responses}
        to_sign_in = [r.get("Location", "").startswith("/sign-in/?next=") for r in responses]
        if level >= LEVEL_OF[name]:
            assert statuses - {405} <= {200, 302, 410} and statuses != {405}, name
            assert not any(to_sign_in), name
        elif level == PUBLIC:
            assert all(to_sign_in), name
        else:
            assert statuses == {404 if level == SIGNED_IN else 403}, name


def test_owning_one_project_opens_nothing_of_another(ids):
    outsider = User.objects.create_user("outsider")
    ids["project_id"] = actions.create_project("Elsewhere", owner=outsider).pk

    borrowed = [
        (name, parameters)
        for name, parameters in routes()
        if any(parameter.endswith("_id") for parameter in parameters[1:])
    ]

    assert len(borrowed) > 20
    for name, parameters in borrowed:
        statuses = {r.status_code for r in visit(outsider, name, parameters, ids)}
        assert statuses - {405} == {404}, name


def test_a_fragment_asked_for_after_signing_out_reloads_the_page(ids):
    url = reverse("run_live", args=[ids["project_id"], ids["run_id"]])

    response = Client().get(url, headers={"HX-Request": "true"})

    assert (response["HX-Refresh"], response.content) == ("true", b"")
