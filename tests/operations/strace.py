"""Running a command in an empty home, with the network blocked, and noting what it tries and what it leaves.

strace sees system calls, so native code and child processes are covered too.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.operations.processes import ROOT

SENDING = "connect,sendto,sendmsg,sendmmsg"
# With "?", strace accepts a call that this processor does not have.
CREATING = "?open,openat,?creat,?mkdir,mkdirat,?rename,renameat,renameat2"
PATH = re.compile(r'(?:<([^>]+)>, )?"([^"]+)"')


class Watched(NamedTuple):
    attempts: list[str]
    left: set[Path]


def watch(command, folder, **variables):
    """The environment is bare, since ONNX Runtime would keep quiet on seeing a variable such as CI."""
    home, scratch, log = folder / "home", folder / "scratch", folder / "calls.log"
    home.mkdir(), scratch.mkdir()
    bare = {"HOME": home, "TMPDIR": scratch, "PYTHONPATH": ROOT, "PYTHONDONTWRITEBYTECODE": 1, "LANG": "C.UTF-8"}
    tracer = [shutil.which("strace"), "--follow-forks", "--seccomp-bpf", "--decode-fds=path", f"--output={log}"]
    rules = [f"--trace={SENDING},{CREATING}", f"--inject={SENDING}:error=ENETUNREACH"]
    environment = {name: str(value) for name, value in (bare | {"PATH": os.defpath} | variables).items()}
    done = subprocess.run([*tracer, *rules, *command], env=environment, cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    calls = log.read_text().splitlines()
    made = (
        home / start / name
        for call in calls
        if re.search(r"O_CREAT|\b(creat|mkdir|rename)\w*\(", call) and "EEXIST" not in call
        for start, name in PATH.findall(call)
    )
    left = {path for path in made if path.is_file() or path.is_dir()} | {*home.rglob("*"), *scratch.rglob("*")}
    return Watched([call for call in calls if "sa_family=AF_INET" in call], left)
