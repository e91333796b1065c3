"""Jobs for a site's workers, and what they end with."""

import threading
from dataclasses import replace

from generation.actions import datasets, runs
from generation.actions.design import compose
from generation.method.settings import PRESETS
from generation.models import Run
from hypoweb.jobs.models import UNDER_WAY, Job
from hypoweb.llm.gateway import PROBE
from hypoweb.papers.actions import add_file
from metaanalysis.actions import extractions, reviews
from metaanalysis.models import Extraction
from tests.metaanalysis.desk.papers import STATED
from tests.metaanalysis.extraction import example
from tests.processes import wait_for

SMALL = replace(PRESETS["quick"], train_size=10, test_size=6)


def records(project, numbers):
    """A new review of the six-treatment example, in as many variants."""
    papers = (add_file(project, example.paper(n), f"Trial {n}.xml")[0].paper for n in numbers)
    review = reviews.create(project, "No-till", example.NO_TILL, by=None)
    return extractions.take_in(review, papers)


def extract(records, endpoint, **options):
    options = {"screen": False, "by": None} | options
    return [extractions.begin(one.review, one, [endpoint], **options).job for one in records]


def compare(project, endpoint, seeds):
    dataset = datasets.example(project)
    designs = [compose(dataset, replace(SMALL, seed=n), endpoint, "hypogenic") for n in seeds]
    return [run.job for run in runs.compare(designs, by=None).runs.order_by("pk")]


def results(project):
    found = Extraction.objects.filter(job__project=project).order_by("pk")
    done = Run.objects.filter(job__project=project).order_by("pk")
    rounds = [list(run.rounds.order_by("number").values_list("hypotheses")) for run in done]
    return list(found.values_list("result")), list(done.values_list("scores")), rounds


def wait_until_done(seconds=90):
    wait_for(lambda: not Job.objects.filter(status__in=UNDER_WAY).exists(), seconds)


class Model:
    """For `model_server.override`. It answers each kind of job, and holds calls on demand."""

    def __init__(self):
        self.hold = lambda request: False
        self.read = example.reading(**STATED)  # Each worker takes a second to look a climate up.
        self.held, self.released = [], threading.Event()

    def __call__(self, request):
        if self.hold(request) and not self.released.is_set():
            self.held.append(request.prompt)
            self.released.wait(120)
        if "You answer yes-or-no questions" in request.prompt:  # a measurement
            return None
        if is_generation(request) or request.body["messages"][0]["content"].startswith(
            PROBE.system
        ):
            return None
        return self.read(request)


def is_generation(request):
    return bool({"hypotheses", "label", "labels"} & set(request.fields))
