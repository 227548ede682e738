import io
import json
import sys

import pytest
from django.core.management import CommandError, call_command

from apps.nlp.engine import annotation, json_lines
from apps.nlp.engine.points.library import parse
from tests.nlp.engine.points.parking import PARKING, SAYING_SO


@pytest.fixture
def annotate(tmp_path, monkeypatch):
    def run(given, codebook='[{"name": "Marks", "seeds": ["exam"]}]', **options):
        (tmp_path / "codebook.json").write_text(codebook)
        content = given if isinstance(given, bytes) else "\n".join(map(json.dumps, given)).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        call_command("annotate", codebook=tmp_path / "codebook.json", stdout=run.output, **options)
        return [json.loads(line) for line in run.output.getvalue().splitlines()]

    run.output = io.StringIO()
    return run


def test_each_line_is_answered_in_order(annotate, monkeypatch):
    monkeypatch.setattr(annotation, "CHUNK_ANSWERS", 2)
    greek, empty, listed, nothing = annotate(
        [
            {"text": "Ο Νικολάου κάλυψε μέρος της ύλης.", "tutors": ["Πέτρος Νικολάου"]},
            {"text": ""},
            {"text": "- The exam was awful\u2028- Mr Quill was rude \ud83d", "language": "en-GB"},
            {"text": "No changes needed", "purpose": "suggestion"},
        ]
    )
    assert (greek["language"], greek["masked"]) == ("el", "Ο [διδάσκων] κάλυψε μέρος της ύλης.")
    assert greek["tokens"][-1] == {"text": "ύλης", "lemma": "ύλη", "pos": "NOUN"}
    assert (empty["masked"], empty["tokens"], empty["sentences"], empty["sentiment"]) == ("", [], [], "neutral")
    assert listed["masked"] == "- The exam was awful\u2028- Mr [name] was rude ?"
    assert (listed["sentiment"], listed["aspects"], len(listed["sentences"])) == ("negative", ["Marks"], 2)
    assert listed.keys() - {"sentences"} <= listed["sentences"][0].keys()
    assert nothing["sentences"][0]["dropped"].startswith("non_answer")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"Great class", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'["text"]', "not a JSON object"),
        (b'{"text": "\xe1"}', "not UTF-8"),
        (b'{"text": 5}', '"text" must be given'),
        (b'{"text": "%s"}' % (b"a" * (json_lines.LONGEST_TEXT + 1)), "longer than 100,000"),
        (b'{"text": "a", "language": "Greek"}', "ISO code"),
        (b'{"text": "a", "purpose": ["best"]}', "positive, negative"),
        (b'{"text": "a", "tutors": "Ann Lee"}', "list of names"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_the_lines_before_it_are_answered(annotate, line, message):
    with pytest.raises(CommandError, match=f"Line 3.*{message}"):
        annotate(b'\xef\xbb\xbf{"text": "Clear notes"}\r\n\n' + line)
    assert json.loads(annotate.output.getvalue())["masked"] == "Clear notes"


def test_a_codebook_that_is_not_json_is_named(annotate):
    with pytest.raises(CommandError, match=r"codebook\.json is not JSON"):
        annotate([], codebook="name,seeds")


def test_an_answer_lists_its_points_with_their_clauses_and_those_of_a_file(annotate, tmp_path):
    (tmp_path / "points.json").write_text(json.dumps([PARKING]))
    text = "She explains things clearly, but the exams are far too hard."
    mixed, parking = annotate([{"text": text}, {"text": SAYING_SO[0]}], points=tmp_path / "points.json")
    clauses = {match["point"]: text[match["start"] : match["end"]] for match in mixed["sentences"][0]["points"]}
    assert (list(clauses), clauses["clear"], mixed["severity"]) == (mixed["points"], "She explains things clearly", "")
    assert parse([PARKING])[0].id in parking["points"]


@pytest.mark.parametrize("command", [["annotate"], ["summarise"], ["report", "absent.csv", "--out", "absent"]])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, r"points\.json could not be read"),
        ("label,stance", r"points\.json is not JSON"),
        ('[{"label": "Parking", "stance": "change"}]', "Point 1 needs at least"),
    ],
)
def test_a_bad_file_of_points_is_named_before_any_input_is_read(tmp_path, command, content, message):
    if content:
        (tmp_path / "points.json").write_text(content)
    with pytest.raises(CommandError, match=message):
        call_command(*command, "--points", tmp_path / "points.json")
