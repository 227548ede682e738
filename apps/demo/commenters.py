"""Comments that agree with what an invented student experienced, from the model-written `data/comments/`.

A file is named for its language, and holds one sentence a line under headings of the form `[topic stance]`. A topic is
an aspect of teaching, a module's subject, or one of `blank` (non-answers), `aside`, `others` (other people's names and
contact details), `alert` and `staff` (what teachers write). `{nom}`, `{gen}` and `{acc}` stand for the tutor in that
case, and `{his|her}` for the form that agrees with the tutor.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

HEADING = re.compile(r"\[(\w+) (praise|complaint|suggestion|note)\]")
STANCES = {"positive": "praise", "negative": "complaint", "suggestion": "suggestion"}

# The shares of answers that say nothing, that add an aside, and that name other people.
NON_ANSWERS = 0.09
ASIDES = 0.03
OTHER_PEOPLE = 0.012
# The odds of a comment grow e-fold for each 1 / PULL points of a student's experience. The class's counts double.
PULL = 1.2
# Students write about their tutor and their subject more readily than about the rest.
SALIENCE = {"clarity": 1.5, "support": 1.3, "general": 0.7, "administration": 0.6, "platform": 0.7}
SUBJECT_SALIENCE = 2.5

CASES = ("nom", "gen", "acc")
# For a man and for a woman, the ways to refer to a tutor in each case. The first way names nobody.
MENTIONS = {
    "el": (
        [
            ("ο καθηγητής", "του καθηγητή", "τον καθηγητή"),
            ("ο διδάσκων", "του διδάσκοντα", "τον διδάσκοντα"),
            ("ο κ. {family}", "του κ. {family}", "τον κ. {family}"),
            ("ο κύριος {family}", "του κυρίου {family}", "τον κύριο {family}"),
            ("ο {family}", "του {family}", "τον {family}"),
            ("ο {given} {family}", "του {given} {family}", "τον {given} {family}"),
        ],
        [
            ("η καθηγήτρια", "της καθηγήτριας", "την καθηγήτρια"),
            ("η διδάσκουσα", "της διδάσκουσας", "τη διδάσκουσα"),
            ("η κ. {family}", "της κ. {family}", "την κ. {family}"),
            ("η κυρία {family}", "της κυρίας {family}", "την κυρία {family}"),
            ("η κα {family}", "της κας {family}", "την κα {family}"),
            ("η {given} {family}", "της {given} {family}", "την {given} {family}"),
        ],
    ),
    "en": ([(name, f"of {name}", name) for name in ("the lecturer", "Dr {family}", "Prof. {family}", "{given}")],) * 2,
    "es": (
        [(f"el {name}", f"del {name}", f"el {name}") for name in ("profesor", "profesor {family}", "Dr. {family}")]
        + [("{given}", "de {given}", "{given}")],
        [(f"la {name}", f"de la {name}", f"la {name}") for name in ("profesora", "profe {family}", "Dra. {family}")]
        + [("{given}", "de {given}", "{given}")],
    ),
    "it": (
        [(f"il {name}", f"del {name}", f"il {name}") for name in ("docente", "prof. {family}", "professor {family}")]
        + [("{family}", "di {family}", "{family}")],
        [(f"la {name}", f"della {name}", f"la {name}") for name in ("docente", "prof.ssa {family}", "{family}")],
    ),
}

# How students type, in 100.
VOICES = {"plain": 66, "bullets": 9, "lines": 8, "unaccented": 10, "capitals": 5, "latin": 2}
LATIN_LETTERS = str.maketrans(
    dict(zip("αβγδεζηικλμνοπρσςτυφχω;", "avgdeziiklmnoprsstyfxw?", strict=True)) | {"θ": "th", "ξ": "ks", "ψ": "ps"}
)


@cache
def phrasebook(language: str) -> dict[tuple[str, str], list[str]]:
    """The sentences of a language, by topic and stance."""
    book: dict[tuple[str, str], list[str]] = {}
    for path in sorted((Path(__file__).parent / "data" / "comments").glob(f"{language}*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := HEADING.fullmatch(line):
                section = book.setdefault((heading[1], heading[2]), [])
            elif line and not line.startswith("#"):
                section.append(line)
    return book


def mention(sentence: str, language: str, tutor: str, *, woman: bool, rng: Random | None = None) -> str:
    """Fill in a sentence's references to the tutor. Without `rng`, the tutor goes unnamed."""
    ways = MENTIONS[language][woman]
    for case, pattern in zip(CASES, rng.choice(ways) if rng else ways[0], strict=True):
        given, family = _decline(tutor, case, woman) if language == "el" else tutor.split()
        phrase = pattern.format(given=given, family=family)
        sentence = sentence.replace(f"{{{case}}}", phrase)
        sentence = sentence.replace(f"{{{case.title()}}}", phrase[0].upper() + phrase[1:])
    return re.sub(r"\{(\w*)\|(\w*)\}", lambda forms: forms[1 + woman], sentence)


