from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from apps.accounts import audit, links
from apps.accounts.errors import Refusal
from apps.accounts.models import User
from apps.jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Print a link with which a member sets their password. It works once, within three days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", help="the member's e-mail address")

    def run(self, **options: Any) -> None:
        if not settings.PASSWORD_LOGIN:
            raise Refusal("Passwords are switched off by GNOMI_OIDC_ONLY.")
        user = User.with_address(options["address"])
        if user is None or not user.institutions():
            raise Refusal(f"{options['address']} has no role in any institution. An administrator adds them first.")
        audit.record_everywhere(user, "role.password_link")
        self.stdout.write(links.password_link(user))
