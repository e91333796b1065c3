"""Several real workers on one site."""

import signal
import time

import boto3
import pytest
from django.db.models import Sum
from moto.server import ThreadedMotoServer

from generation.actions import measurements
from hypoweb.jobs import actions, choosing
from hypoweb.jobs.models import Job, LogLine
from hypoweb.llm.ledger import new_job
from hypoweb.llm.models import Call, Meter, Share
from hypoweb.projects.models import Project
from hypoweb.settings.reading import file_storage
from metaanalysis.models import Extraction
from tests.generation.measurements import draft_of
from tests.lab import work
from tests.lab.conftest import LEASE_SECONDS
from tests.metaanalysis.extraction import example
from tests.processes import wait_for


@pytest.fixture
def model(model_server):
    model_server.override = model = work.Model()
    yield model
    model.released.set()


def slowly(request):
    time.sleep(0.1)


def statuses(jobs):
    return {Job.objects.get(pk=job.pk).status for job in jobs}


def rows_found():
    return [len(one.result["rows"]) for one in Extraction.objects.all()]


def test_a_comparison_and_an_extraction_spread_over_workers(lab, project, make_endpoint, model):
    endpoint, model.hold = make_endpoint(concurrency=64), lambda request: True
    model.read = example.reading()  # so that both workers need the map of climates at once
    lab.start("sweep", "worker", "worker", HYPOWEB_WORKER_CALLS="2")
    # Of each kind, more than one worker takes on.
    jobs = work.compare(project, endpoint, seeds=range(7))
    jobs += work.extract(work.records(project, range(choosing.enough_for(2) + 1)), endpoint)

    wait_for(lambda: statuses(jobs) == {"running"} and len(model.held) == 2 * 2)
    model.released.set()

    work.wait_until_done()
    assert statuses(jobs) == {"finished"} and set(rows_found()) == {2}


def test_one_measurement_spreads_over_workers(lab, project, make_endpoint, model, model_server):
    endpoint, model.hold = make_endpoint(concurrency=8), lambda request: True
    lab.start("sweep", "worker", "worker", HYPOWEB_WORKER_CALLS="2")
    rows = [[f"Text {n}."] for n in range(410)]
    draft = draft_of(project, ["text"], rows, ["Is it long?", "Is it kind?"])
    measurements.launch(draft, endpoint, by=None)

    wait_for(lambda: len(model.held) == 2 * 2)
    model.released.set()

    work.wait_until_done()
    draft.refresh_from_db()
    assert draft.result["by_model"] == draft.job.meters.get().sent == len(model_server.received)
    assert draft.result["by_model"] == 410 and statuses(project.jobs.all()) == {"finished"}


def test_an_endpoints_limit_holds_across_workers(lab, project, make_endpoint, model, model_server):
    endpoint, model.hold = make_endpoint(concurrency=3), slowly
    lab.start("sweep", "worker", "worker", "worker", HYPOWEB_WORKER_CALLS="2")
    jobs = work.extract(work.records(project, range(6)), endpoint)
    jobs += work.compare(project, endpoint, seeds=range(3))

    wait_for(lambda: Share.objects.filter(places__gt=0).count() > 1)
    work.wait_until_done()

    assert statuses(jobs) == {"finished"}
    assert model_server.peak == 3  # which no worker reaches alone


def test_a_spending_cap_holds_across_workers(lab, project, owner, make_endpoint, model):
    endpoint, model.hold = make_endpoint(concurrency=64, input_price=1, output_price=1), slowly
    Project.objects.update(spending_cap_cents=2)
    lab.start("sweep", "worker", "worker", HYPOWEB_WORKER_CALLS="4")
    jobs = work.extract(work.records(project, range(24)), endpoint)

    wait_for(lambda: Share.objects.count() == 2)
    work.wait_until_done()

    spent = Call.objects.aggregate(all=Sum("cost_nanousd"))["all"]
    assert 0 < spent == Meter.objects.spent_nanousd() <= 2 * 10**7
    stopped = list(Job.objects.filter(status="failed"))
    assert stopped and all("spending cap" in job.error for job in stopped)
    Project.objects.update(spending_cap_cents=100)
    for job in stopped:
        actions.resume(job, by=owner)
    work.wait_until_done()
    assert statuses(jobs) == {"finished"}


