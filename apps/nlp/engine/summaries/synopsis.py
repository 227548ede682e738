"""A few sentences composed from the themes and how many students raised each. No model writes them."""

from collections.abc import Sequence
from typing import Protocol

from ..records import STANCES

NAMED = {"keep": 3, "change": 3, "note": 2}
# Naming a theme this much smaller than the first, the largest that can be acted on, would make it look as weighty.
NEGLIGIBLE = 0.1

# A pair holds the singular and the plural. Labels stand in quotation marks after a colon or a preposition that
# governs no case or gender, so a sentence is grammatical whatever the label.
PHRASES: dict[str, dict[str, tuple[str, ...]]] = {
    "en": {
        "nobody": ("There are no comments to summarise.",),
        "commented": ("One student commented.", "{n} students commented."),
        "scattered": ("No point was found that several of them share.",),
        "keep": ("Praise centred on {themes}.",),
        "change": ("Complaints and requests centred on {themes}.",),
        "suggestion": ("Suggestions centred on {themes}.",),
        "note": ("Comments centred on {themes}.",),
        "students": ("{n} student", "{n} students"),
        "comments": ("{n} comment", "{n} comments"),
        "were": ("There is one comment.", "There are {n} comments."),
        "label": ("“{label}”",),
        "and": ("and",),
    },
    "el": {
        "nobody": ("Δεν υπάρχουν σχόλια για σύνοψη.",),
        "commented": ("Σχολίασε ένας φοιτητής.", "Σχολίασαν {n} φοιτητές."),
        "scattered": ("Δεν εντοπίστηκε κάποια κοινή παρατήρηση.",),
        "keep": (
            "Τα θετικά σχόλια αφορούσαν κυρίως το θέμα {themes}.",
            "Τα θετικά σχόλια αφορούσαν κυρίως τα θέματα {themes}.",
        ),
        "change": (
            "Τα παράπονα και τα αιτήματα αφορούσαν κυρίως το θέμα {themes}.",
            "Τα παράπονα και τα αιτήματα αφορούσαν κυρίως τα θέματα {themes}.",
        ),
        "suggestion": (
            "Οι προτάσεις αφορούσαν κυρίως το θέμα {themes}.",
            "Οι προτάσεις αφορούσαν κυρίως τα θέματα {themes}.",
        ),
        "note": ("Τα σχόλια αφορούσαν κυρίως το θέμα {themes}.", "Τα σχόλια αφορούσαν κυρίως τα θέματα {themes}."),
        "students": ("{n} φοιτητής", "{n} φοιτητές"),
        "comments": ("{n} σχόλιο", "{n} σχόλια"),
        "were": ("Υπάρχει ένα σχόλιο.", "Υπάρχουν {n} σχόλια."),
        "label": ("«{label}»",),
        "and": ("και",),
    },
    "es": {
        "nobody": ("No hay comentarios que resumir.",),
        "commented": ("Comentó un estudiante.", "Comentaron {n} estudiantes."),
        "scattered": ("No se ha encontrado ninguna observación compartida.",),
        "keep": ("Los elogios se centraron en {themes}.",),
        "change": ("Las quejas y peticiones se centraron en {themes}.",),
        "suggestion": ("Las sugerencias se centraron en {themes}.",),
        "note": ("Los comentarios se centraron en {themes}.",),
        "students": ("{n} estudiante", "{n} estudiantes"),
        "comments": ("{n} comentario", "{n} comentarios"),
        "were": ("Hay un comentario.", "Hay {n} comentarios."),
        "label": ("«{label}»",),
        "and": ("y",),
    },
    "it": {
        "nobody": ("Non ci sono commenti da riassumere.",),
        "commented": ("Ha commentato uno studente.", "Hanno commentato {n} studenti."),
        "scattered": ("Non è stata trovata alcuna osservazione condivisa.",),
        "keep": ("Gli apprezzamenti riguardano soprattutto {themes}.",),
        "change": ("Le critiche e le richieste riguardano soprattutto {themes}.",),
        "suggestion": ("I suggerimenti riguardano soprattutto {themes}.",),
        "note": ("I commenti riguardano soprattutto {themes}.",),
        "students": ("{n} studente", "{n} studenti"),
        "comments": ("{n} commento", "{n} commenti"),
        "were": ("C’è un commento.", "Ci sono {n} commenti."),
        "label": ("«{label}»",),
        "and": ("e",),
    },
}


class Counted(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def students(self) -> int: ...
    @property
    def stance(self) -> str: ...


def compose(themes: Sequence[Counted], *, students: int, purpose: str, language: str, unit: str = "students") -> str:
    """`students` is how many commented or, if `unit` says so, how many comments there are.

    What the question asked for comes first, and the themes of each stance keep their order. A note is a student's own
    sentence, so it is named only where there is no point.
    """
    if not students:
        return _say(language, "nobody")
    ranked = [theme for theme in themes if theme.students >= NEGLIGIBLE * themes[0].students]
    ranked = [theme for theme in ranked if theme.stance != "note"] or ranked
    sentences = [_say(language, "commented" if unit == "students" else "were", students)]
    for stance in ("change", "keep", "note") if purpose in ("negative", "suggestion") else STANCES:
        if named := [theme for theme in ranked if theme.stance == stance][: NAMED[stance]]:
            phrase = "suggestion" if (stance, purpose) == ("change", "suggestion") else stance
            sentences.append(_say(language, phrase, len(named), themes=_listed(named, language, unit)))
    if not ranked and students > 1:
        sentences.append(_say(language, "scattered"))
    return " ".join(sentences)


def _listed(themes: Sequence[Counted], language: str, unit: str) -> str:
    counts = [_say(language, unit, themes[0].students), *(_number(t.students, language) for t in themes[1:])]
    *others, last = (f"{_say(language, 'label', label=t.label)} ({n})" for t, n in zip(themes, counts, strict=True))
    return f"{', '.join(others)} {_say(language, 'and')} {last}" if others else last


def _say(language: str, phrase: str, count: int = 1, **values: str) -> str:
    return PHRASES[language][phrase][0 if count == 1 else -1].format(n=_number(count, language), **values)


def _number(count: int, language: str) -> str:
    return f"{count:,}" if language == "en" else f"{count:,}".replace(",", ".")
