import io
import json
import sys

import pytest
from django.core.management import CommandError, call_command

from apps.nlp.engine import annotation, json_lines


@pytest.fixture
def annotate(tmp_path, monkeypatch):
    def run(given, codebook='[{"name": "Marks", "seeds": ["exam"]}]'):
        (tmp_path / "codebook.json").write_text(codebook)
        content = given if isinstance(given, bytes) else "\n".join(map(json.dumps, given)).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        call_command("annotate", codebook=tmp_path / "codebook.json", stdout=run.output)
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
