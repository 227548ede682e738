"""A copy of the whole installation at one moment."""

from pathlib import Path

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Q

from apps.accounts.errors import Refusal
from apps.nlp.analysis.trial import TRY

from . import container, db_tables

KIND = "backup"
# These describe files, processes and lockouts of the running machines.
LEFT_OUT = ("accounts.allowance", "accounts.lastsubmission", "jobs.tick", "surveys.upload")

Migration = tuple[str, str]


def applied(loader: MigrationLoader) -> set[Migration]:
    return {key for key in loader.applied_migrations if key[0] in db_tables.APPS}


def is_ahead(loader: MigrationLoader) -> bool:
    """Whether a later version of Gnomi has used the database."""
    return bool(applied(loader) - loader.graph.nodes.keys())


def latest(loader: MigrationLoader, migrations: set[Migration]) -> list[Migration]:
    """Those on which none of the others depends."""
    nodes = loader.graph.node_map
    return sorted(key for key in migrations if not any(child.key in migrations for child in nodes[key].children))


def tables(registry: Apps) -> list[db_tables.Table]:
    return [table for table in db_tables.of(registry) if db_tables.label(table) not in LEFT_OUT]


def lasting(table: db_tables.Table) -> Q:
    """Leaves out the jobs that need an upload, and those that hold a sentence which someone typed to try it."""
    return Q(node="") & ~Q(kind=TRY) if db_tables.label(table) == "jobs.job" else Q()


def back_up(path: Path) -> int:
    """The tables are read as the database has them, so this may run after an upgrade and before its migrations."""
    with db_tables.snapshot():
        loader = MigrationLoader(connection)
        migrations = applied(loader)
        if not migrations:
            raise Refusal("This database holds no installation. Check GNOMI_DATA and DATABASE_URL.")
        if is_ahead(loader):
            raise Refusal("A later version of Gnomi has used this database. Make the backup with that version.")
        kept = tables(loader.project_state(latest(loader, migrations)).apps)
        parts = (container.Part(db_tables.rows(table).filter(lasting(table))) for table in kept)
        return container.write(path, parts, kind=KIND, migrations=sorted(migrations))
