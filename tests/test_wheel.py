"""Gnomi as a person runs it: installed from a wheel, away from the checkout, in processes of its own."""

import csv
import gettext
import html
import json
import re
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import contextmanager
from http.client import HTTPConnection
from zipfile import ZipFile

import pytest

from tests.operations.processes import ROOT, environment
from tests.servers import free_port

pytestmark = [pytest.mark.demo, pytest.mark.slow]

SHIPPED = ("apps", "config", "static", "templates")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
COMMENTS = [
    "The video lectures were clear and short.",
    "I loved the short video lectures.",
    "Great video lectures, easy to follow.",
    "The weekly exercises were very useful.",
    "Really useful weekly exercises.",
    "Dr Helen Quimby answered every question.",
    "Οι εβδομαδιαίες ασκήσεις ήταν πολύ χρήσιμες.",
    "The textbook is excellent.",
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment with the wheel. It borrows the libraries of the tests' own, but not their link to the checkout."""
    home = tmp_path_factory.mktemp("installed").resolve()
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", home, ROOT], check=True)
    [wheel] = home.glob("*.whl")
    venv.create(home, symlinks=True)
    subprocess.run([*PIP, "--python", home / "bin/python", "install", "--no-deps", "--no-compile", wheel], check=True)
    # Python does not read the .pth files of a folder that is added this way, so the checkout stays out of reach.
    (libraries(home) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home


def libraries(home):
    return next(home.glob("lib/python*/site-packages"))


def apart(folder, **variables):
    """What runs a process in that folder, with no way to the checkout."""
    return {"cwd": folder, "env": environment(folder / "data", PYTHONPATH="", **variables)}


def test_the_wheel_holds_every_file_and_its_code_is_what_runs(installed, tmp_path):
    files = (path for top in SHIPPED for path in (ROOT / top).rglob("*") if path.is_file())
    wanted = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    with ZipFile(next(installed.glob("*.whl"))) as archive:
        assert wanted - set(archive.namelist()) == set()
    where = [installed / "bin/python", "-c", "import apps, config; print(apps.__file__, config.__file__)"]
    assert subprocess.check_output(where, text=True, **apart(tmp_path)).count(str(libraries(installed))) == 2


def test_a_report_is_written_from_an_empty_folder_and_leaves_no_data(installed, tmp_path):
    with (tmp_path / "survey.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["What did you like?"], *([comment] for comment in COMMENTS)])
    subprocess.run([installed / "bin/gnomi", "report", "survey.csv", "--out", "out"], check=True, **apart(tmp_path))
    [section] = json.loads((tmp_path / "out/report.json").read_bytes())["sections"]
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert section["counts"]["answers"] == len(COMMENTS)
    assert "video lectures" in page
    assert "Quimby" not in page
    assert (tmp_path / "out/report.pdf").read_bytes().startswith(b"%PDF")
    assert not (tmp_path / "data").exists()


@contextmanager
def started(installed, folder, port):
    real = {"DATABASE_URL": f"sqlite:///{folder}/real.sqlite3", "EMAIL_URL": f"filemail:///{folder}/mail"}
    command = [installed / "bin/gnomi", "demo", "--small", "--port", str(port), "--accounts", folder / "accounts.json"]
    log = folder / f"{len(list(folder.glob('*.log')))}.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **apart(folder, **real))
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


def fetch(port, route, **headers):
    client = HTTPConnection("127.0.0.1", port)
    client.request("GET", route, headers=headers)
    response = client.getresponse()
    assert response.status == 200, route
    return response.read()


def check_pages(port, installed):
    page = fetch(port, "/accounts/login/").decode()
    files = re.findall(r'"(/static/[^"]+)"', page)
    assert "/static/gnomi.css" in files
    assert all(fetch(port, file) for file in files)

    with (libraries(installed) / "config/locale/el/LC_MESSAGES/django.mo").open("rb") as file:
        in_greek = gettext.GNUTranslations(file).gettext
    phrases = {html.unescape(text).strip() for text in re.findall(r">([^<>]*\w[^<>]*)<", page)}
    expected = {in_greek(phrase) for phrase in phrases} - phrases
    greek_page = html.unescape(fetch(port, "/accounts/login/", **{"Accept-Language": "el"}).decode())
    assert expected
    assert all(phrase in greek_page for phrase in expected)


def test_an_interrupted_demo_starts_afresh_and_a_later_start_reuses_it_with_new_secrets(installed, tmp_path):
    port = free_port()
    file = tmp_path / "accounts.json"
    file.write_text("from an earlier start")

    with started(installed, tmp_path, port) as (process, log):
        wait_for(lambda: "Loading" in log.read_text(), process, log)
        time.sleep(0.5)
        process.kill()
    assert not file.exists()

    with started(installed, tmp_path, port) as (process, log):
        wait_for(file.exists, process, log)
        first = {login["role"]: login for login in json.loads(file.read_text())}
        assert list(first) == ["tutor", "director", "unit", "admin"]
        assert file.stat().st_mode & 0o777 == 0o600
        assert "afresh" in log.read_text()
        assert all(login["password"] in log.read_text() for login in first.values())
        seen = reports(port, first["tutor"])
        assert {report["released"] for report in seen} == {True}
        assert reports(port, first["unit"])
        check_pages(port, installed)

    with started(installed, tmp_path, port) as (process, log):
        wait_for(lambda: "Ctrl+C" in log.read_text() and file.exists(), process, log)
        second = {login["role"]: login for login in json.loads(file.read_text())}
        assert "Loading" not in log.read_text()
        assert all(second[role]["password"] != first[role]["password"] for role in first)
        assert reports(port, second["tutor"]) == seen
        assert reports(port, first["tutor"]) == 404

    assert [path.name for path in (tmp_path / "data").iterdir()] == ["demo"]
    assert not (tmp_path / "real.sqlite3").exists()
    assert not (tmp_path / "mail").exists()
