"""What is taught, when, and by whom."""

from datetime import date

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.dates import validate_year
from apps.accounts.models import Erase, Place, TenantModel, User, peoples_text


class Coded(TenantModel):
    code = models.CharField(_("code"), max_length=100)
    name = peoples_text(models.CharField(_("name"), max_length=300), Place.CATALOGUE, Erase.NEVER)

    class Meta:
        abstract = True
        ordering = ["code"]
        constraints = [models.UniqueConstraint(fields=["code", "institution"], name="one_%(class)s_a_code")]

    def __str__(self) -> str:
        return self.name if self.name == self.code else f"{self.code} {self.name}"


class School(Coded):
    class Meta(Coded.Meta):
        verbose_name = _("school")
        verbose_name_plural = _("schools")


class Programme(Coded):
    school = models.ForeignKey(
        School, models.PROTECT, null=True, blank=True, related_name="programmes", verbose_name=_("school")
    )

    class Meta(Coded.Meta):
        verbose_name = _("programme")
        verbose_name_plural = _("programmes")


class Module(Coded):
    programmes = models.ManyToManyField(Programme, blank=True, related_name="modules", verbose_name=_("programmes"))
    succeeds = models.ManyToManyField(
        "self", symmetrical=False, blank=True, related_name="successors", verbose_name=_("succeeds")
    )

    class Meta(Coded.Meta):
        verbose_name = _("module")
        verbose_name_plural = _("modules")


