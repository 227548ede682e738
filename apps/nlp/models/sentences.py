"""Analysed sentences, and what people decided about them."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Erase, Place, TenantModel, User, peoples_text
from apps.surveys.models import Answer


class Sentence(TenantModel):
    """`answer.text[start:end]`. A re-run that finds a sentence at the same place keeps its key."""

    class State(models.TextChoices):
        CLEAR = "clear", _("Cleared")
        FLAGGED = "flagged", _("Waiting for review")
        WITHHELD = "withheld", _("Withheld")
        # It would be clear, but another sentence of its answer may give the author away.
        HELD = "held", _("Held back with its answer")

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="sentences")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    language = models.CharField(max_length=8)
    masked = peoples_text(models.TextField(), Place.COMMENTS, Erase.APART)
    # Set while `masked` would show more than the unit last approved: what readers get meanwhile, which may be nothing.
    approved_text = peoples_text(models.TextField(null=True), Place.COMMENTS, Erase.APART)
    # The engine's findings as dictionaries, with offsets into the sentence.
    findings = peoples_text(models.JSONField(default=list), Place.COMMENTS, Erase.APART)
    failed = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State)
    # Orders the review queue: 2 and more for alerts, 1 and more for doubtful names, 0 if there is nothing to look at.
    risk = models.FloatField(default=0)
    # When the unit was told of its alert.
    notified_at = models.DateTimeField(null=True)
    # The rule that keeps it out of summaries.
    dropped = peoples_text(models.CharField(max_length=250, blank=True), Place.COMMENTS, Erase.APART)

    # The kept lemmas, with the word typed for each and its part of speech.
    terms = peoples_text(models.JSONField(default=list), Place.COMMENTS, Erase.APART)
    forms = peoples_text(models.JSONField(default=list), Place.COMMENTS, Erase.APART)
    tags = models.JSONField(default=list)
    # [lemma, part of speech] for every word that is not masked.
    words = peoples_text(models.JSONField(default=list), Place.COMMENTS, Erase.APART)

    sentiment = models.CharField(max_length=10)
    confidence = models.FloatField()
    positive = models.FloatField()
    suggestion = models.BooleanField()
    about_staff = models.BooleanField()
    emotions = models.JSONField(default=dict)
    moods = models.JSONField(default=dict)
    alerts = models.JSONField(default=dict)
    severity = models.CharField(max_length=10, blank=True)
    # [point, chance, start, end] for each point that it makes, with the clause's place in `masked`.
    points = models.JSONField(default=list)
    aspects = peoples_text(models.JSONField(default=list), Place.RULES)

    # What the engine reuses on a re-run. `reading` derives from the unmasked text; `vector` from the masked.
    # That holds the sentence's vector and then its clauses', in float16.
    reading = peoples_text(models.JSONField(default=dict), Place.COMMENTS, Erase.APART)
    vector = peoples_text(models.BinaryField(), Place.COMMENTS, Erase.APART)
    # The shipped models that analysed it. Its vector and points mean nothing to any others.
    analysed_with = models.CharField(max_length=16, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["-risk"], condition=models.Q(state="flagged"), name="review_queue"),
            models.Index(fields=["answer"], condition=models.Q(approved_text__isnull=False), name="awaiting_approval"),
        ]


class Judgement(TenantModel):
    """Something a person said about a span of an answer. It outlives every re-run."""

    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["created_at"]

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


class Decision(Judgement):
    class Action(models.TextChoices):
        CLEAR = "clear", pgettext_lazy("review", "Clear")
        WITHHOLD = "withhold", _("Withhold")
        MASK = "mask", _("Mask")
        UNMASK = "unmask", _("Unmask")

    MASKING = (Action.MASK, Action.UNMASK)
    IDENTIFYING = "identifying"

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="decisions")
    action = models.CharField(max_length=10, choices=Action)
    reason = models.CharField(max_length=200, blank=True)
    # For withholding: the sentence may give its author away, so the rest of its answer goes with it.
    whole_answer = models.BooleanField(default=False)
    # Decisions made with one key press share this, and are undone together.
    step = models.UUIDField(null=True, db_index=True)
    # For masking and unmasking: the sentence's findings beforehand, so that undoing needs no analysis.
    before = peoples_text(models.JSONField(default=list), Place.COMMENTS, Erase.APART)


class Correction(Judgement):
    """A label that the unit put right."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="corrections")
    field = models.CharField(max_length=20)
    value = peoples_text(models.JSONField(), Place.RULES, rows=models.Q(field="aspects"))

    def __str__(self) -> str:
        return f"{self.field}: {self.value}"
