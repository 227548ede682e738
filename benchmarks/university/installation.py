"""A scratch installation, driven through real processes."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from typing import Any

ONE_THREAD = {"GNOMI_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
ROUNDS = 4


class Installation:
    def __init__(self, folder: Path) -> None:
        self.environment = os.environ | ONE_THREAD | {"GNOMI_DATA": str(folder), "DATABASE_URL": "", "REDIS_URL": ""}
        self.cpu, self.peak_mb = 0.0, 0

    def start(self, *arguments: object, stderr: int | None = None) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "config", *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL, stderr=stderr)

    def reap(self, process: subprocess.Popen[bytes]) -> int:
        _, status, usage = os.wait4(process.pid, 0)
        self.cpu += usage.ru_utime + usage.ru_stime
        self.peak_mb = max(self.peak_mb, usage.ru_maxrss // 1024)
        return status

    def gnomi(self, *arguments: object) -> None:
        if self.reap(self.start(*arguments)):
            sys.exit(f"gnomi {arguments[0]} failed")

    def step(self, name: str) -> Any:
        command = [sys.executable, "-m", "benchmarks.university.steps", name]
        return json.loads(subprocess.run(command, env=self.environment, stdout=subprocess.PIPE, check=True).stdout)

    def create(self) -> None:
        people = ("--admin", "admin@example.org", "--unit", "unit@example.org")
        self.gnomi("create_institution", "year", "--name", "Yardstick", *people)
        self.cpu = 0.0

    def import_file(self, path: Path) -> None:
        self.gnomi("import_responses", "year", path, "--user", "unit@example.org", "--accept-scales", "--add-unknown")

    @contextmanager
    def workers(self, count: int) -> Iterator[None]:
        processes = [self.start("worker") for _ in range(count)]
        try:
            yield
        finally:
            for process in processes:
                process.terminate()
                self.reap(process)

    def percentile_95(self) -> float:
        """Of the seconds a page takes, when fifty tutors at once open their list and then their report."""
        readers = self.step("readers")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        server = self.start("serve", "--port", port, stderr=subprocess.PIPE)
        try:
            assert server.stderr
            while server.poll() is None and b"Gnomi is at" not in server.stderr.readline():
                pass
            with ThreadPoolExecutor(len(readers)) as pool:
                # Each web process first loads its code, which costs the same whatever the data.
                list(pool.map(lambda _: _visit(port, readers[0]), range(8)))
                seconds = [
                    s for _ in range(ROUNDS) for own in pool.map(lambda r: _visit(port, r), readers) for s in own
                ]
        finally:
            server.terminate()
            server.wait()
        print(f"  {len(readers)} tutors, {len(seconds)} pages, no error", flush=True)
        return quantiles(seconds, n=20)[-1]


def _visit(port: int, reader: dict[str, Any]) -> list[float]:
    seconds = []
    for page in reader["pages"]:
        start, client = time.perf_counter(), HTTPConnection("127.0.0.1", port, timeout=120)
        client.request("GET", page, headers={"Cookie": reader["cookie"]})
        reply = client.getresponse()
        reply.read()
        if reply.status != 200:
            raise RuntimeError(f"{page} answered {reply.status}")
        seconds.append(time.perf_counter() - start)
    return seconds
