"""A report's document as it may be read now."""

import json

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.nlp.sentences import redaction_count

from ..models import Report
from .redaction import checked


class NotReady(Refusal):
    """An outline's offering has been cut into other cells, and its new reports are still to come."""


def with_document(report: Report) -> Report:
    """An outline's is composed from its own cells, for which the gate has opened, and is not stored."""
    if not report.outline:
        return checked(report)
    from apps.nlp.analysis import upgrade

    from . import class_reports, programme_reports

    report.redactions = redaction_count()
    built = (class_reports if report.offering_id else programme_reports).composed(report)
    if built is None:
        raise NotReady(_("This report is being brought up to date. Open it again in a moment."))
    # Just as it would come back from the database, and with nothing in common with any other.
    report.document, report.sources = json.loads(json.dumps(built.report.document)), built.report.sources
    if earlier := upgrade.earlier_models(report.cells.all()):
        # Only their digests are stored, and those cover the encoder too.
        report.document["method"] |= {"encoder": "", "heads": ", ".join(earlier)}
    return report
