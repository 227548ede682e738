"""What readers send back: tutors' responses, complaints about comments, and directors' actions."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Place, TenantModel, User, peoples_text
from apps.nlp.models import Sentence
from apps.surveys.models import AcademicYear, Answer, Class, Module, Programme, Tutor


class Reply(TenantModel):
    """A tutor's response to the results of a class. Its directors and the unit see it."""

    class_group = models.ForeignKey(Class, models.CASCADE, related_name="replies")
    tutor = models.ForeignKey(Tutor, models.CASCADE, related_name="replies")
    text = peoples_text(models.TextField(_("your response"), max_length=10_000, blank=True), Place.REPLIES)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["class_group", "tutor"], name="one_reply_a_tutor")]

    def __str__(self) -> str:
        return f"{self.tutor}: {self.class_group}"


class Complaint(TenantModel):
    """A comment that a reader asked the unit to look at. It stays as it is until the unit decides."""

    class Reason(models.TextChoices):
        ABUSIVE = "abusive", _("It is abusive")
        MISFILED = "misfiled", _("It is about another module or tutor")
        IDENTIFYING = "identifying", _("It shows who wrote it, or names someone")
        NOT_SAID = "not_said", _("This does not say that")

    class Outcome(models.TextChoices):
        KEPT = "kept", _("The evaluation unit kept it")
        WITHHELD = "withheld", _("The evaluation unit withheld it")
        PARTLY = "partly", _("The evaluation unit withheld part of it")
        TAKEN_OUT = "taken_out", _("The evaluation unit took it out of the point")

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="complaints")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    reason = models.CharField(_("what is wrong with it"), max_length=12, choices=Reason, default=Reason.ABUSIVE)
    note = peoples_text(models.TextField(_("anything to add"), max_length=2000, blank=True), Place.COMPLAINTS)
    # For `NOT_SAID`: the sentence, and the point that the reader does not find in it.
    sentence = models.ForeignKey(Sentence, models.CASCADE, null=True, related_name="complaints")
    point = models.CharField(max_length=60, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    settled_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)

    def __str__(self) -> str:
        return self.get_reason_display()


class Action(TenantModel):
    """A response to one year's results of a module or of a whole programme. It is shown beside the next year's."""

    module = models.ForeignKey(Module, models.CASCADE, null=True, blank=True, related_name="actions")
    programme = models.ForeignKey(Programme, models.CASCADE, null=True, blank=True, related_name="actions")
    year = models.ForeignKey(AcademicYear, models.PROTECT, related_name="+", verbose_name=_("after the results of"))
    text = peoples_text(models.TextField(_("what will be done"), max_length=2000), Place.ACTIONS)
    owner = peoples_text(models.CharField(_("who will do it"), max_length=200), Place.ACTIONS)
    due = models.DateField(_("by when"))
    # The key of the rating that should show the effect; empty for the leading one.
    measure = models.CharField(max_length=60, blank=True)
    done = models.BooleanField(_("it is done"), default=False)
    outcome = peoples_text(models.TextField(_("what came of it"), max_length=2000, blank=True), Place.ACTIONS)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(module__isnull=False, programme=None) | Q(module=None, programme__isnull=False),
                name="action_has_one_subject",
            )
        ]

    def __str__(self) -> str:
        return f"{self.module or self.programme}, {self.year}"
