"""The unit's decisions on sentences."""

import uuid
from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.surveys import cells, gate

from .. import cleared, judging, waiting
from ..models import Decision, Sentence


@transaction.atomic
def decide(access: Access, *, sentences: Iterable[Sentence], action: str, reason: str = "") -> uuid.UUID:
    """Clear or withhold sentences, as one step."""
    step, chosen = uuid.uuid4(), list(sentences)
    keys = {sentence.answer_id for sentence in chosen}
    # The lock keeps an analysis that is under way from overwriting the result.
    answers = gate.unmasked_answers(access).filter(pk__in=keys).select_for_update(of=["self"])
    offerings = dict(answers.values_list("pk", waiting.OFFERING))
    if offerings.keys() != keys:
        raise Refusal(_("Only a member of the evaluation unit who does not teach the offering can review it."))
    for sentence in chosen:
        where = {"answer_id": sentence.answer_id, "start": sentence.start, "end": sentence.end}
        Decision.objects.create(**where, action=action, reason=reason, user=access.user, step=step)
        judging.settle(sentence, Decision.objects.filter(answer=sentence.answer_id))
        sentence.save(update_fields=["state", "risk"])
    if action == Decision.Action.WITHHOLD:
        cleared.note_redaction()
    cells.touch(offerings.values())
    audit.record(access.user, f"review.{action}", sentences=len(chosen))
    return step
