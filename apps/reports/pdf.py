"""Pages on paper: as a PDF, or as one HTML file that needs nothing else."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy
from django_scopes import get_scope

from apps.accounts.errors import Refusal


@cache
def _stylesheet(name: str) -> SafeString:
    return mark_safe(Path(str(finders.find(name))).read_text(encoding="utf-8"))


def standalone(template: str, context: dict[str, Any]) -> str:
    """Render a template that extends paper.html. `stylesheets` in the context names further static files."""
    institution = get_scope().get("institution")
    paper = {
        "paper": True,
        "institution": institution,
        "logo": b64encode(institution.logo).decode() if institution else "",
        "styles": [
            _stylesheet(name) for name in ("gnomi.css", "stacks.css", *context.get("stylesheets", ()), "paper.css")
        ],
    }
    return render_to_string(template, paper | context)


def _printed(template: str, context: dict[str, Any]) -> str:
    return standalone(template, context | {"pdf": True})


def digest(template: str, context: dict[str, Any]) -> str:
    """Of the page that `render` would print, at a small part of its cost."""
    return hashlib.blake2b(_printed(template, context).encode(), digest_size=16).hexdigest()


def render(template: str, context: dict[str, Any]) -> bytes:
    try:
        from weasyprint import HTML
        from weasyprint.urls import URLFetcher
    except OSError as error:
        raise Refusal(gettext_lazy("PDFs need the Pango library. `gnomi doctor` says how to install it.")) from error

    # All that a page needs is inside it, so no file or host is ever fetched.
    fetcher = URLFetcher(allowed_protocols={"data"})
    return HTML(string=_printed(template, context), url_fetcher=fetcher).write_pdf()
