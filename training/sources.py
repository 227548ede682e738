"""Download the public data that the recipes read, each file at a fixed commit: python -m training.sources DATA"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from .inputs import data_folder

Labelled = Iterator[tuple[str, Any]]

EMOTIONS = ("anger", "fear", "joy", "sadness")
XED_CODES = {"1": "anger", "4": "fear", "5": "joy", "6": "sadness"}


def reviews(raw: str) -> str:
    """Drops the authors. The text is left as it is, spaces included, because labels are keyed by its hash."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(("course", "semester", "rating", "difficulty", "comment"))
    for review in json.loads(raw)["reviews"]:
        writer.writerow(map(review.get, ("course", "semester", "rating", "difficulty", "text")))
    return table.getvalue()


def _sentences(raw: str) -> Iterator[list[str]]:
    """The lines of each sentence. A line of nothing but white space also ends one."""
    return (re.split(r"\r?\n", block) for block in re.split(r"\r?\n\s*\n", raw.strip()))


def _words(lines: list[str]) -> list[list[str]]:
    """The columns of the numbered lines: no comments, contractions (3-4) or elided words (3.1)."""
    return [line.split("\t") for line in lines if re.match(r"\d+\t", line)]


def _people(tagged: Iterable[list[str]], kind: str) -> tuple[str, list[str]]:
    words: list[str] = []
    names: list[str] = []
    before = "O"
    for word, tag in tagged:
        if tag == f"I-{kind}" and before[2:] == kind:
            names[-1] += f" {word}"
        elif tag[2:] == kind:
            names.append(word)
        words.append(word)
        before = tag
    return " ".join(words), names


def conllu(raw: str) -> Labelled:
    for lines in _sentences(raw):
        text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
        yield text, [word[1:4] for word in _words(lines)]


def universal_ner(raw: str) -> Labelled:
    for lines in _sentences(raw):
        yield _people((word[1:3] for word in _words(lines)), "PER")


def wnut(raw: str) -> Labelled:
    for lines in _sentences(raw):
        yield _people((line.split("\t") for line in lines), "person")


def brighter(raw: str) -> Labelled:
    """Texts with exactly one of the four emotions, with or without surprise and disgust."""
    for row in csv.DictReader(io.StringIO(raw, newline="")):
        felt = [emotion for emotion in EMOTIONS if row[emotion] == "1"]
        if len(felt) == 1:
            yield row["text"], felt[0]


def xed(raw: str) -> Labelled:
    """Lines whose only label is one of the four emotions. CSV quotes stay, as they did for the shipped weights."""
    for line in raw.split("\n"):
        text, _, codes = line.rpartition("\t")
        if emotion := XED_CODES.get(codes.strip()):
            yield text, emotion


def _json_lines(read: Callable[[str], Labelled], language: str) -> Callable[[str], str]:
    return lambda raw: "".join(
        json.dumps({"text": text, "language": language, "gold": gold}, ensure_ascii=False) + "\n"
        for text, gold in read(raw.removeprefix("\ufeff"))
    )


@dataclass(frozen=True)
class Source:
    repository: str
    commit: str
    path: str
    licence: str
    credit: str
    convert: Callable[[str], str] = str

    @property
    def url(self) -> str:
        return f"https://raw.githubusercontent.com/{self.repository}/{self.commit}/{self.path}"


