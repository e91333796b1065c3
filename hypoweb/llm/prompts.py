"""A request as it goes to one endpoint, and the key under which its reply is stored."""

import hashlib
import json
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, cast

from hypoweb.llm.attempts import GREEDY_BELOW, Body, Tokens
from hypoweb.llm.models import Endpoint
from hypoweb.llm.probabilities import ALTERNATIVES
from hypoweb.llm.protocol import Request, YesOrNo

# Room left for a tokeniser that cuts text finer than our estimate does.
ESTIMATE_MARGIN = 1.2


@dataclass(frozen=True)
class Sampling:
    temperature: float
    max_tokens: int
    seed: int = 0  # where replies are random, another seed is another draw


@dataclass(frozen=True)
class Prompt:
    request: Request
    body: Body
    key: str
    max_tokens: int

    @property
    def most_tokens(self) -> Tokens:
        """The most that one try can use. No token is shorter than a byte."""
        size = len(json.dumps(self.body, ensure_ascii=False).encode())
        return Tokens(prompt=size, completion=self.max_tokens)


def room_for_reply(request: Request, endpoint: Endpoint) -> int:
    return endpoint.context_tokens - round(request.prompt_tokens * ESTIMATE_MARGIN)


def build_prompt(request: Request, endpoint: Endpoint, sampling: Sampling) -> Prompt:
    if sampling.temperature >= GREEDY_BELOW or not endpoint.send_temperature:
        request = replace(request, sample=request.sample + (sampling.seed << 32))
    # Some servers refuse a limit that would not fit beside the prompt.
    max_tokens = max(1, min(sampling.max_tokens, room_for_reply(request, endpoint)))
    settled: Body = {
        "model": endpoint.model,
        "messages": [
            {"role": "system", "content": request.system},
            {"role": "user", "content": request.user},
        ],
        "response_format": _response_format(cast(Hashable, request.reply_type)),
    }
    if endpoint.send_temperature:
        settled["temperature"] = sampling.temperature
    if request.reply_type is YesOrNo and endpoint.send_logprobs:
        settled |= {"logprobs": True, "top_logprobs": ALTERNATIVES}
    body = endpoint.extra_body | settled | {endpoint.token_parameter: max_tokens}
    # Stored replies are found by this hash, so its recipe must stay as it is.
    identity = json.dumps([endpoint.base_url, body, request.sample], sort_keys=True)
    return Prompt(request, body, hashlib.sha256(identity.encode()).hexdigest(), max_tokens)


@lru_cache(maxsize=256)
def _response_format(reply_type: Any) -> dict[str, Any]:
    schema = reply_type.model_json_schema()
    return {
        "type": "json_schema",
        "json_schema": {"name": reply_type.__name__, "strict": True, "schema": schema},
    }
