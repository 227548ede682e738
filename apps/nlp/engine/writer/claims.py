"""What goes into the writer and what comes out of it."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..records import EngineError


class WriterError(EngineError):
    """No summary could be written. `code` is one of `REASONS`, for callers that word the reason themselves."""

    REASONS = {
        "timeout": "The language model did not answer in time.",
        "unreachable": "The language model's server could not be reached.",
        "rate_limit": "The language model's server is over its rate limit or quota.",
        "key": "The language model's server did not accept the key.",
        "refused": "The language model's server refused the request. Check the address and the model's name.",
        "server": "The language model's server failed.",
        "malformed": "The language model's reply could not be read.",
        "truncated": "The language model's reply was cut short.",
        "context": "The language model's context window is too small.",
        "unsupported": "The comments supported none of the language model's statements.",
        "empty": "There were no comments to send to the language model.",
    }

    def __init__(self, code: str, dropped: int = 0) -> None:
        super().__init__(self.REASONS[code])
        self.code = code
        self.dropped = dropped


@dataclass(frozen=True, slots=True)
class Endpoint:
    """An OpenAI-compatible server. `url` ends before /chat/completions, and `timeout` is in seconds a request."""

    url: str
    model: str
    key: str = field(default="", repr=False)
    context_tokens: int = 8192
    timeout: float = 60
    retries: int = 2


class Cache(Protocol):
    """Replies already paid for, by a 64-character digest of the request. Values are text drawn from comments."""

    def get(self, key: str, /) -> str | None: ...
    def set(self, key: str, value: str, /) -> object: ...


class Source(NamedTuple):
    """The position of a theme in the writer's input, and of a sentence within that theme."""

    theme: int
    sentence: int


@dataclass(frozen=True, slots=True)
class Claim:
    """A checked, masked statement, with the sentences that support it. There is always at least one."""

    text: str
    sources: tuple[Source, ...]


@dataclass(frozen=True, slots=True)
class Written:
    """`themes` has an entry, perhaps empty, for each theme given. `reasons` counts the dropped statements by cause."""

    themes: tuple[tuple[Claim, ...], ...]
    overall: tuple[Claim, ...]
    reasons: dict[str, int]

    @property
    def dropped(self) -> int:
        return sum(self.reasons.values())
