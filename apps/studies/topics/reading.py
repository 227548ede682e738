"""What a run read. A model carries its answers' words, so it is kept after a run only if they are all still read."""

from collections.abc import Sequence
from uuid import UUID

from apps.accounts.digests import digest

KEY = 16


class Reading:
    """Its record is one digest of all the text, and then the answers' keys."""

    def __init__(self) -> None:
        self._digests: dict[bytes, str] = {}

    def add(self, answer: UUID, sentences: Sequence[object]) -> None:
        if sentences:
            self._digests[answer.bytes] = digest(sentences)

    def record(self) -> bytes:
        return self._record(sorted(self._digests))

    def holds(self, record: bytes | memoryview) -> bool:
        """Whether all that an earlier run read is here, unchanged. An empty record vouches for nothing."""
        record = bytes(record)
        return self._record([record[start : start + KEY] for start in range(KEY, len(record), KEY)]) == record

    def _record(self, keys: list[bytes]) -> bytes:
        return digest([self._digests.get(key) for key in keys]).encode().ljust(KEY) + b"".join(keys)
