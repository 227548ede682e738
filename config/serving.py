"""The web server and the embedded worker, as two children of this process."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection

from apps.accounts.errors import Refusal


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=512)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}:{port} ({error}). Choose another port with --port.") from error


def serve(listener: socket.socket, *, processes: int = 2, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` gets the address once the application answers."""
    host, port = listener.getsockname()[:2]
    environment = os.environ | {"GNOMI_PORT": str(port)}
    web_command = [
        *(sys.executable, "-m", "gunicorn", "config.wsgi", "--config", "python:config.gunicorn"),
        *("--bind", f"fd://{listener.fileno()}", "--workers", str(processes)),
    ]
    worker_command = [sys.executable, "-m", "config", "worker", "--embedded", "--parent", str(os.getpid())]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    web = subprocess.Popen(web_command, env=environment, pass_fds=[listener.fileno()])
    worker = subprocess.Popen(worker_command, env=environment)
    try:
        while web.poll() is None and not _answers(host, port):
            time.sleep(0.2)
        if web.poll() is None:
            ready(f"http://{host}:{port}/")
        while web.poll() is None:
            time.sleep(1)
            if worker.poll() is not None:
                worker = subprocess.Popen(worker_command, env=environment)
        raise Refusal("The web server stopped. Its last lines above say why.")
    except KeyboardInterrupt:
        pass
    finally:
        for child in (web, worker):
            child.terminate()
        for child in (web, worker):
            child.wait()


def _answers(host: str, port: int) -> bool:
    with suppress(OSError):
        client = HTTPConnection(host, port, timeout=2)
        client.request("GET", "/healthz", headers={"Host": "localhost"})
        return client.getresponse().status == 200
    return False
