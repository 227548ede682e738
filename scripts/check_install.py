"""Installs Gnomi away from the checkout, and runs `gnomi report` and `gnomi demo` from an empty folder.

It installs a wheel built from the working tree or, with --git, what is committed. Run it with .venv's Python: the
scratch environment borrows that one's libraries, but not its link to the checkout.
"""

import argparse
import csv
import gettext
import html
import json
import os
import re
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parents[1]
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


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"The installed Gnomi fails: {fault}")


def build_wheel(folder: Path) -> Path:
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    [wheel] = folder.glob("*.whl")
    files = (path for top in SHIPPED for path in (ROOT / top).rglob("*") if path.is_file())
    wanted = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    with ZipFile(wheel) as archive:
        missing = sorted(wanted - set(archive.namelist()))
    require(not missing, f"the wheel lacks {missing}.")
    return wheel


def install(source: str, home: Path) -> Path:
    """Returns the new environment's folder of libraries."""
    venv.create(home, symlinks=True)
    subprocess.run([*PIP, "--python", home / "bin/python", "install", "--no-deps", "--no-compile", source], check=True)
    [libraries] = home.glob("lib/python*/site-packages")
    # Python does not read the .pth files of a folder that is added this way, so the checkout stays out of reach.
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return libraries


def check_report(gnomi: Path, folder: Path, environment: dict[str, str]) -> None:
    with (folder / "survey.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["What did you like?"], *([comment] for comment in COMMENTS)])
    subprocess.run([gnomi, "report", "survey.csv", "--out", "out"], cwd=folder, env=environment, check=True)
    [section] = json.loads((folder / "out/report.json").read_bytes())["sections"]
    page = (folder / "out/report.html").read_text(encoding="utf-8")
    require(section["counts"]["answers"] == len(COMMENTS), "the report miscounts the answers.")
    require("video lectures" in page and "Quimby" not in page, "the report lacks a quote, or shows a name.")
    require((folder / "out/report.pdf").read_bytes().startswith(b"%PDF"), "the report has no PDF.")


def fetch(port: int, route: str, headers: dict[str, str] | None = None) -> bytes:
    client = HTTPConnection("127.0.0.1", port)
    client.request("GET", route, headers=headers or {})
    response = client.getresponse()
    require(response.status == 200, f"{route} answers {response.status}.")
    return response.read()


def check_demo(gnomi: Path, folder: Path, environment: dict[str, str], libraries: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    accounts = folder / "accounts.json"
    command = [str(gnomi), "demo", "--small", "--port", str(port), "--accounts", str(accounts)]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as demo:
        try:
            while not accounts.exists():
                require(demo.poll() is None, "the demo stopped.")
                time.sleep(0.5)
            check_pages(port, json.loads(accounts.read_bytes()), libraries)
        finally:
            demo.terminate()


def check_pages(port: int, logins: list[dict[str, Any]], libraries: Path) -> None:
    unit = next(login for login in logins if login["role"] == "unit")
    route, token = f"/api/v1/{unit['institution']}/reports/", {"Authorization": f"Token {unit['token']}"}
    require(json.loads(fetch(port, route, token))["results"], "the demo has no reports.")
    page = fetch(port, "/accounts/login/").decode()
    files = re.findall(r'"(/static/[^"]+)"', page)
    require("/static/gnomi.css" in files and all(fetch(port, file) for file in files), "static files are missing.")

    catalogue = libraries / "config/locale/el/LC_MESSAGES/django.mo"
    require(catalogue.is_file(), "it has no Greek catalogue.")
    with catalogue.open("rb") as file:
        in_greek = gettext.GNUTranslations(file).gettext
    phrases = {html.unescape(text).strip() for text in re.findall(r">([^<>]*\w[^<>]*)<", page)}
    expected = {in_greek(phrase) for phrase in phrases} - phrases
    greek_page = html.unescape(fetch(port, "/accounts/login/", {"Accept-Language": "el"}).decode())
    require(expected and all(phrase in greek_page for phrase in expected), "the login page is not in Greek.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true", help="pip install from this repository's git URL")
    from_git = parser.parse_args().git
    with tempfile.TemporaryDirectory(prefix="gnomi-install-") as name:
        scratch = Path(name).resolve()
        source = f"git+{ROOT.as_uri()}" if from_git else str(build_wheel(scratch))
        libraries, folder = install(source, scratch / "venv"), scratch / "empty"
        folder.mkdir()
        ours = ("PYTHONPATH", "DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")
        environment = {key: value for key, value in os.environ.items() if key not in ours}
        environment["GNOMI_DATA"] = str(scratch / "data")
        where = [f"{scratch}/venv/bin/python", "-c", "import apps, config; print(apps.__file__, config.__file__)"]
        loaded = subprocess.check_output(where, cwd=folder, env=environment, text=True)
        require(loaded.count(str(libraries)) == 2, f"its code comes from elsewhere: {loaded}")
        check_report(scratch / "venv/bin/gnomi", folder, environment)
        require(not (scratch / "data").exists(), "`gnomi report` wrote to the data folder.")
        check_demo(scratch / "venv/bin/gnomi", folder, environment, libraries)
    print(f"Installed from {'git' if from_git else 'a wheel'}, `gnomi report` and `gnomi demo` work.")


if __name__ == "__main__":
    main()
