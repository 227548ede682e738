"""What an installation needs, one check each, with the remedy for what is missing."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from enum import StrEnum
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.mail import get_connection
from django.db import Error, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django_scopes import scopes_disabled

from apps.accounts import after_restore, mail
from apps.accounts.models import Institution, Role, within
from apps.accounts.oidc import provider
from apps.accounts.oidc.refusals import NotSignedOn
from apps.jobs import broker, schema, workers
from apps.jobs.commands import first_line
from apps.jobs.models import Job
from apps.nlp.engine.encoder import download
from apps.nlp.engine.records import EngineError
from apps.nlp.engine.threads import threads
from apps.nlp.engine.words import pipelines
from apps.nlp.engine.writer.claims import Endpoint, WriterError
from apps.nlp.models import RuleSet

from . import database_log
from .backups import backup

LEAST_FREE = 2**30


class Grade(StrEnum):
    OK = "ok"
    # Gnomi works, with something left out.
    NOTE = "note"
    PROBLEM = "PROBLEM"


class Finding(NamedTuple):
    grade: Grade
    text: str


_ok = partial(Finding, Grade.OK)
_note = partial(Finding, Grade.NOTE)
_problem = partial(Finding, Grade.PROBLEM)


def data_folder() -> Finding:
    folder: Path = settings.DATA_DIR
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    inside = [*folder.glob("gnomi.sqlite3*"), *(folder / name for name in ("secret", "node", "uploads"))]
    if not nearest.is_dir():
        return _problem(f"{nearest} is not a folder. Name another in GNOMI_DATA.")
    for path in (nearest, *filter(os.path.exists, inside)):
        if not os.access(path, os.R_OK | os.W_OK):
            return _problem(f"This user cannot write to {path}. Run Gnomi as its owner, or change that with chown.")
    if nearest != folder:
        return _note(f"{folder} does not exist yet. `gnomi serve` makes it.")
    if folder.stat().st_mode & 0o077:
        return _problem(f"Other users can open {folder}, which holds unmasked comments. Run: chmod 700 {folder}")
    if (free := shutil.disk_usage(folder).free) < LEAST_FREE:
        return _problem(f"The disk of {folder} has {free // 2**20} MB free. Make room for at least 1 GB.")
    if connection.vendor != "sqlite" and (folder / "gnomi.sqlite3").exists():
        return _note(f"{folder}/gnomi.sqlite3* is not in use, and erasure does not reach it. Delete it after a move.")
    return _ok(str(folder))


def database() -> Finding:
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite" and not os.path.exists(name):
        return _note(f"{name} does not exist yet. `gnomi serve` makes it.")
    try:
        connection.introspection.table_names()
    except Error as error:
        remedy = "Start the server, or correct DATABASE_URL."
        if "unsupported startup parameter" in str(error):
            remedy = "PgBouncer refuses the options in DATABASE_URL or PGOPTIONS. Set them with ALTER ROLE instead."
        return _problem(f"It cannot be used: {first_line(error)}. {remedy}")
    if connection.vendor == "postgresql":
        try:
            with transaction.atomic():
                connection.introspection.table_names()
        except Error:
            return _problem("It answers, but refuses a transaction. Set PgBouncer's pool_mode to transaction.")
    return _ok(f"{connection.display_name}, {name}")


def database_logging() -> Finding:
    if statements := database_log.remedy():
        return _problem(
            "PostgreSQL can write comments to its log. Run this as its superuser, and then restart Gnomi and any "
            "PgBouncer:" + "".join(f"\n    {statement}" for statement in statements)
        )
    return _ok("No comment is written to it.")


def migrations() -> Finding:
    if backup.is_ahead(MigrationLoader(connection)):
        return _problem("A later version of Gnomi has used this database. Upgrade Gnomi on this machine.")
    if waiting := schema.pending():
        return _problem(f"{waiting} are not applied. Run `gnomi migrate`, or restart `gnomi serve`.")
    return _ok("All are applied.")


def message_broker() -> Finding:
    if not settings.CELERY_BROKER_URL:
        return _ok("None is set, so the worker of `gnomi serve` does all the work.")
    if fault := broker.fault():
        return _problem(f"Redis does not answer: {fault} Start it, or correct REDIS_URL.")
    return _ok("Redis answers.")


def secret_key() -> Finding:
    if key := os.environ.get("GNOMI_SECRET_KEY"):
        advice = "GNOMI_SECRET_KEY is too short. Use what `openssl rand -hex 32` prints."
        return _ok("It is set.") if len(key) >= 32 else _problem(advice)
    if settings.CELERY_BROKER_URL:
        return _note("Each data folder makes its own. With several, give all the same GNOMI_SECRET_KEY.")
    return _ok("It is kept in the data folder.")


def worker() -> Finding:
    if workers.seen_lately():
        return _ok("One was seen lately.")
    command = "gnomi worker" if settings.CELERY_BROKER_URL else "gnomi serve"
    return _problem(f"None was seen lately, so nothing is analysed or announced. Start `{command}`.")


def failed_jobs() -> Finding:
    with scopes_disabled():
        kinds = sorted(set(Job.objects.filter(state=Job.State.FAILED).values_list("kind", flat=True)))
    if kinds:
        return _note(f"Some failed ({', '.join(kinds)}). The evaluation unit is shown why, and the log says where.")
    return _ok("None has failed.")


def shut_institutions() -> Finding:
    waiting = []
    for institution in after_restore.still_shut():
        with within(institution):
            waiting.append((after_restore.next_step(), bool(after_restore.holders(Role.UNIT))))
    if not waiting:
        return _ok("None is shut after a restore.")
    steps, possible = zip(*waiting, strict=True)
    return (_note if all(possible) else _problem)(" ".join(steps))


def sentence_encoder() -> Finding:
    named = os.environ.get("GNOMI_ENCODER")
    places = [Path(place) / download.version() for place in (named, download.cache_folder()) if place]
    ready = [p for p in places if all(os.access(p / name, os.R_OK) for name in download.PREPARED)]
    if named and not (places[0].exists() or download.holds_base(Path(named))):
        return _problem(download.unusable(Path(named)))
    if not ready:
        return _problem(f"It is not prepared for this user. Run `gnomi fetch_encoder`. {download.OFFLINE}")
    try:
        threads()
        return _ok(str(download.prepared()))
    except EngineError as error:
        return _problem(str(error))


def pango() -> Finding:
    try:
        # WeasyPrint prints advice of its own.
        with redirect_stdout(StringIO()):
            import_module("weasyprint")
    except OSError:
        packages = "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
        return _problem(f"PDFs need it. Run `apt-get install {packages}`, `dnf install pango` or `brew install pango`.")
    return _ok("PDFs can be made.")


def greek_font() -> Finding:
    def has(pattern: str) -> bool:
        lister = shutil.which("fc-list")
        return bool(lister and subprocess.run([lister, pattern, "family"], capture_output=True).stdout.strip())

    remedy = "Run `apt-get install fontconfig fonts-noto-core` or `dnf install fontconfig google-noto-sans-fonts`."
    if has("Noto Sans:lang=el"):
        return _ok("Noto Sans")
    if has(":lang=el"):
        return _note(f"PDFs are laid out for Noto Sans, and another font stands in. {remedy}")
    return _problem(f"No font has Greek letters, so PDFs would show boxes. {remedy}")


def mail_server() -> Finding:
    if not settings.EMAIL_URL:
        return _note("EMAIL_URL is not set, so there are no invitations, password resets or notices by e-mail.")
    try:
        with get_connection():
            pass
    except mail.FAULTS as fault:
        return _problem(f"The server cannot be used. {mail.explain(fault)}")
    if settings.EMAIL_HOST_PASSWORD and not (settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL):
        return _note("The password is sent unencrypted. Begin EMAIL_URL with smtp+tls:// or smtps://.")
    return _ok(f"The server accepts a connection. Mail is sent from {settings.DEFAULT_FROM_EMAIL}.")


def sign_on() -> Finding:
    if not settings.OIDC_ISSUER:
        return _ok("None is set, so people log in with passwords.")
    try:
        provider.endpoint("token_endpoint")
    except NotSignedOn as refusal:
        return _problem(refusal.reason)
    return _ok("The provider answers. Only a sign-on tries the client's id and secret.")


def language_models() -> Finding:
    for name, given in settings.LANGUAGE_MODELS.items():
        try:
            Endpoint.read(given)
        except WriterError as error:
            return _problem(f"In GNOMI_LANGUAGE_MODELS, correct “{name}”. {error}")
    listed = ", ".join(settings.LANGUAGE_MODELS)
    return _ok(f"Listed, and not contacted: {listed}." if listed else "None is listed, so no text leaves this server.")


def chosen_models() -> Finding:
    faults = [
        f"{slug} uses the language model “{name}”. Add it to GNOMI_LANGUAGE_MODELS, or have them choose another."
        for slug, name in Institution.objects.values_list("slug", "language_model")
        if name and name not in settings.LANGUAGE_MODELS
    ]
    with scopes_disabled():
        named = list(RuleSet.objects.exclude(model="").values_list("institution__slug", "model"))
    for slug, model in named:
        try:
            pipelines.version(model)
        except EngineError as error:
            faults.append(f"{slug}: {error}")
    return _problem(" ".join(faults)) if faults else _ok("Every model that an institution names is here.")


# Each check's subject, and the subject that must be in order before it can be made.
CHECKS: list[tuple[str, Callable[[], Finding], str]] = [
    ("data folder", data_folder, ""),
    ("database", database, ""),
    ("database's log", database_logging, "database"),
    ("migrations", migrations, "database"),
    ("broker", message_broker, ""),
    ("secret key", secret_key, ""),
    ("worker", worker, "migrations"),
    ("jobs", failed_jobs, "migrations"),
    ("institutions", shut_institutions, "migrations"),
    ("encoder", sentence_encoder, ""),
    ("Pango", pango, ""),
    ("Greek font", greek_font, ""),
    ("mail", mail_server, ""),
    ("single sign-on", sign_on, ""),
    ("language models", language_models, ""),
    ("named models", chosen_models, "migrations"),
]


def examine() -> Iterator[tuple[str, Finding]]:
    in_order = {""}
    for subject, check, needs in CHECKS:
        finding = check() if needs in in_order else _note(f"Not checked: see “{needs}”.")
        if finding.grade == Grade.OK:
            in_order.add(subject)
        yield subject, finding
