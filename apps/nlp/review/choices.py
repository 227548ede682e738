"""What a press on a card does, to its sentence and to the others with the same word.

The card may be older than a colleague's decision. A press that hides is then still done, and one that shows is refused.
"""

import re
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from apps.accounts.access import Access
from apps.accounts.open_tabs import Clash

from ..models import Decision, Sentence
from . import captions, decisions, queue

SHOWING = ("clear", "not_a_name", "unmask")


@dataclass(frozen=True)
class Press:
    """`shown` is the card's version, and `others` the sentences that its box stood for, if that was ticked."""

    action: str
    detail: str
    shown: str
    others: set[UUID]


@dataclass(frozen=True)
class Left:
    """How many of the others it did not reach."""

    decided: int
    without_the_word: int


@transaction.atomic
def take(access: Access, *, share: QuerySet[Sentence], sentence: Sentence, press: Press) -> Left:
    chosen = share.filter(pk__in=[sentence.pk, *press.others])
    decisions.lock(access, {sentence.answer_id, *chosen.values_list("answer", flat=True)})
    now = chosen.select_related("answer").in_bulk()
    sentence = _as_shown(now.pop(sentence.pk, None), press)
    others = list(now.values())
    if others and press.action in SHOWING:
        waiting = set(queue.alike(chosen, sentence))
        others = [one for one in others if one.pk in waiting]
    reached = len(others)
    if press.action == "clear":
        decisions.decide(access, sentences=[sentence, *others], action=press.action)
    elif press.action == "withhold" and press.detail in captions.REASONS:
        decisions.decide(access, sentences=[sentence, *others], action=press.action, reason=press.detail)
    elif press.action == "not_a_name" and queue.doubts(sentence):
        spans = [span for one in (sentence, *others) for span in queue.doubts(one)]
        decisions.decide_spans(access, spans=spans, action=Decision.Action.UNMASK)
    elif press.action in Decision.MASKING and (span := re.fullmatch(r"(\d{1,6}):(\d{1,6})", press.detail)):
        start, end = int(span[1]), int(span[2])
        word, masked = sentence.answer.text[start:end], press.action == Decision.Action.UNMASK
        spans = [span for one in others for span in queue.places_of(word, one, masked=masked)]
        decisions.decide_spans(access, spans=[(sentence, start, end), *spans], action=press.action)
        reached = len({one.pk for one, *_span in spans})
    else:
        raise Http404
    return Left(len(press.others) - len(others), len(others) - reached)


def _as_shown(sentence: Sentence | None, press: Press) -> Sentence:
    """The sentence, unless the press rests on what is no longer so."""
    changed = _("Nothing was done: that sentence was changed after you opened the page. Look at it again.")
    if sentence is None:
        raise Clash(changed)
    withheld = sentence.state == Sentence.State.WITHHELD
    if not (press.shown or withheld):
        return sentence
    then, now = press.shown.partition(":"), queue.version(sentence).partition(":")
    if press.action in SHOWING and then != now:
        if withheld:
            raise Clash(_("Nothing was done: that sentence was withheld after you opened the page, and stays so."))
        if sentence.state != Sentence.State.FLAGGED and press.action == "clear":
            raise Clash(_("Nothing was done: that sentence was already cleared after you opened the page."))
        raise Clash(changed)
    if press.action == Decision.Action.MASK and then[0] not in ("", now[0]):
        raise Clash(changed)
    return sentence
