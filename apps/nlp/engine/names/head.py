"""The name head: how much each word reads as part of a person's name.

A small network projects each word's states and visible signs, then reads the word with its two neighbours on each
side. Half of it is tuned together with the encoder, and half is fitted on the untuned one.
"""

import hashlib
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from .. import shipped
from ..records import Span
from .name_keys import is_greek, plain
from .ordinary import is_common, is_proper
from .titles import FUNCTION_WORDS, HONORIFICS, ROLES, UNSURE

Matrix = NDArray[np.float32]

REACH = 2
# The first signs come from the lists of names and places.
LISTED_SIGNS = 3
SIGNS = 28


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(shipped.text(f"names/{kind}.txt").split())


def is_listed_name(word: str) -> bool:
    return plain(word) in _listed("given") or plain(word) in _listed("family")


def is_listed_place(word: str) -> bool:
    return plain(word) in _listed("places")


@cache
def _weights() -> dict[str, Matrix]:
    return {name: array.astype(np.float32) for name, array in shipped.arrays("names").items()}


@cache
def version() -> str:
    """Changes with the weights, so that stored scores go stale with them."""
    return hashlib.blake2b(b"".join(array.tobytes() for array in _weights().values()), digest_size=8).hexdigest()


@lru_cache(maxsize=100_000)
def _word_signs(word: str, language: str) -> tuple[bool, ...]:
    folded = plain(word)
    common, proper = is_common(word, language), is_proper(word, language)
    return (
        folded in _listed("given"),
        folded in _listed("family"),
        folded in _listed("places"),
        common,
        proper,
        not common and not proper,
        word[0].isupper() and not word.isupper(),
        word.isupper(),
        word.islower(),
        word[0].isupper() and not common,
        not word.isalpha(),
        len(folded) == 1,
        len(folded) <= 3,
        folded in HONORIFICS,
        folded in ROLES,
        folded in UNSURE,
        folded in FUNCTION_WORDS,
        is_greek(word),
        language == "el" and not is_greek(word),
    )


def signs(text: str, spans: Sequence[Span], language: str) -> Matrix:
    """What the states show poorly: capitals, punctuation, and what the dictionary and the name lists know."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    gaps = [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    lower, upper = text.islower(), text.isupper()
    rows = [
        (
            *_word_signs(text[start:end], language),
            lower,
            upper,
            place == 0,
            "." in gaps[place],
            "," in gaps[place],
            bool(gaps[place]),
            "." in gaps[place + 1],
            "," in gaps[place + 1],
            bool(gaps[place + 1]),
        )
        for place, (start, end) in enumerate(spans)
    ]
    return np.array(rows, np.float32).reshape(len(spans), SIGNS)


def score(text: str, spans: Sequence[Span], states: Matrix, language: str) -> list[float]:
    """A score from 0 to 1 for each word of a sentence."""
    if not spans:
        return []
    weights = _weights()
    count = len(spans)
    words = np.zeros((count + 2 * REACH, len(weights["word_bias"])), np.float32)
    projected = states @ weights["states"] + signs(text, spans, language) @ weights["signs"] + weights["word_bias"]
    words[REACH:-REACH] = np.maximum(projected, 0)
    windows = np.hstack([words[shift : shift + count] for shift in range(2 * REACH + 1)])
    logits = np.maximum(windows @ weights["window"] + weights["window_bias"], 0) @ weights["out"] + weights["out_bias"]
    # Rounded, since readings are stored as JSON and the last digits vary with the processor.
    return np.round(0.5 + 0.5 * np.tanh(logits.astype(float) / 2), 3).tolist()
