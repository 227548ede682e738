import pytest

from apps.reports.documents.redaction import redact

SAID = ["The lectures were long.", "Long lectures.", "The lectures were dreary.", "Dreary, dreary lectures."]


def document():
    theme = {"label": "lectures: long, dreary", "students": 4, "stance": "change", "refs": [0, 1, 2, 3]}
    themes = [theme | {"label_refs": [0, 1, 2, 3]}]
    section = {"themes": themes, "quotes": [], "comments": [], "written": None, "purpose": "general", "mode": "summary"}
    return {
        "language": "en",
        "counted": "students",
        "sentences": [{"text": text} for text in SAID],
        "keep": [],
        "change": themes,
        "aspects": [],
        "sections": [section | {"counts": {"students": 4}}],
    }


@pytest.mark.parametrize(
    ("now", "label_stays"),
    [
        ([*SAID[:3], None], True),
        ([*SAID[:2], None, None], False),
        ([*SAID[:2], "The lectures were [name].", "[name], [name] lectures."], False),
    ],
)
def test_a_label_goes_when_no_remaining_sentence_holds_one_of_its_words(now, label_stays):
    changed = document()
    assert redact(changed, now)
    assert [theme["students"] for theme in changed["change"]] == [4] * label_stays
    assert ("dreary" in str(changed).lower()) == label_stays
