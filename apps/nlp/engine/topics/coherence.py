"""The c_v coherence of Röder, Both and Hinneburg (2015), from one sparse product per part of the corpus."""

import numpy as np
from scipy.sparse import csc_array

from ..records import Floats, Integers
from .corpus import Corpus

WINDOW = 110
WORDS = 20
EPSILON = 1e-12
PART = 100_000


def coherences(corpus: Corpus, topics: Integers) -> Floats:
    """The c_v of each row of term numbers."""
    return c_v(associations(corpus, topics))


def c_v(npmi: Floats) -> Floats:
    """For each topic, the mean cosine of a term's NPMI vector with the sum of them all."""
    whole = npmi.sum(axis=1, keepdims=True)
    cosines = (npmi * whole).sum(axis=2) / (np.linalg.norm(npmi, axis=2) * np.linalg.norm(whole, axis=2))
    return cosines.mean(axis=1)


def associations(corpus: Corpus, topics: Integers) -> Floats:
    """For each topic, the normalised pointwise mutual information (NPMI) of every pair of its terms."""
    terms, places = np.unique(topics, return_inverse=True)
    places = places.reshape(topics.shape)
    column = np.full(len(corpus.vocabulary), -1)
    column[terms] = np.arange(len(terms))
    together, windows = np.zeros((len(terms), len(terms))), 0
    for part in corpus.parts(PART):
        presence = _presence(part, column, len(terms))
        together += (presence.T @ presence).toarray()
        windows += presence.shape[0]
    joint = together[places[:, :, None], places[:, None, :]] / windows + EPSILON
    alone = np.maximum(np.diag(together)[places] / windows, EPSILON)
    return np.log(joint / (alone[:, :, None] * alone[:, None, :])) / -np.log(joint)


def _presence(corpus: Corpus, column: Integers, width: int) -> csc_array:
    """Which of the chosen terms each sliding window holds. An answer shorter than the window is one window.

    As in gensim, whose scores are the published ones, a term leaves when any occurrence of it slides out, and is back
    when the next slides in.
    """
    windows = np.maximum(np.diff(corpus.offsets) - WINDOW + 1, 1)
    ends = np.cumsum(windows)
    places = np.flatnonzero(column[corpus.tokens] >= 0)
    places = places[np.argsort(corpus.tokens[places], kind="stable")]
    columns, owners = column[corpus.tokens[places]], corpus.owners[places]
    opening = np.maximum(places - WINDOW + 1, corpus.offsets[owners])
    lanes = columns * len(corpus.tokens)
    leaving = places[np.searchsorted(lanes + places, lanes + opening)]
    shift = (ends - windows - corpus.offsets[:-1])[owners]
    first, stop = opening + shift, np.minimum(leaving + shift + 1, ends[owners])
    # A term counts once in a window, so each occurrence adds only the windows that the one before did not reach.
    first[1:] = np.where(columns[1:] == columns[:-1], np.maximum(first[1:], stop[:-1]), first[1:])
    spans = stop - first
    rows = np.repeat(first - (np.cumsum(spans) - spans), spans) + np.arange(spans.sum())
    pointers = np.concatenate([[0], np.cumsum(np.bincount(columns, spans, width))]).astype(np.int64)
    return csc_array((np.ones(len(rows), dtype=np.int32), rows, pointers), shape=(int(ends[-1]), width))