# The shipped weights were fitted on other, unrecorded revisions of the Greek, Spanish and Italian treebanks. The splits
# are the same, but some Greek and Spanish lemmas and tags differ, and the Italian began with one more sentence.
SOURCES: dict[str, list[Source]] = {
    "real/course-comments.csv": [
        Source(
            "r6muloely/om-course-eval-2018-2023",
            "e1dedf56c19cd6158bd8020ae0dd872a617bcfd5",
            "data/raw/comments.csv",
            "CC BY 4.0 (or CC BY-NC 4.0 for non-commercial reuse)",
            "Ely (2025)",
        )
    ],
    "real/course-reviews.csv": [
        Source(
            "OMSCentral/omscentral-legacy-angular",
            "07f5ffaae26dfd3b2cc504bb30409474d9506646",
            "data/anonymized-reviews.json",
            "MIT",
            "OMSCentral",
            reviews,
        )
    ],
    "train/words-el.jsonl": [
        Source(
            "UniversalDependencies/UD_Greek-GUD",
            "07fa17e1893c4ce44933af2ee622d84e4eeb8000",
            "el_gud-ud-train.conllu",
            "CC BY-SA 4.0",
            "Universal Dependencies, Greek GUD",
            _json_lines(conllu, "el"),
        )
    ],
    "train/words-en.jsonl": [
        Source(
            "UniversalDependencies/UD_English-EWT",
            "543e826d61b26d0eed511e370a62058b8a791339",
            "en_ewt-ud-dev.conllu",
            "CC BY-SA 4.0",
            "Universal Dependencies, English EWT",
            _json_lines(conllu, "en"),
        )
    ],
    "train/words-es.jsonl": [
        Source(
            "UniversalDependencies/UD_Spanish-GSD",
            "00515c411eefab73241d37342457e596612a39d0",
            "es_gsd-ud-dev.conllu",
            "CC BY-SA 4.0",
            "Universal Dependencies, Spanish GSD",
            _json_lines(conllu, "es"),
        )
    ],
    "train/words-it.jsonl": [
        Source(
            "UniversalDependencies/UD_Italian-MarkIT",
            "90b558e38380070b27dbba3539117d8d487a1175",
            "it_markit-ud-train.conllu",
            "CC BY 4.0",
            "Universal Dependencies, Italian MarkIT",
            _json_lines(conllu, "it"),
        )
    ],
    # In this order: names_examples.WEB_SENTENCES is the length of the first.
    "train/names-en.jsonl": [
        Source(
            "UniversalNER/UNER_English-EWT",
            "fe1f5eb2529af31b25f8e052014bec2f8fe938dd",
            "en_ewt-ud-dev.iob2",
            "CC BY-SA 4.0",
            "Universal NER, English EWT",
            _json_lines(universal_ner, "en"),
        ),
        Source(
            "asahi417/tner",
            "803af6d915ebe4ca711970507828572835691ab0",
            "wnut17train.conll",
            "CC BY 4.0",
            "WNUT 2017 (a copy; the original is in leondz/emerging_entities_17)",
            _json_lines(wnut, "en"),
        ),
    ],
    "train/emotion-en.jsonl": [
        Source(
            "emotion-analysis-project/SemEval2025-Task11",
            "44ddc04d0fcf2ee90c5e4caf531d4d0fa36b755a",
            "task-dataset/semeval-2025-task11-dataset/track_a/train/eng.csv",
            "CC BY 4.0",
            "BRIGHTER, SemEval-2025 task 11",
            _json_lines(brighter, "en"),
        )
    ],
    "train/emotion-es.jsonl": [
        Source(
            "emotion-analysis-project/SemEval2025-Task11",
            "44ddc04d0fcf2ee90c5e4caf531d4d0fa36b755a",
            "task-dataset/semeval-2025-task11-dataset/track_a/train/esp.csv",
            "CC BY 4.0",
            "BRIGHTER, SemEval-2025 task 11",
            _json_lines(brighter, "es"),
        )
    ],
    "train/emotion-el.jsonl": [
        Source(
            "Helsinki-NLP/XED",
            "7b154aa00dd22b7cfed7e8fac435ae81f1291904",
            "Projections/el-projections.tsv",
            "CC BY 4.0",
            "XED, Helsinki-NLP",
            _json_lines(xed, "el"),
        )
    ],
    "train/emotion-it.jsonl": [
        Source(
            "Helsinki-NLP/XED",
            "7b154aa00dd22b7cfed7e8fac435ae81f1291904",
            "Projections/it-projections.tsv",
            "CC BY 4.0",
            "XED, Helsinki-NLP",
            _json_lines(xed, "it"),
        )
    ],
}


def download(url: str) -> str:
    try:
        with urlopen(url, timeout=60) as response:
            return response.read().decode()
    except (OSError, HTTPException) as error:
        raise SystemExit(f"Could not download {url}: {error}") from error


def fetch(data: Path) -> None:
    for name, sources in SOURCES.items():
        converted = "".join(source.convert(download(source.url)) for source in sources)
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_bytes(converted.encode())
        for source in sources:
            print(f"{name}: {source.credit}; {source.licence}")


if __name__ == "__main__":
    fetch(data_folder(__doc__))
