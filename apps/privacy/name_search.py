"""Finding a name in all that people wrote, so that a person can pick the spellings to erase."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.models import AuditEntry, Erase, Place
from apps.accounts.models.audit import TITLED
from apps.studies.stored_words import vocabulary
from apps.surveys import gate

from . import text_fields
from .name_forms import Name, Span, used_as_name, words_of

MOST_FORMS = 100


class Text(NamedTuple):
    text: str
    place: Place
    language: str
    answer: UUID | None = None
    masked: Collection[Span] = ()


@dataclass
class Form:
    """One way in which the name may be written, whatever its letter case and accents."""

    word: str
    example: str
    # The name itself, in any case or alphabet, and not just a word like it.
    exact: bool = False
    ordinary: bool = False
    # Set for the uses as a name of what is also an ordinary word. The other uses are a form of their own.
    only_as_name: bool = False
    holders: set[UUID] = field(default_factory=set)
    places: set[Place] = field(default_factory=set)

    @property
    def answers(self) -> int:
        return len(self.holders)

    @property
    def ticked(self) -> bool:
        return self.exact and not self.ordinary

    @property
    def where(self) -> list[str]:
        return _labels(self.places)


class Found(NamedTuple):
    forms: list[Form]
    # Where the name stands and erasure leaves it.
    kept: list[str]


def search(access: Access, name: str) -> Found:
    """The name's spellings first, then what is only like it. A word in its ordinary use is never ticked."""
    wanted, language = Name(name), access.institution.language
    closed = text_fields.closed_to(access)
    texts, kept = list(_answers(access, wanted)), set()
    for declaration in text_fields.readable():
        if declaration.place not in closed:
            own = sorted({text for _key, text in text_fields.texts(declaration) if wanted.may_be_in(text)})
            found = [Text(text, declaration.place, language) for text in own]
            if declaration.erase != Erase.NEVER:
                texts += found
            elif _stands_in(wanted, found):
                kept.add(declaration.place)
    about_people = AuditEntry.objects.exclude(TITLED).order_by().values_list("subject", flat=True).distinct()
    logged = [Text(text, Place.LOG, language) for text in about_people if wanted.may_be_in(text)]
    if _stands_in(wanted, logged):
        kept.add(Place.LOG)
    forms = _forms(wanted, texts)
    if Place.STUDIES not in closed:
        _add_vocabulary(forms, wanted)
    for (spelling, ordinary), form in forms.items():
        # A word that is only ever the name can go everywhere, the studies' words included.
        form.only_as_name = not ordinary and (spelling, True) in forms
    read = {answer for form in forms.values() for answer in form.holders}
    audit.record(access.user, "unmasked.read", "name search", answers=len(read))
    ranked = sorted(forms.values(), key=lambda form: (not form.exact, form.ordinary, -form.answers, form.word))
    return Found(ranked[:MOST_FORMS], _labels(kept))


def _answers(access: Access, wanted: Name) -> Iterator[Text]:
    answers = gate.unmasked_answers(access)
    for key, text, language in answers.values_list("pk", "text", "language").order_by("pk").iterator(2000):
        if wanted.may_be_in(text):
            language = language or access.institution.language
            unsure = any(
                wanted.spelt_by(w.text, language) and wanted.is_ordinary(w.text, language) for w in words_of(text)
            )
            yield Text(text, Place.COMMENTS, language, key, text_fields.masked_spans(key) if unsure else ())


def _forms(wanted: Name, texts: list[Text]) -> dict[tuple[str, bool], Form]:
    """By spelling, and by whether it is used as an ordinary word."""
    forms: dict[tuple[str, bool], Form] = {}
    for one in texts:
        words = words_of(one.text)
        for place, word in enumerate(words):
            if not wanted.likeness(word.text):
                continue
            exact, ordinary = wanted.spelt_by(word.text, one.language), wanted.is_ordinary(word.text, one.language)
            if ordinary and not (exact or word.capital or wanted.mistyped_for(word.text)):
                continue
            as_name = exact and ordinary and used_as_name(words, place, one.language, one.masked, wanted.has)
            ordinary = ordinary and not as_name
            example = one.text[max(word.start - 60, 0) : word.end + 60]
            form = forms.setdefault((word.plain, ordinary), Form(word.text, example, ordinary=ordinary))
            form.exact |= exact
            form.places.add(one.place)
            form.holders.update([one.answer] if one.answer else [])
    return forms


def _stands_in(wanted: Name, texts: list[Text]) -> bool:
    return any(form.ticked for form in _forms(wanted, texts).values())


def _add_vocabulary(forms: dict[tuple[str, bool], Form], wanted: Name) -> None:
    """A study's words are in lower case and out of context, so they say nothing of how a spelling is used."""
    texts = [Text(text, Place.STUDIES, language) for text, language in sorted(vocabulary()) if wanted.may_be_in(text)]
    for key, form in _forms(wanted, texts).items():
        known = forms.get(key) or forms.get((key[0], not key[1])) or forms.setdefault(key, form)
        known.places.add(Place.STUDIES)


def _labels(places: Collection[Place]) -> list[str]:
    return [str(place.label) for place in Place if place in places]
