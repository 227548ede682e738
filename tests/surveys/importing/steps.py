"""Reading and importing tables that a test writes out."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from apps.surveys.importing.importer import Choices, run_import
from apps.surveys.importing.inspection import inspect
from apps.surveys.importing.mapping import Mapping
from apps.surveys.importing.questionnaire_link import bind
from apps.surveys.importing.reader import read
from tests.surveys.importing.exports import delimited

PLACE = {"module": "M1", "term": "Autumn 2024"}


def as_bytes(table):
    return table if isinstance(table, bytes) else table.encode() if isinstance(table, str) else delimited(table)


@contextmanager
def files(*tables):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"file{n}.csv") for n, _ in enumerate(tables, 1)]
        for path, table in zip(paths, tables, strict=True):
            path.write_bytes(as_bytes(table))
        yield paths


def reading(*tables, **mapping):
    """The source and all its responses."""
    with files(*tables) as paths:
        source = read(paths, Mapping.parse(mapping))
        return source, list(source.responses())


def inspected(*tables, **mapping):
    with files(*tables) as paths:
        return inspect(read(paths, Mapping.parse(mapping)))


def column(header, values, **mapping):
    """How one column is read, beside a column of comments."""
    return inspected([[header, "Comments"], *([value, "Some words here"] for value in values)], **mapping)["columns"][0]


def imported(access, *tables, dry_run=False, mapping=PLACE, **choices):
    mapping = Mapping.parse(mapping)
    with files(*tables) as paths:
        binding = bind(paths, [path.name for path in paths], mapping)
        choices = Choices(mapping, "survey.csv", **{"scales_confirmed": True} | choices)
        return run_import(access, binding, choices, dry_run=dry_run)


def attached(table, name="survey.csv"):
    return SimpleUploadedFile(name, as_bytes(table))
