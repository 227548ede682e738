from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import audit, links, members
from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, Membership, Role, User, within
from apps.accounts.routes import url_for
from apps.jobs.commands import DatabaseCommand
from apps.nlp.analysis.inputs import install_defaults


class Command(DatabaseCommand):
    help = "Create an institution with its first administrator and evaluation-unit member, and print their links."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="its part of the address, such as north in /north/")
        parser.add_argument("--name", required=True, help="its full name")
        parser.add_argument("--admin", required=True, metavar="EMAIL", help="the first administrator")
        parser.add_argument("--unit", required=True, metavar="EMAIL", help="the first member of the evaluation unit")
        parser.add_argument("--language", default="en", choices=dict(settings.LANGUAGES), help="of its reports")
        parser.add_argument("--time-zone", default="UTC", help="decides when a day ends, such as Europe/Athens")

    def run(self, **options: Any) -> None:
        institution = Institution(
            slug=options["slug"].lower(), **{name: options[name] for name in ("name", "language", "time_zone")}
        )
        try:
            institution.full_clean()
        except ValidationError as error:
            raise Refusal(" ".join(f"{name}: {why[0]}" for name, why in error.message_dict.items())) from error
        with transaction.atomic():
            institution.save()
            with within(institution):
                audit.record(None, "admin.add", institution)
                first = {role: members.person(options[role]) for role in (Role.ADMIN, Role.UNIT)}
                for role, user in first.items():
                    members.store(Membership(user=user, role=role), by=None)
                install_defaults()
        self.stdout.write(f"{institution} is at {settings.SITE_URL}{url_for(institution, 'home')}")
        self.stdout.write(f"Its reports are in {institution.language}, and its days end in {institution.time_zone}.")
        for user in dict.fromkeys(first.values()):
            self.stdout.write(f"\n{user.email} {_way_in(user)}")


def _way_in(user: User) -> str:
    if not settings.PASSWORD_LOGIN:
        return "logs in by single sign-on."
    if user.has_usable_password():
        return "already has an account, and logs in as before."
    return f"chooses a password here, within three days:\n{links.password_link(user)}"
