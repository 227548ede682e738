"""Running Gnomi as an operator does, with none of the test process's settings."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GNOMI = [sys.executable, "-m", "config"]


def environment(data, **variables):
    ours = ("GNOMI_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours) or "ENCODER" in name}
    return inherited | {"GNOMI_DATA": str(data), "GNOMI_THREADS": "1"} | variables


def gnomi(*arguments, env, status=0):
    command = [*GNOMI, *map(str, arguments)]
    done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stdout + done.stderr
    return done


def evaluate(module, call, *, env):
    """What a function of a test module returns inside that installation, as text."""
    code = f"import {module} as module; print(module.{call})"
    return gnomi("shell", "--no-imports", "--command", code, env=env).stdout
