"""From the calls that the mock saw to figures, in one way for both programs."""

import hashlib
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix


@dataclass(frozen=True)
class Call:
    prompt: str
    schema: str  # of the reply, which a provider may bill as part of the prompt
    rows: list[int]
    proposes: bool
    at: float
    cpu_seconds: float  # that the client had used when the call arrived
    chain: int  # one more than the longest chain of calls that had been answered by then


@dataclass(frozen=True)
class Span:
    """A process from start to exit."""

    started: float
    ended: float
    cpu_seconds: float
    train_rows: int


def tally(calls, span):
    """Start-up ends at the first call, and training at the first call on a test row."""
    training = [call for call in calls if call.rows[0] < span.train_rows]
    test = [call for call in calls if call.rows[0] >= span.train_rows]
    start, end = (span.started, 0), (span.ended, span.cpu_seconds)
    first, turn = ((part[0].at, part[0].cpu_seconds) for part in (training, test))
    visited = list(dict.fromkeys(row for call in training for row in call.rows))
    return {
        "whole": _counts(calls) | _times(start, end),
        "start-up": _times(start, first),
        "training": _counts(training) | _times(first, turn),
        "test": _counts(test) | _times(turn, end),
        "order_of_rows": hashlib.sha256(repr(visited).encode()).hexdigest()[:8],
    }


def _times(start, end):
    return {"seconds": round(end[0] - start[0], 1), "cpu_seconds": round(end[1] - start[1], 2)}


def _counts(calls):
    prompts = sorted(call.prompt for call in calls)
    characters = sum(map(len, prompts))
    # In whatever order prompts are sent, all but one copy of each prefix has been sent before.
    shared = sum(len(commonprefix(pair)) for pair in pairwise(prompts))  # noqa: RUF071
    chains = [call.chain for call in calls]
    return {
        "calls": len(calls),
        "proposals": sum(call.proposes for call in calls),
        "sent_twice": len(prompts) - len(set(prompts)),
        "prompt_characters": characters,
        "schema_characters": sum(len(call.schema) for call in calls),
        "prefix_share": round(shared / characters, 4),
        "round_trips": max(chains) - min(chains) + 1,
    }
