from dataclasses import asdict

from django.db import transaction

from generation.method.settings import Settings
from generation.models import Dataset, Run
from generation.planning import plan
from hypoweb.errors import InputError
from hypoweb.jobs.actions import wake_worker
from hypoweb.jobs.models import Job
from hypoweb.jobs.runner import run_in_foreground
from hypoweb.llm.ledger import check_priced
from hypoweb.llm.models import Endpoint
from hypoweb.projects.models import User


@transaction.atomic
def launch(dataset: Dataset, settings: Settings, endpoint: Endpoint, *, by: User) -> Run:
    """Start a run, or return the same one if it is under way: a double click pays once."""
    Dataset.objects.select_for_update().get(pk=dataset.pk)
    if same := _under_way(dataset, settings, endpoint):
        return same[0]
    run = _create(dataset, settings, endpoint, by=by)
    wake_worker(run.job)
    return run


def run_here(
    dataset: Dataset, settings: Settings, endpoint: Endpoint, *, concurrency: int | None
) -> Run:
    """Run in this process, for a command."""
    # A command is often given again after being killed. The site must not resume the first
    # alongside it, or both would pay for the same calls.
    killed = [run.job_id for run in _under_way(dataset, settings, endpoint)]
    Job.objects.filter(pk__in=killed, created_by=None).update(superseded=True)
    run = _create(dataset, settings, endpoint, concurrency=concurrency)
    run_in_foreground(run.job)
    run.refresh_from_db()
    return run


def _under_way(dataset: Dataset, settings: Settings, endpoint: Endpoint) -> list[Run]:
    runs = dataset.runs.filter(job__meters__endpoint=endpoint).select_related("job")
    return [run for run in runs if run.job.active and run.settings == settings]


def _create(
    dataset: Dataset,
    settings: Settings,
    endpoint: Endpoint,
    *,
    by: User | None = None,
    concurrency: int | None = None,
) -> Run:
    check_priced(endpoint, dataset.project)
    expected = plan(dataset, settings, endpoint, concurrency)
    with transaction.atomic():
        if not Dataset.objects.select_for_update().get(pk=dataset.pk).ready:
            raise InputError("Someone is changing this dataset. Finish setting it up first.")
        job = dataset.project.jobs.create(
            kind="generation",
            title=f"HypoGeniC on {dataset}",
            created_by=by,
            expected_seconds=expected.seconds,
        )
        job.meters.create(endpoint=endpoint, model=endpoint.model, concurrency=concurrency)
        return Run.objects.create(
            dataset=dataset, job=job, method="hypogenic", options=asdict(settings)
        )
