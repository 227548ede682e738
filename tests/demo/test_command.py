"""`gnomi demo` as a person runs it: a process of its own, with a real server."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
from django.core.management import CommandError, call_command

from apps.accounts.models import Institution
from tests.servers import free_port


@contextmanager
def started(folder, port):
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"} | {
        "GNOMI_DATA": str(folder / "data"),
        "DATABASE_URL": f"sqlite:///{folder}/real.sqlite3",
        "EMAIL_URL": f"filemail:///{folder}/mail",
    }
    options = ["--small", "--port", str(port), "--accounts", str(folder / "accounts.json")]
    log = folder / f"{len(list(folder.glob('*.log')))}.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "config", "demo", *options], env=environment, stdout=output, stderr=output
        )
    try:
        yield process, log
    finally:
        process.terminate()
        process.wait()


def wait_for(condition, process, log):
    while not condition():
        assert process.poll() is None, log.read_text()
        time.sleep(0.1)


def reports(port, login):
    client = HTTPConnection("127.0.0.1", port)
    headers = {"Authorization": f"Token {login['token']}"}
    client.request("GET", f"/api/v1/{login['institution']}/reports/", headers=headers)
    response = client.getresponse()
    return json.load(response)["results"] if response.status == 200 else response.status


@pytest.mark.slow
def test_an_interrupted_load_starts_afresh_and_a_later_start_reuses_it_with_new_secrets(tmp_path):
    port = free_port()
    file = tmp_path / "accounts.json"
    file.write_text("from an earlier start")

    with started(tmp_path, port) as (process, log):
        wait_for(lambda: "Loading" in log.read_text(), process, log)
        time.sleep(0.5)
        process.kill()
    assert not file.exists()

    with started(tmp_path, port) as (process, log):
        wait_for(file.exists, process, log)
        first = {login["role"]: login for login in json.loads(file.read_text())}
        assert list(first) == ["tutor", "director", "unit", "admin"]
        assert file.stat().st_mode & 0o777 == 0o600
        assert "afresh" in log.read_text()
        assert all(login["password"] in log.read_text() for login in first.values())
        seen = reports(port, first["tutor"])
        assert {report["released"] for report in seen} == {True}

    with started(tmp_path, port) as (process, log):
        wait_for(lambda: "Ctrl+C" in log.read_text() and file.exists(), process, log)
        second = {login["role"]: login for login in json.loads(file.read_text())}
        assert "Loading" not in log.read_text()
        assert all(second[role]["password"] != first[role]["password"] for role in first)
        assert reports(port, second["tutor"]) == seen
        assert reports(port, first["tutor"]) == 404

    assert [path.name for path in (tmp_path / "data").iterdir()] == ["demo"]
    assert not (tmp_path / "real.sqlite3").exists()
    assert not (tmp_path / "mail").exists()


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
