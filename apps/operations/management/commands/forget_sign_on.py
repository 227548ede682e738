from argparse import ArgumentParser
from typing import Any

from apps.accounts import audit
from apps.accounts.errors import Refusal
from apps.accounts.models import User
from apps.jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Forget who signs on with an address, so that the next person whom the provider sends with it is let in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", help="the e-mail address that was used before")

    def run(self, **options: Any) -> None:
        user = User.with_address(options["address"])
        if user is None or not user.signs_on_as:
            raise Refusal(f"Nobody has signed on as {options['address']}.")
        User.objects.filter(pk=user.pk).update(signs_on_as="")
        audit.record_everywhere(user, "role.forget_sign_on")
        self.stdout.write(f"The next person to sign on as {user.email} is taken for its owner.")
