"""Finding a name in all that students wrote, and erasing it for good."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from anyascii import anyascii
from django.db import transaction
from rapidfuzz.distance import OSA

from apps.accounts import audit
from apps.accounts.access import Access
from apps.jobs import queue
from apps.nlp import cleared, rewriting, waiting
from apps.nlp.engine.names.masking import MASKS
from apps.nlp.engine.text import fold
from apps.nlp.models import Rule
from apps.nlp.studies.erasure import erase_words
from apps.reports.building.kinds import REDACT
from apps.reports.models import CachedPdf, Complaint, Reply
from apps.reports.models.actions import Action
from apps.surveys import cells, gate
from apps.surveys.models import Answer

WORD = re.compile(r"(?<!\[)\b(?:[^\W\d_][\u0300-\u036f]*)+")
MOST_FORMS = 100
# What staff have typed.
FREE_TEXT = ((Reply, "text"), (Complaint, "note"), (Action, "text"), (Action, "owner"), (Action, "outcome"))


@dataclass(frozen=True)
class Form:
    """One way in which the name may be written, whatever its letter case and accents."""

    word: str
    answers: int
    example: str
    exact: bool


def search(access: Access, name: str) -> list[Form]:
    """Words like any word of the name: inflected, misspelt or in another alphabet. A person picks among them."""
    asked = {fold(word) for word in WORD.findall(name) if len(word) > 1}
    wanted = {anyascii(word) for word in asked}
    counts: Counter[str] = Counter()
    examples = {}
    alike: dict[str, bool] = {}
    for text in gate.unmasked_answers(access).values_list("text", flat=True).iterator(2000):
        for word in set(WORD.findall(text)):
            if word not in alike:
                alike[word] = any(_resembles(anyascii(fold(word)), part) for part in wanted)
            if alike[word]:
                counts[fold(word)] += 1
                place = text.index(word)
                examples[fold(word)] = (word, text[max(place - 60, 0) : place + len(word) + 60])
    audit.record(access.user, "unmasked.read", "name search", answers=counts.total())
    ranked = sorted(counts, key=lambda key: (key not in asked, -counts[key], key))[:MOST_FORMS]
    return [Form(examples[key][0], counts[key], examples[key][1], key in asked) for key in ranked]


def _resembles(word: str, part: str) -> bool:
    slips = 0 if len(part) < 4 else 1 if len(part) < 7 else 3
    return OSA.distance(word, part, score_cutoff=slips) <= slips or (len(part) > 3 and word.startswith(part))


@transaction.atomic
def erase(access: Access, words: Collection[str]) -> int:
    """Erase these words from every answer and all that was drawn from it. Returns the number of answers."""
    gone = {fold(word) for word in words}

    def places(text: str) -> list[re.Match[str]]:
        folded = fold(text)
        return [m for m in WORD.finditer(text) if fold(m.group()) in gone] if any(w in folded for w in gone) else []

    holding = {
        pk: o for pk, text, o in Answer.objects.values_list("pk", "text", waiting.OFFERING).iterator() if places(text)
    }
    for answer in Answer.objects.filter(pk__in=holding).select_for_update():
        mask = MASKS.get(answer.language, MASKS["en"])["name"]
        rewriting.rewrite(answer, [rewriting.Edit(*match.span(), mask) for match in places(answer.text)])
    for model, field in FREE_TEXT:
        for pk, text in model.objects.values_list("pk", field):
            if places(text):
                text = WORD.sub(lambda m: MASKS["en"]["name"] if fold(m.group()) in gone else m.group(), text)
                model.objects.filter(pk=pk).update(**{field: text})
    spared = Rule.objects.filter(kind=Rule.Kind.NEVER_MASK).values_list("pk", "text")
    Rule.objects.filter(pk__in=[pk for pk, text in spared if fold(text) in gone]).delete()
    erase_words(list(words))
    # A PDF may quote a tutor's response, which no document holds.
    CachedPdf.objects.all().delete()
    cleared.note_redaction()
    cells.touch(holding.values())
    queue.enqueue(REDACT, urgent=True)
    audit.record(access.user, "privacy.erase_name", answers=len(holding))
    return len(holding)
