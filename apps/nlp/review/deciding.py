"""The unit's decisions on sentences. Each takes effect at once, and outlives every re-run."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.surveys import cells, gate
from apps.surveys.models import Answer

from .. import cleared, judging, storing, waiting
from ..engine.names import masking
from ..engine.records import Override
from ..models import Correction, Decision, Sentence

Span = tuple[Sentence, int, int]
MASKING = (Decision.Action.MASK, Decision.Action.UNMASK)


def _lock(access: Access, answers: set[uuid.UUID]) -> dict[uuid.UUID, str]:
    """The answers' text. The lock keeps an analysis that is under way from overwriting what is decided."""
    locked = gate.unmasked_answers(access).filter(pk__in=answers).select_for_update(of=["self"]).order_by("pk")
    rows = list(locked.values_list("pk", "text", waiting.OFFERING))
    if len(rows) != len(answers):
        raise Refusal(_("Only a member of the evaluation unit who does not teach the offering can review it."))
    cells.touch(offering for *_rest, offering in rows)
    return {pk: text for pk, text, _offering in rows}


def decide(access: Access, *, sentences: Iterable[Sentence], action: str, reason: str = "") -> uuid.UUID:
    """Clear or withhold sentences, as one step."""
    return decide_spans(access, spans=[(s, s.start, s.end) for s in sentences], action=action, reason=reason)


@transaction.atomic
def decide_spans(access: Access, *, spans: Sequence[Span], action: str, reason: str = "") -> uuid.UUID:
    """Take one action on spans of sentences, as one step. Offsets are into the answer."""
    step, texts = uuid.uuid4(), _lock(access, {sentence.answer_id for sentence, *_span in spans})
    sentences = Sentence.objects.defer("reading", "vector").in_bulk([sentence.pk for sentence, *_span in spans])
    decisions = []
    for given, start, end in spans:
        sentence = sentences.get(given.pk)
        if sentence is None or not sentence.start <= start < end <= sentence.end:
            raise Refusal(_("This sentence has changed since the page was loaded. Look at it again."))
        if sentence.failed and action != Decision.Action.WITHHOLD:
            raise Refusal(_("The names in this sentence could not be masked, so it stays withheld."))
        decision = Decision(answer_id=sentence.answer_id, start=start, end=end, action=action, reason=reason)
        decision.user, decision.step = access.user, step
        decisions.append(decision)
        if action in MASKING:
            decision.before = sentence.findings
            _mask(sentence, texts[sentence.answer_id], sentence.findings, [decision])
    Decision.objects.bulk_create(decisions)
    _settle(sentences.values(), reanalyse=action in MASKING)
    audit.record(access.user, f"review.{action}", reason, sentences=[pk.hex for pk in list(sentences)[:100]])
    return step


def _mask(sentence: Sentence, text: str, before: list[dict[str, object]], decisions: Iterable[Decision]) -> None:
    own = text[sentence.start : sentence.end]
    overrides = [Override(d.start, d.end, d.action == Decision.Action.MASK) for d in decisions]
    findings = masking.apply_overrides(storing.findings(before), overrides, sentence.start, len(own))
    sentence.findings = [storing.finding_data(finding) for finding in findings]
    sentence.masked = masking.mask(own, findings, sentence.language)
    # These may hold the word that is now masked. The analysis that follows fills them in again.
    sentence.terms, sentence.forms, sentence.tags, sentence.words = [], [], [], []
    sentence.save(update_fields=["findings", "masked", "terms", "forms", "tags", "words"])


def _settle(sentences: Iterable[Sentence], *, reanalyse: bool) -> None:
    chosen = list(sentences)
    answers, decisions = {sentence.answer_id for sentence in chosen}, defaultdict(list)
    for decision in Decision.objects.filter(answer__in=answers):
        decisions[decision.answer_id].append(decision)
    outcomes, were_shown = defaultdict(list), False
    for sentence in chosen:
        were_shown |= sentence.state == Sentence.State.CLEAR
        judging.settle(sentence, decisions[sentence.answer_id])
        outcomes[sentence.state, sentence.risk].append(sentence.pk)
    for (state, risk), keys in outcomes.items():
        Sentence.objects.filter(pk__in=keys).update(state=state, risk=risk)
    if were_shown:
        cleared.note_redaction()
    if reanalyse:
        Answer.objects.filter(pk__in=answers).update(analysed="")


def last_step(access: Access) -> QuerySet[Decision]:
    own = Decision.objects.filter(user=access.user, answer__in=gate.unmasked_answers(access)).exclude(step=None)
    return own.filter(step=own.values_list("step", flat=True).last())


@transaction.atomic
def undo(access: Access, *, step: uuid.UUID) -> None:
    """Take back one of the user's own steps."""
    undone = list(Decision.objects.filter(step=step, user=access.user))
    texts = _lock(access, {decision.answer_id for decision in undone})
    Decision.objects.filter(pk__in=[decision.pk for decision in undone]).delete()
    by_answer = defaultdict(list)
    for decision in undone:
        by_answer[decision.answer_id].append(decision)
    sentences = []
    for sentence in Sentence.objects.filter(answer__in=texts).defer("reading", "vector"):
        if own := [d for d in by_answer[sentence.answer_id] if d.overlaps(sentence.start, sentence.end)]:
            sentences.append(sentence)
            if own[0].action in MASKING and not sentence.failed:
                later = Decision.objects.filter(
                    answer=sentence.answer_id, action__in=MASKING, created_at__gt=own[0].created_at
                )
                _mask(sentence, texts[sentence.answer_id], own[0].before, later)
    _settle(sentences, reanalyse=any(decision.action in MASKING for decision in undone))
    audit.record(access.user, "review.undo", sentences=[sentence.pk.hex for sentence in sentences[:100]])


@transaction.atomic
def correct(access: Access, *, sentence: Sentence, labels: dict[str, object]) -> None:
    """Put labels right. `labels` maps some of `Correction.FIELDS` to their values."""
    _lock(access, {sentence.answer_id})
    where = {"answer_id": sentence.answer_id, "start": sentence.start, "end": sentence.end}
    Correction.objects.filter(field__in=labels, **where).delete()
    corrections = Correction.objects.bulk_create(
        Correction(field=field, value=value, user=access.user, **where) for field, value in labels.items()
    )
    judging.correct(sentence, corrections)
    sentence.save(
        update_fields=["sentiment", "confidence", "positive", "suggestion", "about_staff", "aspects", "dropped"]
    )
    if labels.get("about_staff"):
        cleared.note_redaction()
    audit.record(access.user, "review.correct", ", ".join(labels), sentences=[sentence.pk.hex])
