"""What `gnomi annotate` prints for an answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from .analyser import Analyser
from .labels.combine import combine
from .records import Answer, EngineError, Labels, Sentence
from .words.languages import UNDETERMINED

CHUNK_ANSWERS, CHUNK_CHARACTERS = 2000, 200_000


def annotate(analyser: Analyser, answers: Iterable[Answer]) -> Iterator[dict[str, Any]]:
    for chunk in _chunks(answers):
        for answer, sentences in zip(chunk, analyser.analyse(chunk), strict=True):
            yield _answer(answer, sentences)


def _chunks(answers: Iterable[Answer]) -> Iterator[list[Answer]]:
    """The lines before a bad one are still answered."""
    chunk: list[Answer] = []
    size = 0
    try:
        for answer in answers:
            chunk.append(answer)
            size += len(answer.text)
            if len(chunk) >= CHUNK_ANSWERS or size >= CHUNK_CHARACTERS:
                yield chunk
                chunk, size = [], 0
    except EngineError:
        yield chunk
        raise
    yield chunk


def _answer(answer: Answer, sentences: Sequence[Sentence]) -> dict[str, Any]:
    pieces, place = [], 0
    for sentence in sentences:
        pieces += [answer.text[place : sentence.start], sentence.masked]
        place = sentence.end
    read = [sentence for sentence in sentences if not sentence.failed]
    parts = [_sentence(sentence) for sentence in sentences]
    return {
        "language": sentences[0].language if sentences else answer.language or UNDETERMINED,
        "masked": "".join(pieces) + answer.text[place:],
        "tokens": [token for part in parts for token in part["tokens"]],
        **_labels(combine([sentence.labels for sentence in read], [sentence.masked for sentence in read])),
        "aspects": list(dict.fromkeys(aspect for sentence in sentences for aspect in sentence.aspects)),
        "points": list(dict.fromkeys(match.point for sentence in sentences for match in sentence.points)),
        "flagged": any(sentence.flagged for sentence in sentences),
        "sentences": parts,
    }


def _sentence(sentence: Sentence) -> dict[str, Any]:
    return {
        "start": sentence.start,
        "end": sentence.end,
        "language": sentence.language,
        "masked": sentence.masked,
        "tokens": [{"text": token.text, "lemma": token.lemma, "pos": token.pos} for token in sentence.tokens],
        **_labels(sentence.labels),
        "aspects": sentence.aspects,
        "points": [asdict(match) for match in sentence.points],
        "flagged": sentence.flagged,
        "terms": sentence.terms,
        "findings": [asdict(finding) for finding in sentence.findings],
        "dropped": sentence.dropped,
    }


def _labels(labels: Labels) -> dict[str, Any]:
    names = ("sentiment", "positive", "suggestion", "emotions", "moods", "about_staff", "alerts", "severity")
    return {name: getattr(labels, name) for name in names}
