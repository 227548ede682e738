"""A released report's counts follow its sentences."""

import random
from collections import Counter

import pytest

from apps.accounts.models import Role
from apps.nlp import library
from apps.nlp.analysis import sentence_rows
from apps.nlp.engine.points.library import made
from apps.nlp.models import LibraryPoint, Sentence
from apps.nlp.review import decisions, points
from apps.reports.documents.format import points_of
from apps.reports.documents.recount import Now, redact
from apps.reports.models import Report
from apps.reports.notation import marked
from tests import admin_pages as pages
from tests import factories as f
from tests.reports.comparisons.history_scenes import document as compared
from tests.reports.scenes import approve, documents, talkative, teacher, work

HEAVY = [
    "The workload is far too heavy. There is too much work in this course.",
    "Far too much work for one module.",
    "The amount of work is excessive.",
    "I liked the garden, but the workload was much too heavy.",
]


class Scene:
    def __init__(self, rows=None):
        self.group = f.class_group(None, tutor := teacher("Helen Quimby"))
        f.respond(self.group, rows or [*({5: text} for text in HEAVY), {4: "The forum was fun."}])
        self.unit, self.tutor = approve(self.group.offering), tutor.user
        self.director = f.member(Role.DIRECTOR, directs=f.programme())

    def counts(self):
        """How many students each released report, and the comparisons, count under the point."""
        found = [one["change"] for user in (self.tutor, self.director) for one in documents(user)]
        counts = {sum(point["students"] for point in own if point["point"] == "workload_heavy") for own in found}
        rows = compared(self.director, "points")["sides"][0]["rows"]
        return counts | {sum(row["estimate"].counts[1] for row in rows if row["point"] == "workload_heavy")}

    def withhold(self, *words):
        for word in words:
            decisions.decide(self.unit, sentences=[sentence(word)], action="withhold", reason="misfiled")


def sentence(words):
    return Sentence.objects.get(masked__contains=words)


def test_a_student_is_counted_while_any_of_their_sentences_makes_the_point(institution):
    scene = Scene()
    assert scene.counts() == {4}
    scene.withhold("far too heavy")
    assert scene.counts() == {4}
    scene.withhold("in this course", "excessive")
    assert scene.counts() == {2}
    (own,) = documents(scene.tutor, scope="class")
    assert (own["commenters"], own["covered"]) == (3, 2)
    scene.withhold("one module")
    assert scene.counts() == {0}


def test_masking_a_word_keeps_the_point_its_count_and_its_clause(institution):
    scene, said = Scene(), sentence("garden")
    start = said.masked.index("garden")
    decisions.decide_spans(scene.unit, spans=[(said, start, start + 6)], action="mask")
    assert scene.counts() == {4}
    entry = next(one for one in documents(scene.tutor, scope="class")[0]["sentences"] if "[name]" in one["text"])
    shown = marked(entry["text"], [entry["points"]["workload_heavy"]])
    assert shown == "I liked the [name], <mark>but the workload was much too heavy.</mark>"


def test_a_sentence_leaves_a_point_at_once_and_joins_another_with_the_next_approval(institution):
    scene = Scene()
    for words in ("excessive", "one module"):
        points.move(scene.unit, sentence=sentence(words), out_of="workload_heavy", into="too_hard")

    def listed():
        return {point["point"]: point["students"] for point in documents(scene.tutor, scope="class")[0]["change"]}

    assert (scene.counts(), listed()) == ({2}, {"workload_heavy": 2})
    approve(scene.group.offering, by=scene.unit)
    assert listed() == {"workload_heavy": 2, "too_hard": 2}


def test_a_hidden_point_goes_at_once_and_a_reworded_one_waits_for_approval(institution, ada):
    scene, row = Scene(), LibraryPoint.objects.get(shipped="workload_heavy")

    def labels():
        return [point["labels"]["en"] for point in documents(scene.tutor, scope="class")[0]["change"]]

    assert not pages.change(ada, row, label_en="Too much to do")
    work()
    assert (labels(), LibraryPoint.objects.get(pk=row.pk).wordings) == (
        ["The workload is too heavy"],
        {"en": "Too much to do"},
    )
    approve(scene.group.offering, by=scene.unit)
    assert labels() == ["Too much to do"]
    assert not pages.change(ada, row, hidden=True)
    assert (labels(), scene.counts()) == ([], {0})


