"""Hiding is at once, and showing needs approval. A sentence that may give its author away holds back its answer."""

import json
import random
import re
from importlib import import_module

import pytest
from django.apps import apps

from apps.accounts.models import Role
from apps.nlp.analysis import staleness
from apps.nlp.models import Decision, Rule, Sentence
from apps.nlp.review import decisions, new_rules, queue
from apps.nlp.sentences import redaction_count, text_for_readers
from apps.privacy import retention
from apps.reports import complaints
from apps.reports.models import Build, CachedPdf, Complaint, Report
from apps.surveys.models import Answer
from tests import factories as f
from tests.reports.comparisons import history_scenes
from tests.reports.scenes import GOOD, approve, documents, teacher, work

pytestmark = pytest.mark.usefixtures("institution")
TELLING = "I am the only deaf student on this course. Somebody wrote the notices down."
SAID = [
    "Thanks to Zebedee Marsh for the robot.",
    "Dr Quimby ran the quiz. The glossary was handy.",
    "My essay was on Etruscan vases. The rubric was vague.",
    TELLING,
]


class Scene:
    def __init__(self, texts=SAID):
        self.tutor, self.other = teacher("Helen Quimby"), teacher("Omar Vantongeren")
        self.group = f.class_group(None, self.tutor, self.other)
        f.respond(self.group, [{4: text} for text in (*texts, *GOOD[:2])])
        self.unit = approve(self.group.offering)
        self.director = f.member(Role.DIRECTOR, directs=f.programme())

    def texts(self):
        """What each way out of the unit shows."""
        compared = history_scenes.document(self.director, "sentences", tone="mentioned")["sentences"]
        found = {"comparisons": [quoted.text for quoted in compared]}
        for user in (self.director, self.tutor.user, self.other.user):
            for document in documents(user):
                found[user.pk, document["scope"]] = [entry["text"] for entry in document["sentences"] if entry]
        return found

    def outside(self):
        return json.dumps([list(self.texts().values()), documents(self.director)], ensure_ascii=False)

    def mark(self, word, action):
        row = sentence(word)
        start = row.answer.text.index(word)
        return decisions.decide_spans(self.unit, spans=[(row, start, start + len(word))], action=action)

    def withhold(self, word, reason):
        return decisions.decide(self.unit, sentences=[sentence(word)], action="withhold", reason=reason)

    def rebuild(self):
        Build.objects.all().delete()
        staleness.rerun(None)
        work()

    def approve(self):
        approve(self.group.offering, by=self.unit)


def sentence(word):
    rows = Sentence.objects.filter(answer__text__contains=word)
    return next(row for row in rows if word in row.answer.text[row.start : row.end])


def test_a_flagged_giveaway_holds_its_answer_until_it_is_cleared_and_for_good_once_withheld():
    f.respond(f.class_group(), [{4: TELLING}])
    work()
    unit = f.access(Role.UNIT)
    assert (sentence("deaf").state, sentence("notices").state) == ("flagged", "held")
    assert "the whole answer is held back" in f.client(unit.user).get(f.url("review")).text
    assert "notices" not in json.dumps(documents(unit.user))
    step = decisions.decide(unit, sentences=[sentence("deaf")], action="clear")
    assert sentence("notices").state == "clear"
    decisions.undo(unit, step=step)
    decisions.decide(unit, sentences=[sentence("deaf")], action="withhold", reason="sensitive")
    decisions.decide(unit, sentences=[sentence("notices")], action="clear")
    Answer.objects.update(analysed="")
    work()
    assert (sentence("deaf").state, sentence("notices").state) == ("withheld", "held")


def test_withholding_a_sentence_as_identifying_takes_its_whole_answer_from_released_reports():
    scene = Scene()
    scene.withhold("Etruscan", "misfiled")
    assert "rubric" in scene.outside()
    step = scene.withhold("Etruscan", "identifying")
    assert "rubric" not in scene.outside()
    decisions.undo(scene.unit, step=step)
    scene.rebuild()
    assert "rubric" not in scene.outside()
    scene.approve()
    assert "rubric" in scene.outside()


def test_a_complaint_that_a_comment_shows_its_author_withholds_all_of_it_and_is_not_settled_by_another():
    scene = Scene()
    for user, reason in ((scene.director, "identifying"), (scene.tutor.user, "abusive")):
        Complaint.objects.create(answer=sentence("Etruscan").answer, user=user, reason=reason)
    complaints.settle(scene.unit, complaint=Complaint.objects.get(reason="abusive"), withhold=[])
    assert "Withhold the whole comment" in f.client(scene.unit.user).get(f.url("complaints")).text
    complaints.settle(
        scene.unit, complaint=complaints.open_complaints(scene.unit).get(), withhold=[sentence("Etruscan")]
    )
    assert "rubric" not in scene.outside()


def test_retention_erases_the_whole_of_an_answer_that_gives_its_author_away(monkeypatch):
    scene = Scene()
    scene.withhold("Etruscan", "identifying")
    monkeypatch.setattr(retention, "due", lambda months: Answer.objects.filter(erased=False))
    retention.set_months(scene.unit, months=1)
    work()
    assert "rubric" not in str([*Answer.objects.values("text"), *Sentence.objects.values("masked")])


