"""Get drafts from the model within its context window, paying for each request once."""

import hashlib
import json
from collections.abc import Iterator, Sequence

from . import prompts
from .chat import Chat
from .claims import Cache, Endpoint, WriterError
from .prompts import Draft, Task

MOST_STATEMENTS = 5
# Requests for one theme. Its sentences come the most typical first, so a small window loses the least typical.
MOST_PARTS = 3
MOST_HALVINGS = 3
_NUMBERING = 12


class Drafter:
    def __init__(self, endpoint: Endpoint, cache: Cache) -> None:
        self.endpoint = endpoint
        self.cache = cache
        self.reply_tokens = min(2000, endpoint.context_tokens // 3)
        self.chat = Chat(endpoint, self.reply_tokens, prompts.schema(MOST_STATEMENTS))

    def close(self) -> None:
        self.chat.close()

    def draft(self, task: Task, texts: Sequence[str]) -> list[Draft]:
        """Drafts whose citations are positions in `texts`."""
        parts = list(self._parts(task, texts))[:MOST_PARTS]
        if not parts:
            raise WriterError("context")
        return [
            Draft(draft.text, [part[cited] for cited in draft.cites])
            for part in parts
            for draft in self._cached(task, [texts[position] for position in part], MOST_HALVINGS)
        ]

    def _parts(self, task: Task, texts: Sequence[str]) -> Iterator[list[int]]:
        """Runs of texts that fit the window. One too long to fit alone is left out, since cutting could reverse it."""
        frame = sum(prompts.tokens(message["content"]) for message in prompts.messages(task, [], remind=True))
        room = self.endpoint.context_tokens - self.reply_tokens - frame
        part: list[int] = []
        used = 0
        for position, text in enumerate(texts):
            size = prompts.tokens(text) + _NUMBERING
            if size > room:
                continue
            if used + size > room:
                yield part
                part, used = [], 0
            part.append(position)
            used += size
        if part:
            yield part

    def _cached(self, task: Task, texts: Sequence[str], halvings: int) -> list[Draft]:
        request = [self.endpoint.url, self.endpoint.model, prompts.messages(task, texts)]
        key = hashlib.sha256(json.dumps(request).encode()).hexdigest()
        if (stored := self.cache.get(key)) is not None:
            return [Draft(*draft) for draft in json.loads(stored)]
        try:
            drafts = self._ask(task, texts)
        except WriterError as error:
            if error.code not in ("context", "truncated") or not halvings or (len(texts) == 1 and task.most == 1):
                raise
            drafts = self._in_halves(task, texts, halvings - 1)
        self.cache.set(key, json.dumps(drafts))
        return drafts

    def _in_halves(self, task: Task, texts: Sequence[str], halvings: int) -> list[Draft]:
        """Less to read and less to write, for a window that is smaller than the operator said."""
        shorter = task._replace(most=max(1, task.most // 2))
        middle = (len(texts) + 1) // 2
        return [
            Draft(draft.text, [start + cited for cited in draft.cites])
            for start, half in ((0, texts[:middle]), (middle, texts[middle:]))
            if half
            for draft in self._cached(shorter, half, halvings)
        ]

    def _ask(self, task: Task, texts: Sequence[str]) -> list[Draft]:
        try:
            drafts = prompts.read(self.chat.ask(prompts.messages(task, texts)), len(texts))
        except WriterError as error:
            if error.code != "malformed":
                raise
            drafts = prompts.read(self.chat.ask(prompts.messages(task, texts, remind=True)), len(texts))
        return drafts[: 4 * MOST_STATEMENTS]
