"""The connection test: one real call, made as a job because a model may take minutes to load."""

from dataclasses import replace

from django.db import transaction

from hypoweb.errors import HypowebError
from hypoweb.jobs.actions import wake_worker
from hypoweb.jobs.models import Job
from hypoweb.jobs.reporter import Reporter
from hypoweb.llm.gateway import PROBE, Gateway
from hypoweb.llm.models import Endpoint
from hypoweb.llm.prompts import Sampling
from hypoweb.projects.models import Project, User

KIND = "connection-test"


@transaction.atomic
def start_test(endpoint: Endpoint, project: Project, *, by: User) -> Job:
    job = project.jobs.create(kind=KIND, title=f"Connection test of {endpoint}", created_by=by)
    job.meters.create(endpoint=endpoint, model=endpoint.model)
    wake_worker(job)
    return job


def check_connection(reporter: Reporter) -> None:
    meter = reporter.job.meters.get()
    reporter.progress("Asking one short question")
    # A sample number that no earlier try had, or a stored reply would pass for a live one.
    request = replace(PROBE, sample=reporter.job.pk * 1000 + meter.calls.count())
    with Gateway(meter, reporter, Sampling(temperature=1e-5, max_tokens=1000)) as gateway:
        [reply] = gateway.ask([request])
    call = meter.calls.latest("pk")
    if reply is None:
        raise HypowebError(
            f"{meter.endpoint} was reached, but its reply was no answer "
            f"({call.get_outcome_display().lower()}). {call.detail} "
            "Check that the model can follow a JSON schema."
        )
    reporter.log(f"Connected. The model answered in the form asked for, in {call.seconds:.1f} s.")