def test_an_unmasked_name_waits_for_approval_while_a_word_masked_beside_it_goes_at_once():
    scene = Scene()
    report = Report.objects.get(scope="module", audience="director")
    CachedPdf.objects.create(report=report, key="en:old", content=b"")
    scene.mark("Zebedee Marsh", "unmask")
    scene.mark("robot", "mask")
    for _ in range(2):
        assert "Thanks to [name] for the [name]." in scene.outside()
        assert not re.search("zebedee|robot", scene.outside(), re.IGNORECASE)
        scene.rebuild()
    assert not CachedPdf.objects.exists()
    assert "its readers see" in f.client(scene.unit.user).get(f.url("review"), {"view": "all"}).text
    scene.approve()
    for way in ("comparisons", (scene.director.pk, "programme"), (scene.tutor.user.pk, "class")):
        assert "Thanks to Zebedee Marsh for the [name]." in scene.texts()[way]


def test_a_step_that_is_undone_before_anyone_looks_can_be_approved_again():
    scene = Scene()
    decisions.undo(scene.unit, step=scene.withhold("glossary", "abusive"))
    scene.approve()
    assert "The glossary was handy." in scene.texts()[scene.director.pk, "module"]


def test_the_directors_programme_report_takes_no_label_from_a_word_that_awaits_approval():
    scene = Scene([f"{word} Zebedee was {end}." for word in ("So", "Well,", "Yes,") for end in ("kind", "fun", "ace")])
    new_rules.add_rule(scene.unit, language="en", kind=Rule.Kind.NEVER_MASK, text="Zebedee")
    scene.rebuild()
    (own,) = documents(scene.unit.user, scope="programme", audience="unit")
    assert "zebedee" in str(own["sections"][0]["themes"]).lower()
    assert "zebedee" not in scene.outside().lower()


def test_a_word_found_to_be_a_co_tutors_name_takes_its_sentence_from_the_other_tutor_at_once():
    scene = Scene([*SAID, "We wish the pelican came on time."])
    new_rules.add_alias(scene.unit, tutor=scene.other, spelling="pelican")
    scene.rebuild()
    decisions.decide(scene.unit, sentences=[sentence("pelican")], action="clear")
    assert "on time" not in str(scene.texts()[scene.tutor.user.pk, "class"])
    scene.approve()
    assert "on time" not in str(scene.texts()[scene.tutor.user.pk, "class"])
    assert "on time" in str(scene.texts()[scene.other.user.pk, "class"])


def test_the_words_readable_outside_the_unit_never_grow_between_approvals():
    scene, chance = Scene(), random.Random(0)

    def words(texts):
        return {word for text in texts for word in re.findall(r"\w+", re.sub(r"\[\w+\]", "", text))}

    def step():
        row = chance.choice(sorted(Sentence.objects.all(), key=lambda row: (row.answer.text, row.start)))
        piece = chance.choice([piece for piece in queue.pieces(row) if piece.span])
        kind = chance.choice(["mask", "unmask", "withhold", "clear", "undo", "undo", "label", "rule", "alias", "work"])
        if kind == "mask":
            decisions.decide_spans(scene.unit, spans=[(row, *map(int, piece.span.split(":")))], action=kind)
        elif kind == "unmask" and row.findings:
            decisions.decide_spans(scene.unit, spans=[(row, row.start, row.end)], action=kind)
        elif kind in ("withhold", "clear"):
            decisions.decide(scene.unit, sentences=[row], action=kind, reason=chance.choice(["identifying", "abusive"]))
        elif kind == "undo" and (last := decisions.last_step(scene.unit).first()):
            decisions.undo(scene.unit, step=last.step)
        elif kind == "label":
            decisions.correct(scene.unit, sentence=row, labels={"about_staff": not row.about_staff})
        elif kind == "rule":
            new_rules.add_rule(scene.unit, language="en", kind=Rule.Kind.NEVER_MASK, text="Zebedee Marsh")
        elif kind == "alias":
            scene.other.aliases = "" if scene.other.aliases else piece.text
            scene.other.save()
        elif kind == "work":
            scene.rebuild()

    for _ in range(2):
        before = {way: words(texts) for way, texts in scene.texts().items()}
        for _ in range(20):
            step()
            now = {way: words(texts) for way, texts in scene.texts().items()}
            assert all(now[way] <= before[way] for way in now)
            assert all(found <= words(map(text_for_readers, Sentence.objects.all())) for found in now.values())
            before = now
        scene.rebuild()
        scene.approve()
        clear = Sentence.objects.filter(state="clear").values_list("masked", flat=True)
        assert sorted(scene.texts()[scene.director.pk, "module"]) == sorted(clear)


def test_the_upgrade_holds_stored_answers_and_takes_back_what_was_shown_without_approval():
    scene = Scene()
    scene.withhold("Etruscan", "identifying")
    scene.withhold("deaf", "sensitive")
    scene.mark("Zebedee Marsh", "unmask")
    # What the earlier version stored after those steps.
    Sentence.objects.filter(state="held").update(state="clear")
    Sentence.objects.update(approved_text=None)
    Decision.objects.update(whole_answer=False)
    for report in Report.objects.all():
        report.document = json.loads(json.dumps(report.document).replace("to [name]", "to Zebedee Marsh"))
        report.redactions = redaction_count()
        report.save()
    assert all(word in scene.outside() for word in ("rubric", "notices", "Zebedee"))

    import_module("apps.nlp.migrations.0003_hold_stored_answers").hold(apps, None)
    import_module("apps.reports.migrations.0002_record_approved_text").record(apps, None)
    for _ in range(2):
        assert not re.search("rubric|notices|Zebedee", scene.outside())
        assert "The glossary was handy." in scene.texts()["comparisons"]
        scene.rebuild()
    scene.approve()
    assert re.findall("rubric|notices|Zebedee", str(scene.texts()["comparisons"])) == ["Zebedee"]
