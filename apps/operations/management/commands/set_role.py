from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from apps.accounts import members
from apps.accounts.errors import Refusal
from apps.accounts.models import Membership, Role, within
from apps.jobs.commands import DatabaseCommand, institution_named


class Command(DatabaseCommand):
    help = "Give someone a role, or end it: for when an institution has no administrator who can."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("institution")
        parser.add_argument("address", help="the person's e-mail address")
        parser.add_argument("role", choices=Role.values)
        parser.add_argument("--end", action="store_true", help="end the role")

    def run(self, **options: Any) -> None:
        with within(institution_named(options["institution"])), transaction.atomic():
            key = {"user": members.person(options["address"]), "role": options["role"]}
            membership = Membership.objects.filter(**key).first()
            if options["end"] and membership is None:
                raise Refusal(f"{options['address']} does not have that role.")
            membership = membership or Membership(**key)
            membership.active = not options["end"]
            members.store(membership, by=None)
        self.stdout.write(f"{membership}: {'active' if membership.active else 'ended'}")
