"""Examples as the analyser would encode them, with the encoder that ships."""

from collections.abc import Sequence

import numpy as np

from apps.nlp.engine.encoder.runtime import Encoded
from apps.nlp.engine.first_pass import encode_masked
from apps.nlp.engine.points.clause_rows import InContext
from apps.nlp.engine.records import Vectors

from .labels_examples import Example

# Several steps read the same sentences.
_known: dict[tuple[str, str], Encoded] = {}


def _encoded(examples: Sequence[Example]) -> list[Encoded]:
    keys = [(example.text, example.language) for example in examples]
    missing = [key for key in dict.fromkeys(keys) if key not in _known]
    _known.update(zip(missing, encode_masked(missing), strict=True))
    return [_known[key] for key in keys]


def embed(examples: Sequence[Example]) -> Vectors:
    return np.array([each.vector for each in _encoded(examples)])


def in_context(examples: Sequence[Example]) -> list[InContext]:
    encoded = _encoded(examples)
    return [
        InContext(own.vector, own.clauses, example.purpose, encoded[at - 1].vector if example.follows else None)
        for at, (example, own) in enumerate(zip(examples, encoded, strict=True))
    ]
