from typing import Any, ClassVar, NoReturn

from django.db import models

from .declarations import Erase, Place, peoples_text
from .tenant import InScope, TenantManager, TenantModel, TenantQuerySet

# The entries whose subject is a title that somebody typed: a file's, a study's, a rule's or a token's.
TITLED = models.Q(action__regex=r"^(import|token|topic_study|driver_analysis|rules\.seed|export\.(study|drivers))")
TITLED |= models.Q(action__startswith="admin.", about=None)


def _refuse() -> NoReturn:
    raise TypeError("The audit log is append-only.")


class AppendOnlyQuerySet(TenantQuerySet["AuditEntry"]):
    def update(self, **kwargs: Any) -> int:
        """Only for erasing a name from titles."""
        if kwargs.keys() != {"subject"} or self.exclude(TITLED).exists():
            _refuse()
        return super().update(**kwargs)

    def delete(self) -> NoReturn:
        _refuse()


class AppendOnlyManager(TenantManager["AuditEntry"]):
    def get_queryset(self) -> AppendOnlyQuerySet:
        return AppendOnlyQuerySet(self.model, using=self._db).filter(InScope("institution"))


class AuditEntry(TenantModel):
    """Who did what. The actor is a name, not a key, so that the entry outlives the account."""

    at = models.DateTimeField(auto_now_add=True, db_index=True)
    actor = peoples_text(models.CharField(max_length=150, blank=True), Place.LOG, Erase.NEVER)
    action = models.CharField(max_length=40)
    subject = peoples_text(models.CharField(max_length=300, blank=True), Place.LOG, rows=TITLED)
    # The key of the tutor or the account that it concerns, which the name in `subject` does not tell for sure.
    about = models.UUIDField(null=True, db_index=True)
    detail = peoples_text(models.JSONField(default=dict), Place.LOG, Erase.NEVER)

    objects: ClassVar[AppendOnlyManager] = AppendOnlyManager()

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            _refuse()
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse()
