"""What an OpenAI-compatible server's response means."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from hypoweb.llm.attempts import Attempt, Outcome, Tokens
from hypoweb.llm.models import Endpoint
from hypoweb.llm.probabilities import from_logprobs
from hypoweb.llm.protocol import Request

OUT_OF_MONEY = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
}
TOO_LONG = {"context_length_exceeded", "exceed_context_size_error", "string_above_max_length"}
TOO_LONG_IN_WORDS = re.compile(r"context (length|size|window)|maximum model length", re.IGNORECASE)
FILTERED = {"content_filter", "content_policy_violation", "invalid_prompt"}
# No server has a window of twice this, so a lower count means that it does not count at all.
FEWEST_TOKENS_AFTER_A_CUT = 256
SHOWN_CHARACTERS = 2000
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")  # Chinese and Japanese: about two to a word

Count = Field(default=None, ge=0, lt=2**31)


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None
    logprobs: Any = None


class PromptDetails(BaseModel):
    cached_tokens: int | None = Count
    cache_write_tokens: int | None = Count


class Usage(BaseModel):
    prompt_tokens: int | None = Count
    completion_tokens: int | None = Count
    prompt_tokens_details: PromptDetails | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


def interpret(
    status: int, headers: Mapping[str, str], text: str, request: Request, endpoint: Endpoint
) -> Attempt:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = None
    error = _error_in(body)
    if status == 200 and not error:
        try:
            return _completion(Completion.model_validate(body), request, endpoint)
        except ValidationError:
            detail = "HTTP 200, but the body is not a chat completion."
            return Attempt(Outcome.SERVER_ERROR, text[:SHOWN_CHARACTERS], detail)
    if status == 200:  # OpenRouter reports a failure during generation inside a success.
        status = error["code"] if isinstance(error.get("code"), int) else 502
    outcome, detail = _failure(status, error or (body if isinstance(body, dict) else {}), endpoint)
    # A server that refuses a key often quotes part of it.
    shown = "" if status in (401, 403) else text[:SHOWN_CHARACTERS]
    return Attempt(outcome, shown, detail, retry_after_seconds=_retry_after(headers))


def _error_in(body: Any) -> dict[str, Any]:
    if not isinstance(body, dict):
        return {}
    error, choices = body.get("error"), body.get("choices")
    if not error and isinstance(choices, list) and choices and isinstance(choices[0], dict):
        error = choices[0].get("error")
    if not error:
        return {}
    return error if isinstance(error, dict) else {"message": str(error)}


def _completion(completion: Completion, request: Request, endpoint: Endpoint) -> Attempt:
    choice = completion.choices[0]
    text = choice.message.content or ""
    tokens = _tokens(completion.usage or Usage(), request, text)
    # A word is at least a token, so far fewer tokens than words means that some were dropped.
    prompt = f"{request.system} {request.user}"
    words = len(prompt.split()) + len(UNSPACED.findall(prompt)) // 2
    if not tokens.estimated and FEWEST_TOKENS_AFTER_A_CUT <= tokens.prompt < 0.85 * words:
        detail = (
            f"{endpoint} read only {tokens.prompt:,} tokens of some {words:,} words, so the "
            "server cut it short. Enlarge the server's window (Ollama: OLLAMA_CONTEXT_LENGTH), "
            f"or {_change(endpoint, 'enter its true window', 'HYPOWEB_CONTEXT_TOKENS')}."
        )
        return Attempt(Outcome.REJECTED, text, detail, tokens)
    if choice.finish_reason == "length":
        return Attempt(Outcome.CUT_OFF, text, "It reached the limit on reply tokens.", tokens)
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        detail = "The model or the provider's filter declined."
        return Attempt(Outcome.REFUSED, choice.message.refusal or text, detail, tokens)
    if choice.finish_reason == "error":
        return Attempt(Outcome.SERVER_ERROR, text, "The server failed in mid-reply.", tokens)
    p_yes = from_logprobs(choice.logprobs) if choice.logprobs else None
    return Attempt(Outcome.ANSWERED, text, tokens=tokens, p_yes=p_yes)


def _tokens(usage: Usage, request: Request, text: str) -> Tokens:
    if not usage.prompt_tokens or usage.completion_tokens is None:
        return Tokens(request.prompt_tokens, math.ceil(len(text) / 4), estimated=True)
    details = usage.prompt_tokens_details or PromptDetails()
    cached = min(details.cached_tokens or 0, usage.prompt_tokens)
    written = min(details.cache_write_tokens or 0, usage.prompt_tokens - cached)
    return Tokens(usage.prompt_tokens, usage.completion_tokens, cached, written)


def _failure(status: int, error: dict[str, Any], endpoint: Endpoint) -> tuple[Outcome, str]:
    names = {str(error.get("code")), str(error.get("type"))}
    message = " ".join(str(error.get("message") or "").split())[:300]
    said = f"HTTP {status}: {message}" if message else f"HTTP {status}"
    metadata = error.get("metadata")

    if status == 402 or names & OUT_OF_MONEY:
        return Outcome.REJECTED, (
            f"The account behind {endpoint} has no credit or quota left. Add credit or raise its "
            "limit at the provider, then resume; no finished call is paid for again."
        )
    if names & FILTERED or (status == 403 and isinstance(metadata, dict) and "reasons" in metadata):
        return Outcome.FILTERED, "The provider's content filter blocked this prompt."
    if status in (400, 403, 422) and "logprobs" in f"{error.get('param')} {message}".lower():
        advice = _change(endpoint, "untick “Ask for probabilities”", "HYPOWEB_SEND_LOGPROBS=false")
        return Outcome.REJECTED, f"{endpoint} gives no probabilities. To go on, {advice}."
    if status in (401, 403):
        return Outcome.REJECTED, (
            f"{endpoint} refused the API key (HTTP {status}). Check that the key is right and may "
            f"use this model, {_change(endpoint, 'enter it', 'OPENAI_API_KEY')}, then resume."
        )
    if status == 429:
        return Outcome.RATE_LIMITED, said
    if status == 413 or names & TOO_LONG or (status == 400 and TOO_LONG_IN_WORDS.search(message)):
        return Outcome.TOO_LONG, said
    if status in (408, 409) or status >= 500:
        return Outcome.SERVER_ERROR, said

    if error.get("param") == "temperature":
        advice = _change(endpoint, "untick “Send a temperature”", "HYPOWEB_SEND_TEMPERATURE=false")
    elif error.get("param") == endpoint.token_parameter and "unsupported_parameter" in names:
        advice = _change(endpoint, "choose the other name of the length limit", "HYPOWEB_PRESET")
    else:
        advice = _change(
            endpoint, "check the address and the model's name", "OPENAI_BASE_URL and HYPOWEB_MODEL"
        )
        if endpoint.project_id is None:
            advice += ", then start a new run; this one keeps the model that it began with"
    return Outcome.REJECTED, f"{endpoint} rejected the request ({said}). To go on, {advice}."


def _change(endpoint: Endpoint, on_page: str, variable: str) -> str:
    if endpoint.project_id is None:
        return f"set {variable} and start Hypoweb again"
    return f"{on_page} on the Models page"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif (text := headers.get("retry-after", ""))[:1].isalpha():
            seconds = parsedate_to_datetime(text).timestamp() - time.time()
        else:
            seconds = float(text)
    except ValueError:
        return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