class AcademicYear(TenantModel):
    name = models.CharField(_("name"), max_length=50)
    starts = models.PositiveSmallIntegerField(_("calendar year in which it starts"))

    class Meta:
        verbose_name = _("academic year")
        verbose_name_plural = _("academic years")
        ordering = ["starts", "name"]
        constraints = [models.UniqueConstraint(fields=["name", "institution"], name="one_year_a_name")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.starts is not None:
            validate_year(self.starts)


class Term(TenantModel):
    year = models.ForeignKey(AcademicYear, models.PROTECT, related_name="terms", verbose_name=_("academic year"))
    name = models.CharField(_("name"), max_length=100, help_text=_("In full, such as “Autumn 2025”."))
    position = models.PositiveSmallIntegerField(_("order within the year"), default=1)
    reexams_end = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = pgettext_lazy("semester", "term")
        verbose_name_plural = pgettext_lazy("semester", "terms")
        ordering = ["year__starts", "position", "name"]
        constraints = [models.UniqueConstraint(fields=["name", "institution"], name="one_term_a_name")]

    def __str__(self) -> str:
        return self.name


class Offering(TenantModel):
    """A module in a term. Only `release.py` changes its date and its approval."""

    module = models.ForeignKey(Module, models.PROTECT, related_name="offerings", verbose_name=_("module"))
    term = models.ForeignKey(
        Term, models.PROTECT, related_name="offerings", verbose_name=pgettext_lazy("semester", "term")
    )
    # An exception to the term's date.
    reexams_end = models.DateField(null=True, editable=False)
    approved_at = models.DateTimeField(null=True, editable=False)
    # Rises whenever its responses, cells or sentences change.
    revision = models.PositiveIntegerField(default=0, editable=False)
    # The threshold that its open cells were cut to.
    threshold = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("offering")
        verbose_name_plural = _("offerings")
        constraints = [models.UniqueConstraint(fields=["module", "term"], name="one_offering_a_term")]

    def __str__(self) -> str:
        return f"{self.module}, {self.term}"

    @property
    def closed_until(self) -> date | None:
        """The last day of the re-examinations, to show. Only `gate.ended` says whether they are over."""
        return self.reexams_end or self.term.reexams_end


class Tutor(TenantModel):
    name = peoples_text(models.CharField(_("name"), max_length=200), Place.PEOPLE, Erase.NEVER)
    aliases = peoples_text(
        models.TextField(_("other spellings"), blank=True, help_text=_("One on each line.")), Place.PEOPLE, Erase.NEVER
    )
    staff_id = peoples_text(models.CharField(_("staff id"), max_length=100, blank=True), Place.PEOPLE, Erase.NEVER)
    email = peoples_text(models.EmailField(_("e-mail"), blank=True), Place.PEOPLE, Erase.NEVER)
    # The staff id, addresses and spellings of each entry that was merged into this one, as sheets may still give them.
    merged = peoples_text(models.JSONField(default=list, editable=False), Place.PEOPLE, Erase.NEVER)
    # Only `teaching.link` changes this.
    user = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="tutors", verbose_name=_("account")
    )

    class Meta:
        verbose_name = _("tutor")
        verbose_name_plural = _("tutors")
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["staff_id", "institution"], condition=~Q(staff_id=""), name="one_staff_id"),
            models.UniqueConstraint(fields=["user", "institution"], name="one_tutor_an_account"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def spellings(self) -> list[str]:
        return [self.name, *self.aliases.splitlines()]

    def add_spelling(self, spelling: str) -> None:
        """Not saved yet."""
        self.aliases = "\n".join(dict.fromkeys(filter(None, map(str.strip, [*self.aliases.splitlines(), spelling]))))


class Class(TenantModel):
    offering = models.ForeignKey(Offering, models.CASCADE, related_name="classes", verbose_name=_("offering"))
    code = peoples_text(models.CharField(_("code"), max_length=100), Place.CATALOGUE, Erase.NEVER)
    enrolment = models.PositiveIntegerField(_("enrolment"), null=True, blank=True)
    # Kept by `cells.recut`: see `enrolment.further_forms`.
    further_forms = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("class")
        verbose_name_plural = _("classes")
        ordering = ["code"]
        constraints = [models.UniqueConstraint(fields=["offering", "code"], name="one_class_a_code")]

    def __str__(self) -> str:
        return f"{self.offering}, {self.code}"


class Teaching(TenantModel):
    """A tutor of a class. Every status makes them wait for release; only a confirmed one lets them read."""

    class Status(models.TextChoices):
        CONFIRMED = "confirmed", _("Confirmed")
        PROPOSED = "proposed", _("Not confirmed")
        LEAVING = "leaving", _("Removal not confirmed")

    class_group = models.ForeignKey(Class, models.CASCADE, related_name="teachings", verbose_name=_("class"))
    tutor = models.ForeignKey(Tutor, models.PROTECT, related_name="teachings", verbose_name=_("tutor"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PROPOSED)
    # Of one that is leaving: whether it was confirmed, for the tutor's present account, when it was removed.
    was_confirmed = models.BooleanField(default=False, editable=False)
    # Added after the responses came, and never confirmed. Taking it back leaves the tutors that the unit knows.
    only_offered = models.BooleanField(default=False, editable=False)
    # Proposed because an imported file named the tutor, and never confirmed. It goes when those responses do.
    from_file = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("teaching assignment")
        verbose_name_plural = _("teaching assignments")
        constraints = [models.UniqueConstraint(fields=["class_group", "tutor"], name="one_teaching_a_tutor")]

    def __str__(self) -> str:
        return f"{self.tutor}: {self.class_group}"


class Directorship(TenantModel):
    """What a director directs: one school, programme or module. It counts only with the director's role."""

    user = models.ForeignKey(User, models.CASCADE, related_name="directorships", verbose_name=_("user"))
    school = models.ForeignKey(School, models.CASCADE, null=True, blank=True, verbose_name=_("school"))
    programme = models.ForeignKey(Programme, models.CASCADE, null=True, blank=True, verbose_name=_("programme"))
    module = models.ForeignKey(Module, models.CASCADE, null=True, blank=True, verbose_name=_("module"))

    class Meta:
        verbose_name = _("directorship")
        verbose_name_plural = _("directorships")
        constraints = [
            models.CheckConstraint(
                condition=Q(school__isnull=False, programme=None, module=None)
                | Q(school=None, programme__isnull=False, module=None)
                | Q(school=None, programme=None, module__isnull=False),
                name="directs_one_thing",
                violation_error_message=_("Choose one school, one programme or one module."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.user}: {self.directed}"

    @property
    def directed(self) -> School | Programme | Module | None:
        return self.school or self.programme or self.module
