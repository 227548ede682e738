"""Bases for commands, which turn a fault that a person can mend into one message."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError
from django.utils.module_loading import import_string

from apps.accounts.errors import Refusal
from apps.accounts.models import Institution

from . import schema


def readable_errors() -> tuple[type[Exception], ...]:
    """The exceptions whose messages are written for people and hold no comment text."""
    return tuple(import_string(name) for name in settings.READABLE_ERRORS)


def first_line(error: Exception) -> str:
    """Of a database's message. The later lines may quote a row."""
    return str(error).strip().partition("\n")[0]


class FileCommand(BaseCommand):
    """A command that needs no database."""

    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        mendable: tuple[type[Exception], ...] = (*readable_errors(), OSError)
        try:
            self.prepare()
            self.run(**options)
        except mendable as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used; check DATABASE_URL. {first_line(error)}") from error

    def prepare(self) -> None:
        pass

    def run(self, **options: Any) -> None:
        raise NotImplementedError


class DatabaseCommand(FileCommand):
    """A command on the installation's data. It brings the database up to date first."""

    def prepare(self) -> None:
        schema.bring_up_to_date()


def institution_named(slug: str) -> Institution:
    institution = Institution.objects.filter(slug=slug).first()
    if institution is None:
        known = ", ".join(Institution.objects.order_by("slug").values_list("slug", flat=True)) or "none"
        raise Refusal(f"There is no institution “{slug}”. This installation has: {known}.")
    return institution
