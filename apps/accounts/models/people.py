import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_scopes import scopes_disabled

from .institutions import Institution
from .tenant import TenantModel


class Role(models.TextChoices):
    TUTOR = "tutor", _("Tutor")
    DIRECTOR = "director", _("Director")
    UNIT = "unit", _("Evaluation unit")
    ADMIN = "admin", _("Administrator")


class User(AbstractUser):
    """One person across the installation. Memberships alone give access; Django's staff flags give none."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def institutions(self) -> list[Institution]:
        """Where this person holds a role. Only they are ever shown this."""
        with scopes_disabled():
            held = Membership.objects.filter(user=self, active=True).values("institution")
            return list(Institution.objects.filter(pk__in=held).order_by("name"))


class Membership(TenantModel):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role)
    active = models.BooleanField(_("active"), default=True)

    class Meta:
        verbose_name = _("membership")
        verbose_name_plural = _("memberships")
        constraints = [models.UniqueConstraint(fields=["user", "role", "institution"], name="one_membership_a_role")]

    def __str__(self) -> str:
        return f"{self.user} ({self.get_role_display()})"


class ApiToken(TenantModel):
    """Only the token's hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name
