"""One request to an OpenAI-compatible server, with every failure turned into a WriterError."""

import json
import re
from typing import Any

import openai

from .claims import Endpoint, WriterError

_TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum context|too many tokens|prompt is too long", re.I)
# With these, the client would tell the server about this machine.
_TELEMETRY = [f"X-Stainless-{name}" for name in ("Lang", "Package-Version", "OS", "Arch", "Runtime", "Runtime-Version")]


class Chat:
    def __init__(self, endpoint: Endpoint, reply_tokens: int, schema: dict[str, Any]) -> None:
        self.model = endpoint.model
        self.options: dict[str, Any] = {
            "temperature": 0,
            "max_tokens": reply_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "summary", "strict": True, "schema": schema},
            },
        }
        self.client = openai.OpenAI(
            base_url=endpoint.url,
            # Given no key, the client would send OPENAI_API_KEY from the environment to whatever server this is.
            api_key=endpoint.key or "none",
            timeout=endpoint.timeout,
            # The client waits between attempts, for as long as a Retry-After header asks.
            max_retries=endpoint.retries,
            default_headers=dict.fromkeys(_TELEMETRY, openai.Omit()),
            # A redirect would carry the comments to a server that the operator has not listed.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def close(self) -> None:
        self.client.close()

    def ask(self, messages: list[dict[str, str]]) -> str:
        # A server's error may repeat the request, so it is never chained: comments must stay out of the logs.
        try:
            body = self.client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, **self.options
            ).content
        except openai.APITimeoutError:
            raise WriterError("timeout") from None
        except openai.APIConnectionError:
            raise WriterError("unreachable") from None
        except openai.APIStatusError as error:
            if error.status_code == 413 or _TOO_LONG.search(error.message):
                raise WriterError("context") from None
            if error.status_code in (400, 422) and self._give_up_option(error.message):
                return self.ask(messages)
            code = {401: "key", 403: "key", 429: "rate_limit"}.get(error.status_code)
            raise WriterError(code or ("server" if error.status_code >= 500 else "refused")) from None
        return _content(body)

    def _give_up_option(self, complaint: str) -> bool:
        """Servers differ in the options that they take, and name the one that they do not."""
        if "max_completion_tokens" in complaint and "max_tokens" in self.options:
            self.options["max_completion_tokens"] = self.options.pop("max_tokens")
            return True
        complaint = complaint.replace("json_schema", "response_format")
        for option in ("response_format", "temperature"):
            if option in complaint and option in self.options:
                del self.options[option]
                return True
        return False


def _content(body: bytes) -> str:
    try:
        choice = json.loads(body)["choices"][0]
        if choice.get("finish_reason") == "length":
            raise WriterError("truncated")
        content = choice["message"]["content"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise WriterError("malformed") from None
    if not isinstance(content, str):
        raise WriterError("malformed")
    return content
