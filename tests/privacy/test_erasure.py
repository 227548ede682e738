import numpy as np
import pytest
from django.db import transaction
from django.db.models import JSONField

from apps.accounts import audit
from apps.accounts.access import access_for
from apps.accounts.models import ApiToken, AuditEntry, Erase, Role, within
from apps.accounts.models.declarations import declared
from apps.jobs import queue
from apps.nlp.engine.topics.model import TopicModel
from apps.nlp.models import CodebookEntry, Correction, Decision, LibraryPoint, Referral, Rule, Sentence
from apps.privacy import erasure, name_search, text_fields
from apps.reports import pdf
from apps.reports.models import Action, CachedPdf, Complaint, ModelReply, Reply, Report, Ruling, Writing
from apps.studies.models import AudienceModel, Coding, DriverAnalysis, FrozenModel, Phrase, TopicStudy
from apps.surveys.models import Answer, Batch, TeachingSheet
from apps.surveys.models.uploads import Upload
from tests import factories as f
from tests.reports.scenes import approve, ask, documents, talkative, teacher, work


def audience_model(**fields):
    study = TopicStudy.objects.create(name="Study")
    return AudienceModel.objects.create(study=study, audience="students", language="en", **fields)


def one_row_of_each(unit):
    group = f.class_group(None, tutor := teacher("Helen Quimby"))
    f.respond(group, [{4: "The labs were fun."}] * 5)
    ask(7, "choice", "What helped?", ["Labs"])
    work()
    answer, model = Answer.objects.first(), audience_model(labels_aside=[{"words": []}])
    Reply.objects.create(class_group=group, tutor=tutor)
    Referral.objects.create(answer=answer, office="Student welfare")
    Complaint.objects.create(answer=answer, user=unit.user)
    Action.objects.create(module=group.offering.module, year=group.offering.term.year, due=f.day(9))
    Correction.objects.create(answer=answer, start=0, end=3, field="aspects", value=[])
    Coding.objects.create(model=model, answer=answer, position=0, topic=0)
    Phrase.objects.create(model=model, text="lab", size=1, answers=1)
    LibraryPoint.objects.create(label_en="Parking", stance="change", examples="The car park is full.")
    FrozenModel.objects.create(name="Kept")
    DriverAnalysis.objects.create(name="Drivers")
    TeachingSheet.objects.create(name="teaching.csv")
    ModelReply.objects.create(writing=Writing.objects.create(themes=[]))
    Ruling.objects.create()
    ApiToken.objects.create(user=unit.user)
    audit.record(unit.user, "token.create")
    Upload.objects.create(created_by=unit.user, replaces=Batch.objects.create())


def test_a_name_is_found_and_erased_in_each_declared_field_when_it_stands_only_there(unit):
    one_row_of_each(unit)
    for declaration in (one for one in text_fields.readable() if one.erase != Erase.NEVER):
        for path in declaration.at:
            rows, field, value = text_fields.rows(declaration), declaration.field.name, "Ask Zebedee"
            assert rows.exists(), f"Add a row for {declaration.field} to one_row_of_each."
            if isinstance(declaration.field, JSONField):
                for key in reversed(path.split(".") if path else []):
                    value = {key: [value]}
                value = value if path else [value]
                if path and isinstance(entries := getattr(rows.first(), field), list) and entries:
                    value = [entries[0] | value]
            with transaction.atomic():
                rows.filter(pk=rows.first().pk).update(**{field: value})
                found = name_search.search(unit, "Zebedee").forms
                assert [(one.word, one.ticked, one.places) for one in found] == [("Zebedee", True, {declaration.place})]
                erasure.erase(unit, everywhere=["Zebedee"])
                left = str(list(rows.values_list(field)))
                assert "Zebedee" not in left, declaration.field
                assert ("Ask [name]" in left) == (declaration.erase == Erase.WORD), declaration.field
                transaction.set_rollback(True)


def test_erasure_has_a_step_for_each_field_that_needs_one():
    with_a_step = {
        *(Answer, Sentence, Decision),  # `erased_spans.rewrite`, and the analysis that follows it
        *(AudienceModel, DriverAnalysis, FrozenModel, Phrase),  # `erase_words`
        Writing,  # The job that redacts reports deletes one whose sentences changed.
        CachedPdf,
    }
    assert {one.model for one in declared() if one.erase == Erase.APART} == with_a_step


def test_names_that_would_become_the_same_stay_apart_with_all_that_refers_to_them(unit):
    f.respond(f.class_group(), [{4: "Fine."}])
    before = ["[name] labs", "Oakhurst labs", "Zebedee labs"]
    keyed = [{"key": f"{number:032}", "name": name, "merged": []} for number, name in enumerate(before)]
    aside = [{"label": before[2], "words": [["zebedee", 0.6], ["lab", 0.4]]}]
    model = audience_model(categories=keyed, labels=before[1:], labels_aside=aside)
    for name in before:
        CodebookEntry.objects.create(name=name, seeds="lab\nzebedee\npractical", description=name[0])
    erasure.erase(unit, everywhere=["Zebedee", "Oakhurst"])
    after = ["[name] labs", "[name] labs (2)", "[name] labs (3)"]
    model.refresh_from_db()
    assert model.categories == [category | {"name": name} for category, name in zip(keyed, after, strict=True)]
    assert (model.labels, model.labels_aside) == (after[1:], [{"label": after[2], "words": [["lab", 0.4]]}])
    assert dict(CodebookEntry.objects.values_list("name", "description")) == dict(zip(after, "[OZ", strict=True))
    assert set(CodebookEntry.objects.values_list("seeds", flat=True)) == {"lab\npractical"}


