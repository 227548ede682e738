"""A PostgreSQL and a Redis of the tests' own, on free loopback ports.

`python -m tests.servers COMMAND...` runs a command with GNOMI_TEST_DATABASE_URL set to such a PostgreSQL.
"""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psycopg2
import redis

# Only a guard against hanging: no test depends on how long anything takes.
PATIENCE = 600


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, explain=str):
    limit = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < limit, explain()
        time.sleep(0.2)
    return result


class Server:
    stop_signal = signal.SIGTERM

    def __enter__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="gnomi-server-"))
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        self.account = {}

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=output, stderr=output, **self.account
            )

        def up():
            assert self.process.poll() is None, log.read_text()
            with suppress(psycopg2.OperationalError, redis.ConnectionError):
                return self.answers()

        wait_for(up, log.read_text)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()


class Postgres(Server):
    stop_signal = signal.SIGINT

    def prepare(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or next(iter(debian), None)
        assert initdb, "These tests need PostgreSQL's server programs. `make test` installs them."
        self.programs, self.account = Path(initdb).resolve().parent, {}
        # PostgreSQL does not run as root.
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = ["--username=gnomi", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        command = [self.programs / "initdb", *options, "data"]
        subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, check=True, **self.account)

    def command(self):
        return [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def url(self, database="postgres"):
        return f"postgres://gnomi@127.0.0.1:{self.port}/{database}"

    def answers(self):
        return sql(self.url(), "SELECT 1")

    def create(self, database):
        sql(self.url(), f"CREATE DATABASE {database}")
        return self.url(database)


class Redis(Server):
    """It saves nothing, so it comes back empty from a restart."""

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def answers(self):
        with redis.Redis.from_url(self.url) as client:
            return client.ping()


def sql(url, statement, *parameters):
    with closing(psycopg2.connect(url, application_name="test")) as link, link.cursor() as cursor:
        link.autocommit = True
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None


if __name__ == "__main__":
    with Postgres() as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"GNOMI_TEST_DATABASE_URL": postgres.url()}))