def test_short_jobs_do_not_wait_behind_long_ones(lab, project, make_endpoint, model):
    slow, quick = make_endpoint(model="slow", concurrency=2), make_endpoint(name="Quick")
    model.hold = lambda request: request.body["model"] == "slow"
    long = work.extract(work.records(project, range(20)), slow)
    long += work.compare(project, slow, seeds=range(7))
    Job.objects.update(expected_seconds=3600)
    lab.start("sweep", "worker")
    wait_for(lambda: Job.objects.filter(kind="generation", status="running").count() == 4)

    test = new_job(project, "connection-test", "Test", [quick], None, by=None)
    actions.wake_worker(test)
    [run] = work.compare(project, quick, seeds=[0])
    [paper] = work.extract(work.records(project, [99]), quick)

    wait_for(lambda: statuses([test, run, paper]) == {"finished"})
    assert statuses(long) == {"queued", "running"}


def test_a_job_that_outlives_the_visibility_timeout_runs_once(
    lab, project, endpoint, model, model_server, redis
):
    model.hold = lambda request: True
    lab.start("sweep", "worker")
    [job] = work.extract(work.records(project, [1]), endpoint)
    wait_for(lambda: model.held)
    holder = Job.objects.get().lease_holder

    time.sleep(2 * LEASE_SECONDS)  # The visibility timeout is one lease.
    lab.start("worker")  # A worker that starts puts overdue messages back in the queue.
    time.sleep(1)
    model.released.set()

    work.wait_until_done()
    assert Job.objects.values_list("status", "lease_holder").get() == ("finished", holder)
    assert max(model_server.tries.values()) == 1
    assert list(map(str, job.log.all())) == ["Finished."]


def test_a_worker_that_is_stopped_hands_its_jobs_over(lab, project, endpoint, model, model_server):
    model.hold = lambda request: True
    [_, first] = lab.start("sweep", "worker")
    jobs = work.extract(work.records(project, range(8)), endpoint)
    wait_for(lambda: model.held)

    first.signal(signal.SIGTERM)
    time.sleep(3)  # Otherwise a short job could finish before its worker begins to stop.
    model.released.set()
    assert first.process.wait(60) == 0
    lab.start("worker")

    work.wait_until_done()
    assert statuses(jobs) == {"finished"} and max(model_server.tries.values()) == 1
    assert LogLine.objects.filter(text__startswith="Interrupted").exists()


@pytest.fixture
def bucket(lab, settings, monkeypatch):
    """On a mock of S3, for this process and the lab's."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    variables = {
        "HYPOWEB_FILES_URL": "s3://papers/site",
        "AWS_ENDPOINT_URL": "http://{}:{}".format(*server.get_host_and_port()),
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": "made-up",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "no_proxy": "*",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    lab.environment |= variables
    settings.STORAGES = settings.STORAGES | {"default": file_storage("HYPOWEB_FILES_URL")}
    yield boto3.Session().resource("s3").create_bucket(Bucket="papers")
    server.stop()


def test_workers_that_share_no_folder_read_files_from_a_bucket(
    lab, bucket, project, endpoint, model, client, tmp_path
):
    papers = work.records(project, range(3))
    lab.start("sweep", "worker", HYPOWEB_HOME=str(tmp_path / "another machine"))

    work.extract(papers, endpoint)
    work.wait_until_done()

    assert rows_found() == [2, 2, 2]
    stored = {f"site/{record.paper.original.name}" for record in papers}
    assert {one.key for one in bucket.objects.all()} == stored
    assert not list(tmp_path.glob("**/files"))
