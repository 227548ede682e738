"""The web server and the embedded worker, as two children of this process."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from django.conf import settings

from apps.accounts.errors import Refusal


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512
        )
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}:{port} ({error}). Choose another port with --port.") from error


def serve(listener: socket.socket, *, processes: int = 2, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` gets the address once the application answers."""
    if processes < 1:
        raise Refusal("--processes must be at least 1.")
    host, port = listener.getsockname()[:2]
    # Children find this very Gnomi, and not some config.py in the folder from which it was started.
    python, code = (sys.executable, "-P", "-m"), str(settings.BASE_DIR)
    path = os.pathsep.join(filter(None, (code, os.environ.get("PYTHONPATH"))))
    environment = os.environ | {"GNOMI_PORT": str(port), "PYTHONPATH": path}
    web_environment = environment | {"TMPDIR": str(_empty_scratch()), "GNOMI_PARENT": str(os.getpid())}
    web_command = [
        *(*python, "gunicorn", "config.wsgi", "--config", f"{code}/config/gunicorn.py"),
        *("--bind", f"fd://{listener.fileno()}", "--workers", str(processes)),
    ]
    worker_command = [*python, "config", "worker", "--embedded", "--parent", str(os.getpid())]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    web = subprocess.Popen(web_command, env=web_environment, pass_fds=[listener.fileno()])
    worker = subprocess.Popen(worker_command, env=environment)
    try:
        while web.poll() is None and not _answers(host, port):
            time.sleep(0.2)
        if web.poll() is None:
            ready(f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/")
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


def _empty_scratch() -> Path:
    """Where uploads arrive. A web process that was killed leaves them there."""
    folder = settings.DATA_DIR / "arriving"
    folder.mkdir(mode=0o700, exist_ok=True)
    for file in folder.glob("*.upload*"):
        file.unlink(missing_ok=True)
    return folder


def _answers(host: str, port: int) -> bool:
    with suppress(OSError, HTTPException):
        client = HTTPConnection(host, port, timeout=2)
        client.request("GET", "/healthz", headers={"Host": "localhost"})
        return client.getresponse().status == 200
    return False
