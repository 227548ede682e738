"""What the unit's rulings let each reader have of a language model's statements."""

import re
from collections.abc import Collection, Iterable, Mapping
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.digests import digest
from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, current_institution
from apps.jobs import queue
from apps.nlp.engine.text import fold
from apps.nlp.sentences import cleared, note_redaction
from apps.surveys.gate import Audience

from ..models import Ruling, Writing
from .material import Document

Ruled = Mapping[str, Ruling]
# What a report is made of, by key: each sentence's text, None for one that it has lost, and "" for each cell.
Contents = Mapping[str, str | None]


def lock() -> None:
    """A ruling reaches many subjects' writings, so an institution makes one at a time. Call it in a transaction."""
    Institution.objects.select_for_update(no_key=True).filter(pk=current_institution().pk).values_list("pk").get()


def shared_subject(subject: str) -> str:
    """A programme's reports for the unit and for its directors are built apart, but ruled on together."""
    return subject.removeprefix(f"{Audience.UNIT}:").removeprefix(f"{Audience.DIRECTOR}:")


def reader(audience: str, group: UUID | None, tutor: UUID | None) -> str:
    """Who reads a report, as a ruling records it."""
    return ":".join((audience, group.hex if group else "", tutor.hex if tutor else ""))


def contents(document: Document, sources: list[str], cells: Iterable[UUID] = ()) -> Contents:
    entries = zip(sources, document["sentences"], strict=True)
    return {key: entry["text"] if entry else None for key, entry in entries} | {cell.hex: "" for cell in cells}


def stems(texts: Iterable[str]) -> set[str]:
    """The beginnings of all but the shortest words, so that a word is found in another case or number."""
    return {word[:5] for text in texts for word in re.findall(r"\w{4,}", fold(text))}


def cleared_texts(keys: Collection[str]) -> dict[str, str]:
    return {pk.hex: text for pk, text in cleared().filter(pk__in=keys).values_list("pk", "masked")}


def _lapse(found: Iterable[Ruling]) -> list[Ruling]:
    """Take a wording away if a sentence that it replaced a statement about is hidden, or a word that it repeats is."""
    reworded, lapsed = [ruling for ruling in found if ruling.wording], []
    left = cleared_texts({key for ruling in reworded for key in (*ruling.cited, *ruling.echoed)})
    for ruling in reworded:
        echoes = stems([ruling.wording]) & stems(left.get(key, "") for key in ruling.echoed)
        if not left.keys() >= set(ruling.cited) or len(echoes) < ruling.echoes:
            ruling.wording = ""
            if ruling.state != Ruling.State.REMOVED:
                ruling.state = Ruling.State.LAPSED
            lapsed.append(ruling)
    return lapsed


def of(subject: str) -> dict[str, Ruling]:
    """The rulings on the writings of a subject, the latest first. No wording that has lapsed is among them."""
    found = Ruling.objects.filter(subject=shared_subject(subject)).order_by("-decided_at", "pk")
    _lapse(found)
    return {ruling.pk.hex: ruling for ruling in found}


def purge() -> None:
    """Delete the wordings that have lapsed, and have the statements that they stood for checked again."""
    for subject in set(Ruling.objects.exclude(wording="").values_list("subject", flat=True)):
        with transaction.atomic():
            lock()
            if lapsed := _lapse(Ruling.objects.filter(subject=subject)):
                Ruling.objects.bulk_update(lapsed, ["wording", "state"])
                ruled, sections = of(subject), {ruling.section for ruling in lapsed}
                for writing in Writing.objects.filter(subject__endswith=subject, section__in=sections):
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
    """Save a writing's statements with the state that follows from them. Read it and call this under `lock`."""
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
    writing.revision += 1
    if not unchanged.update(**{name: getattr(writing, name) for name in ("statements", "state", "edited", "revision")}):
        raise Refusal(_("This text has changed since the page was loaded. Look at it again."))


def footing(wording: str, basis: Collection[str], has: Contents) -> dict[str, str]:
    """What a rewording may rest on in one reader's report: its cells, the basis, and sentences that share a word."""
    words = stems([wording])
    own = {key: text for key, text in has.items() if text is not None}
    return {key: digest(text) for key, text in own.items() if not text or key in basis or words & stems([text])}


def undermined(ruling: Ruling, who: str, has: Contents) -> bool:
    """Whether a stored report has lost any part of a sentence that a rewording rests on for its readers."""
    return any(digest(has[key]) != mark for key, mark in ruling.readers.get(who, {}).items() if key in has)


def _unfit(writing: Writing, ruled: Ruled, who: str, has: Contents) -> list[Document]:
    """Its rewordings that were not checked for these readers, or rest on something that they no longer get."""
    return [
        statement
        for statement in writing.statements
        if (ruling := verdict(statement, ruled))
        and ruling.state == Ruling.State.ACCEPTED
        and ruling.wording
        and (who not in ruling.readers or not has.keys() >= ruling.readers[who].keys() or undermined(ruling, who, has))
    ]


def hold_back(writing: Writing, ruled: Ruled, who: str, has: Contents) -> None:
    """Keep unfit rewordings out of a report for outside the unit, and have them checked again."""
    if not (unfit := _unfit(writing, ruled, who, has)):
        return
    with transaction.atomic():
        lock()
        # The unit may have ruled since the build read them.
        stored, now = Writing.objects.filter(pk=writing.pk).first(), of(writing.subject)
        still = _unfit(stored, now, who, has) if stored else []
        for statement in (*unfit, *still):
            statement["checked"] = False
        if stored and still:
            store(stored, now)
            note_redaction()
            queue.enqueue(queue.REFRESH)
