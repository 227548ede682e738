"""What the unit's rulings let each reader have of a language model's statements."""

import re
from collections.abc import Collection, Iterable, Mapping
from uuid import UUID

from django.db import transaction

from apps.accounts.models import Institution, current_institution
from apps.nlp.engine.text import fold
from apps.nlp.sentences import cleared
from apps.surveys.gate import Audience

from ..models import Ruling, Writing
from .material import Document

Ruled = Mapping[str, Ruling]


def lock() -> None:
    """A ruling reaches many subjects' writings, so an institution makes one at a time. Call it in a transaction."""
    Institution.objects.select_for_update(no_key=True).filter(pk=current_institution().pk).values_list("pk").get()


def shared_subject(subject: str) -> str:
    """A programme's reports for the unit and for its directors are built apart, but ruled on together."""
    return subject.removeprefix(f"{Audience.UNIT}:").removeprefix(f"{Audience.DIRECTOR}:")


def reader(audience: str, group: UUID | None, tutor: UUID | None) -> str:
    """Who reads a report, as a ruling records it."""
    return ":".join((audience, group.hex if group else "", tutor.hex if tutor else ""))


def stems(texts: Iterable[str]) -> set[str]:
    """The beginnings of all but the shortest words, so that a word is found in another case or number."""
    return {word[:5] for text in texts for word in re.findall(r"\w{4,}", fold(text))}


def cleared_texts(keys: Collection[str]) -> dict[str, str]:
    return {pk.hex: text for pk, text in cleared().filter(pk__in=keys).values_list("pk", "masked")}


def _lapse(ruling: Ruling) -> bool:
    """Take a wording away if a sentence that it replaced a statement about is hidden, or a word that it repeats is."""
    if not ruling.wording:
        return False
    left = cleared_texts([*ruling.cited, *ruling.echoed])
    echoes = stems([ruling.wording]) & stems(left.get(key, "") for key in ruling.echoed)
    if left.keys() >= set(ruling.cited) and len(echoes) >= ruling.echoes:
        return False
    ruling.wording = ""
    if ruling.state != Ruling.State.REMOVED:
        ruling.state = Ruling.State.LAPSED
    return True


def of(subject: str) -> dict[str, Ruling]:
    """The rulings on the writings of a subject, the latest first. No wording that has lapsed is among them."""
    found = Ruling.objects.filter(subject=shared_subject(subject)).order_by("-decided_at", "pk")
    for ruling in found:
        _lapse(ruling)
    return {ruling.pk.hex: ruling for ruling in found}


def purge() -> None:
    """Delete the wordings that have lapsed, and have the statements that they stood for checked again."""
    for ruling in filter(_lapse, list(Ruling.objects.exclude(wording=""))):
        with transaction.atomic():
            lock()
            if Ruling.objects.filter(pk=ruling.pk, decided_at=ruling.decided_at).update(wording="", state=ruling.state):
                ruled = of(ruling.subject)
                for writing in Writing.objects.filter(subject__endswith=ruling.subject, section=ruling.section):
                    store(writing, ruled)


def verdict(statement: Document, ruled: Ruled) -> Ruling | None:
    """The ruling that accepts or removes a statement. With none, the statement waits for the unit's check."""
    ruling = ruled.get(statement.get("ruling", ""))
    settled = ruling and statement["checked"] and ruling.state in (Ruling.State.ACCEPTED, Ruling.State.REMOVED)
    return ruling if settled else None


def shown(statement: Document, ruled: Ruled, audience: str) -> str:
    """What an audience reads of a statement, if anything. Outside the unit, nobody reads what it has not accepted."""
    if ruling := verdict(statement, ruled):
        return "" if ruling.state == Ruling.State.REMOVED else ruling.wording or statement["text"]
    return statement["text"] if audience == Audience.UNIT else ""


def store(writing: Writing, ruled: Ruled) -> None:
    """Save a writing's statements with the state that follows from them, unless someone has changed it meanwhile."""
    if not writing.statements:
        return
    verdicts = [verdict(statement, ruled) for statement in writing.statements]
    settled = [ruling for ruling in verdicts if ruling]
    removed = [ruling for ruling in settled if ruling.state == Ruling.State.REMOVED]
    writing.edited = bool(removed) or any(ruling.wording for ruling in settled)
    if len(settled) < len(verdicts):
        writing.state = Writing.State.WRITTEN
    else:
        writing.state = Writing.State.REJECTED if len(removed) == len(verdicts) else Writing.State.ACCEPTED
    unchanged = Writing.objects.filter(pk=writing.pk, revision=writing.revision)
    writing.revision += unchanged.update(
        statements=writing.statements, state=writing.state, edited=writing.edited, revision=writing.revision + 1
    )


def _written_for(ruling: Ruling, writing: Writing, who: str) -> bool:
    """Whether these readers may see all that the unit had in mind when it reworded a statement."""
    if who in ruling.readers or who.startswith(Audience.UNIT):
        return True
    if writing.subject != ruling.subject:
        # The directors of a programme, now that all which the model read for the statement has been released.
        return {key for theme in writing.themes for key in theme["sentences"]}.issuperset(ruling.basis)
    # Directors may see whatever tutors may.
    return who.startswith(Audience.DIRECTOR) and not all(one.startswith(Audience.UNIT) for one in ruling.readers)


def hold_back(writing: Writing, ruled: Ruled, who: str) -> None:
    """Have a rewording checked again before it reaches readers whom it was not written for."""
    strange = [
        statement
        for statement in writing.statements
        if (ruling := verdict(statement, ruled))
        and ruling.state == Ruling.State.ACCEPTED
        and ruling.wording
        and not _written_for(ruling, writing, who)
    ]
    for statement in strange:
        statement["checked"] = False
    if strange:
        store(writing, ruled)
