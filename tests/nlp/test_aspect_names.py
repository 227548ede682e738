"""An aspect stays one thing through a rename, and goes everywhere when it is deleted."""

from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps

from apps.accounts import audit
from apps.nlp import aspect_names, library
from apps.nlp.analysis import answers, staleness
from apps.nlp.engine.points.aspect_sides import AspectSides
from apps.nlp.models import CodebookEntry, Correction, Sentence
from apps.nlp.review import decisions
from apps.reports import approval
from apps.surveys.models import Answer
from tests import admin_pages as pages
from tests import factories as f
from tests.reports.scenes import approve, documents, talkative, teacher, work

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("institution")]


def stored_names():
    lists = (*Sentence.objects.values_list("aspects", flat=True), *Correction.objects.values_list("value", flat=True))
    return {name for names in lists for name in names}


def test_corrections_sentences_and_reports_follow_a_rename_and_a_deletion(unit, ada):
    tutor, offering = teacher("Helen Quimby"), f.offering()
    f.respond(f.class_group(offering, tutor), talkative())
    work()
    textbook = Sentence.objects.get(masked__contains="textbook")
    decisions.correct(unit, sentence=textbook, labels={"aspects": ["Exams", "Workload and difficulty"]})
    approve(offering, by=unit)

    def counts(user, audience):
        (document,) = documents(user, audience=audience, scope="class")
        return {aspect["name"]: aspect["mentions"] for aspect in document["aspects"]}

    before = counts(tutor.user, "tutor")
    assert not pages.change(ada, CodebookEntry.objects.get(name="Exams"), name="Tests")
    pages.delete(ada, CodebookEntry.objects.get(name="Workload and difficulty"))
    assert stored_names() & {"Exams", "Tests", "Workload and difficulty"} == {"Tests"}
    work()
    assert counts(tutor.user, "tutor") == before

    staleness.rerun(unit.user)
    work()
    approval.approve(unit, offering=offering)
    after = counts(tutor.user, "tutor")
    assert (after["Tests"], after.keys() & {"Exams", "Workload and difficulty"}) == (before["Exams"], set())
    assert Sentence.objects.get(pk=textbook.pk).aspects == ["Tests"]

    def rename(done, total):
        with aspect_names.followed():
            CodebookEntry.objects.filter(name="Tests").update(name="Papers")

    Answer.objects.update(analysed="")
    answers.analyse(rename, [f"{offering.pk.hex}/0/1"])
    assert stored_names() & {"Tests", "Papers"} == {"Papers"}


def test_a_released_sentence_that_loses_a_point_no_longer_criticises_its_renamed_aspect():
    points = library.current()
    made = ["exams_hard", "workload_heavy"]
    points = {key: points[key] for key in made}
    points = {
        key: replace(point, aspect=name) for (key, point), name in zip(points.items(), ["Tests", "Load"], strict=True)
    }
    assert AspectSides(points).left(made, ["workload_heavy"], ["Exams", "Load"]).criticised == ["Load"]


def test_an_upgrade_joins_what_earlier_renames_split(unit):
    f.respond(f.class_group(), [{4: "The exam was long."}])
    work()
    own = CodebookEntry.objects.create(name="Wards")
    audit.record(unit.user, "admin.add", "Aspect: Placements", key=str(own.pk))
    audit.record(unit.user, "topic_study.aspect", "Fees")
    audit.record(unit.user, "admin.change", "Aspect: Costs", key=str(CodebookEntry.objects.create(name="Costs").pk))
    audit.record(unit.user, "admin.delete", "Aspect: Gone", key="1")
    audit.record(unit.user, "admin.delete", "Module: From a sheet", key="2")
    names = ["Exams", "Placements", "Gone", "Tests", "Fees", "From a sheet"]
    decisions.correct(unit, sentence=Sentence.objects.get(), labels={"aspects": names})
    CodebookEntry.objects.filter(name="Exams").update(name="Tests")
    import_module("apps.nlp.migrations.0007_join_renamed_aspects").join(apps, None)
    kept = ["Tests", "Wards", "Costs", "From a sheet"]
    assert Sentence.objects.get().aspects == Correction.objects.get().value == kept
