"""The model-written sentences in `comments/`.

A file is named for its language, and holds one sentence a line under headings of the form `[topic stance]`. A topic is
an aspect of teaching, a module's subject, or one of `blank` (non-answers), `aside`, `others` (other people's names and
contact details), `alert` and `staff` (what teachers write). `{nom}`, `{gen}` and `{acc}` stand for the tutor in that
case, and `{his|her}` for the form that agrees with the tutor.
"""

import re
from functools import cache
from pathlib import Path

HEADING = re.compile(r"\[(\w+) (praise|complaint|suggestion|note)\]")


@cache
def phrasebook(language: str) -> dict[tuple[str, str], list[str]]:
    """The sentences of a language, by topic and stance."""
    book: dict[tuple[str, str], list[str]] = {}
    for path in sorted((Path(__file__).parent / "comments").glob(f"{language}*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := HEADING.fullmatch(line):
                section = book.setdefault((heading[1], heading[2]), [])
            elif line and not line.startswith("#"):
                section.append(line)
    return book