def _decline(tutor: str, case: str, woman: bool) -> list[str]:
    """A Greek given name and family name in a case. A woman's family name does not change."""
    given, family = tutor.split()
    if woman:
        return [given + "ς" if case == "gen" else given, family]
    if case == "nom":
        return [given, family]
    return [name[:-1] + ("υ" if case == "gen" and name.endswith("ος") else "") for name in (given, family)]


def choose_voice(rng: Random) -> str:
    return rng.choices(list(VOICES), list(VOICES.values()))[0]


def type_out(sentences: Sequence[str], voice: str) -> str:
    """One answer, as a student with this voice would type it."""
    if voice == "bullets" and len(sentences) > 1:
        return "\n".join(f"- {sentence.rstrip('.')}" for sentence in sentences)
    if voice == "lines":
        return "\n".join(sentence.removesuffix(".") or sentence for sentence in sentences)
    text = "".join(sentence + (" " if sentence[-1] in ".!?;" else "\n") for sentence in sentences).strip()
    if voice == "capitals":
        return _unaccented(text).upper()
    if voice == "unaccented":
        return _unaccented(text).lower()
    if voice == "latin":
        return _unaccented(text).lower().replace("ου", "ou").translate(LATIN_LETTERS)
    return text


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace("\N{COMBINING ACUTE ACCENT}", ""))


@dataclass(frozen=True)
class Respondent:
    """`experience` holds, per aspect, how far above or below the usual things went for this person.

    `quality` holds the same for their class as a whole.
    """

    experience: Mapping[str, float]
    quality: Mapping[str, float]
    language: str
    voice: str
    tutor: str
    tutor_is_woman: bool


@dataclass
class Commenter:
    """Writes the answers of one offering or one survey, and uses no sentence twice except a non-answer."""

    rng: Random
    subject: str = ""
    used: set[str] = field(default_factory=set)

    def student_answer(self, student: Respondent, purpose: str) -> str:
        stance = STANCES[purpose]
        weights = self._weights(student, stance)
        if not weights or self.rng.random() < NON_ANSWERS:
            return self.rng.choice(phrasebook(student.language)["blank", stance])
        sentences = []
        for _ in range(self.rng.choices((1, 2, 3), (50, 35, 15))[0]):
            topics = [topic for topic in weights if self._unused(student.language, topic, stance)]
            if topics:
                topic = self.rng.choices(topics, [weights[topic] for topic in topics])[0]
                sentences += self._take(student.language, topic, stance)
                weights[topic] /= 2
        if self.rng.random() < OTHER_PEOPLE:
            sentences += self._take(student.language, "others", stance)
        elif sentences and self.rng.random() < ASIDES:
            sentences += self._take(student.language, "aside", "note")
        filled = [
            mention(sentence, student.language, student.tutor, woman=student.tutor_is_woman, rng=self.rng)
            for sentence in sentences[-3:]
        ]
        return type_out(filled, student.voice)

    def teacher_answer(self, language: str, purpose: str) -> str:
        return " ".join(self._take(language, "staff", STANCES[purpose]))

    def _weights(self, student: Respondent, stance: str) -> dict[str, float]:
        """Nobody praises what went badly for them, or complains of what went well."""
        sign = 1 if stance == "praise" else -1
        feelings = {topic: sign * value for topic, value in student.experience.items()}
        salience = SALIENCE
        if self.subject:
            feelings[self.subject] = (feelings["relevance"] + feelings["practice"]) / 2
            salience = SALIENCE | {self.subject: SUBJECT_SALIENCE}
        return {
            topic: salience.get(topic, 1) * math.exp(PULL * (felt + 2 * sign * student.quality.get(topic, 0)))
            for topic, felt in feelings.items()
            if felt > 0
        }

    def _unused(self, language: str, topic: str, stance: str) -> list[str]:
        return [sentence for sentence in phrasebook(language).get((topic, stance), ()) if sentence not in self.used]

    def _take(self, language: str, topic: str, stance: str) -> list[str]:
        """One sentence, or none once they have all been used."""
        unused = self._unused(language, topic, stance)
        taken = self.rng.sample(unused, min(1, len(unused)))
        self.used.update(taken)
        return taken
