"""The paper's generation agent and inference agent, on top of a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from generation.method import prompts
from generation.method.task import Example, Task
from hypoweb.llm.protocol import Model

Labels = list[list[str | None]]  # by example, then by hypothesis; None where unanswered


@dataclass(frozen=True)
class Proposer:
    task: Task
    model: Model
    log: Callable[[str], None]

    def propose(self, examples: Sequence[Example], count: int) -> list[str]:
        """New hypotheses from as many of the examples as fit; none if the model gave none."""
        shown: list[Example] = []
        for example in examples:
            if self.model.fits(prompts.propose(self.task, [*shown, example], count)):
                shown.append(example)
        if len(shown) < len(examples):
            self.log(f"Only {len(shown)} of {len(examples)} examples fit the model's window.")
        if not shown:
            return []
        [reply] = self.model.ask([prompts.propose(self.task, shown, count)])
        return reply.hypotheses[:count] if reply else []


@dataclass(frozen=True)
class SeparateJudge:
    """One call for each hypothesis on each example, as in the paper."""

    task: Task
    model: Model
    judges_whole_bank = False

    def judge(self, examples: Sequence[Example], hypotheses: Sequence[str]) -> Labels:
        requests = [
            prompts.judge(self.task, example.texts, hypothesis)
            for example in examples
            for hypothesis in hypotheses
        ]
        labels = iter(reply.label if reply else None for reply in self.model.ask(requests))
        return [[next(labels) for _ in hypotheses] for _ in examples]


@dataclass(frozen=True)
class PackedJudge:
    """One call for each example. Far cheaper, but hypotheses can sway each other's labels."""

    task: Task
    model: Model
    judges_whole_bank = True

    def judge(self, examples: Sequence[Example], hypotheses: Sequence[str]) -> Labels:
        requests = [prompts.judge_all(self.task, example.texts, hypotheses) for example in examples]
        return [
            list(reply.labels) if reply else [None] * len(hypotheses)
            for reply in self.model.ask(requests)
        ]
