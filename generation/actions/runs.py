from dataclasses import asdict

from django.db import transaction

from generation.method.settings import Settings
from generation.models import Dataset, Run
from generation.planning import plan
from hypoweb.errors import InputError
from hypoweb.jobs.actions import wake_worker
from hypoweb.llm.ledger import check_priced
from hypoweb.llm.models import Endpoint
from hypoweb.projects.models import User


def create_run(
    dataset: Dataset,
    settings: Settings,
    endpoint: Endpoint,
    *,
    by: User | None = None,
    concurrency: int | None = None,
) -> Run:
    """A run with its queued job, which the caller either runs or hands to a worker."""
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


@transaction.atomic
def launch(dataset: Dataset, settings: Settings, endpoint: Endpoint, *, by: User) -> Run:
    """Start a run, or return the same one if it is under way: a double click pays once."""
    Dataset.objects.select_for_update().get(pk=dataset.pk)
    for run in dataset.runs.filter(job__meters__endpoint=endpoint).select_related("job"):
        if run.job.active and run.settings == settings:
            return run
    run = create_run(dataset, settings, endpoint, by=by)
    wake_worker(run.job)
    return run
