"""Trained spaCy pipelines and UDPipe models that the operator has installed, in place of the built-in tagger."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple, Protocol

from ..records import EngineError, Span
from ..text import encodable

PERSON_LABELS = ("PERSON", "PER")
# spaCy's own components that the analyser has no use for.
UNUSED = ("parser", "senter", "textcat", "textcat_multilabel")
HOW_TO_GET = {
    "spacy": "Install its package into Gnomi's environment, for example with `python -m spacy download {name}`",
    "udpipe": "Put {name}.udpipe into the folder that GNOMI_UDPIPE names",
}


class Tagged(NamedTuple):
    """A tag and a lemma for each word, "" where the model gives none. `people` are ranges of words."""

    tags: list[str]
    lemmas: list[str]
    people: list[Span]


class Pipeline(Protocol):
    def tag(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> Iterator[Tagged]: ...


def _udpipe_files() -> dict[str, Path]:
    folder = os.environ.get("GNOMI_UDPIPE")
    return {path.stem: path for path in Path(folder).glob("*.udpipe")} if folder else {}


def _installed() -> dict[str, str]:
    """Each model's name, as a rule set gives it, with its version."""
    packages = {f"spacy:{e.name}": e.dist.version if e.dist else "" for e in entry_points(group="spacy_models")}
    return packages | {f"udpipe:{name}": f"{path.stat().st_size} bytes" for name, path in _udpipe_files().items()}


def installed_models() -> list[str]:
    """What `Rules.model` may name. A rule set can name nothing else, so it cannot import a module or read a path."""
    return sorted(_installed())


def version(model: str) -> str:
    """The model's name and version. One that is missing is an error that says how to get it."""
    installed = _installed()
    if model in installed:
        return f"{model} ({installed[model]})"
    kind, _, name = model.partition(":")
    if kind not in HOW_TO_GET:
        raise EngineError(f"The rule set names the model {model!r}. Write spacy:NAME or udpipe:NAME.")
    remedy = HOW_TO_GET[kind].format(name=name)
    raise EngineError(f"The rule set names {model}, which is not installed. {remedy}, or choose another model.")


def load(model: str, language: str) -> Pipeline:
    version(model)
    kind, _, name = model.partition(":")
    return _spacy(name, language) if kind == "spacy" else _udpipe(_udpipe_files()[name], language)


class _Spacy:
    def __init__(self, name: str, language: str) -> None:
        import spacy

        try:
            self._nlp = spacy.load(name, exclude=UNUSED)
        except Exception as error:  # A pipeline is a package, and may fail in any way.
            raise EngineError(f"The spaCy pipeline {name} could not be loaded: {error}") from error
        if self._nlp.lang not in (language, "xx"):
            raise EngineError(f"The spaCy pipeline {name} is for {self._nlp.lang!r}, but is set for {language!r}.")

    def tag(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> Iterator[Tagged]:
        for document, words in zip(self._nlp.pipe(map(encodable, texts), batch_size=64), spans, strict=True):
            offsets, starts, ends = [t.idx for t in document], [s for s, _ in words], [e for _, e in words]
            tokens = [document[bisect_right(offsets, start) - 1] for start in starts]
            # Where spaCy divides the text differently, its lemma is of another word.
            lemmas = [t.lemma_ if len(t) == end - start else "" for t, (start, end) in zip(tokens, words, strict=True)]
            named = [entity for entity in document.ents if entity.label_ in PERSON_LABELS]
            people = [(bisect_right(ends, each.start_char), bisect_left(starts, each.end_char)) for each in named]
            yield Tagged([token.pos_ for token in tokens], lemmas, [span for span in people if span[0] < span[1]])


class _UDPipe:
    def __init__(self, path: Path, language: str) -> None:
        from spacy_udpipe import UDPipeModel

        self._model = UDPipeModel(language, str(path))
        if self._model.model is None:
            raise EngineError(f"{path} is not a UDPipe 1 model. Replace the file.")

    def tag(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> Iterator[Tagged]:
        for text, words in zip(texts, spans, strict=True):
            tagged = self._tag(encodable(text), words) if words else []
            yield Tagged([tag for tag, _ in tagged], [lemma for _, lemma in tagged], [])

    def _tag(self, text: str, words: Sequence[Span]) -> list[tuple[str, str]]:
        """The model is given our words, with the punctuation between them for context."""
        forms: list[str] = []
        places, previous = [], 0
        for start, end in words:
            forms += [*text[previous:start].split(), text[start:end]]
            places.append(len(forms))  # UDPipe counts from 1.
            previous = end
        (sentence,) = self._model.tokenize([[form.replace("\0", "?") for form in forms + text[previous:].split()]])
        self._model.tag(sentence)
        return [(sentence.words[place].upostag, sentence.words[place].lemma) for place in places]


_spacy, _udpipe = cache(_Spacy), cache(_UDPipe)
