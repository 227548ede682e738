"""The model-written phrases of `data/comments/`.

A file is named for its language, and holds one phrase a line under headings of the form `[topic kind]`. A phrase is a
fragment, a sentence or a passage of a few sentences. `{nom}`, `{gen}` and `{acc}` stand for the tutor in that case, and
`{his|her}` for the form that agrees with the tutor. A leading `+` marks a plain statement, which still reads well
when it is joined to another.

A topic is an aspect of teaching, a module's subject, a university's local point, or one of `blank` (non-answers),
`background` (about the student), `description` (of the module), `verdict`, `aside`, `others` (other people's names and
contact details), `alert` and `staff` (teachers' remarks). A topic such as `staff_pay` holds what teachers write on one
matter, of which an answer takes a few sentences. The kinds are `praise`, `complaint`, `suggestion`, `mended`
(praise for what was poor the year before), `note` (which judges nothing) and `link`.

A link is a pattern with numbered places for phrases. `but` joins opposite sides, and `and` and `run` the same side.
`also` adds to what came before, and `keep` praises amid suggestions. `praise` and `complaint` turn to that side. A
passage may not open with its point, so `praise_passage` and `complaint_passage` turn in a sentence of their own.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HEADING = re.compile(r"\[(\w+) (praise|complaint|suggestion|mended|note|link)\]")
PASSAGE_WORDS = 20


@dataclass(frozen=True)
class Phrase:
    text: str
    language: str
    joins: bool = False

    @property
    def is_passage(self) -> bool:
        return len(self.text.split()) >= PASSAGE_WORDS

    @property
    def is_prose(self) -> bool:
        """A jotting of a few words, or one with no capital, would be out of place in a paragraph."""
        return self.joins or (len(self.text.split()) > 5 and not self.text[0].islower() and self.text[-1] == ".")

    @property
    def mid_sentence(self) -> str:
        if self.language == "en" and re.match(r"I\b", self.text):
            return self.text
        return re.sub(r"^(\{.*?\}|\w)", lambda start: start[0].lower(), self.text)


@cache
def phrasebook(language: str) -> dict[tuple[str, str], list[Phrase]]:
    """The phrases of a language, by topic and kind."""
    book: dict[tuple[str, str], list[Phrase]] = {}
    for path in sorted((Path(__file__).parent / "data" / "comments").glob(f"{language}*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := HEADING.fullmatch(line):
                section = book.setdefault((heading[1], heading[2]), [])
            elif line and not line.startswith("#"):
                section.append(Phrase(line.removeprefix("+ "), language, joins=line.startswith("+ ")))
    return book


def join(link: Phrase, phrases: Sequence[Phrase]) -> str:
    def fill(place: re.Match[str]) -> str:
        phrase = phrases[int(place[1]) - 1]
        opens = not place.start() or link.text[: place.start()].endswith(". ")
        return (phrase.text if opens else phrase.mid_sentence).removesuffix(".")

    return re.sub(r"<(\d)>", fill, link.text)
