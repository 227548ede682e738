"""Words for somebody other than the person whose language is active."""

from contextlib import AbstractContextManager, nullcontext

from django.conf import settings
from django.utils import translation
from django.utils.functional import lazy
from django_scopes import get_scope
from django_stubs_ext import StrOrPromise

_filled = lazy(lambda message, values: str(message) % values, str)


def later(message: StrOrPromise, **values: object) -> StrOrPromise:
    """A lazy message with its placeholders, to be filled in once the reader is known."""
    return _filled(message, values)


def in_every_language(message: StrOrPromise) -> dict[str, str]:
    found = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            found[code] = str(message)
    return found


def in_readers_language(wordings: dict[str, str]) -> str:
    return wordings.get((translation.get_language() or settings.LANGUAGE_CODE)[:2], "")


def institutions_language() -> AbstractContextManager[None]:
    """For words that are stored, which must not depend on who happened to cause them. A file by itself has none."""
    institution = get_scope().get("institution")
    return translation.override(institution.language) if institution else nullcontext()
