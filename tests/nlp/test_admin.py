from datetime import timedelta

import pytest
from django.utils import timezone

from apps.jobs.models import Job
from apps.nlp.analysis import inputs, trial
from apps.nlp.engine.points import library
from apps.nlp.models import CodebookEntry, LibraryPoint, Rule, RuleSet
from apps.surveys import models as m
from tests import admin_pages as pages
from tests import factories as f


@pytest.fixture
def english(institution):
    inputs.install_defaults()
    return RuleSet.objects.get(language="en")


def test_a_change_of_rules_offers_a_rerun_and_an_untouched_form_does_not(ada, institution, english):
    group = f.class_group()
    f.respond(group, [{4: "Good."}])
    m.Answer.objects.update(language="en", analysed=inputs.current().stamp(group.pk, "en", "positive"))
    client = f.client(ada)
    for row in (english, CodebookEntry.objects.first(), institution):
        assert not pages.change(ada, row)
    assert "Run the analysis again" not in client.get(f.url("admin:stale")).text
    assert not pages.change(ada, english, stop_words="zebra\r\n\r\nthe")
    assert sorted(english.rules.filter(kind="stop_word").values_list("text", flat=True)) == ["the", "zebra"]
    assert "Run the analysis again" in client.get(f.url("admin:stale")).text
    client.post(f.url("admin:rerun"))
    assert m.Answer.objects.get().analysed == ""


@pytest.mark.parametrize(("kind", "value"), [("pos", "thing"), ("lemma", ""), ("non_answer", "x"), ("stop_word", "x")])
def test_a_rule_that_could_not_work_is_refused(una, english, kind, value):
    assert "value" in pages.add(una, Rule, rule_set=english, kind=kind, text="zebra", value=value)


def test_a_rule_set_names_only_an_installed_model(una, english):
    assert pages.change(una, english, model="spacy:os")


def test_two_aspects_cannot_share_a_name_in_any_case(una, english):
    assert "two aspects" in pages.add(una, CodebookEntry, name=CodebookEntry.objects.first().name.upper())


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"examples": "a\r\n\r\nb\r\na "}, "different examples"),
        ({"examples": "\n".join(map(str, range(library.MOST_EXAMPLES + 1)))}, "different examples"),
        ({"examples": "a\nb\n" + "c" * (library.LONGEST_EXAMPLE + 1)}, "characters"),
        ({"label_en": "Parking"}, "already"),
        ({"label_en": "PARKING"}, "already"),
        ({"label_el": "the workload is too heavy."}, "already"),
        ({"label_en": ""}, "at least one language"),
        ({"stance": "note"}, "stance"),
    ],
    ids=["few", "many", "long", "same", "same in capitals", "as shipped", "unworded", "no side"],
)
def test_an_own_point_that_could_not_work_is_refused(una, values, message):
    LibraryPoint.objects.create(label_en="Parking", stance="change", examples="a\nb\nc")
    assert message in pages.add(
        una, LibraryPoint, **{"label_en": "Lifts", "stance": "change", "examples": "a\nb\nc"} | values
    )


def test_at_the_limit_an_own_point_can_be_changed_but_not_added(una, monkeypatch):
    monkeypatch.setattr("apps.nlp.library.MOST_OWN", 1)
    assert not pages.add(una, LibraryPoint, label_en="Parking", stance="change", examples="a\nb\nc")
    assert "at most 1 points" in pages.add(una, LibraryPoint, label_en="Lifts", stance="change", examples="a\nb\nc")
    assert not pages.change(una, LibraryPoint.objects.get(shipped=""), stance="keep")


def test_the_shipped_rules_and_codebook_survive_an_export_and_import(una, english):
    for model, query in ((Rule, "?kind__exact=replace"), (CodebookEntry, "")):
        outcome = pages.upload(una, model, pages.export(una, model, query), "export.xlsx")
        assert (list(outcome.counts), outcome.problems) == (["Unchanged"], {})


def test_a_tried_sentence_is_private_and_is_forgotten(ada, una):
    url = f.client(ada).post(f.url("admin:try_sentence"), {"text": "Pasted words", "purpose": "general"}).url
    assert "Working" in f.client(ada).get(url).text
    assert f.client(una).get(url).status_code == 404
    trial.forget()
    assert Job.objects.update(created_at=timezone.now() - timedelta(minutes=61)) == 1
    trial.forget()
    assert not Job.objects.exists()
