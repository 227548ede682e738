"""`gnomi serve` on one machine, with neither a database server nor a broker."""

import socket
import subprocess
import sys
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.operations.processes import environment
from tests.servers import free_port, wait_for


@pytest.mark.slow
def test_it_ignores_the_folder_it_starts_in_and_frees_its_port_even_when_killed(tmp_path):
    port = free_port()
    (tmp_path / "config.py").write_text("raise SystemExit('somebody else’s config')")
    command = [Path(sys.executable).with_name("gnomi"), "serve", "--port", str(port), "--processes", "1"]

    def ready():
        assert server.poll() is None, server.stderr.read()
        with suppress(OSError):
            client = HTTPConnection("127.0.0.1", port)
            client.request("GET", "/readyz")
            return client.getresponse().status == 200

    with subprocess.Popen(command, cwd=tmp_path, env=environment("data"), stderr=subprocess.PIPE, text=True) as server:
        try:
            wait_for(ready)
        finally:
            server.kill()
        # The pipe closes only when the web server and the worker have ended too.
        assert "Traceback" not in server.communicate()[1]
    socket.create_server(("127.0.0.1", port)).close()
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700
