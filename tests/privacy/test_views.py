import io
from datetime import timedelta

import openpyxl
import pytest
from django.apps import apps
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts.models import Role, TenantModel
from apps.jobs.runner import run_next
from apps.nlp.analysis import erased_spans
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide, decide_spans
from apps.reports import downloads, jobs
from apps.reports.models import CachedPdf, Report
from apps.surveys.models import Answer, Batch, Response
from tests import factories as f
from tests.reports.scenes import approve, documents, talkative, teacher, work


def stored_in(word):
    """The models that hold a word in any field."""
    tenants = (model for model in apps.get_models() if issubclass(model, TenantModel))
    return {model.__name__ for model in tenants if word.lower() in repr(list(model.objects.values())).lower()}


def said(user):
    return {entry["text"] for entry in documents(user, scope="class")[0]["sentences"] if entry}


@pytest.fixture
def taught(institution):
    tutor = teacher("Helen Quimby")
    group = f.class_group(None, tutor)
    texts = [
        "My friend Mr Zebedee Oakhurst helped. Dr Quimby was kind. The labs were fun.",
        "The quizzes were fine. My cat is called sardine.",
        "The pendulum demo was great.",
        "I loved the pendulum demo.",
    ]
    f.respond(group, [*talkative(), *({4: text} for text in texts)])
    return tutor, approve(group.offering)


@pytest.mark.postgresql
def test_retention_is_previewed_then_erases_names_and_withheld_text_and_leaves_reports_whole(taught):
    tutor, unit = taught
    decide(unit, sentences=Sentence.objects.filter(masked__contains="cat is"), action="withhold", reason="identifying")
    Response.objects.update(batch=Batch.objects.create(name="old"))
    Batch.objects.update(created_at=timezone.now() - timedelta(days=400))
    before, admin = said(tutor.user), f.client(f.member(Role.ADMIN))

    assert admin.post(f.url("privacy_retention"), {"months": 14}).context["terms"] == []
    assert admin.post(f.url("privacy_retention"), {"months": 12}).context["terms"][0]["answers"] == 24
    work()
    assert stored_in("Oakhurst") == {"Answer"}

    admin.post(f.url("privacy_retention"), {"months": 12, "confirmed": "yes"})
    work()
    assert (stored_in("Oakhurst"), stored_in("sardine")) == (set(), set())
    assert "Answer" not in stored_in("Quimby")
    assert said(tutor.user) == before
    assert Sentence.objects.get(masked__contains="was kind").findings[0]["people"] == [tutor.pk.hex]
    assert all(s.answer.text[s.start : s.end] == s.masked for s in Sentence.objects.all())


@pytest.mark.postgresql
def test_an_erased_name_leaves_answers_sentences_summaries_and_pdfs(taught):
    tutor, unit = taught
    downloads.pdf_of(Report.objects.get(audience="tutor"))
    assert {"Answer", "Sentence", "Report"} <= stored_in("pendulum")
    browser = f.client(unit.user)
    (form,) = browser.post(f.url("privacy_name"), {"name": "Pendulun"}).context["forms"]
    assert (form.word, form.answers) == ("pendulum", 2)
    browser.post(f.url("privacy_erase"), {"word": "Pendulum"})
    assert "I loved the [name] demo." in said(tutor.user)
    work()
    assert (stored_in("pendulum"), CachedPdf.objects.count()) == (set(), 0)
    assert "I loved the [name] demo." in said(tutor.user)


def test_an_erased_name_leaves_every_version_by_urgent_work_however_many_reports_there_are(taught, monkeypatch):
    monkeypatch.setattr(jobs, "FEW_REPORTS", 0)
    Report.objects.filter(audience="tutor").update(state="superseded")
    f.client(taught[1].user).post(f.url("privacy_erase"), {"word": "Pendulum"})
    assert "Report" in stored_in("pendulum")
    assert (job := run_next()).urgent, job.kind
    assert "Report" not in stored_in("pendulum")


def test_a_decision_keeps_its_place_when_a_name_before_it_is_erased(taught):
    _, unit = taught
    labs = Sentence.objects.get(masked="The labs were fun.")
    decide_spans(unit, spans=[(labs, labs.start + 4, labs.start + 8)], action="mask")
    f.client(unit.user).post(f.url("privacy_erase"), {"word": ["Zebedee", "Oakhurst"]})
    work()
    assert Sentence.objects.get(pk=labs.pk).masked == "The [name] were fun."
    assert Answer.objects.filter(text__startswith="My friend Mr [name] [name] helped.").exists()


def test_a_tutors_workbook_holds_released_results_only(taught):
    tutor, unit = taught
    waiting = f.class_group(f.offering(in_term=f.term(2025, ends_in=9)), tutor)
    f.respond(waiting, [{4: "Dr Quimby juggled oranges."}] * 5)
    work()
    book = openpyxl.load_workbook(
        io.BytesIO(f.client(unit.user).post(f.url("privacy_tutor"), {"tutor": tutor.pk}).content)
    )
    cells = [cell for sheet in book for row in sheet.values for cell in row]
    assert any("[tutor] was kind" in str(cell) for cell in cells)
    assert not any(word in str(cells) for word in ("oranges", "Oakhurst"))
    assert list(book["Tutor"].values)[-1][1] == 5


@given(st.lists(st.tuples(st.text("ab ", min_size=1, max_size=5), st.none() | st.text("XY", max_size=7)), max_size=6))
def test_every_untouched_span_is_found_again_after_the_edits(parts):
    spans, edits, place = [], [], 0
    for old, new in parts:
        spans.append((place, place + len(old)))
        edits += [] if new is None else [erased_spans.Edit(*spans[-1], new)]
        place += len(old)
    pieces = [old if new is None else new for old, new in parts]
    assert ["".join(pieces)[slice(*erased_spans._moved(edits, *span))] for span in spans] == pieces
