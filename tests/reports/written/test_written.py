"""A language model's summaries, from the request to the reader."""

import json
from io import BytesIO

import openpyxl

from apps.accounts.models import Role
from apps.jobs import queue
from apps.nlp.engine.writer.claims import WriterError
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide
from apps.reports.documents import redaction
from apps.reports.models import ModelReply, Report, Writing
from apps.reports.pages.written_parts import FAILURES
from apps.reports.written import sources
from apps.surveys import cells
from tests import factories as f
from tests.nlp.engine.writer.stand_in import FILTERED, completion, failure, repeat_first
from tests.pdfs import pdf_text
from tests.reports.scenes import approve, documents, teacher, work
from tests.reports.written.checking import COMPLAINTS, released, written


def test_nothing_is_sent_unless_the_institution_picked_a_model(model, group, institution):
    institution.language_model = ""
    institution.save()
    work()
    assert (model.requests, Writing.objects.count()) == ([], 0)


def test_picking_a_model_after_the_release_has_the_directors_programme_text_written(model, group, institution):
    chosen, institution.language_model = institution.language_model, ""
    institution.save()
    approve(group.offering)
    institution.language_model = chosen
    institution.save()
    queue.enqueue(queue.REFRESH)
    work()
    assert Writing.objects.filter(subject__startswith="director:", state="written").exists()


def test_modules_get_cited_statements_from_masked_cleared_text_and_classes_get_none(model, group):
    rude = "The lecturer is a stupid idiot and I hope he dies."
    f.respond(group, [{4: "The video lectures by Dr Quimby were clear."}, {5: rude}])
    work()
    sent, unit = json.dumps(model.requests), f.member(Role.UNIT)
    assert "video lectures" in sent
    assert "Quimby" not in sent
    assert "idiot" not in sent
    assert written(unit, audience="unit", scope="class") == [None, None]
    assert all(s["refs"] for one in written(unit, audience="unit", scope="module") for s in one["statements"])
    report = Report.objects.get(audience="unit", scope="module")
    assert "written by a language model (stand-in)" in f.client(unit).get(f.url("report", report.pk)).text
    assert "written by a language model (stand-in)" in pdf_text(
        f.client(unit).get(f.url("report_pdf", report.pk)).content
    )

    paid = len(model.requests)
    cells.touch([group.offering_id])
    work()
    assert len(model.requests) == paid


def test_a_cancelled_text_is_asked_for_again_and_after_a_failure_the_report_says_that_it_has_the_synopsis(model, group):
    model.default = failure(500)
    work()
    Writing.objects.update(state="waiting")
    queue.enqueue(queue.REFRESH)
    work()
    assert set(Writing.objects.values_list("state", flat=True)) == {"failed"}
    report = Report.objects.get(audience="unit", scope="module")
    page = f.client(f.member(Role.UNIT)).get(f.url("report", report.pk)).text
    assert "could not write a summary" in page
    assert "students commented." in page


def test_the_unit_and_readers_are_told_what_a_content_filter_kept_out_and_why_a_text_is_missing(model, group, caplog):
    def page():
        report = Report.objects.get(audience="unit", scope="module")
        return " ".join(f.client(f.member(Role.UNIT)).get(f.url("report_writings", report.pk)).text.split())

    model.default = completion(None, refusal="No.")
    work()
    assert "declined to summarise" in page() and "“local” wrote no summary. The language model declined" in caplog.text
    model.default = lambda request: FILTERED if COMPLAINTS[0] in str(request) else repeat_first(request)
    Writing.objects.update(state="waiting")
    queue.enqueue(queue.REFRESH)
    work()
    assert "content filter blocked a request, so the text leaves out 1 sentence." in page()

    director = released(group)[1]
    assert [one.get("incomplete") for one in written(director, scope="module")].count(True) == 1
    report, browser = Report.objects.get(audience="director", scope="module"), f.client(director)
    assert "may lack harsh criticism" in browser.get(f.url("report", report.pk)).text
    book = openpyxl.load_workbook(BytesIO(browser.get(f.url("report_spreadsheet", report.pk)).getvalue()))
    assert "may lack harsh criticism" in str(list(book["Written summary"].values))


def test_every_reason_of_the_writer_has_words_for_the_unit():
    assert WriterError.REASONS.keys() <= FAILURES.keys()


def test_withholding_a_sentence_removes_the_text_that_was_drawn_from_it(model, group):
    unit, director = released(group)
    (document,) = documents(director, scope="module")
    source = document["sentences"][document["sections"][0]["written"]["statements"][0]["refs"][0]]["text"]
    decide(unit, sentences=Sentence.objects.filter(masked=source), action="withhold", reason="test")
    assert written(director, scope="module")[0] == {"status": "withdrawn"}
    sources.purge()
    redaction.check_all()
    stored = [
        *Writing.objects.values("statements"),
        *ModelReply.objects.values("text"),
        *Report.objects.values("document"),
    ]
    assert source not in json.dumps(stored)


def test_a_summary_for_several_tutors_is_written_from_their_clauses_alone(model):
    offering = f.offering(programmes=[])
    for name in ("Helen Quimby", "Bob Vantongeren"):
        f.respond(f.class_group(offering, teacher(name)), [{5: text} for text in COMPLAINTS])
    work()
    report = Report.objects.get(audience="colleagues")
    clauses = [entry["text"] for entry in report.document["sentences"] if "…" in entry["text"]]
    sent = [str(request) for request in model.requests if any(clause in str(request) for clause in clauses)]
    assert sent
    assert not any("pelican" in request for request in sent)
    assert [Writing.objects.get(subject=offering.pk.hex, key=key).state for key in report.writings] == ["written"]
