import sqlite3
from contextlib import closing

import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from filelock import FileLock

from apps.accounts.models import Institution, within
from apps.demo.load import load


@pytest.fixture
def demo(transactional_db, tmp_path_factory, worker_id):
    """The small university, with its scope entered. The first test of a run loads it, and the others get a copy."""
    own = tmp_path_factory.getbasetemp()
    saved = (own if worker_id == "master" else own.parent) / "demo.sqlite3"
    with FileLock(saved.with_suffix(".lock")):
        if saved.exists():
            connection.ensure_connection()
            with closing(sqlite3.connect(saved)) as copy:
                copy.backup(connection.connection)
            ContentType.objects.clear_cache()
        else:
            load("small")
            if connection.vendor == "sqlite":
                connection.cursor().execute("VACUUM INTO %s", [str(saved)])
    with within(made := Institution.objects.get()):
        yield made
