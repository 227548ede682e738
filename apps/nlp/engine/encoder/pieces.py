"""Cuts text into the encoder's word pieces.

The whole vocabulary takes 300 MB once compiled, most of it for scripts that a survey seldom holds. So the Latin and
Greek pieces are also kept apart, and the whole is loaded only when a word needs it. The pieces are the same either way.
"""

import json
import re
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from ..text import encodable

WHOLE, COMMON, COMMON_IDS = "tokenizer.json", "tokenizer-common.json", "tokenizer-common.npy"
# Narrower than the pieces kept, since normalising turns some symbols into letters of other scripts.
_COMMON_TEXT = re.compile(r"[\x00-\u03ff\u1e00-\u20a7\u20ac\u2190-\u2328\u232b-\u27bf\ufe0f\U0001f300-\U0001faff]*")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1dff\u2e80-\ud7ff]")


def prepare(source: Path, folder: Path) -> None:
    content = source.read_bytes()
    (folder / WHOLE).write_bytes(content)
    tokenizer = json.loads(content)
    vocabulary = tokenizer["model"]["vocab"]
    kept = [number for number, (piece, _) in enumerate(vocabulary) if not _OTHER_SCRIPT.search(piece)]
    tokenizer["model"]["vocab"] = [vocabulary[number] for number in kept]
    for token in tokenizer["added_tokens"]:
        token["id"] = kept.index(token["id"])
    (folder / COMMON).write_text(json.dumps(tokenizer))
    np.save(folder / COMMON_IDS, np.array(kept, np.int32))


def _compile(path: Path) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(path)).compile()


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._common = _compile(folder / COMMON)
        self._common_ids = np.load(folder / COMMON_IDS)
        self.of = lru_cache(maxsize=100_000)(self._split)

    @cached_property
    def _whole(self) -> Any:
        return _compile(self._folder / WHOLE)

    def _split(self, chunk: str) -> tuple[list[int], list[int]]:
        """The pieces of some text without spaces, and where each ends in it."""
        clean = encodable(chunk)
        common = _COMMON_TEXT.fullmatch(clean)
        tokenizer = self._common if common else self._whole
        options = {"add_special_tokens": False, "encode_special_tokens": True, "padding": None, "truncation": None}
        pieces = tokenizer.encode(clean, **options).ids
        lengths = [1 if name == "<unk>" else len(name.lstrip("▁")) for name in tokenizer.decode_tokens(pieces)]
        # The tokeniser gives no offsets. Where normalising changed the length, ends are placed in proportion.
        total = sum(lengths) or 1
        ends = [round(end * len(chunk) / total) for end in accumulate(lengths)]
        return (self._common_ids[pieces].tolist() if common else pieces), ends
