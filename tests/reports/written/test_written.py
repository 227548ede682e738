"""A language model's summaries, from the request to the reader."""

import json

import pytest

from apps.accounts.models import Role
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide
from apps.reports.documents import redaction
from apps.reports.models import CachedPdf, ModelReply, Report, Writing
from apps.reports.written import acceptance, sources
from apps.surveys import cells
from tests import factories as f
from tests.nlp.engine.writer.stand_in import StandIn, failure
from tests.reports.scenes import approve, documents, talkative, teacher, work

ASKING = [{5: "The workload is far too heavy."}, {5: "There is too much work in this course."}]


@pytest.fixture
def model(institution, settings):
    with StandIn() as server:
        settings.LANGUAGE_MODELS = {"local": {"url": server.endpoint.url, "model": "stand-in", "retries": 0}}
        institution.language_model = "local"
        institution.save()
        yield server


@pytest.fixture
def group(model):
    made = f.class_group(None, teacher("Helen Quimby"))
    rude = "The lecturer is a stupid idiot and I hope he dies."
    f.respond(made, [*talkative(), {4: "The video lectures by Dr Quimby were clear."}, {5: rude}, *ASKING])
    return made


def written(user, **filters):
    return [section["written"] for section in documents(user, **filters)[0]["sections"]][:2]


def press(unit, report, place, action, texts=None):
    address, browser = f.url("report_writings", report.pk), f.client(unit.user)
    writing = browser.get(address).context["rows"][place]["writing"]
    texts = texts or [statement["text"] for statement in writing.statements]
    browser.post(address, {"key": writing.key, "action": action, "text": texts})


def released(group):
    """Released with every text accepted."""
    unit = approve(group.offering)
    for report in acceptance.unaccepted(unit):
        for _question, writing in acceptance.writings_of(unit, report):
            acceptance.decide(unit, writing=writing, action="accept", texts=[s["text"] for s in writing.statements])
    approve(group.offering, by=unit)
    return unit, f.member(Role.DIRECTOR, directs=f.programme())


def statements(user):
    sections = (section for document in documents(user) for section in document["sections"])
    return {one["text"] for section in sections for one in (section["written"] or {}).get("statements", ())}


def test_nothing_is_sent_unless_the_institution_picked_a_model(model, group, institution):
    institution.language_model = ""
    institution.save()
    work()
    assert (model.requests, Writing.objects.count()) == ([], 0)


def test_modules_get_cited_statements_from_masked_cleared_text_and_classes_get_none(model, group):
    work()
    sent, unit = json.dumps(model.requests), f.member(Role.UNIT)
    assert "video lectures" in sent
    assert "Quimby" not in sent
    assert "idiot" not in sent
    assert written(unit, audience="unit", scope="class") == [None, None]
    assert all(s["refs"] for one in written(unit, audience="unit", scope="module") for s in one["statements"])
    report = Report.objects.get(audience="unit", scope="module")
    assert "written by a language model (stand-in)" in f.client(unit).get(f.url("report", report.pk)).text

    paid = len(model.requests)
    cells.touch([group.offering_id])
    work()
    assert len(model.requests) == paid


def test_after_a_failure_the_report_carries_the_composed_synopsis_and_says_so(model, group):
    model.default = failure(500)
    work()
    report = Report.objects.get(audience="unit", scope="module")
    page = f.client(f.member(Role.UNIT)).get(f.url("report", report.pk)).text
    assert "could not write a summary" in page
    assert "students commented." in page


def test_the_unit_edits_or_rejects_the_text_before_approving(model, group):
    unit = f.access(Role.UNIT)
    work()
    decide(unit, sentences=Sentence.objects.filter(state="flagged"), action="withhold")
    work()
    report, browser = Report.objects.get(audience="director", scope="module"), f.client(unit.user)
    first, second = written(unit.user, audience="unit", scope="module")
    address = f.url("report_writings", report.pk)
    assert first["statements"][0]["text"] in browser.get(address).text
    texts = ["Students liked the videos.", *[""] * (len(first["statements"]) - 1)]
    browser.post(address, {"key": first["key"], "action": "accept", "text": texts})
    browser.post(address, {"key": second["key"], "action": "reject"})
    approve(group.offering, by=unit)
    director = f.member(Role.DIRECTOR, directs=f.programme())
    first, second = written(director, scope="module")
    assert ([s["text"] for s in first["statements"]], first["edited"]) == (["Students liked the videos."], True)
    assert second["status"] == "rejected"
    assert {one["status"] for one in written(director, scope="programme")} == {"waiting"}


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


def test_no_text_leaves_the_unit_until_it_is_accepted_and_the_unit_is_led_to_each(model, group):
    unit, director = approve(group.offering), f.member(Role.DIRECTOR, directs=f.programme())
    tutor, browser = group.teachings.get().tutor.user, f.client(unit.user)
    assert statements(director) == statements(tutor) == set()

    modules = browser.get(f.url("release_offering", group.offering_id)).context["unaccepted"]
    assert {report.audience for report in modules} == {"director", "colleagues"}
    own = Report.objects.get(scope="programme", audience="unit")
    (programme,) = browser.get(f.url("report_writings", own.pk)).context["unaccepted"]
    for report in (*modules, programme):
        press(unit, report, 0, "accept")
    work()
    assert written(director, scope="programme")[0]["statements"]
    assert written(director, scope="module")[0]["status"] == "waiting"
    approve(group.offering, by=unit)
    assert written(director, scope="module")[0]["statements"]
    assert statements(tutor)


@pytest.mark.parametrize("instead", ["", "Students wanted more."])
def test_what_the_unit_removes_rewords_or_rejects_goes_at_once_from_every_report_and_pdf(model, group, instead):
    unit, director = released(group)
    tutor = group.teachings.get().tutor.user
    report = Report.objects.get(audience="director", scope="module", state="issued")
    CachedPdf.objects.create(report=report, key="en:old", content=b"")
    said = [statement["text"] for statement in written(director, scope="module")[1]["statements"]]
    assert said[0] in statements(tutor)

    press(unit, report, 1, "accept", [instead if text == said[0] else text for text in said])
    assert said[0] not in statements(director) | statements(tutor)
    assert said[-1] in statements(director)
    assert not CachedPdf.objects.exists()
    press(unit, report, 1, "reject")
    assert (statements(director) | statements(tutor)).isdisjoint(said)
    work()
    assert (statements(director) | statements(tutor)).isdisjoint(said)
    assert written(director, scope="module")[0]["statements"]
