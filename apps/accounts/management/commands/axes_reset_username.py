from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from apps.accounts import lockout


# It replaces django-axes' command of this name, which knows only of the lockout of an address.
class Command(BaseCommand):
    help = "End the lockouts of these accounts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="+", help="or e-mail address")

    def handle(self, *args: Any, **options: Any) -> None:
        for typed in options["username"]:
            lockout.forgive(lockout.spelling(typed))
            self.stdout.write(f"Wrong passwords for {typed} are forgotten.")
