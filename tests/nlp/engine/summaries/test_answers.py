import io
import json
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.nlp.engine.points.parking import PARKING, SAYING_SO


def summarise(monkeypatch, text, *arguments):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    out = io.StringIO()
    call_command("summarise", *arguments, stdout=out)
    return [json.loads(line) for line in out.getvalue().splitlines()]


@pytest.mark.parametrize("method", ["semantic", "lexical"])
def test_each_line_gets_masked_quotes_and_themes_by_answer(monkeypatch, method):
    answers = ["N/A", "Dr Whitfield returned our marks far too late.", "", "Feedback from Dr Whitfield came too late."]
    answers += ["The room was cold.", "Such a cold room."]
    line = json.dumps({"answers": answers, "purpose": "negative", "tutors": ["Ann Whitfield"]})
    full, empty = summarise(monkeypatch, line + '\n{"answers": []}\n', "--quotes", "3", "--method", method)
    assert sorted(theme["answers"] for theme in full["themes"]) == [[1, 3], [4, 5]]
    assert {theme["point"] for theme in full["themes"]} == (
        {"feedback_late", "room"} if method == "semantic" else {None}
    )
    assert len(full["quotes"]) == 3
    assert all(quote["text"][-12:] == answers[quote["answer"]][-12:] for quote in full["quotes"])
    assert "Whitfield" not in json.dumps(full)
    assert empty == {"quotes": [], "themes": []}


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("{}", [], 'Line 1: "answers" must be a list'),
        ('{"answers": []}\n{"answers": [1]}', [], "Line 2: each answer"),
        ("answers", [], "not JSON"),
        ("", ["--quotes", "-1"], "--quotes must be"),
        ("", ["--per-cluster", "0"], "--per-cluster must be"),
    ],
)
def test_bad_input_gets_one_message(monkeypatch, text, arguments, message):
    with pytest.raises(CommandError, match=message):
        summarise(monkeypatch, text, *arguments)


def test_an_answer_that_may_give_its_author_away_is_left_out_whole(monkeypatch):
    answers = ["I am the only deaf student on this course. Somebody wrote the notices down.", "The room was cold."]
    (summary,) = summarise(monkeypatch, json.dumps({"answers": answers}))
    assert [quote["answer"] for quote in summary["quotes"]] == [1]


def test_a_file_of_points_adds_to_the_library(monkeypatch, tmp_path):
    (tmp_path / "points.json").write_text(json.dumps([PARKING]))
    line = json.dumps({"answers": ["The room was cold.", *SAYING_SO], "language": "en"})
    (summary,) = summarise(monkeypatch, line, "--points", tmp_path / "points.json")
    first = summary["themes"][0]
    assert (first["label"], first["stance"], first["answers"]) == (PARKING["label"], "change", [1, 2])
