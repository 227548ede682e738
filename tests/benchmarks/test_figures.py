import json

import pytest

from benchmarks import figures, labelled_answers, labelled_classes, path_models


@pytest.fixture
def score(monkeypatch):
    """Scores pairs of a labelled line and the engine's reply to it."""

    def scored(scorer, pairs, *others):
        monkeypatch.setattr(labelled_answers, "_annotated", lambda *_: pairs)
        monkeypatch.setattr(labelled_classes, "_summarised", lambda _: pairs)
        return scorer(None, *others)

    return scored


def test_a_mention_is_masked_only_if_none_of_its_words_is_left(score):
    pairs = [
        ({"text": "Dr Ann Okafor spoke", "gold": ["Dr Ann Okafor"]}, {"masked": "Dr [name] spoke"}),
        ({"text": "Ann Okafor spoke", "gold": ["Ann Okafor"]}, {"masked": "Ann [name] spoke"}),
        ({"text": "Mark will mark it", "gold": ["Mark"]}, {"masked": "[name] will mark it"}),
        ({"text": "Python is hard", "gold": []}, {"masked": "[name] is hard"}),
    ]
    assert score(labelled_answers.names, pairs) == {"mentions masked": 2 / 3, "other words masked": 1 / 8}


def test_an_emotion_that_the_set_lacks_is_not_averaged_in(score):
    said = {"joy": {"joy": 0.9, "fear": 0.1}, "fear": {"joy": 0.1, "fear": 0.9}}
    pairs = [({"gold": "joy"}, {"emotions": said[name]}) for name in ("joy", "joy", "joy", "fear")]
    assert score(labelled_answers.emotion, pairs) == {"macro-F1": pytest.approx(6 / 7)}


def test_a_set_of_ordinary_comments_has_no_figure_for_those_caught(score):
    pairs = [({"gold": False}, {"alerts": alerts}) for alerts in ({}, {}, {}, {"abuse": 0.9})]
    assert score(labelled_answers.alerts, pairs) == {"quiet": 0.75}


def test_a_student_is_truly_counted_only_under_a_label_with_the_stance_and_a_cue(score):
    gold = [
        {"stance": "change", "cues": ["αργ"], "answers": [0, 1, 2, 3], "broad": False},
        {"stance": "keep", "cues": ["lab"], "answers": [4, 5], "broad": False},
    ]
    themes = [
        {"label": "Η διόρθωση άργησε", "stance": "change", "answers": [0, 1, 2, 9]},
        {"label": "Good labs", "stance": "keep", "answers": [4, 5]},
        {"label": "More labs", "stance": "change", "answers": [4, 5]},
        {"label": "Other labs", "stance": "note", "answers": [6, 7]},
    ]
    assert score(labelled_classes.points, [({"gold": gold}, {"themes": themes})]) == {"true": 5 / 8, "found": 3 / 4}


def test_coverage_weighs_themes_by_students_and_grouping_leaves_out_answers_in_two(score):
    said = {"quotes": [{"answer": 0}], "themes": [{"answers": [0, 1, 2]}, {"answers": [2, 3, 4, 5]}]}
    pairs = [({"gold": [[0, 1, 2, 6], [3, 4, 5, 6], [7, 8]]}, said)]
    assert score(labelled_classes.themes, pairs) == {"coverage": 0.4, "grouping": pytest.approx(0.9)}


def test_path_models_give_the_largest_difference_from_the_reference(tmp_path):
    blocks = {"X": {"indicators": ["x"]}, "Y": {"indicators": ["y"]}}
    (tmp_path / "pair.csv").write_text("x,y\n" + "1,1\n2,3\n3,2\n" * 4)
    (tmp_path / "pair.a.model.json").write_text(json.dumps({"blocks": blocks, "paths": [["X", "Y"]]}))
    (tmp_path / "pair.a.expected.json").write_text(json.dumps({"paths": {"X->Y": 0.6}}))
    assert list(path_models.gaps(tmp_path)) == [("pair.a, paths", 1, pytest.approx(0.1))]


def test_each_missing_set_is_named_and_the_other_sets_are_still_scored(tmp_path, capsys):
    row = {"text": "The books helped.", "language": "en", "gold": [["books", "book", "NOUN"]]}
    (tmp_path / "words-en.jsonl").write_text(json.dumps(row))
    with pytest.raises(SystemExit, match="missing from: words"):
        figures.main([str(tmp_path), str(tmp_path), "words"])
    printed = capsys.readouterr()
    assert "words-en, 1 lines: lemmas 1.000, tags 1.000, language 1.000" in printed.out
    assert printed.err.splitlines() == [
        f"Not measured: {tmp_path}/words-{language}.jsonl is missing." for language in ("el", "es", "it")
    ]


def test_a_speed_benchmark_says_what_it_lacks(tmp_path, capsys):
    with pytest.raises(SystemExit, match="missing from: peers, analyser"):
        figures.main([str(tmp_path), "--speed", "peers", "analyser"])
    first, second = capsys.readouterr().err.splitlines()
    assert "--peer-python" in first and second.endswith("real/course-comments.csv is missing.")
