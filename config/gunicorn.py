"""Gunicorn's settings under `gnomi serve`."""

import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

threads = 4
timeout = 300
graceful_timeout = 5
control_socket_disable = True
# Its warnings repeat malformed requests.
loglevel = "error"


def on_starting(server: Any) -> None:
    # Gunicorn puts the working folder first, where a config.py would be taken for ours.
    if sys.path[0] == server.cfg.chdir != str(Path(__file__).parents[1]):
        del sys.path[0]
    from config.logs import Formatter

    for handler in server.log.error_log.handlers:
        handler.setFormatter(Formatter())
    if parent := os.environ.get("GNOMI_PARENT"):
        threading.Thread(target=_stop_after, args=[int(parent)], daemon=True).start()


def _stop_after(parent: int) -> None:
    """If `gnomi serve` is killed, give up its port, so that it can start again."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)
