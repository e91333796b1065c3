"""How many calls of what size a run should make."""

from collections.abc import Sequence

from generation.method import prompts
from generation.method.settings import PACKED, Settings
from generation.method.task import Example, Task
from hypoweb.llm.protocol import Request, Workload

# The share of training rows that enter the wrong pool. It depends on the model and the data.
USUAL_POOL_SHARE = 0.45
STAND_IN = "x" * 4 * prompts.TOKENS_PER_HYPOTHESIS


def training(
    task: Task,
    typical: Example,
    rows: int,
    settings: Settings,
    pool_share: float,
) -> list[Workload]:
    """With a `pool_share` of 1, the most calls that training can need."""
    first, new = min(settings.initial_rows, rows), settings.per_update
    updates = int((rows - first) * pool_share / settings.pool_size)
    bank = min(settings.bank_size, new * (updates + 1))

    def judging(count: int, rows_together: int, hypotheses: int) -> Workload:
        if settings.judging == PACKED:
            packed = prompts.judge_all(task, typical.texts, [STAND_IN] * hypotheses)
            return _work(packed, count, rows_together)
        request = prompts.judge(task, typical.texts, STAND_IN)
        # A text is read once, however many hypotheses follow it.
        text = sum(map(len, typical.texts)) * (hypotheses - 1) // hypotheses
        return _work(request, count * hypotheses, rows_together * hypotheses, text)

    def growing(times: int, examples: int) -> Sequence[Workload]:
        proposing = _work(prompts.propose(task, [typical] * examples, new), times, 1)
        return proposing, judging(times * examples, examples, new)

    if settings.judging == PACKED:
        visiting = judging(rows - first, max(1, settings.pool_size // 2), bank)
    else:
        visiting = judging(rows - first, 1, min(settings.top_k, bank))
    return [*growing(1, first), visiting, *growing(updates, settings.pool_size)]


def evaluation(task: Task, typical: Example, rows: int, settings: Settings) -> list[Workload]:
    bank = [STAND_IN] * settings.bank_size
    request = prompts.infer(task, typical.texts, bank, brief=settings.brief_reasoning)
    return [_work(request, rows, rows)]


def _work(request: Request, calls: int, together: int, shared_characters: int = 0) -> Workload:
    shared = (len(request.system) + shared_characters) // 4 if together > 1 else 0
    return Workload(
        request.purpose, calls, together, request.prompt_tokens, request.reply_tokens, shared
    )