def test_a_programmes_report_follows_sentences_that_it_does_not_hold(institution):
    scene = Scene([{5: f"The workload is far too heavy in week {week}."} for week in range(40)])
    report = Report.objects.get(scope="programme", audience="director")
    others = Sentence.objects.exclude(pk__in=report.sources)
    decisions.decide(scene.unit, sentences=others[:3], action="withhold", reason="misfiled")
    work()
    assert (report.document["change"][0]["students"], scene.counts()) == (40, {37})


def test_whatever_is_withheld_the_counts_are_those_of_a_report_built_afresh(institution):
    scene, draw = Scene(talkative(20)), random.Random(1)
    listed = [point["point"] for point in points_of(documents(scene.tutor, scope="class")[0])]
    for _ in range(3):
        clear = sorted(Sentence.objects.filter(state="clear"), key=lambda one: one.masked)
        decisions.decide(scene.unit, sentences=draw.sample(clear, 5), action="withhold", reason="misfiled")
        work()
        (issued,), (fresh,) = (
            documents(scene.tutor, scope="class"),
            documents(scene.unit.user, scope="class", audience="unit"),
        )

        def counts(document):
            aspects = {one["name"]: {**one, "summary": None} for one in document["aspects"]}
            return [
                document["commenters"],
                document["sentiment"],
                aspects,
                *(one["counts"] for one in document["sections"]),
            ]

        assert counts(issued) == counts(fresh)
        left = Sentence.objects.filter(state="clear").values_list("answer__response", "points")
        making = {(by, point) for by, own in left for point in made(sentence_rows.matches(own), library.current())}
        counted = Counter(point for _by, point in making)
        sizes = {point["point"]: point["students"] for point in points_of(issued)}
        assert sizes == {point: counted[point] for point in listed if counted[point] > 1} != {}


def test_an_aspect_goes_from_a_selection_that_has_lost_all_its_students_though_mentions_are_left(institution):
    entry = {"points": {}, "used": True, "sentiment": "negative", "aspects": ["Exams"], "praised": [], "criticised": []}
    aspect = {"name": "Exams", "mentions": 5, "students": 2, "praised": 0, "criticised": 0, "summary": []}
    document = {"keep": [], "change": [], "covered": 0, "every_comment": False, "commenters": 9, "sections": []}
    document |= {"sentences": [entry | {"text": text} for text in ("The exam was long.", "The exam was late.")]}
    document |= {"aspects": [aspect | {"sentiment": {"negative": 5}}], "sentiment": {"negative": 12}}
    assert redact(document, [None, None], library.current())
    assert document["aspects"] == []


SAID = ["The lectures were long.", "Long lectures.", "The lectures were dreary.", "Dreary, dreary lectures."]


@pytest.mark.parametrize(
    ("now", "label", "students"),
    [
        ([*SAID[:3], None], "lectures: long, dreary", 3),
        ([*SAID[:2], None, None], "The lectures were long", 2),
        ([*SAID[:2], "The lectures were [name].", "[name], [name] lectures."], "The lectures were long", 4),
    ],
)
def test_a_theme_from_before_points_stays_but_its_label_loses_the_words_that_went(institution, now, label, students):
    theme = {"label": "lectures: long, dreary", "labels": {}, "point": None, "students": 4, "stance": "change"}
    entry = {"points": {}, "used": True, "sentiment": "negative"}
    document = {"keep": [], "change": [theme | {"refs": [0, 1, 2, 3], "label_refs": [0, 1, 2, 3]}], "covered": None}
    document |= {"sentences": [entry | {"text": text} for text in SAID], "sections": [], "aspects": []}
    document |= {"every_comment": True, "commenters": 4, "sentiment": {"negative": 4}}
    assert redact(document, [text and Now(text, author) for author, text in enumerate(now)], library.current())
    assert [(one["label"], one["students"]) for one in document["change"]] == [(label, students)]
