"""What differs between servers. A preset only fills in an endpoint's settings."""

from dataclasses import dataclass, field
from typing import Any

EMBEDDED = "embedded"
AZURE = "azure"


@dataclass(frozen=True)
class Preset:
    label: str
    advice: str
    base_url: str = ""
    hosted: bool = False  # a paid public service, which needs a key
    token_parameter: str = "max_tokens"
    context_tokens: int = 128_000
    concurrency: int = 8
    timeout_seconds: int = 120
    api_version: str = ""
    extra_body: dict[str, Any] = field(default_factory=dict)
    free: bool = False
    send_logprobs: bool = True

    @property
    def fixed_address(self) -> bool:
        """Whether it can be set up without choosing an address."""
        return self.hosted and bool(self.base_url)

    def settings(self) -> dict[str, Any]:
        price = 0 if self.free else None
        return {
            "base_url": self.base_url,
            "token_parameter": self.token_parameter,
            "context_tokens": self.context_tokens,
            "concurrency": self.concurrency,
            "timeout_seconds": self.timeout_seconds,
            "api_version": self.api_version,
            "extra_body": self.extra_body,
            "send_logprobs": self.send_logprobs,
            "input_price": price,
            "output_price": price,
        }


PRESETS = {
    "openai": Preset(
        "OpenAI",
        "For a reasoning model, untick “Send a temperature” and “Ask for probabilities” under "
        "the server's settings.",
        "https://api.openai.com/v1",
        hosted=True,
        token_parameter="max_completion_tokens",
    ),
    AZURE: Preset(
        "Azure OpenAI",
        "The address is your resource's, such as https://NAME.openai.azure.com, and the model "
        "is the name of your deployment.",
        hosted=True,
        token_parameter="max_completion_tokens",
        api_version="2024-10-21",
    ),
    "openrouter": Preset(
        "OpenRouter",
        "Name the model as OpenRouter does, such as openai/gpt-4o-mini, and enter its window.",
        "https://openrouter.ai/api/v1",
        hosted=True,
        # Never shorten a prompt, and use only providers that honour the reply's schema.
        extra_body={"transforms": [], "provider": {"require_parameters": True}},
        send_logprobs=False,  # asking would rule out most of its providers
    ),
    "vllm": Preset(
        "vLLM",
        "Enter the server's max_model_len as the window.",
        "http://127.0.0.1:8000/v1",
        context_tokens=8192,
        concurrency=32,
        extra_body={"chat_template_kwargs": {"enable_thinking": False}},
        free=True,
    ),
    "ollama": Preset(
        "Ollama",
        "Ollama's window is often just 4,096 tokens, and it cuts longer prompts without saying "
        "so. Raise it with OLLAMA_CONTEXT_LENGTH and enter the same number here.",
        "http://127.0.0.1:11434/v1",
        context_tokens=4096,
        concurrency=2,
        timeout_seconds=600,
        free=True,
    ),
    "llamacpp": Preset(
        "llama.cpp",
        "Enter the context size of one of the server's slots as the window.",
        "http://127.0.0.1:8080/v1",
        context_tokens=4096,
        concurrency=2,
        timeout_seconds=600,
        free=True,
    ),
    "other": Preset(
        "Other OpenAI-compatible server", "The server must accept a JSON schema for the reply."
    ),
}
