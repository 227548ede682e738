"""The words for a comparison's codes, the same on a page and in a spreadsheet."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from ..documents.material import Document
from ..notation import figure, percent
from .results import Coverage

WORDS = {
    "rose": _("Rose"),
    "fell": _("Fell"),
    "noise": _("May be chance"),
    "unlike": _("Not analysed alike"),
    "thin": _("Too few results to say"),
    "shown": _("No answers"),
    "pending": _("No released results"),
    "silent": _("No responses"),
    "absent": _("Not offered"),
    "tutor": _("Change of tutor"),
    "questionnaire": _("Change of questionnaire"),
    "name": _("Renamed"),
    "attention": _("Needs attention"),
    "watch": _("Worth watching"),
    "came": pgettext_lazy("points", "New"),
    "stayed": pgettext_lazy("points", "Still said"),
    "went": pgettext_lazy("points", "Faded"),
    "open": pgettext_lazy("action", "Planned"),
    "overdue": pgettext_lazy("action", "Overdue"),
    "done": pgettext_lazy("action", "Done"),
}
SIGNS = {"tutor": "†", "questionnaire": "‡", "name": "§"}


def words(code: str) -> str:
    return str(WORDS[code]) if code else ""


def too_few(coverage: Coverage) -> str:
    return _("Too few results: %(shown)d of about %(expected)d offerings") % {
        "shown": coverage.offerings,
        "expected": coverage.expected,
    }


def reason(found: Document) -> str:
    sentences = {
        "fell": _("%(measure)s: fell from %(reference)s to %(value)s."),
        "low": _("%(measure)s: %(value)s, which is below the middle of the scale."),
        "below": _("%(measure)s: %(value)s, against %(reference)s in the other modules."),
        "under": _("%(measure)s: %(value)s, which is below the limit of %(reference)s."),
        "grew": _("“%(measure)s”: rose from %(reference)s to %(value)s of those who commented."),
        "rate": _("The response rate is %(value)s, which is below the limit of %(reference)s."),
    }
    written = percent if found["kind"] in ("grew", "rate") else figure
    figures = {name: written(found[name]) for name in ("value", "reference")}
    said = str(sentences[found["kind"]]) % (figures | {"measure": found["measure"]})
    if found["kind"] == "fell" and "limit" in found:
        said += " " + _("The limit is a fall of %(limit)s.") % {"limit": figure(found["limit"])}
    return said
