"""How likely a model found "yes", from the tokens that it weighed for its answer."""

import math
from collections.abc import Iterable

from pydantic import BaseModel, Field, ValidationError

# The most that every server with a preset allows.
ALTERNATIVES = 5


class Alternative(BaseModel):
    token: str
    logprob: float = Field(le=0.001)  # rounding can put certainty just above 0


class Position(BaseModel):
    token: str
    top_logprobs: list[Alternative] = []


class Logprobs(BaseModel):
    content: list[Position]


def share_of_yes(alternatives: Iterable[tuple[str, float]]) -> float | None:
    """P(yes) / (P(yes) + P(no)) from tokens and their log probabilities.

    Spellings are added up: a model may give "No" more weight than "no", so that the probability
    of the one token it wrote would mislead.
    """
    weights = {"yes": 0.0, "no": 0.0}
    for token, logprob in alternatives:
        if _word(token) in weights:
            weights[_word(token)] += math.exp(logprob)
    total = sum(weights.values())
    return weights["yes"] / total if total > 0 else None


def from_logprobs(logprobs: object) -> float | None:
    """None if the server gave nothing usable; the answer still stands without it."""
    try:
        positions = Logprobs.model_validate(logprobs).content
    except ValidationError:
        return None
    said = [position for position in positions if _word(position.token) in ("yes", "no")]
    # Where the model talked or thought before it answered, it had already made up its mind.
    if len(said) != 1:
        return None
    return share_of_yes((other.token, other.logprob) for other in said[0].top_logprobs)


def _word(token: str) -> str:
    return token.strip(' \n"{}:,.▁Ġ').lower()
