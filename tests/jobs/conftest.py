import pytest

from hypoweb.jobs import runner

current = {}


def call_current(reporter):
    current["work"](reporter)


@pytest.fixture
def run_job(project, settings):
    """Run a function as a job, in this thread."""
    settings.JOB_KINDS = settings.JOB_KINDS | {"test": f"{__name__}.call_current"}

    def run(work, job=None):
        job = job or project.jobs.create(kind="test", title="Test")
        current["work"] = work
        runner.run(job.pk)
        job.refresh_from_db()
        return job

    return run
