"""Erasing spans of a stored answer for good, while its sentences and people's decisions keep their places."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from apps.surveys.models import Answer

from ..engine.names import masks
from ..engine.names.narrowing import narrowed
from ..engine.records import Finding
from ..models import Correction, Decision, Sentence
from . import sentence_rows

# The source of a finding whose words are gone. No analysis could find it again, so a re-run carries it over.
ERASED = "erased"


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def _moved(edits: Sequence[Edit], start: int, end: int) -> tuple[int, int]:
    """A span's place after the edits. One that an edit cuts into takes in the whole of what replaces it."""
    before = sum(len(e.text) - (e.end - e.start) for e in edits if e.end <= start)
    through = sum(len(e.text) - (e.end - e.start) for e in edits if e.start < end)
    first = next((e.start for e in edits if e.start < start < e.end), start)
    last = next((e.end for e in edits if e.start < end < e.end), end)
    return first + before, last + through


def rewrite(answer: Answer, edits: Sequence[Edit]) -> None:
    """Apply ordered edits that do not overlap. Call it in a transaction, with the answer locked."""
    text = answer.text
    for edit in reversed(edits):
        text = text[: edit.start] + edit.text + text[edit.end :]
    for sentence in answer.sentences.all():
        start, end = _moved(edits, sentence.start, sentence.end)
        if start == end:
            sentence.delete()
        else:
            _move_sentence(sentence, edits, text, start, end)
    for model in (Decision, Correction):
        for judgement in model.objects.filter(answer=answer):
            judgement.start, judgement.end = _moved(edits, judgement.start, judgement.end)
            if isinstance(judgement, Decision):
                # Undoing it would bring back findings at places that no longer exist.
                judgement.step, judgement.before = None, []
            if judgement.start < judgement.end:
                judgement.save()
            else:
                judgement.delete()
    answer.text, answer.analysed = text, ""
    answer.save(update_fields=["text", "analysed"])


def _move_sentence(sentence: Sentence, edits: Sequence[Edit], text: str, start: int, end: int) -> None:
    own = [edit for edit in edits if edit.start < sentence.end and sentence.start < edit.end]
    spans = [(sentence.start + f.start, sentence.start + f.end, f) for f in sentence_rows.findings(sentence.findings)]
    spans += [(edit.start, edit.end, Finding(0, 0, "name", ERASED, 0.0, ERASED, doubtful=True)) for edit in own]
    moved = []
    for first, last, finding in spans:
        new_first, new_last = _moved(edits, first, last)
        moved.append(replace(finding, start=max(new_first - start, 0), end=min(new_last, end) - start))
    places = [_moved(edits, edit.start, edit.end) for edit in own]
    findings = [
        replace(finding, source=ERASED, reason=ERASED, doubtful=False)
        if any(first < start + finding.end and start + finding.start < last for first, last in places)
        else finding
        for finding in masks.merge(moved)
    ]
    masked = "" if sentence.failed else masks.mask(text[start:end], findings, sentence.language)
    if masked != sentence.masked:
        sentence.masked = masked
        sentence_rows.forget_words(sentence)
    if sentence.approved_text:
        sentence.approved_text = narrowed(sentence.approved_text, masked)
    sentence.start, sentence.end, sentence.reading = start, end, {}
    sentence.findings = [sentence_rows.finding_data(finding) for finding in findings]
    sentence.save()


def carry_over(old: Sentence, new: Sentence, text: str) -> None:
    """Give a re-run's sentence the key that reports know it by, and the findings that were erased from it."""
    new.id = old.id
    if erased := [finding for finding in sentence_rows.findings(old.findings) if finding.source == ERASED]:
        others = [
            f
            for f in sentence_rows.findings(new.findings)
            if not any(e.start < f.end and f.start < e.end for e in erased)
        ]
        findings = masks.merge([*erased, *others])
        new.findings = [sentence_rows.finding_data(finding) for finding in findings]
        masked = "" if new.failed else masks.mask(text[new.start : new.end], findings, new.language)
        if masked != new.masked:
            new.masked, new.points = masked, [[point, chance, 0, len(masked)] for point, chance, *_ in new.points]
        new.about_staff |= any(finding.kind != "contact" for finding in erased)
