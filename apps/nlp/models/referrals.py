from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Place, TenantModel, User, peoples_text
from apps.surveys.models import Answer, Offering


class Referral(TenantModel):
    """An alert that the unit passed to another office. The record outlives the answer, whose import may be undone."""

    answer = models.ForeignKey(Answer, models.SET_NULL, null=True, related_name="referrals")
    offering = models.ForeignKey(Offering, models.SET_NULL, null=True, related_name="+")
    alerts = models.JSONField(default=list)
    severity = models.CharField(max_length=10, blank=True)
    office = peoples_text(models.CharField(_("office"), max_length=200), Place.REFERRALS)
    note = peoples_text(models.TextField(_("note"), max_length=2000, blank=True), Place.REFERRALS)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    outcome = peoples_text(models.TextField(_("what came of it"), max_length=2000, blank=True), Place.REFERRALS)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.office
