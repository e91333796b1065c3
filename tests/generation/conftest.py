from dataclasses import replace

import pytest

from generation.actions import datasets, runs
from generation.method.settings import PRESETS
from hypoweb.jobs.runner import run_in_foreground


def finished_run(dataset, endpoint, concurrency=None, **changes):
    settings = replace(PRESETS["quick"], **changes)
    run = runs.create_run(dataset, settings, endpoint, concurrency=concurrency)
    run_in_foreground(run.job)
    run.refresh_from_db()
    return run


@pytest.fixture
def dataset(project):
    return datasets.example(project)
