"""Both analyses as PDFs. None is kept, so a sentence that is withheld later is in no stored file."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse

from apps.accounts import audit
from apps.accounts.access import Access
from apps.nlp.models.studies import DriverAnalysis, TopicStudy
from apps.nlp.studies.visibility import Sight
from apps.reports import pdf

from . import diagram, drivers_document, lookup, topic_document
from .charts import with_charts


def study_pdf(access: Access, key: UUID) -> HttpResponse:
    sight = Sight(access)
    study = lookup.find(sight, TopicStudy, key)
    document = _ready(topic_document.document(sight, study))
    audit.record(access.user, "topic_study.read", study)
    return _reply("studies/study_paper.html", document, audiences=[*map(with_charts, document["audiences"])])


def drivers_pdf(access: Access, key: UUID) -> HttpResponse:
    sight = Sight(access)
    document = _ready(drivers_document.document(sight, lookup.find(sight, DriverAnalysis, key)))
    return _reply("studies/drivers_paper.html", document, diagram=diagram.layout(document["result"]))


def _ready(document: dict[str, Any]) -> dict[str, Any]:
    if not document["ready"]:
        raise Http404
    return document


def _reply(template: str, document: dict[str, Any], **context: Any) -> HttpResponse:
    content = pdf.render(template, {"document": document, "stylesheets": ["studies.css"], **context})
    return pdf.response(content, document["name"])
