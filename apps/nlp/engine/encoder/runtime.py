"""The one multilingual encoder that every head reads.

A text's result depends on that text alone, to the last bit: not on its batch, its order or the number of threads.
"""

import os
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..records import EngineError, Span, Vectors
from . import download
from .pieces import Pieces

WIDTH = 384
VECTOR_SIZE, STATE_SIZE = 2 * WIDTH, 3 * WIDTH
# The encoder was trained on 128 pieces, its two markers included, so longer text is read in overlapping windows.
WINDOW, OVERLAP = 126, 32
BATCH_PIECES = 384
START, END = 0, 2
CHUNK = re.compile(r"\S{1,200}")

States = NDArray[np.float32]


class Encoded(NamedTuple):
    """`vector` is the mean of layers 9 and 12. `states` has a row per word: its pieces' mean in layers 3, 6 and 9."""

    vector: Vectors
    states: States


class _Window(NamedTuple):
    """Part of a text. It answers for `pieces[own]`, and the rest is context. `shares` is words by own pieces."""

    text: int
    pieces: list[int]
    own: slice
    first_word: int
    shares: NDArray[np.float32]


def threads() -> int:
    setting = os.environ.get("GNOMI_THREADS", "")
    if not setting:
        return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    if not setting.isdecimal() or int(setting) < 1:
        raise EngineError(f"GNOMI_THREADS must be a whole number of at least 1, not {setting!r}.")
    return int(setting)


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Whole batches are shared among threads instead, which scales better on short sentences.
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        # Without this, int8 products saturate on processors that have AVX2 but not VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(folder / "encoder.onnx", options, ["CPUExecutionProvider"])
            self._pieces = Pieces(folder)
            # Mapped, so that workers share it and only the pieces in use take memory.
            self._embeddings = np.asarray(np.load(folder / "pieces.npy", mmap_mode="r"))
            self._positions = np.load(folder / "positions.npy")
        except Exception as error:  # The three libraries' errors share no other class.
            raise EngineError(
                f"The encoder in {folder} is damaged. Delete it and run `gnomi fetch_encoder`."
            ) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row for each text: mean-pooled layers 9 and 12. The last 384 columns are the sentence embedding."""
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = np.empty((len(distinct), VECTOR_SIZE), np.float16)
        batch = list(distinct)
        for start in range(0, len(batch), 2000):
            part = batch[start : start + 2000]
            vectors[start : start + len(part)] = [result.vector for result in self.encode(part, [()] * len(part))]
        return vectors[[distinct[text] for text in texts]]

    def encode(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> list[Encoded]:
        """Each text's vector, and the states of its words, which must be in order. States take 4.6 kB a word."""
        windows = [
            window
            for number, (text, words) in enumerate(zip(texts, spans, strict=True))
            for window in self._windows(number, text, words)
        ]
        with ThreadPoolExecutor(threads()) as pool:
            read = {id(window): sums for batch in pool.map(self._run, _batches(windows)) for window, sums in batch}
        totals = np.zeros((len(texts), VECTOR_SIZE), np.float32)
        sizes = np.zeros((len(texts), 1), np.float32)
        states = [np.zeros((len(words), STATE_SIZE), np.float32) for words in spans]
        for window in windows:
            total, words = read.pop(id(window))
            totals[window.text] += total
            sizes[window.text] += len(window.pieces)
            states[window.text][window.first_word : window.first_word + len(words)] += words
        return [Encoded(*pair) for pair in zip((totals / sizes).astype(np.float16), states, strict=True)]

    def _windows(self, number: int, text: str, words: Sequence[Span]) -> Iterator[_Window]:
        pieces: list[int] = []
        starts: list[int] = []
        ends: list[int] = []
        for match in CHUNK.finditer(text):
            found, offsets = self._pieces.of(match[0])
            pieces += found
            if words and found:
                origin = match.start()
                starts += [origin + offset for offset in (0, *offsets[:-1])]
                ends += [origin + offset for offset in offsets]
        firsts = [bisect_right(ends, start) for start, _ in words]
        lasts = [bisect_left(starts, end) for _, end in words]
        own_start = 0
        for start in range(0, max(1, len(pieces) - OVERLAP), WINDOW - OVERLAP):
            end = min(start + WINDOW, len(pieces))
            own_end = end if end == len(pieces) else end - OVERLAP // 2
            inside = range(bisect_right(lasts, own_start), bisect_left(firsts, own_end))
            shares = np.zeros((len(inside), own_end - own_start), np.float32)
            for row, word in enumerate(inside):
                first, last = firsts[word], lasts[word]
                shares[row, max(0, first - own_start) : last - own_start] = 1 / max(1, last - first)
            own = slice(1 + own_start - start, 1 + own_end - start)
            yield _Window(number, [START, *pieces[start:end], END], own, inside.start, shares)
            own_start = own_end

    def _run(self, windows: list[_Window]) -> list[tuple[_Window, tuple[States, States]]]:
        pieces = np.array([window.pieces for window in windows])
        embeddings = self._embeddings[pieces] + self._positions[: pieces.shape[1]]
        *lower, top = self._session.run(None, {"embeddings": embeddings})
        totals = np.hstack([lower[-1].sum(axis=1), top.sum(axis=1)])
        states = np.concatenate(lower, axis=2)
        return [(window, (totals[row], window.shares @ states[row, window.own])) for row, window in enumerate(windows)]


def _batches(windows: list[_Window]) -> Iterator[list[_Window]]:
    """Windows of one length go together, so nothing is padded."""
    by_length = defaultdict(list)
    for window in windows:
        by_length[len(window.pieces)].append(window)
    for length, group in sorted(by_length.items(), reverse=True):
        size = BATCH_PIECES // length
        for start in range(0, len(group), size):
            yield group[start : start + size]


@cache
def _load(process: int) -> Encoder:
    return Encoder(download.prepared())


def load() -> Encoder:
    """This process's encoder. ONNX Runtime does not survive a fork, so a child loads its own."""
    return _load(os.getpid())
