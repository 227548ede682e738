from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Erase, Place, TenantModel, User, peoples_text
from apps.surveys.gate import Audience
from apps.surveys.models import Cell, Class, Offering, Programme, Teaching, Term, Tutor


class Report(TenantModel):
    """A document for one scope and audience. Open one only through `access.py`."""

    class Scope(models.TextChoices):
        CLASS = "class", _("Class")
        MODULE = "module", _("Module")
        PROGRAMME = "programme", _("Programme")
        INSTITUTION = "institution", _("Institution")

    class State(models.TextChoices):
        # A draft follows the data and is the unit's alone. Issuing freezes it.
        DRAFT = "draft", _("Draft")
        ISSUED = "issued", _("Issued")
        SUPERSEDED = "superseded", _("Replaced")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    CURRENT = (State.DRAFT, State.ISSUED)

    scope = models.CharField(max_length=12, choices=Scope)
    audience = models.CharField(max_length=12, choices=Audience)
    term = models.ForeignKey(Term, models.PROTECT, related_name="reports", db_index=False)
    programme = models.ForeignKey(Programme, models.CASCADE, null=True, related_name="reports")
    offering = models.ForeignKey(Offering, models.CASCADE, null=True, related_name="reports")
    class_group = models.ForeignKey(Class, models.CASCADE, null=True, related_name="reports")
    # The one tutor who may read it: of a class report, or of the summary of a module that nobody else teaches.
    tutor = models.ForeignKey(Tutor, models.CASCADE, null=True, related_name="reports")
    # Scope, audience and subject in one: the versions of a report share it.
    series = models.CharField(max_length=120)
    title = peoples_text(models.CharField(max_length=600), Place.CATALOGUE, Erase.NEVER)

    state = models.CharField(max_length=12, choices=State, default=State.DRAFT)
    version = models.PositiveIntegerField(default=0)
    built_at = models.DateTimeField(auto_now_add=True)
    issued_at = models.DateTimeField(null=True)
    announced = models.BooleanField(default=False)

    # A draft whose document is only its heading until it is opened: see `documents/outlines.py`.
    outline = models.BooleanField(default=False)

    cells = models.ManyToManyField(Cell, related_name="reports")
    # Kept apart from `cells`, so that a report whose cell was cut again opens for nobody.
    cell_count = models.PositiveIntegerField()
    # A digest of the document and its cells, as built.
    digest = models.CharField(max_length=32)
    # The institution's count of redactions when the document's text was last checked.
    redactions = models.PositiveIntegerField(default=0)
    # The key of the sentence behind each entry of the document's `sentences`. These never leave the server.
    sources = models.JSONField(default=list)
    # The keys of the writings that it carries or waits for, so that they are known without its document.
    writings = models.JSONField(default=list)
    # Its sentences, and the themes and quotes drawn from them, follow their sources: see `redaction.checked`.
    document = peoples_text(
        models.JSONField(),
        Place.REPORTS,
        at=(
            *("sections.written.statements.text", "aspects.name"),
            *("sentences.aspects", "sentences.praised", "sentences.criticised"),
            *("choices.labels", "choices.wordings.*.labels"),
            # An institution words its own points.
            *("keep.label", "change.label", "sections.themes.label", "sections.summary"),
            *("keep.labels", "change.labels", "sections.themes.labels", "sections.written.statements.theme"),
        ),
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["series", "state"], condition=Q(state__in=["draft", "issued"]), name="one_current_report"
            )
        ]
        indexes = [models.Index(fields=["series"])]

    def __str__(self) -> str:
        return self.title

    @classmethod
    def outward(cls, **which: object) -> models.QuerySet["Report"]:
        """Those that are for readers outside the unit."""
        return cls.objects.filter(**which).exclude(audience=Audience.UNIT)


def taught_alone() -> Q:
    """The condition on a report that nobody but its tutor is confirmed as teaching its offering."""
    confirmed = Teaching.objects.filter(class_group__offering=OuterRef("offering"), status=Teaching.Status.CONFIRMED)
    return Q(~Exists(confirmed.exclude(tutor=OuterRef("tutor"))))


class CachedPdf(TenantModel):
    report = models.ForeignKey(Report, models.CASCADE, related_name="pdfs")
    # Its language, and a digest of the page that it was made from.
    key = models.CharField(max_length=64)
    content = peoples_text(models.BinaryField(), Place.REPORTS, Erase.APART)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "key"], name="one_pdf_a_key")]


class Build(TenantModel):
    """The inputs from which a subject's reports were last built. They are stale once those differ."""

    subject = models.CharField(max_length=120)
    stamp = models.CharField(max_length=32)
    # A long build is not repeated at once, so that reviewing does not keep a worker busy with it.
    rest_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "institution"], name="one_build_a_subject")]


class Benchmark(TenantModel):
    """What tutors compare themselves with. It is fixed once, so no two states of it can be subtracted."""

    programme = models.ForeignKey(Programme, models.CASCADE, related_name="benchmarks")
    term = models.ForeignKey(Term, models.CASCADE, related_name="benchmarks")
    # [{"key": a dimension or "overall", "points": 5, "first": 1, "mean": 4.1}]
    figures = models.JSONField()
    # The mean of each question, by its key. None until they are fixed too.
    questions = models.JSONField(null=True)
    # The dimension that each question was in, by its key, where that is known.
    placed = models.JSONField(default=dict)
    cells = models.ManyToManyField(Cell, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["programme", "term"], name="one_benchmark_a_term")]

    def __str__(self) -> str:
        return f"{self.programme}, {self.term}"


class Announcement(TenantModel):
    """Someone who has been told of a report while others have yet to be."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="announcements")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.report}: {self.user}"
