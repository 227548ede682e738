import json
import random
import sys
from io import BytesIO, StringIO, TextIOWrapper

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from tests.studies import university

MODEL = {"blocks": {"X": {"indicators": ["x"]}, "Y": {"indicators": ["y"]}}, "paths": [["X", "Y"]]}


def run(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=StringIO())
    return json.loads(output.getvalue())


@pytest.fixture
def paths(tmp_path):
    def fit(table, *options):
        (tmp_path / "data.csv").write_text(table)
        (tmp_path / "model.json").write_text(json.dumps(MODEL))
        return run("paths", tmp_path / "data.csv", tmp_path / "model.json", *options)

    return fit


@pytest.fixture
def topics(monkeypatch):
    def find(texts, *options):
        lines = "".join(json.dumps({"text": text, "tutors": ["Helen Quimby"]}) + "\n" for text in texts)
        monkeypatch.setattr(sys, "stdin", TextIOWrapper(BytesIO(lines.encode())))
        return run("topics", *options)

    return find


@pytest.mark.parametrize("table", ["x,y\n1,2.5\n2,1\n3,7\n4,6\n", "Title\n\nY;note;x\n2,5;a;1\n1;;2\n\n7;;3\n6;;4\n"])
def test_one_path_between_single_indicators_is_their_correlation(paths, table):
    assert paths(table)["paths"] == {"X->Y": pytest.approx(np.corrcoef([1, 2, 3, 4], [2.5, 1, 7, 6])[0, 1])}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("x,z\n1,2\n", "no column called y"),
        ("x,y\n1,2\n2,NA\n", "row 3, column y: the value is missing"),
        ("x,y\n1,inf\n", "not a plain number"),
        ("x;y\n1;1,200\n2;900\n3;5\n", "decimals or thousands"),
        ("x,y\n1,2\n2,2\n3,2\n", "y has the same value in every row"),
        ("x,y\n", "at least three rows"),
    ],
)
def test_a_faulty_table_is_refused_with_the_place(paths, table, message):
    with pytest.raises(CommandError, match=message):
        paths(table)


def test_incomplete_rows_are_left_out_only_on_request(paths):
    assert paths("x,y\n1,2\n2,\n3,1\n4,5\n", "--drop-incomplete")["rows"] == 3


def test_topics_are_found_in_masked_text(topics):
    chance = random.Random(0)
    texts = [f"{write(chance)} Thanks to Helen Quimby." for write in (university.on_exams, university.on_labs) * 40]
    found = topics(texts, "--topics", "2")
    assert sorted(sorted({"exam", "lab", "quimby"} & set(t["words"][:10])) for t in found["topics"]) == [
        ["exam"],
        ["lab"],
    ]
    assert [topic["share"] for topic in found["topics"]] == pytest.approx([0.5, 0.5], abs=0.1)
    assert found["little_text"]


def test_too_little_text_is_refused(topics):
    with pytest.raises(CommandError, match="too little text"):
        topics(["The exam was hard."] * 60)
