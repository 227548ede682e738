"""Accounts, the roles that they hold, and their API tokens and allowances of wrong passwords."""

import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _
from django_scopes import scopes_disabled

from .declarations import Erase, Place, peoples_text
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
    reset_sent_at = models.DateTimeField(null=True, editable=False)
    # A digest of the person whom the sign-on provider sent with this address.
    signs_on_as = models.CharField(max_length=80, default="", editable=False)

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        constraints = [
            models.UniqueConstraint(Lower("email"), condition=~models.Q(email=""), name="one_user_an_address"),
            models.UniqueConstraint(
                fields=["signs_on_as"], condition=~models.Q(signs_on_as=""), name="one_user_a_person"
            ),
        ]

    def __str__(self) -> str:
        # Never a name: every institution that adds this address would read it.
        return self.username

    def get_session_auth_hash(self) -> str:
        """Sessions end when the password changes, and also when another person comes to sign on as this user."""
        return super().get_session_auth_hash() + self.signs_on_as

    @property
    def known_as(self) -> str:
        """An account that the operator made may have no address."""
        return self.email or self.username

    @classmethod
    def with_address(cls, address: str) -> "User | None":
        # Only ASCII is folded: a look-alike letter must not reach another person's account.
        wanted = address.strip()
        folded = cls.objects.exclude(email="").alias(folded=Lower("email"))
        return folded.filter(folded=wanted.lower()).first() if wanted.isascii() else None

    @property
    def is_member(self) -> bool:
        """Whether any institution lets this person in."""
        return self.is_active and bool(self.institutions())

    def institutions(self) -> list[Institution]:
        """Where this person holds a role. Only they are ever shown this."""
        with scopes_disabled():
            held = Membership.objects.filter(user=self, active=True).values("institution")
            return list(Institution.objects.filter(pk__in=held).order_by("name"))


class Membership(TenantModel):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role)
    active = models.BooleanField(_("active"), default=True)
    # What this institution calls the person. It is not on the account, which other institutions share.
    name = peoples_text(models.CharField(_("name"), max_length=200, blank=True), Place.PEOPLE, Erase.NEVER)
    invited_at = models.DateTimeField(_("invited"), null=True, editable=False)

    class Meta:
        verbose_name = _("membership")
        verbose_name_plural = _("memberships")
        constraints = [models.UniqueConstraint(fields=["user", "role", "institution"], name="one_membership_a_role")]

    def __str__(self) -> str:
        return f"{self.user.known_as} ({self.get_role_display()})"


class ApiToken(TenantModel):
    """Only the token's hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = peoples_text(models.CharField(_("name"), max_length=100), Place.TOKENS)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return self.name


class Allowance(models.Model):
    """How much of a quota of wrong passwords is spent. The key is a keyed hash, and names nobody."""

    key = models.CharField(max_length=64, primary_key=True)
    # Each wrong password moves this later. Once it has passed, the allowance is whole and the row says nothing.
    whole_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.key
