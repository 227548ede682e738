"""The sentences behind a writing, as they are now."""

from django.db import transaction

from apps.accounts.digests import digest
from apps.nlp.sentences import APPROVED_TEXT, cleared, redaction_count

from ..documents import course_only, rulings, stamps
from ..models import Ruling, Writing

# The subject whose stamp is the institution's count of redactions at the last purge.
PURGED = "writings"


def texts_of(writing: Writing) -> dict[str, str] | None:
    """Each sentence's text by its key, or None if any was withheld, masked further or erased since.

    A draft's writing is drawn from the sentences as they stand, and a released one from them as they were approved.
    """
    keys = [key for theme in writing.themes for key in theme["sentences"]]
    rows = list(cleared().filter(pk__in=keys).values_list("pk", "masked", APPROVED_TEXT))
    clauses = {key: text for theme in writing.themes for key, text in theme.get("clauses", {}).items()}
    for texts in ({pk.hex: now for pk, now, _ in rows}, {pk.hex: then for pk, _, then in rows}):
        texts |= {key: text for key, text in clauses.items() if course_only.holds(texts.get(key, ""), text)}
        if digest([texts.get(key) for key in keys]) == writing.texts:
            return texts
    return None


def purge_due() -> bool:
    stored = Writing.objects.exists() or Ruling.objects.exclude(wording="").exists()
    return stored and bool(stamps.outdated({PURGED: str(redaction_count())}))


def purge() -> None:
    """Delete the writings, with their stored replies, and the rewordings that were drawn from text which is gone."""
    redactions = redaction_count()
    gone = [writing.pk for writing in Writing.objects.iterator() if texts_of(writing) is None]
    with transaction.atomic():
        rulings.lock()
        Writing.objects.filter(pk__in=gone).delete()
    rulings.purge()
    stamps.record({PURGED: str(redactions)})
