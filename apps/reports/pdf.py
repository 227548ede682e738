"""Pages on paper: as a PDF, or as one HTML file that needs nothing else."""

import hashlib
import re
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

# A word of so many letters may break anywhere. The first is longer than ordinary words, and static/stacks.js has it
# for pages. The others are tried in turn while a table is wider than the paper.
LONG_WORDS = (24, 16, 11)


def _with_long_words_marked(page: str, letters: int) -> str:
    """If every word could break, a narrow column would break ordinary ones too. See stacks.css."""
    markup, word = r"<(style|title|svg)\b.*?</\1>|<[^>]*>", rf"(?:&#?\w+;|[^ \t\r\n<&]){{{letters},}}"
    return re.sub(
        f"{markup}|(?P<word>{word})",
        lambda found: f'<span class="long-word">{found[0]}</span>' if found["word"] else found[0],
        page,
        flags=re.DOTALL,
    )


@cache
def _stylesheet(name: str) -> SafeString:
    return mark_safe(Path(str(finders.find(name))).read_text(encoding="utf-8"))


def standalone(template: str, context: dict[str, Any], letters: int = LONG_WORDS[0]) -> str:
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
    return _with_long_words_marked(render_to_string(template, paper | context), letters)


def digest(template: str, context: dict[str, Any]) -> str:
    """Of the page that `render` would print, at a small part of its cost."""
    return hashlib.blake2b(standalone(template, context | {"pdf": True}).encode(), digest_size=16).hexdigest()


def _too_wide(page: Any) -> bool:
    # WeasyPrint has no public way to the boxes that it laid out.
    sheet = page._page_box
    edge = sheet.content_box_x() + sheet.width
    cells = (box for box in sheet.descendants() if box.element_tag in ("th", "td") and hasattr(box, "colspan"))
    return any(cell.border_box_x() + cell.border_width() > edge + 2 for cell in cells)


def laid_out(template: str, context: dict[str, Any]) -> Any:
    """The pages, as a WeasyPrint document."""
    try:
        from weasyprint import HTML
        from weasyprint.urls import URLFetcher
    except OSError as error:
        raise Refusal(gettext_lazy("PDFs need the Pango library. `gnomi doctor` says how to install it.")) from error

    # All that a page needs is inside it, so no file or host is ever fetched.
    fetcher = URLFetcher(allowed_protocols={"data"})
    for letters in LONG_WORDS:
        document = HTML(string=standalone(template, context | {"pdf": True}, letters), url_fetcher=fetcher).render()
        if not any(map(_too_wide, document.pages)):
            break
    return document


def render(template: str, context: dict[str, Any]) -> bytes:
    return laid_out(template, context).write_pdf()
