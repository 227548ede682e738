"""What a programme decided to do about its results."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Place, TenantModel, peoples_text
from apps.surveys.models import AcademicYear, Module, Programme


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
