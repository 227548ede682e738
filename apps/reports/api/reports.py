from typing import Any, cast
from uuid import UUID

from django.db.models import BooleanField, Case, QuerySet, When
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, negotiation, serializers, views

from apps.accounts import downloads
from apps.accounts.access import TenantRequest
from apps.accounts.models import Role
from apps.surveys.gate import Audience

from .. import exports, reading
from ..models import Report
from ..presenting.beside import beside

READERS = (Role.TUTOR, Role.DIRECTOR, Role.UNIT)


class ReportSerializer(serializers.ModelSerializer[Report]):
    released = serializers.BooleanField(help_text="Whether its audience outside the evaluation unit can read it now.")

    class Meta:
        model = Report
        fields = ["id", "scope", "audience", "title", "term", "programme", "offering", "version", "released"]
        read_only_fields = fields


class Filters(serializers.Serializer[Any]):
    scope = serializers.ChoiceField(Report.Scope.choices, required=False)
    audience = serializers.ChoiceField(Audience.choices, required=False)
    term = serializers.UUIDField(required=False)
    offering = serializers.UUIDField(required=False)


def _with_release(reports: QuerySet[Report]) -> QuerySet[Report]:
    return reports.annotate(
        released=Case(When(reading.is_released(), then=True), default=False, output_field=BooleanField())
    )


@extend_schema(parameters=[Filters])
class ReportList(generics.ListAPIView[Report]):
    """The current reports that you may open."""

    # An administrator may ask too, and is shown none.
    roles = tuple(Role)
    serializer_class = ReportSerializer
    queryset = Report.objects.none()

    def get_queryset(self) -> QuerySet[Report]:
        wanted = Filters(data=self.request.query_params)
        wanted.is_valid(raise_exception=True)
        current = reading.visible(cast(TenantRequest, self.request).access).filter(
            state__in=[Report.State.DRAFT, Report.State.ISSUED]
        )
        return _with_release(current.filter(**wanted.validated_data)).order_by("pk")


class ReportDetail(views.APIView):
    roles = READERS

    @extend_schema(operation_id="reports_document", responses=OpenApiTypes.OBJECT)
    def get(self, request: Any, pk: UUID) -> HttpResponseBase:
        """The report's document, with its benchmark and the tutors' responses."""
        report = reading.open_report(request.access, pk)
        released = Report.objects.filter(reading.is_released(), pk=pk).exists()
        document = {"id": report.pk, "released": released, **report.document, **beside(report)}
        return exports.send(request.access, report, document, "export.document")


class AnyAccept(negotiation.DefaultContentNegotiation):
    """A client that asks for a PDF still gets its errors as JSON."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class ReportPdf(views.APIView):
    roles = READERS
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Any, pk: UUID) -> HttpResponseBase:
        return exports.pdf_response(request.access, pk)


class ReportSpreadsheet(ReportPdf):
    @extend_schema(responses={(200, downloads.TYPES["xlsx"]): OpenApiTypes.BINARY})
    def get(self, request: Any, pk: UUID) -> HttpResponseBase:
        return exports.spreadsheet_response(request.access, pk)
