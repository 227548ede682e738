"""The sentences behind a writing, as they are now."""

from apps.nlp import cleared
from apps.nlp.inputs import digest

from ..models import Writing


def texts_of(writing: Writing) -> dict[str, str] | None:
    """Each sentence's text by its key, or None if any was withheld, masked further or erased since."""
    keys = [key for theme in writing.themes for key in theme["sentences"]]
    texts = {pk.hex: text for pk, text in cleared.sentences().filter(pk__in=keys).values_list("pk", "masked")}
    return texts if digest([texts.get(key) for key in keys]) == writing.texts else None


def purge() -> None:
    """Delete the writings, with their stored replies, that were drawn from text which is gone."""
    Writing.objects.filter(pk__in=[w.pk for w in Writing.objects.iterator() if texts_of(w) is None]).delete()
