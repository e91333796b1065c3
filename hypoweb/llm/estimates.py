"""Calls, cost and time before launch."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hypoweb.llm.attempts import Outcome, Tokens
from hypoweb.llm.models import Call, Endpoint
from hypoweb.llm.protocol import Workload

RECENT_CALLS = 3000


@dataclass(frozen=True)
class Speed:
    fixed_seconds: float
    read_tokens_per_second: float
    written_tokens_per_second: float

    def seconds(self, prompt_tokens: int, reply_tokens: int) -> float:
        reading = prompt_tokens / self.read_tokens_per_second
        return self.fixed_seconds + reading + reply_tokens / self.written_tokens_per_second

    def first_guess(self, work: Workload) -> float:
        """For one call, with nothing known of the endpoint's past."""
        return self.seconds(work.prompt_tokens - work.shared_tokens, work.reply_tokens)


# First guesses, until an endpoint has made calls of the same kind.
EMBEDDED_SPEED = Speed(0.6, 30, 7)  # measured on two slow cores, without AVX-512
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
    scales, limit = _scales(endpoint, speed), concurrency or endpoint.concurrency
    seconds = 0.0
    for work in workloads:
        each = speed.first_guess(work)
        if work.purpose in scales:
            each = scales[work.purpose] * speed.seconds(work.prompt_tokens, work.reply_tokens)
        seconds += each * work.calls / work.together * math.ceil(work.together / limit)
    tokens = Tokens(
        prompt=sum(work.calls * work.prompt_tokens for work in workloads),
        completion=sum(work.calls * work.reply_tokens for work in workloads),
    )
    return Estimate(
        sum(work.calls for work in workloads),
        tokens.prompt,
        endpoint.cost_nanousd(tokens),
        seconds,
        timed=any(work.purpose in scales for work in workloads),
    )


def _scales(endpoint: Endpoint, speed: Speed) -> dict[str, float]:
    """By purpose, how much longer than `speed` says the endpoint's recent calls took."""
    answered = Call.objects.filter(meter__endpoint=endpoint, outcome=Outcome.ANSWERED)
    recent = answered.order_by("-pk").values_list(
        "purpose", "seconds", "prompt_tokens", "completion_tokens"
    )
    taken: dict[str, float] = defaultdict(float)
    expected: dict[str, float] = defaultdict(float)
    for purpose, seconds, prompt_tokens, completion_tokens in recent[:RECENT_CALLS]:
        taken[purpose] += seconds
        expected[purpose] += speed.seconds(prompt_tokens, completion_tokens)
    return {purpose: taken[purpose] / expected[purpose] for purpose in taken}