def test_a_mask_that_is_longer_than_the_name_still_fits_its_field(unit):
    Batch.objects.create(name="Xu " * 100)
    for ending in "ab":
        CodebookEntry.objects.create(name="Xu " * 33 + ending)
    erasure.erase(unit, everywhere=["Xu"])
    assert Batch.objects.get().name == ("[name] " * 100)[:300]
    assert [len(entry.name) for entry in CodebookEntry.objects.all()] == [100, 100]


def test_a_frozen_model_gives_up_a_name_whose_answers_are_gone(unit):
    weights = TopicModel(("lab", "zebedee"), np.full((1, 2), 0.5), np.ones(1)).to_bytes()
    FrozenModel.objects.create(name="Kept", language="en", weights=weights)
    assert [(form.word, form.ticked) for form in name_search.search(unit, "Zebedee").forms] == [("zebedee", True)]
    erasure.erase(unit, everywhere=["zebedee"])
    assert TopicModel.from_bytes(bytes(FrozenModel.objects.get().weights)).vocabulary == ("lab",)


def test_a_released_report_follows_an_aspect_and_its_own_words_stay(unit):
    group = f.class_group(None, tutor := teacher("Helen Quimby"))
    f.respond(group, talkative())
    approve(group.offering, by=unit)
    aspect = documents(tutor.user, scope="class")[0]["aspects"][0]["name"]
    Correction.objects.create(answer=Answer.objects.first(), start=0, end=3, field="sentiment", value="positive")
    word = aspect.split()[0]
    erasure.erase(unit, everywhere=[word, "class", "positive"])
    document = documents(tutor.user, scope="class")[0]
    assert (document["scope"], Correction.objects.get().value) == ("class", "positive")
    assert document["aspects"][0]["name"].startswith("[name]")
    assert aspect not in str([*Sentence.objects.values_list("aspects"), *Report.objects.values_list("document")])


def test_no_stored_pdf_keeps_a_response_that_was_reworded_or_erased_meanwhile(unit, monkeypatch):
    group = f.class_group(None, tutor := teacher("Helen Quimby"))
    f.respond(group, 5)
    approve(group.offering, by=unit)
    report, browser = Report.objects.get(audience="tutor"), f.client(tutor.user)
    monkeypatch.setattr(pdf, "render", lambda *page: b"%PDF")
    browser.get(f.url("report_pdf", report.pk))
    assert CachedPdf.objects.exists()
    browser.post(f.url("report_reply", report.pk), {"text": "Ask Zebedee."})
    assert not CachedPdf.objects.exists()
    monkeypatch.setattr(pdf, "render", lambda *page: erasure.erase(unit, everywhere=["Zebedee"]) or b"%PDF")
    browser.get(f.url("report_pdf", report.pk))
    assert not CachedPdf.objects.exists()


def test_a_tried_sentence_and_a_rule_go_whole_and_another_institution_keeps_its_own(unit):
    with within(south := f.institution("south")):
        Batch.objects.create(name="Zebedee.csv")
    one_row_of_each(unit)
    job = queue.enqueue("try_sentence", text="Zebedee was late.", purpose="general")
    Rule.objects.create(rule_set=Rule.objects.first().rule_set, kind="never_mask", text="Zebedee Oakhurst")
    erasure.erase(unit, everywhere=["zebedee"])
    assert not type(job).objects.filter(pk=job.pk) and not Rule.objects.filter(text__contains="Oakhurst")
    with within(south):
        assert Batch.objects.get().name == "Zebedee.csv"


def test_someone_who_teaches_erases_no_further_than_they_can_search(unit):
    uma = teacher("Uma Castellane", Role.UNIT)
    for group in (f.class_group(None, uma), f.class_group(f.offering("M2"))):
        f.respond(group, [{4: "Feedback came late."}])
    erasure.erase(access_for(uma.user), everywhere=["late"])
    assert sorted(Answer.objects.values_list("text", flat=True)) == ["Feedback came [name].", "Feedback came late."]


def test_the_log_gives_up_a_name_in_a_title_and_keeps_whom_an_entry_is_about(unit):
    audit.record(unit.user, "topic_study.run", "What Zebedee said")
    audit.record(unit.user, "export.tutor", f.tutor("Zebedee Oakhurst"))
    erasure.erase(unit, everywhere=["Zebedee"])
    assert {"What [name] said", "Zebedee Oakhurst"} <= set(AuditEntry.objects.values_list("subject", flat=True))
    assert "Audit log" in name_search.search(unit, "Zebedee").kept
    with pytest.raises(TypeError):
        AuditEntry.objects.filter(action="export.tutor").update(subject="")


def test_a_name_that_became_an_option_goes_at_once_from_the_question_and_its_issued_reports(unit):
    italian = {"it": {"text": "Chi?", "labels": ["", "Il caro Zebedee"]}}
    asked = ask(7, "choice", "What helped?", ["Labs", "Zebedee", "Quorn"], wordings=italian)
    group = f.class_group(None, tutor := teacher("Helen Quimby"))
    f.respond(group, [{7: 1}] * 4 + [{7: 2}, {7: 3}])
    approve(group.offering, by=unit)
    erasure.erase(unit, everywhere=["Zebedee", "Quorn"])
    asked.refresh_from_db()
    left = [["Labs", "[name] (2)", "[name]"], ["", "Il caro [name]"]]
    assert asked.label_lists() == left
    [row] = documents(tutor.user, scope="class")[0]["choices"]
    assert ([row["labels"], row["wordings"]["it"]["labels"]], row["counts"]) == (left, [4, 1, 1])
    assert "Zebedee" not in str(list(Report.objects.values_list("document")))
