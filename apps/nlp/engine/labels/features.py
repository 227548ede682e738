"""What the heads see of a sentence besides its vector: the question's purpose, and hashed words.

The words are how a few corrections teach their own wording and little else. Of the shipped heads, only the emotions
give them any weight.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from ..records import PURPOSES
from ..text import fold

BUCKETS = 1 << 15
WIDTH = len(PURPOSES) + BUCKETS
_TOKEN = re.compile(r"\[\w+\]|\w+")
_STEM = 5


@lru_cache(maxsize=1 << 16)
def _hashes(word: str) -> tuple[int, int]:
    whole, stem = (crc32(form.encode(errors="replace")) for form in (word, word[:_STEM] + "*"))
    return whole, stem


def text_features(texts: Sequence[str], purposes: Sequence[str]) -> csr_array:
    """One row a text: 1 in its purpose's column, then its words, stems and pairs of words, scaled to unit length."""
    indices: list[int] = []
    values: list[float] = []
    ends = [0]
    for text, purpose in zip(texts, purposes, strict=True):
        if purpose not in PURPOSES:
            raise ValueError(f"A question's purpose is one of {', '.join(PURPOSES)}, not {purpose!r}.")
        words = [_hashes(word) for word in _TOKEN.findall(fold(text))]
        hashes = [*(each for word in words for each in word), *(a[0] * 8191 + b[0] for a, b in pairwise(words))]
        columns = sorted({len(PURPOSES) + each % BUCKETS for each in hashes})
        indices += [PURPOSES.index(purpose), *columns]
        values += [1.0] + [max(len(columns), 1) ** -0.5] * len(columns)
        ends.append(len(indices))
    return csr_array((np.array(values, np.float32), np.array(indices, np.int32), ends), shape=(len(texts), WIDTH))
