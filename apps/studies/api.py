"""Both analyses over the API. Requests go through the pages' forms, and replies are the pages' documents."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from apps.accounts import audit, downloads
from apps.accounts.models import Role
from apps.nlp.engine.drivers.path_model import SCHEMES
from apps.nlp.engine.records import LANGUAGES, MOODS

from . import runs, views, visibility
from .drivers.document import drivers_document
from .forms import DriversForm, StudyForm
from .models import DriverAnalysis, TopicStudy
from .topics import labels, reuse
from .topics.document import study_document
from .visibility import Sight


def _keys() -> serializers.ListField:
    return serializers.ListField(child=serializers.UUIDField(), required=False, help_text="Keys. None means all.")


class AnalysisState(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    state = serializers.CharField(help_text="queued, running, done, failed or cancelled")
    percent = serializers.IntegerField()
    error = serializers.CharField()
    ready = serializers.BooleanField(help_text="Whether it has results to show.")
    outdated = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class StudyRequest(serializers.Serializer):
    name = serializers.CharField()
    surveys, questions, years = _keys(), _keys(), _keys()
    frozen = serializers.UUIDField(required=False, help_text="A frozen model to apply.")
    language = serializers.CharField(required=False, help_text=f"One of {', '.join(LANGUAGES)}.")
    most_topics = serializers.IntegerField(required=False)
    seed = serializers.IntegerField(required=False)


class DriversRequest(serializers.Serializer):
    name = serializers.CharField()
    programme = serializers.UUIDField(required=False)
    for_directors = serializers.BooleanField(required=False)
    years = _keys()
    rating = serializers.CharField(required=False, help_text="overall or all")
    aspects = serializers.ListField(child=serializers.UUIDField(), required=False, help_text="To use as the topics.")
    reference_topic = serializers.CharField(required=False, help_text="other, a default topic, or an aspect's key")
    reference_mood = serializers.ChoiceField(MOODS, required=False)
    published = serializers.BooleanField(required=False)
    scheme = serializers.ChoiceField(SCHEMES, required=False)
    seed = serializers.IntegerField(required=False)


class AudienceChoice(serializers.Serializer):
    audience = serializers.CharField(help_text="students, teachers or parents")


class TopicCount(AudienceChoice):
    topics = serializers.IntegerField()


class TopicLabel(AudienceChoice):
    topic = serializers.IntegerField(required=False, help_text="Its number, from 1, which a run may change.")
    key = serializers.CharField(required=False, help_text="Its key, which stays with it. This counts before `topic`.")
    name = serializers.CharField(allow_blank=True)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if not data.keys() & {"topic", "key"}:
            raise serializers.ValidationError({"topic": "Give the topic's number or its key."})
        return data


class AsideLabel(AudienceChoice):
    id = serializers.CharField(help_text="From `labels_aside`.")
    key = serializers.CharField(allow_null=True, help_text="The key of the topic to give it to, or null to discard it.")


class Freezing(AudienceChoice):
    id = serializers.UUIDField(read_only=True)
    name = serializers.CharField()


def _valid(serializer: type[serializers.Serializer], request: Any) -> dict[str, Any]:
    checked = serializer(data=request.data)
    checked.is_valid(raise_exception=True)
    return checked.validated_data


class Analyses(viewsets.GenericViewSet):
    kind: Any
    form: type[StudyForm | DriversForm]
    asked: type[serializers.Serializer]
    document: Callable[..., dict[str, Any]]
    export: str
    serializer_class = AnalysisState
    lookup_value_converter = "uuid"

    def get_queryset(self) -> Any:
        return self.kind.objects.none()

    def list(self, request: Any) -> Response:
        sight = Sight(request.access)
        analyses: Any = visibility.every(sight, self.kind)
        rows = visibility.standings(sight, self.paginate_queryset(analyses) or [])
        return self.get_paginated_response(AnalysisState(rows, many=True).data)

    def create(self, request: Any) -> Response:
        form = self.form(request.access, _valid(self.asked, request))
        if not form.is_valid():
            raise serializers.ValidationError({name: [*errors] for name, errors in form.errors.items()})
        return self.state(request, form.start().pk, status.HTTP_202_ACCEPTED)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def retrieve(self, request: Any, pk: UUID) -> HttpResponseBase:
        sight = Sight(request.access)
        analysis = visibility.find(sight, self.kind, pk)
        document = self.document(sight, analysis)
        if document.get("audiences"):
            audit.record(request.user, "topic_study.read", analysis)
        # Until there are results, a client is only asking how far the work has come.
        return (
            downloads.send(request.access, document, self.export, analysis) if document["ready"] else Response(document)
        )

    def destroy(self, request: Any, pk: UUID) -> Response:
        runs.delete(request.access, visibility.changeable(request.access, self.kind, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    @action(detail=True)
    def pdf(self, request: Any, pk: UUID) -> HttpResponseBase:
        return views.as_pdf(request.access, self.kind, pk)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Any, pk: UUID) -> Response:
        runs.cancel(visibility.changeable(request.access, self.kind, pk))
        return self.state(request, pk)

    @extend_schema(request=None, responses={202: AnalysisState})
    @action(detail=True, methods=["post"])
    def run(self, request: Any, pk: UUID) -> Response:
        runs.run(request.access, visibility.changeable(request.access, self.kind, pk))
        return self.state(request, pk, status.HTTP_202_ACCEPTED)

    def state(self, request: Any, pk: UUID, code: int = status.HTTP_200_OK) -> Response:
        sight = Sight(request.access)
        return Response(AnalysisState(visibility.standing(sight, visibility.find(sight, self.kind, pk))).data, code)


@extend_schema_view(create=extend_schema(request=StudyRequest, responses={202: AnalysisState}))
class TopicStudies(Analyses):
    """Topic studies, for the evaluation unit."""

    roles = (Role.UNIT,)
    kind, form, asked, export = TopicStudy, StudyForm, StudyRequest, "export.study"
    document = staticmethod(study_document)

    @extend_schema(request=TopicCount, responses={202: AnalysisState})
    @action(detail=True, methods=["post"])
    def topics(self, request: Any, pk: UUID) -> Response:
        """Fit one audience again, with another number of topics from its curve."""
        data = _valid(TopicCount, request)
        model = visibility.audience_model(request.access, pk, data["audience"])
        runs.choose_topics(request.access, model, data["topics"])
        return self.state(request, pk, status.HTTP_202_ACCEPTED)

    @extend_schema(request=TopicLabel)
    @action(detail=True, methods=["post"])
    def label(self, request: Any, pk: UUID) -> Response:
        """Label a topic, or with an empty name, leave it unlabelled."""
        data = _valid(TopicLabel, request)
        model = visibility.audience_model(request.access, pk, data["audience"])
        labels.label(model, data.get("key") or labels.key_of(model, data["topic"]), data["name"])
        return self.state(request, pk)

    @extend_schema(request=AsideLabel)
    @action(detail=True, methods=["post"])
    def aside(self, request: Any, pk: UUID) -> Response:
        """Place or discard a label that was set aside because a run did not find its topic again."""
        data = _valid(AsideLabel, request)
        model = visibility.audience_model(request.access, pk, data["audience"])
        if data["key"] is None:
            labels.discard_aside(model, data["id"])
        else:
            labels.place_aside(model, data["id"], data["key"])
        return self.state(request, pk)

    @extend_schema(request=Freezing, responses={201: Freezing})
    @action(detail=True, methods=["post"])
    def freeze(self, request: Any, pk: UUID) -> Response:
        """Freeze one audience's model, to apply to later years."""
        data = _valid(Freezing, request)
        frozen = reuse.freeze(
            request.access, visibility.audience_model(request.access, pk, data["audience"]), data["name"]
        )
        return Response(Freezing(frozen).data, status.HTTP_201_CREATED)


@extend_schema_view(create=extend_schema(request=DriversRequest, responses={202: AnalysisState}))
class Drivers(Analyses):
    """What goes with satisfaction, for the evaluation unit and for directors of programmes."""

    roles = (Role.UNIT, Role.DIRECTOR)
    kind, form, asked, export = DriverAnalysis, DriversForm, DriversRequest, "export.drivers"
    document = staticmethod(drivers_document)
