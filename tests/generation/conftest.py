from dataclasses import replace

import pytest

from generation.actions import datasets, runs
from generation.method.settings import PRESETS


def finished_run(dataset, endpoint, concurrency=None, **changes):
    settings = replace(PRESETS["quick"], **changes)
    return runs.run_here(dataset, settings, endpoint, concurrency=concurrency)


@pytest.fixture
def dataset(project):
    return datasets.example(project)
