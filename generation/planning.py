"""Which rows a run will use, and what it should take."""

import random
from dataclasses import dataclass

from generation.datasets.recipe import OOD, TEST, TRAIN, VALIDATION
from generation.method import task, workload
from generation.method.settings import PRESETS, Settings, quick_and_smaller
from generation.models import Dataset, Example
from hypoweb.llm.estimates import EMBEDDED_SPEED, Estimate, estimate
from hypoweb.llm.models import Endpoint
from hypoweb.llm.protocol import Workload

ROWS_MEASURED = 500
QUICK_SECONDS = 530  # ten minutes, less loading the model and a margin


@dataclass(frozen=True)
class Plan:
    sizes: dict[str, int]
    training: Estimate
    evaluation: Estimate
    most_calls: int  # if every training row enters the wrong pool; retries aside

    @property
    def held_out(self) -> int:
        return self.evaluation.calls

    @property
    def calls(self) -> int:
        return self.training.calls + self.evaluation.calls

    @property
    def prompt_tokens(self) -> int:
        return self.training.prompt_tokens + self.evaluation.prompt_tokens

    @property
    def seconds(self) -> float:
        return self.training.seconds + self.evaluation.seconds

    @property
    def cost_nanousd(self) -> int | None:
        if self.training.cost_nanousd is None or self.evaluation.cost_nanousd is None:
            return None
        return self.training.cost_nanousd + self.evaluation.cost_nanousd


def usual_preset(endpoint: Endpoint) -> str:
    return "quick" if endpoint.embedded else "paper"


def preset(name: str, dataset: Dataset, endpoint: Endpoint) -> Settings:
    """On the embedded model, `quick` takes fewer rows where texts are long or splits many.

    It is sized for a slow machine, not for this one, so that a seed means the same run anywhere.
    """
    if name != "quick" or not endpoint.embedded:
        return PRESETS[name]
    typical = _typical(dataset)
    for settings in quick_and_smaller():
        training, testing = _workloads(dataset, typical, settings, pool_share=1)
        seconds = sum(work.calls * EMBEDDED_SPEED.first_guess(work) for work in training + testing)
        if seconds <= QUICK_SECONDS:
            break
    return settings


def sample_sizes(dataset: Dataset, settings: Settings) -> dict[str, int]:
    wanted = {
        TRAIN: settings.train_size,
        VALIDATION: settings.validation_size,
        TEST: settings.test_size,
        OOD: settings.test_size,
    }
    return {split: min(n, wanted[split]) for split, n in dataset.sizes.items() if wanted[split]}


def sample(dataset: Dataset, settings: Settings) -> dict[str, list[Example]]:
    """Seeded and stratified, in the order in which the run visits them."""
    samples = {}
    for split, size in sample_sizes(dataset, settings).items():
        ids, labels = zip(
            *dataset.examples.filter(split=split).values_list("pk", "label"), strict=True
        )
        order = task.stratified_order(labels, random.Random(f"{settings.seed} {split}"))
        chosen = [ids[position] for position in order[:size]]
        rows = Example.objects.in_bulk(chosen)
        samples[split] = [rows[pk] for pk in chosen]
    return samples


def plan(
    dataset: Dataset, settings: Settings, endpoint: Endpoint, concurrency: int | None = None
) -> Plan:
    typical = _typical(dataset)
    training, testing = _workloads(dataset, typical, settings, workload.USUAL_POOL_SHARE)
    worst, _ = _workloads(dataset, typical, settings, pool_share=1)
    return Plan(
        sample_sizes(dataset, settings),
        estimate(training, endpoint, concurrency),
        estimate(testing, endpoint, concurrency),
        most_calls=sum(work.calls for work in worst + testing),
    )


def _workloads(
    dataset: Dataset, typical: task.Example, settings: Settings, pool_share: float
) -> tuple[list[Workload], list[Workload]]:
    sizes = sample_sizes(dataset, settings)
    rows = sizes.pop(TRAIN)
    return (
        workload.training(dataset.task, typical, rows, settings, pool_share),
        workload.evaluation(dataset.task, typical, sum(sizes.values()), settings),
    )


def _typical(dataset: Dataset) -> task.Example:
    """An example of the mean length."""
    rows = dataset.examples.values_list("texts", flat=True)[:ROWS_MEASURED]
    lengths = (
        sum(len(t.encode()) for t in column) // len(rows) for column in zip(*rows, strict=True)
    )
    return task.Example(tuple("x" * length for length in lengths), dataset.task.classes[0])
