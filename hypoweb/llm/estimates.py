"""Calls, cost and time before launch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from hypoweb.llm.attempts import Outcome, Tokens
from hypoweb.llm.models import Call, Endpoint
from hypoweb.llm.protocol import Workload

RECENT_CALLS = 300
FEWEST_CALLS_TO_TRUST = 20


@dataclass(frozen=True)
class Speed:
    fixed_seconds: float
    read_tokens_per_second: float
    written_tokens_per_second: float

    def seconds(self, prompt_tokens: int, reply_tokens: int) -> float:
        reading = prompt_tokens / self.read_tokens_per_second
        return self.fixed_seconds + reading + reply_tokens / self.written_tokens_per_second


# Starting points, which an endpoint's own recent calls then scale.
EMBEDDED_SPEED = Speed(0.1, 170, 11)  # two cores; reading counts prefixes that it reuses
SERVER_SPEED = Speed(0.5, 5000, 60)


@dataclass(frozen=True)
class Estimate:
    calls: int
    prompt_tokens: int
    cost_nanousd: int | None
    seconds: float
    timed: bool  # the time rests on this endpoint's earlier calls


def estimate(
    workloads: Sequence[Workload], endpoint: Endpoint, concurrency: int | None = None
) -> Estimate:
    speed = EMBEDDED_SPEED if endpoint.embedded else SERVER_SPEED
    recent = Call.objects.filter(meter__endpoint=endpoint, outcome=Outcome.ANSWERED).order_by("-pk")
    timings = list(
        recent.values_list("seconds", "prompt_tokens", "completion_tokens")[:RECENT_CALLS]
    )
    timed = len(timings) >= FEWEST_CALLS_TO_TRUST
    scale = 1.0
    if timed:
        scale = sum(row[0] for row in timings) / sum(speed.seconds(*row[1:]) for row in timings)

    limit = concurrency or endpoint.concurrency
    seconds = sum(
        (work.calls / work.together * math.ceil(work.together / limit))
        * speed.seconds(work.prompt_tokens, work.reply_tokens)
        for work in workloads
        if work.calls
    )
    tokens = Tokens(
        prompt=sum(work.calls * work.prompt_tokens for work in workloads),
        completion=sum(work.calls * work.reply_tokens for work in workloads),
    )
    calls = sum(work.calls for work in workloads)
    return Estimate(calls, tokens.prompt, endpoint.cost_nanousd(tokens), seconds * scale, timed)
