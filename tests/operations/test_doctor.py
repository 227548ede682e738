import io
import socket
from contextlib import suppress

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from apps.jobs import workers
from apps.nlp.models import RuleSet
from apps.operations import doctor
from tests.operations.processes import environment, gnomi


def problems(output=None):
    if output is None:
        with suppress(CommandError):
            call_command("doctor", stdout=(written := io.StringIO()))
        output = written.getvalue()
    return {line[9:27].strip(): line[27:] for line in output.splitlines() if line.startswith("PROBLEM")}


@pytest.fixture
def closed_port():
    """Ours, so that nothing else can be listening there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_sound_installation_has_no_problem_once_its_worker_runs(institution):
    assert list(problems()) == ["worker"]
    workers.tick()
    call_command("doctor")


def test_the_database_file_that_a_move_left_behind_is_pointed_out(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    tmp_path.chmod(0o700)
    (tmp_path / "gnomi.sqlite3").touch()
    monkeypatch.setattr(connection, "vendor", "postgresql")
    assert "Delete it after a move" in doctor.data_folder().text


@pytest.mark.slow
def test_each_missing_thing_is_named_with_its_remedy(tmp_path, closed_port):
    (tmp_path / "data").mkdir()
    (tmp_path / "data").chmod(0o755)
    broken = environment(
        tmp_path / "data",
        DATABASE_URL=f"postgres://gnomi:hunter2@127.0.0.1:{closed_port}/gnomi",
        REDIS_URL=f"redis://:hunter2@127.0.0.1:{closed_port}/0",
        EMAIL_URL=f"smtp://gnomi:hunter2@127.0.0.1:{closed_port}",
        GNOMI_LANGUAGE_MODELS='{"local": {"key": "hunter2"}}',
        GNOMI_SECRET_KEY="hunter2",
        GNOMI_ENCODER=str(tmp_path),
        PATH=str(tmp_path),
    )
    output = gnomi("doctor", env=broken, status=1).stdout
    remedies = {
        "data folder": "chmod 700",
        "database": "DATABASE_URL",
        "broker": "REDIS_URL",
        "secret key": "openssl rand",
        "encoder": "gnomi fetch_encoder",
        "Greek font": "fonts-noto-core",
        "mail": "EMAIL_URL",
        "language models": "GNOMI_LANGUAGE_MODELS",
    }
    found = problems(output)
    assert all(remedy in found.get(subject, "") for subject, remedy in remedies.items()), output
    assert "hunter2" not in output
    assert list((tmp_path / "data").iterdir()) == []


def test_an_encoder_folder_from_before_an_upgrade_is_called_so(tmp_path, monkeypatch):
    (earlier := tmp_path / "minilm-e8f8c211-int8-1").mkdir()
    (earlier / "encoder.onnx").touch()
    monkeypatch.setenv("GNOMI_ENCODER", str(tmp_path))
    monkeypatch.setattr(doctor.download, "cache_folder", lambda: tmp_path / "cache")
    grade, text = doctor.sentence_encoder()
    assert grade == doctor.Grade.PROBLEM
    assert "another version of Gnomi" in text
    assert "gnomi fetch_encoder --to" in text


def test_models_that_an_institution_names_must_be_there(institution):
    institution.language_model = "gone"
    institution.save()
    RuleSet.objects.create(language="el", model="udpipe:greek-gdt")
    found = problems()["named models"]
    assert "“gone”" in found and "greek-gdt.udpipe" in found


def test_migrations_that_wait_are_named_and_not_applied(institution):
    recorded = MigrationRecorder(connection).migration_qs.filter(app="sessions")
    recorded.delete()
    assert "gnomi migrate" in problems()["migrations"]
    assert not recorded.exists()


def test_a_missing_pango_is_named(monkeypatch):
    def without_library(name):
        raise OSError("cannot load library 'libpango-1.0-0'")

    monkeypatch.setattr(doctor, "import_module", without_library)
    assert doctor.pango().grade == "PROBLEM" and "apt-get install libpango" in doctor.pango().text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://gnomi:hunter2@127.0.0.1/gnomi"),
        ("REDIS_URL", "127.0.0.1"),
        ("GNOMI_URL", "gnomi.example.org"),
        ("GNOMI_LANGUAGE_MODELS", "{hunter2"),
        ("GNOMI_JOB_STALE_SECONDS", "0"),
        ("GNOMI_LOG_LEVEL", "loud"),
    ],
)
def test_a_setting_that_cannot_be_read_gets_one_line(tmp_path, name, value):
    [line] = gnomi("doctor", env=environment(tmp_path, **{name: value}), status=1).stderr.splitlines()
    assert name in line and "hunter2" not in line
