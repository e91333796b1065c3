"""The back end for any OpenAI-compatible server."""

from typing import Any
from urllib.parse import quote

import httpx2
import openai

from hypoweb.jobs.reporter import Reporter
from hypoweb.llm import keys
from hypoweb.llm.attempts import Attempt, Body, Outcome
from hypoweb.llm.completions import interpret
from hypoweb.llm.models import Endpoint
from hypoweb.llm.presets import AZURE
from hypoweb.llm.protocol import Request

CONNECT_SECONDS = 10
# Local servers are given keys like "x" or "ollama". Hiding those would garble replies.
SHORTEST_SECRET = 12


class RemoteBackend:
    repeatable = False

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._key = keys.decrypt(endpoint.encrypted_key)
        base_url = endpoint.base_url
        # Left alone, the client would send the environment's OpenAI account to every server.
        own_account = endpoint.project_id is None
        headers: dict[str, Any] = (
            {}
            if own_account
            else {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        )
        self._options: Any = {"headers": headers}
        if endpoint.preset == AZURE:
            base_url += f"/openai/deployments/{quote(endpoint.model, safe='')}"
            headers.update({"api-key": self._key, "Authorization": openai.omit})
            self._options["params"] = {"api-version": endpoint.api_version}
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=httpx2.Timeout(endpoint.timeout_seconds, connect=CONNECT_SECONDS),
            # A redirect would carry the key to an address that no administrator chose.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def prepare(self, reporter: Reporter) -> None:
        """A server needs no preparing."""

    def send(self, body: Body, request: Request) -> Attempt:
        try:
            response = self._client.post(
                "/chat/completions", body=body, cast_to=httpx2.Response, options=self._options
            )
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                return Attempt(Outcome.UNREACHABLE, detail=f"No connection: {error.__cause__}")
            late = isinstance(error, openai.APITimeoutError)
            detail = "No reply in time." if late else "The connection broke."
            return Attempt(Outcome.SERVER_ERROR, detail=detail)
        text = response.text
        if len(self._key) >= SHORTEST_SECRET:
            text = text.replace(self._key, "[API key]")
        return interpret(response.status_code, response.headers, text, request, self._endpoint)

    def close(self) -> None:
        self._client.close()
