"""All that a report's page, PDF and standalone file show. They share one template."""

from typing import Any

from django.utils.translation import get_language

from apps.accounts.models import Institution
from apps.nlp.engine.records import LANGUAGES

from ..documents.material import Document
from . import comments, ratings


def context(
    document: Document, institution: Institution | None = None, beside: Document | None = None
) -> dict[str, Any]:
    """`beside` holds what is shown with a stored report but is not frozen in it: see `beside.py`."""
    beside = beside or {}
    language = (get_language() or "")[:2]
    totals = ratings.totals(document, institution, beside.get("benchmark"))
    return beside | {
        "stylesheets": ["report.css"],
        "document": document,
        "letters": bool(institution and institution.show_letters),
        "totals": totals,
        "overall": next((total for total in totals if total["key"] == "overall"), None),
        "groups": ratings.groups(document, institution),
        "plane": ratings.plane(totals, institution),
        "keep": comments.themes(document, document["keep"], "keep"),
        "change": comments.themes(document, document["change"], "change"),
        "split": comments.split(document["sentiment"]),
        "aspects": comments.aspects(document),
        "sections": comments.sections(document, language if language in LANGUAGES else document["language"]),
    }
