import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from apps.accounts.models import Institution, Membership, User, within
from apps.nlp.models import RuleSet
from tests import factories as f

pytestmark = pytest.mark.django_db
WEST = ("--name", "West", "--admin", "Ada@west.example", "--unit", "una@west.example")


def run(*arguments):
    call_command(*arguments, stdout=(printed := io.StringIO()))
    return printed.getvalue()


def test_one_command_gives_a_working_institution_with_no_mail_server(settings):
    settings.EMAIL_URL = ""
    link, _ = re.findall(
        r"/accounts/reset/\S+", run("create_institution", "west", *WEST, "--time-zone", "Europe/Athens")
    )
    client, password = Client(), dict.fromkeys(("new_password1", "new_password2"), "seven quiet harbours")
    assert client.post(client.get(link).url, password, follow=True).request["PATH_INFO"] == "/west/admin/"
    with within(Institution.objects.get(time_zone="Europe/Athens")):
        roles = set(Membership.objects.values_list("user__email", "role"))
        assert roles == {("ada@west.example", "admin"), ("una@west.example", "unit")}
        assert RuleSet.objects.count() == 4


@pytest.mark.parametrize(
    "arguments",
    [("api",), ("north",), ("a b",), ("west", "--time-zone", "Athens"), ("west", "--unit", "nobody")],
)
def test_a_mistake_creates_nothing(arguments):
    f.institution("north")
    with pytest.raises(CommandError):
        run("create_institution", arguments[0], *WEST, *arguments[1:])
    assert (Institution.objects.count(), User.objects.count()) == (1, 0)


def test_someone_who_has_a_password_keeps_it(institution):
    f.member("tutor", name="ann")
    assert "/reset/" not in run(
        "create_institution", "west", *WEST, "--admin=ann@example.org", "--unit=ann@example.org"
    )


def test_the_operator_prints_a_link_only_for_a_member(institution):
    f.member("tutor", name="ann")
    assert "/accounts/reset/" in run("password_link", "ann@example.org")
    with pytest.raises(CommandError, match="no role"):
        run("password_link", "bob@example.org")


def test_not_even_the_operator_removes_the_last_administrator(institution):
    f.member("admin", name="ada")
    with pytest.raises(CommandError, match="last administrator"):
        run("set_role", "north", "ada@example.org", "admin", "--end")
    run("set_role", "north", "bob@example.org", "admin")
    run("set_role", "north", "ada@example.org", "admin", "--end")
    assert Membership.objects.get(active=True).user.email == "bob@example.org"
