import io
import json
import tracemalloc
import zipfile

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.accounts.errors import Refusal
from apps.surveys import limits
from apps.surveys.importing.reader import read
from tests.surveys.importing import exports
from tests.surveys.importing.steps import files, reading

GOOD = [["Clear", "Comments"], ["4", "Fine work"]]


def far_corner():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "Clear", "stray"
    book.save(buffer)
    return buffer.getvalue()


def repeated_ods(rows, columns):
    with zipfile.ZipFile(io.BytesIO(exports.ods(GOOD))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["content.xml"] = (
        members["content.xml"]
        .replace(b"<table:table-row>", b'<table:table-row table:number-rows-repeated="%d">' % rows)
        .replace(b"<table:table-cell ", b'<table:table-cell table:number-columns-repeated="%d" ' % columns)
    )
    return exports.zipped(members)


FAULTY = {
    "holds no responses": [b"", b"Clear,Comments\n"],
    "not a table": [
        b"%PDF-1.7",
        b"<!DOCTYPE html><table>",
        b'[{"a": 1}]',
        exports.zipped({"a.png": "x"}),
        b"x" * 2**23,
    ],
    "damaged": [exports.xlsx(GOOD)[:300], b"\xd0\xcf\x11\xe0" + bytes(600)],
    "zip inside a zip": [exports.zipped({"a.zip": exports.zipped({"a.csv": "x"})})],
    "unpacks to far more": [exports.zipped({"a.csv": b"4,\n" * 8_000_000})],
    "million cells": [far_corner(), repeated_ods(500_000, 400)],
    "more than 1000 columns": [",".join(["x"] * 1001)],
    "row 2, column “Comments”: the answer is over 20000": [f"Clear,Comments\n4,{'ab ' * 7000}"],
    "row 3: a quotation mark": ['Clear,Comments\n4,Fine\n5,"Never closed\n3,Lost\n'],
    "row 4: there are more cells": ["Clear,Comments\n4,Fine\n3,Fair\n5,Fine, mostly\n"],
    "No column holds": ["Name,Email\nAna,a@example.org\n"],
    "twice in one class": ["respondent,question,answer\nr1,Q1,4\nr1,Q1,5\nr2,Q1,3\n"],
    "neither a yes nor a no": ["Clear,Consent\n4,Yes\n4,Perhaps\n"],
}


@pytest.mark.parametrize(
    ("message", "content"),
    [pytest.param(message, content, id=message) for message, contents in FAULTY.items() for content in contents],
)
def test_bad_input_gets_a_message_that_names_the_cause(message, content):
    with pytest.raises(Refusal, match=message):
        reading(content)


def test_a_file_past_the_row_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 100)
    assert len(reading(GOOD + GOOD[1:] * 99)[1]) == 100
    with pytest.raises(Refusal, match="more than 100 rows"):
        reading(GOOD + GOOD[1:] * 100)


CELLS = [
    "",
    " ",
    "4",
    "0",
    "Agree",
    "question",
    "answer",
    "Module",
    "ID",
    "Total",
    '"',
    "1 : N/A",
    "²",
    "Comments",
    "[]",
]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=6) | st.binary(max_size=40))
def test_any_file_is_either_read_or_refused(content):
    try:
        source, responses = reading(content)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        keys = {question.key for question in source.questions}
        assert all({*response.ratings, *response.answers} <= keys for response in responses)


def test_memory_does_not_grow_with_a_csv():
    def peak(count):
        rows = [GOOD[0], *([n % 5 + 1, f"Comment number {n} says rather a lot " * 3] for n in range(count))]
        with files(rows) as paths:
            tracemalloc.start()
            assert sum(1 for _ in read(paths).responses()) == count
            used = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return used

    peak(10)
    assert peak(8000) < 1.2 * peak(2000)


def test_inspect_prints_the_reading_and_saves_a_mapping_that_settles_it(tmp_path):
    def inspect(*arguments):
        call_command("inspect", *arguments, stdout=(output := io.StringIO()))
        return json.loads(output.getvalue())

    with files(GOOD) as [path]:
        first = inspect(path, "--save-mapping", tmp_path / "mapping.json")
        second = inspect(path, "--mapping", tmp_path / "mapping.json")
    assert [(c["role"], c["sample"]) for c in first["columns"]] == [("rating", ["4"]), ("comment", ["Fine work"])]
    assert (len(first["confirm"]), second["confirm"], second["columns"]) == (1, [], first["columns"])
    with pytest.raises(CommandError, match="no file called"):
        inspect(tmp_path / "absent.csv")
