"""Both analyses as PDFs. None is kept, so a sentence that is withheld later is in no stored file."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponseBase

from apps.accounts import audit, downloads
from apps.accounts.access import Access
from apps.nlp.models.studies import DriverAnalysis, TopicStudy
from apps.nlp.studies.visibility import Sight
from apps.reports import pdf

from . import diagram, drivers_document, lookup, topic_document
from .charts import with_charts


def study_pdf(access: Access, key: UUID) -> HttpResponseBase:
    sight = Sight(access)
    study = lookup.find(sight, TopicStudy, key)
    document = _ready(topic_document.document(sight, study))
    audit.record(access.user, "topic_study.read", study)
    file = _file("studies/study_paper.html", document, audiences=[*map(with_charts, document["audiences"])])
    return downloads.send(access, file, "export.study", study)


def drivers_pdf(access: Access, key: UUID) -> HttpResponseBase:
    sight = Sight(access)
    analysis = lookup.find(sight, DriverAnalysis, key)
    document = _ready(drivers_document.document(sight, analysis))
    file = _file("studies/drivers_paper.html", document, diagram=diagram.layout(document["result"]))
    return downloads.send(access, file, "export.drivers", analysis)


def _ready(document: dict[str, Any]) -> dict[str, Any]:
    if not document["ready"]:
        raise Http404
    return document


def _file(template: str, document: dict[str, Any], **context: Any) -> downloads.File:
    content = pdf.render(template, {"document": document, "stylesheets": ["studies.css"], **context})
    return downloads.File(document["name"], "pdf", content)
