from dataclasses import fields, is_dataclass
from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import views

from apps.accounts.models import Role

from ..comparing import printing
from ..comparing.comments import TONES
from ..comparing.documents import KINDS, Comparison
from ..comparing.periods import Period
from .reports import AnyAccept

PARAMETERS = [
    OpenApiParameter("kind", str, enum=list(KINDS), description="The default is `attention`."),
    OpenApiParameter("of", OpenApiTypes.UUID, description="A school, programme or module. The default is all yours."),
    OpenApiParameter("period", OpenApiTypes.UUID, description="An academic year or a term."),
    OpenApiParameter("against", OpenApiTypes.UUID, description="An earlier period of the same kind."),
    OpenApiParameter("measure", str, description="A measure's `key`, such as `overall-5` or `criticised:Workload`."),
    OpenApiParameter("module", OpenApiTypes.UUID, many=True, description="The modules to set side by side."),
    OpenApiParameter("aspect", str, description="For `sentences`."),
    OpenApiParameter("tone", str, enum=list(TONES), description="For `sentences`."),
    OpenApiParameter("released", bool, description="For the evaluation unit: only what directors see."),
    OpenApiParameter("as", str, enum=list(printing.FILES), description="A file in place of JSON."),
]


def _plain(value: Any) -> Any:
    if isinstance(value, Period):
        return {"id": value.key, "name": value.name}
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


class ComparisonDetail(views.APIView):
    roles = (Role.DIRECTOR, Role.UNIT)
    content_negotiation_class = AnyAccept

    @extend_schema(operation_id="comparisons_document", parameters=PARAMETERS, responses=OpenApiTypes.OBJECT)
    def get(self, request: Any) -> HttpResponseBase:
        """A comparison across modules and years, summed from the results that you may see."""
        query = request.query_params
        if query.get("as", "pdf") not in printing.FILES:
            raise Http404
        document = Comparison(request.access, query.get("kind", "attention"), query).document()
        what = printing.FILES[query["as"]](document) if "as" in query else _plain(document)
        return printing.send(request.access, document, what)
