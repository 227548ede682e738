"""The demo's own data folder: who is using it, and whether its load was finished."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from apps.accounts.errors import Refusal
from apps.accounts.models import Institution

from .universities import university


@contextmanager
def claimed() -> Iterator[None]:
    """Keep a second demo from discarding this one's data or changing its passwords, and real data from either."""
    if connection.vendor != "sqlite" or Institution.objects.filter(is_demo=False).exists():
        raise Refusal(f"{settings.DATA_DIR} is in use for real data. Set GNOMI_DATA to another folder for the demo.")
    try:
        held = FileLock(settings.DATA_DIR / "demo.lock", blocking=False).acquire()
    except Timeout as error:
        raise Refusal(f"A demo is already running from {settings.DATA_DIR}. Stop that one first.") from error
    with held:
        yield


def holds(name: str) -> bool:
    return Institution.objects.filter(slug=university(name).slug).exists()


@contextmanager
def loading() -> Iterator[None]:
    """Leave a mark for as long as a load is unfinished."""
    _mark().touch()
    yield
    _mark().unlink()


def interrupted() -> bool:
    return _mark().exists()


def discard() -> None:
    connection.close()
    for suffix in ("-wal", "-shm", ""):
        Path(f"{connection.settings_dict['NAME']}{suffix}").unlink(missing_ok=True)
    _mark().unlink(missing_ok=True)


def _mark() -> Path:
    return settings.DATA_DIR / "unfinished"
