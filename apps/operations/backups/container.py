"""The file of a backup or an export: a ZIP archive with a manifest, and a JSON Lines file for each table."""

import json
import os
import tempfile
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.errors import Refusal

from . import db_tables

FORMAT = 1
MANIFEST = "manifest.json"
# Few, because a row may be a whole PDF.
ROWS_AT_ONCE = 100
# No database stores a value of more than 1 GB.
LONGEST_ROW = 2**31


class Part(NamedTuple):
    rows: QuerySet[Any]
    without: tuple[str, ...] = ()


def write(path: Path, parts: Iterable[Part], *, kind: str, **about: object) -> int:
    """Write the file whole or not at all, for its owner's eyes only. Returns the number of rows."""
    earlier = _earlier(path)
    if earlier and (earlier["kind"], earlier.get("institution")) != (kind, about.get("institution")):
        held = f"the export of {earlier['institution']}" if "institution" in earlier else "a backup"
        raise Refusal(f"{path} holds {held}, which this would not make up for. Choose another name.")
    with _replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        manifest = {"kind": kind, "format": FORMAT, "gnomi": version("gnomi"), "made": timezone.now(), **about}
        counts = {db_tables.label(part.rows.model): _write_table(archive, part) for part in parts}
        # A server that has lost its data starts with empty tables, and its nightly backup would go on running.
        if earlier and earlier["tables"].get(db_tables.INSTITUTION) and not counts.get(db_tables.INSTITUTION):
            raise Refusal(f"This database has no institution, and {path} has. Restore it, or choose another name.")
        archive.writestr(MANIFEST, json.dumps(manifest | {"tables": counts}, default=_plain, indent=2))
    return sum(counts.values())


def _write_table(archive: ZipFile, part: Part) -> int:
    table, count = part.rows.model, 0
    names = [field.attname for field in table._meta.concrete_fields if field.name not in part.without]
    encode = json.JSONEncoder(default=_plain, ensure_ascii=False, separators=(",", ":")).encode
    member = archive.open(f"{db_tables.label(table)}.jsonl", "w", force_zip64=True)
    with TextIOWrapper(member, encoding="utf-8", errors="backslashreplace", newline="\n") as lines:
        # Keys are random, so their order says nothing about who answered when.
        for row in part.rows.order_by("pk").values(*names).iterator(ROWS_AT_ONCE):
            lines.write(encode(row) + "\n")
            count += 1
    return count


def _plain(value: object) -> str:
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    raise TypeError(f"An archive cannot hold a {type(value).__name__}.")


@contextmanager
def _replacing(path: Path) -> Iterator[Any]:
    if path.resolve().is_relative_to(settings.UPLOAD_DIR):
        raise Refusal("The folder of uploads is emptied from time to time. Choose another.")
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with open(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _earlier(path: Path) -> dict[str, Any] | None:
    """The manifest of the archive that is there. Anything else in its place is refused."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise Refusal(f"Cannot write {path}. Name a file in a folder that exists.")
    # An empty file, such as mktemp makes, holds nothing to lose.
    if not path.exists() or not path.stat().st_size:
        return None
    try:
        with reading(path) as reader:
            return reader.manifest | {"tables": dict(reader.manifest["tables"])}
    except Refusal:
        raise Refusal(f"{path} exists, and is no backup or export of Gnomi's. Choose another name.") from None


class Reader:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        with archive.open(MANIFEST) as file:
            self.manifest: dict[str, Any] = json.loads(file.read(2**20))
        self.kind, self.format = str(self.manifest["kind"]), int(self.manifest["format"])

    def rows(self, name: str) -> Iterator[tuple[dict[str, Any], int]]:
        """Each row of a table, with its size. Reading to the end verifies the checksum."""
        with BufferedReader(self.archive.open(f"{name}.jsonl")) as file:  # type: ignore[type-var]
            while line := file.readline(LONGEST_ROW):
                yield json.loads(line), len(line)


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    try:
        with ZipFile(path) as archive:
            yield Reader(archive)
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise Refusal(f"{path} is damaged, or was not made by Gnomi ({type(error).__name__}).") from error
