"""Runs inside an installation: institutions that differ in nothing but their address."""

import json

from apps.accounts import tokens
from apps.accounts.models import Membership, Role, User, within
from tests import factories as f


def institutions(count):
    made = {}
    for number in range(count):
        with within(f.institution(f"u{number}", name="North University")):
            user = User.objects.create(username=f"unit{number}")
            Membership.objects.create(user=user, role=Role.UNIT)
            for code in ("M1", "M2"):
                f.offering(code)
            made[f"u{number}"] = tokens.issue_token(user=user, name="test")
    return json.dumps(made)
