"""Exporting and deleting one institution among others."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection

from apps.accounts.models import ApiToken, AuditEntry, Membership, Role, User, within
from apps.operations.jobs import clear_ownerless_uploads
from tests import factories as f
from tests.operations import contents

pytestmark = [pytest.mark.postgresql, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def others():
    """Every table as it is with only the institution that stays."""
    contents.fill("staying")
    return contents.everything()


@pytest.fixture
def leaving(others):
    institution = contents.fill("leaving")
    with within(institution):
        Membership.objects.create(user=User.objects.get(username="staying-tutor"), role=Role.TUTOR)
    return institution


def test_an_export_holds_all_of_the_institutions_rows_and_no_others_or_secrets(others, leaving, tmp_path):
    own = {name: set(rows) - set(others[name]) for name, rows in contents.everything().items()}
    call_command("export_institution", "leaving", tmp_path / "export.zip")
    with ZipFile(tmp_path / "export.zip") as archive:
        files = {name.removesuffix(".jsonl"): archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files.pop("manifest.json"))
    exported = {name: list(map(json.loads, content.splitlines())) for name, content in files.items()}
    assert manifest["tables"] == {name: len(rows) for name, rows in exported.items()}

    users = exported.pop("accounts.user")
    assert {user["username"] for user in users} == {"leaving-unit", "leaving-tutor", "staying-tutor"}
    assert {field for user in users for field in user} == {"id", "username", "email"}
    assert [job["kind"] for job in exported.pop("jobs.job")] == ["refresh"]
    lasting = {name for name, rows in own.items() if rows} - {"accounts.user", "jobs.job", "surveys.upload"}
    assert {name: {row["id"] for row in rows} for name, rows in exported.items()} == {
        name: {json.loads(row)["id"] for row in own[name]} for name in lasting
    }
    with within(leaving):
        assert ApiToken.objects.get().digest not in json.dumps(exported)
        assert AuditEntry.objects.filter(action="export.institution").exists()
    assert (tmp_path / "export.zip").stat().st_mode & 0o777 == 0o600


def test_deletion_leaves_exactly_what_the_others_have(others, leaving, monkeypatch):
    sessions = [
        f.client(User.objects.get(username=name)).session.session_key for name in ("leaving-unit", "staying-tutor")
    ]
    others["accounts.user"] = [user for user in contents.everything()["accounts.user"] if "staying" in user]
    folders = set(settings.UPLOAD_DIR.iterdir())
    monkeypatch.setattr("sys.stdin", io.StringIO("leaving\n"))
    call_command("delete_institution", "leaving")
    assert contents.everything() == others
    assert [session.pk for session in Session.objects.all()] == sessions[1:]
    [kept] = settings.UPLOAD_DIR.iterdir()
    assert kept.name != str(leaving.pk) and settings.UPLOAD_DIR / str(leaving.pk) in folders
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        stored = b"".join(part.read_bytes() for part in file.parent.glob(f"{file.name}*"))
        assert "ύλη του staying".encode() in stored and "ύλη του leaving".encode() not in stored


@pytest.mark.parametrize("typed", ["", "yes\n", "staying\n"])
def test_nothing_is_deleted_unless_the_slug_is_typed_again(leaving, monkeypatch, typed):
    before = contents.everything()
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    with pytest.raises(CommandError, match="Nothing was deleted"):
        call_command("delete_institution", "leaving")
    with pytest.raises(CommandError, match="Nothing was deleted"):
        call_command("delete_institution", "leaving", confirm=typed.strip())
    assert contents.everything() == before


def test_another_machine_clears_the_uploads_of_a_deleted_institution(settings, tmp_path):
    settings.UPLOAD_DIR, kept = tmp_path, str(f.institution().pk)
    for name in (kept, "999999"):
        (tmp_path / name / "upload").mkdir(parents=True)
    clear_ownerless_uploads()
    assert [folder.name for folder in tmp_path.iterdir()] == [kept]
