from datetime import date
from itertools import pairwise
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

SMALLEST_CELL = 5
RESERVED_SLUGS = {"accounts", "api", "healthz", "i18n", "metrics", "oidc", "readyz", "static"}


def validate_slug(slug: str) -> None:
    if slug in RESERVED_SLUGS:
        raise ValidationError(_("Gnomi uses this address itself. Choose another."))


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("Give a time zone such as Europe/Athens."))


def validate_bounds(bounds: object) -> None:
    numbers = isinstance(bounds, list) and len(bounds) == 3 and all(isinstance(b, int | float) for b in bounds)
    if not (isinstance(bounds, list) and numbers and all(a < b for a, b in pairwise([0, *bounds, 1]))):
        raise ValidationError(_("Give three rising numbers between 0 and 1, such as [0.25, 0.5, 0.75]."))


def default_bounds() -> list[float]:
    return [0.25, 0.5, 0.75]


class Institution(models.Model):
    """A tenant, with its settings."""

    class Method(models.TextChoices):
        SEMANTIC = "semantic", _("By meaning")
        LEXICAL = "lexical", _("By shared words")

    slug = models.SlugField(_("address"), unique=True, validators=[validate_slug])
    name = models.CharField(_("name"), max_length=200)
    language = models.CharField(_("language of reports"), max_length=2, choices=settings.LANGUAGES, default="en")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[validate_time_zone])
    logo = models.BinaryField(blank=True, default=b"")  # PNG
    is_demo = models.BooleanField(default=False, editable=False)

    threshold = models.PositiveSmallIntegerField(
        _("fewest responses shown together"), default=SMALLEST_CELL, validators=[MinValueValidator(SMALLEST_CELL)]
    )
    method = models.CharField(_("how comments are grouped"), max_length=10, choices=Method, default=Method.SEMANTIC)
    quotes_per_theme = models.PositiveSmallIntegerField(
        _("quotes per theme, when grouped by shared words"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(10)],
    )
    keep_languages = models.JSONField(_("languages to keep"), default=list, blank=True)
    detector = models.CharField(
        _("language detector"), max_length=12, choices=[(d, d) for d in ("lingua", "langdetect")], default="lingua"
    )
    language_model = models.CharField(_("language model for written summaries"), max_length=100, blank=True)
    write_for_classes = models.BooleanField(_("written summaries for classes too"), default=False)

    show_letters = models.BooleanField(_("show the quality classes AA to F"), default=False)
    positiveness_bounds = models.JSONField(
        _("positiveness boundaries of the quality classes"), default=default_bounds, validators=[validate_bounds]
    )
    strength_bound = models.FloatField(
        _("strength boundary of the quality classes"),
        default=0.5,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
    )
    # The first two are on a scale of 1 to 5, and stand for the same share of any other.
    attention_mean = models.FloatField(
        _("a mean below"), default=3, null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(5)]
    )
    attention_fall = models.FloatField(
        _("a fall of"), default=0.5, null=True, blank=True, validators=[MinValueValidator(0.1), MaxValueValidator(4)]
    )
    attention_rate = models.PositiveSmallIntegerField(
        _("a response rate under"),
        help_text=_("In per cent."),
        default=15,
        null=True,
        blank=True,
        validators=[MaxValueValidator(100)],
    )
    retention_months = models.PositiveSmallIntegerField(_("months to keep unmasked text"), null=True, blank=True)

    # Rises whenever text is withheld, masked further or erased. What holds text records the value it was checked at.
    redactions = models.PositiveIntegerField(default=0, editable=False)
    # When the backup was made, from a restore until the unit confirms that it has repeated what came after.
    restored_from = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("institution")
        verbose_name_plural = _("institutions")
        constraints = [
            models.CheckConstraint(condition=models.Q(threshold__gte=SMALLEST_CELL), name="cells_hold_five_or_more")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_shut(self) -> bool:
        return self.restored_from is not None

    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.time_zone))
