"""Both analyses as PDFs. None is kept, so a sentence that is withheld later is in no stored file."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponseBase

from apps.accounts import audit, downloads
from apps.accounts.access import Access
from apps.reports import pdf

from . import visibility
from .drivers import diagram
from .drivers.document import drivers_document
from .models import DriverAnalysis, TopicStudy
from .topics.charts import with_charts
from .topics.document import study_document
from .visibility import Sight


def study_pdf(access: Access, key: UUID) -> HttpResponseBase:
    sight = Sight(access)
    study = visibility.find(sight, TopicStudy, key)
    document = _ready(study_document(sight, study))
    audit.record(access.user, "topic_study.read", study)
    file = _file("studies/topics/paper.html", document, audiences=[*map(with_charts, document["audiences"])])
    return downloads.send(access, file, "export.study", study)


def drivers_pdf(access: Access, key: UUID) -> HttpResponseBase:
    sight = Sight(access)
    analysis = visibility.find(sight, DriverAnalysis, key)
    document = _ready(drivers_document(sight, analysis))
    file = _file("studies/drivers/paper.html", document, diagram=diagram.layout(document["result"]))
    return downloads.send(access, file, "export.drivers", analysis)


def _ready(document: dict[str, Any]) -> dict[str, Any]:
    if not document["ready"]:
        raise Http404
    return document


def _file(template: str, document: dict[str, Any], **context: Any) -> downloads.File:
    content = pdf.render(template, {"document": document, "stylesheets": ["studies.css"], **context})
    return downloads.File(document["name"], "pdf", content)
