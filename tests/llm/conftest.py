from dataclasses import dataclass

import pytest

from generation.method import prompts
from generation.method.task import Task
from hypoweb.jobs.models import Job
from hypoweb.llm.gateway import Gateway
from hypoweb.llm.prompts import Sampling
from tests.jobs.conftest import run_job  # noqa: F401

TASK = Task("Is the review honest?", ("review",), ("deceptive", "truthful"))


def question(text="A review."):
    return prompts.judge(TASK, [text], "Feature 1 decides the label.")


def questions(count):
    return [question(f"Review {number}.") for number in range(count)]


@dataclass
class Asked:
    job: Job
    labels: list | None  # None if the job stopped

    @property
    def meter(self):
        return self.job.meters.get()

    @property
    def outcomes(self):
        return [call.outcome for call in self.meter.calls.all()]


@pytest.fixture
def ask(run_job, project, make_endpoint):  # noqa: F811
    """Put requests through the gateway in a new job, or again in an earlier one."""

    def ask(
        requests=None, endpoint=None, *, again=None, max_tokens=100, temperature=0, field="label"
    ):
        if again:
            job = again.job
            Job.objects.filter(pk=job.pk).update(status="queued", cancel_requested=False)
        else:
            endpoint = endpoint or project.endpoints.first() or make_endpoint()
            job = endpoint.project.jobs.create(kind="test")
            job.meters.create(endpoint=endpoint)
        asked = Asked(job, None)

        def work(reporter):
            with Gateway(job.meters.get(), reporter, Sampling(temperature, max_tokens)) as gateway:
                replies = gateway.ask(requests or [question()])
            asked.labels = [reply and getattr(reply, field) for reply in replies]

        run_job(work, job)
        return asked

    return ask
