import logging
import time
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from generation import planning
from generation.design import Design, design_of
from generation.models import Comparison, Dataset, Run
from hypoweb.errors import InputError
from hypoweb.jobs.actions import wake_worker
from hypoweb.jobs.models import UNDER_WAY, Job
from hypoweb.jobs.runner import run_in_foreground
from hypoweb.llm.ledger import check_priced
from hypoweb.llm.models import Endpoint
from hypoweb.projects.models import Project, User

logger = logging.getLogger(__name__)


def launch(design: Design, *, by: User) -> Run:
    """Start a run, or return the same one if it is under way: a double click starts one."""
    plan = planning.plan(design)
    with transaction.atomic():
        hold(design.dataset)
        if same := _under_way(design):
            return same[0]
        run = _create(design, plan, by=by)
        wake_worker(run.job)
    return run


def compare(designs: Sequence[Design], *, by: User) -> Comparison:
    dataset, plans = designs[0].dataset, planning.plans(designs)
    with transaction.atomic():
        hold(dataset)
        for comparison in dataset.comparisons.filter(runs__job__status__in=UNDER_WAY).distinct():
            if [design_of(run) for run in comparison.runs.order_by("pk")] == list(designs):
                return comparison
        comparison = dataset.comparisons.create(created_by=by)
        for design, plan in zip(designs, plans, strict=True):
            wake_worker(_create(design, plan, by=by, comparison=comparison).job)
    return comparison


def run_here(design: Design, *, concurrency: int | None) -> Run:
    """Run in this process, for a command, once no equal run is alive to pay for the same calls."""
    plan, told = planning.plan(design, concurrency), False
    while True:
        with transaction.atomic():
            hold(design.dataset)
            twins = Job.objects.filter(run__in=_under_way(design))
            # A command is often given again after being killed. The site must not resume the first.
            twins.update(superseded=True)
            if not twins.filter(lease_expires_at__gt=timezone.now()).exists():
                run = _create(design, plan, concurrency=concurrency)
                break
        if not told:
            logger.info("The same run seems to be under way. Waiting, to reuse its replies.")
            told = True
        time.sleep(0.5)
    run_in_foreground(run.job)
    run.refresh_from_db()
    return run


def hold(dataset: Dataset) -> None:
    if not Dataset.objects.select_for_update().get(pk=dataset.pk).ready:
        raise InputError("Someone is changing this dataset. Finish setting it up first.")


def new_job(
    project: Project,
    kind: str,
    title: str,
    endpoints: Sequence[Endpoint],
    seconds: float,
    by: User | None,
    concurrency: int | None = None,
) -> Job:
    job = project.jobs.create(kind=kind, title=title[:300], created_by=by, expected_seconds=seconds)
    for endpoint in endpoints:
        check_priced(endpoint, project)
        limit = None if endpoint.embedded else concurrency
        job.meters.create(endpoint=endpoint, model=endpoint.model, concurrency=limit)
    return job


def _under_way(design: Design) -> list[Run]:
    runs = design.dataset.runs.filter(job__status__in=UNDER_WAY, method=design.method_name)
    return [run for run in runs if design_of(run) == design]


def _create(
    design: Design,
    plan: planning.Plan,
    *,
    by: User | None = None,
    concurrency: int | None = None,
    comparison: Comparison | None = None,
) -> Run:
    project, title = design.dataset.project, f"{design.method.label} on {design.dataset}"
    job = new_job(
        project, "generation", title, design.endpoints, plan.total.seconds, by, concurrency
    )
    run = design.dataset.runs.create(
        job=job,
        method=design.method_name,
        options=asdict(design.settings),
        given=design.given,
        prompt_set=design.prompt_set,
        comparison=comparison,
    )
    for paper, summary in design.papers:
        run.sources.create(paper=paper, title=paper.title, summary=summary, edited=bool(summary))
    return run
