"""The real answers, and the sentences of them that a file of labels names. The repository holds none of their text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from apps.nlp.engine.text import digest

from .inputs import csv_rows, lines

PURPOSE_OF = {"best": "positive", "change": "suggestion", "growth": "general", "other": "general", "review": "general"}
# Nothing here reads these: outside measurements use the first, and the second are for reading reports by eye.
MEASURED = ("S2018-21", "F2018-20", "F2018-21", "S2019-20", "F2019-21", "S2023-largeclass", "F2023-largeclass")
READ = (
    *("S2019-21", "F2022-23", "S2022-20", "S2020-21", "S2019-22"),
    *("CS-6310", "CS-8803-GA", "CS-6460", "CSE-6040", "CS-6210"),
)
# Labelled, but never trained on. They set the calibration and the thresholds, and give the figures in the docs.
VALIDATION = (
    *("S2018-22", "F2019-20", "S2022-21", "F2022-21", "F2021-90", "S2020-20", "F2021-H1", "S2022-largeclass"),
    *("CS-6340", "CS-6400", "CS-6475", "CS-6750", "CS-6440", "ISYE-6501"),
)


@dataclass(frozen=True)
class RealAnswer:
    """`group` is its class, or the course that it reviews."""

    group: str
    prompt: str
    text: str

    @property
    def key(self) -> str:
        return digest(self.prompt + self.text)[:10]

    @property
    def purpose(self) -> str:
        return PURPOSE_OF[self.prompt]


@cache
def answers(data: Path) -> list[RealAnswer]:
    comments, reviews = (csv_rows(data / f"real/course-{name}.csv") for name in ("comments", "reviews"))
    found = [RealAnswer(row["section_id"], row["prompt_type"], row["comment_text"]) for row in comments]
    found += [RealAnswer(row["course"], "review", row["comment"]) for row in reviews]
    return [answer for answer in found if answer.group not in (*MEASURED, *READ) and answer.text.strip()]


def labelled(data: Path, path: Path, *, validation: bool) -> Iterator[tuple[RealAnswer, int, int, list[str]]]:
    """Each line has an answer's key, a sentence's start and end in it, and its labels.

    An answer that was given in a validation class and in another counts as validation.
    """
    by_key = {answer.key: answer for answer in sorted(answers(data), key=lambda each: each.group in VALIDATION)}
    for key, start, end, *labels in map(str.split, lines(path)):
        if (by_key[key].group in VALIDATION) == validation:
            yield by_key[key], int(start), int(end), labels


@cache
def teachers(data: Path) -> re.Pattern[str]:
    """Matches the names that follow a title somewhere in the answers, and are hardly ever in lower case."""
    text = " ".join(answer.text for answer in answers(data))
    titled = set(re.findall(r"\b(?:Dr|Prof|[Pp]rofessor|Mr)\.? (?!Prof)([A-Z][a-z]{2,})", text))
    names = "|".join(sorted(name for name in titled if text.count(name) > 4 * text.count(f" {name.lower()} ")))
    return re.compile(rf"\b(?:{names})(?: (?:{names}))?\b")
