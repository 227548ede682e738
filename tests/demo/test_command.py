import pytest
from django.core.management import CommandError, call_command

from apps.accounts.models import Institution


def test_the_demo_refuses_to_touch_a_real_institution(institution):
    with pytest.raises(CommandError, match="real data"):
        call_command("demo", "--fresh", "--port", "0")
    assert list(Institution.objects.all()) == [institution]


@pytest.mark.django_db
@pytest.mark.parametrize("name", ["missing/accounts.json", "."])
def test_an_accounts_file_that_cannot_be_written_is_refused_before_anything_is_loaded(tmp_path, name):
    with pytest.raises(CommandError, match="Name a file in a folder that exists"):
        call_command("demo", "--port", "0", "--accounts", str(tmp_path / name))
    assert not Institution.objects.exists()
