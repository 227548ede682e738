from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Erase, Place, TenantModel, peoples_text


class Writing(TenantModel):
    """A language model's summary of one question's themes, and what the unit did with it."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Being written")
        WRITTEN = "written", _("Written")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")
        FAILED = "failed", _("Failed")

    # The subject of the reports that carry it, as in `Build`.
    subject = models.CharField(max_length=120)
    # A digest of all that the model is sent. Reports that would send the same share one writing.
    key = models.CharField(max_length=16)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Rises with every change that a report must follow.
    revision = models.PositiveIntegerField(default=0)
    # [{"label": ..., "sentences": [sentence keys]}]
    themes = peoples_text(models.JSONField(), Place.REPORTS, Erase.APART)
    # A digest of those sentences' text. Once it no longer matches, the writing is deleted.
    texts = models.CharField(max_length=16)
    # [{"theme": a position, or None for the overall summary, "text": ..., "sentences": [sentence keys]}]
    statements = peoples_text(models.JSONField(default=list), Place.REPORTS, at=("text",))
    model = models.CharField(max_length=200, blank=True)
    dropped = models.PositiveIntegerField(default=0)
    edited = models.BooleanField(default=False)
    failure = models.CharField(max_length=20, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "key", "institution"], name="one_writing_an_input")]


class ModelReply(TenantModel):
    """A reply already paid for. It goes with the writing that first asked for it."""

    writing = models.ForeignKey(Writing, models.CASCADE, related_name="replies")
    key = models.CharField(max_length=64, db_index=True)
    text = peoples_text(models.TextField(), Place.REPORTS, Erase.ROW)
