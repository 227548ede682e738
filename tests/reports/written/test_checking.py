"""The unit decides on a statement once, for every reader's copy, and its decisions last."""

import io
import json
from functools import partial
from importlib import import_module

import pytest
from django.apps import apps
from openpyxl import load_workbook

from apps.accounts.errors import Refusal
from apps.accounts.models import Role
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide
from apps.reports import approval
from apps.reports.documents import rulings
from apps.reports.jobs import redact
from apps.reports.models import CachedPdf, Report, Ruling, Writing
from apps.surveys import cells, release
from tests import factories as f
from tests.nlp.engine.writer import stand_in
from tests.reports.scenes import approve, documents, talkative, teacher, work
from tests.reports.written.checking import COMPLAINTS, Tab, released, statements, written

OURS = "Students would like deadlines to be looser."
PENGUIN = "Deadlines are tight, and the penguin exam is too long."
CHECKED = "checked against the sentences that it cites"


def by_alphabet(request):
    """A model that words a point by another comment as soon as it is sent one that comes later in the alphabet."""
    text, number = max((one["text"], number) for number, one in enumerate(stand_in.items(request), 1))
    return stand_in.statements((text, [number]))


def two_tutors(model):
    """The directors' text also has an answer that speaks of a tutor, so the model words it differently."""
    model.default, offering = by_alphabet, f.offering(programmes=[])
    ann, bob = teacher("Ann Quimby"), teacher("Bob Vantongeren")
    rows = [{5: text} for text in COMPLAINTS]
    f.respond(f.class_group(offering, ann), rows)
    f.respond(f.class_group(offering, bob), [*rows, {5: "The deadlines were too tight. My tutor keeps a walrus."}])
    return offering, ann.user, f.member(Role.DIRECTOR, directs=offering.module)


def about(user, word, **filters):
    return {text for text in statements(user, **filters) if word in text.lower()}


def test_one_decision_reaches_every_copy_however_it_is_worded_and_carries_nothing_to_other_tutors(model):
    offering, ann, director = two_tutors(model)
    unit = approve(offering)
    assert statements(director) == statements(ann) == set()
    tab = Tab(unit, offering=offering)
    claim = tab.about("deadline")
    assert claim["readers"] == ["The module's tutors", "Directors", "Evaluation unit"]
    assert claim["others"], "The copies must differ, or this proves too little."
    assert "once you approve the offering again" in tab.page.text

    assert "may name Bob Vantongeren" in tab.change(claim, text="Dr Vantongeren sets tight deadlines.")
    said = tab.change(
        claim, text="Dr Vantongeren sets tight deadlines, and has a walrus.", sure=tab.ticks[claim["key"]]
    )
    assert "may name Bob Vantongeren" in said
    assert "not all its readers get: walrus" in said
    assert not Ruling.objects.exclude(wording="").exists()
    Tab(unit, offering=offering).accept_all()
    approve(offering, by=unit)
    assert about(ann, "deadline") != about(director, "deadline", scope="module") != set()

    CachedPdf.objects.create(report=Report.objects.get(audience="colleagues", state="issued"), key="en", content=b"")
    tab = Tab(unit, offering=offering)
    assert tab.about("deadline")["reading"] == ["The module's tutors", "Directors"]
    tab.change(tab.about("deadline"), remove="on")
    assert not CachedPdf.objects.exists()
    for user in (ann, director, unit.user):
        assert about(user, "deadline", scope="module") == set()
        assert about(user, "work", scope="module")

    tab = Tab(unit, offering=offering)
    tab.change(tab.about("deadline"), remove=None, text=OURS)
    work()
    assert about(ann, "deadline") == set()
    approve(offering, by=unit)
    assert about(ann, "deadline") == about(director, "deadline", scope="module") == {OURS}


def test_a_programmes_rewording_reaches_directors_marked_and_stays_when_another_module_opens(model, group):
    model.default, later = by_alphabet, f.class_group(None, f.tutor())
    f.respond(later, [{5: "The penguin deadlines are too tight."}, {5: "The workload is too heavy."}, *talkative(3)])
    unit, director = approve(group.offering), f.member(Role.DIRECTOR, directs=f.programme())
    tab = Tab(unit, scope="programme")
    assert "penguin" in tab.change(tab.about("deadline"), text="The penguin deadlines are tight.")
    tab = Tab(unit, scope="programme")
    assert "needs no approval" in tab.page.text
    tab.change(tab.about("deadline"), text=OURS)
    tab = Tab(unit, scope="programme")
    tab.change(tab.about("workload"), remove="on")
    tab.send(tab.sections[0])
    work()
    assert about(director, "deadline") == {OURS}

    own = written(director, scope="programme")[1]["statements"]
    assert {one["text"] for one in own if one["reworded"]} == {OURS}
    report, browser = Report.objects.get(scope="programme", state="issued"), f.client(director)
    page = browser.get(f.url("report", report.pk)).text
    assert "Reworded by the evaluation unit" in page
    assert CHECKED not in page.partition(OURS)[2]
    sheet = load_workbook(io.BytesIO(browser.get(f.url("report_spreadsheet", report.pk)).getvalue()))["Written summary"]
    marks = {(text == OURS, CHECKED in whose) for *_, text, whose in list(sheet.values)[1:]}
    assert marks == {(True, False), (False, True)}

    approve(later.offering, by=unit)
    assert Report.objects.get(scope="programme", state="issued").writings != report.writings
    assert OURS in statements(director)
    assert about(director, "penguin") == set()
    assert about(director, "work") == about(unit.user, "work", scope="programme", audience="unit") == set()


def test_what_was_reworded_before_any_release_is_checked_again_for_directors(model, group):
    later = f.class_group(None, f.tutor())
    f.respond(later, [{5: "The penguin exam was much too long."}, *[{5: "Shorter exam, please."}] * 4])
    unit, director = f.access(Role.UNIT), f.member(Role.DIRECTOR, directs=f.programme())
    work()
    assert "so nobody waits for your check" in Tab(unit, scope="institution").page.text
    assert "once you approve the offering." in Tab(unit, offering=group.offering).page.text
    tab = Tab(unit, scope="programme")
    assert "Only the evaluation unit reads this so far" in tab.page.text
    tab.change(tab.about("deadline"), text=PENGUIN)
    approve(group.offering, by=unit)
    assert about(director, "deadline") == set()
    assert about(director, "work")
    tab = Tab(unit, scope="programme")
    claim = tab.about("deadline")
    assert (claim["waits"], claim["text"]) == (True, PENGUIN)
    assert "not all its readers get: penguin" in tab.change(claim)
    tab.change(claim, sure=tab.ticks[claim["key"]])
    work()
    assert about(director, "penguin") == {PENGUIN}


@pytest.mark.parametrize(
    ("scope", "wording"), [("module", PENGUIN), ("programme", "Deadlines are tight, as is a bird's test.")]
)
def test_a_rewording_is_checked_again_once_its_readers_lose_a_cell(model, group, scope, wording):
    other = f.class_group(group.offering if scope == "module" else None, group.teachings.get().tutor)
    f.respond(other, [{5: "The penguin exam was much too long."}, *[{5: "Shorter exam, please."}] * 4])
    unit, director = approve(*{group.offering, other.offering}), f.member(Role.DIRECTOR, directs=f.programme())
    tab = Tab(unit, scope=scope)
    tab.change(tab.about("deadline"), text=wording)
    settle = partial(approve, group.offering, by=unit) if scope == "module" else work
    settle()
    assert wording in statements(director)
    if scope == "module":
        release.withdraw_cell(unit, cell=other.offering.cells.get(class_group=other))
    else:
        approval.withdraw(unit, offering=other.offering)
    settle()
    assert documents(director, scope=scope)
    assert wording not in statements(director)
    tab = Tab(unit, scope=scope)
    claim = tab.about("deadline")
    assert (claim["waits"], claim["text"]) == (True, wording)
    assert "not all its readers get: penguin" in tab.change(claim, text=PENGUIN)


def test_tutors_lose_a_rewording_at_once_with_a_sentence_that_it_repeats_though_others_have_its_words(model):
    offering, ann, _ = two_tutors(model)
    rows = [{4: "The penguin videos were very useful."}, {4: "My tutor keeps a penguin."}, *talkative(3)]
    f.respond(f.class_group(offering, teacher("Cleo Marsh")), rows)
    unit, wording = approve(offering), "Deadlines are tight, despite the penguin."
    tab = Tab(unit, offering=offering)
    tab.change(tab.about("deadline"), text=wording)
    approve(offering, by=unit)
    assert about(ann, "penguin") == {wording}
    decide(unit, sentences=Sentence.objects.filter(masked__contains="penguin videos"), action="withhold")
    assert about(ann, "penguin") == set()
    approve(offering, by=unit)
    claim = Tab(unit, offering=offering).about("deadline")
    assert (about(ann, "penguin"), claim["waits"], claim["text"]) == (set(), True, wording)


def test_rulings_are_read_in_two_queries_and_a_stale_writing_overwrites_none(model, group, django_assert_num_queries):
    unit, subject = f.access(Role.UNIT), group.offering_id.hex
    work()
    tab = Tab(unit, offering=group.offering)
    tab.change(tab.about("deadline"), text=OURS)
    stale = list(Writing.objects.filter(subject=subject, section=tab.sections[1]["key"]))
    tab.change(tab.about("workload"), text="There is too much to do.")
    with django_assert_num_queries(2):
        ruled = rulings.of(subject)
    with pytest.raises(Refusal):
        rulings.store(stale[0], ruled)
    for writing in stale:
        rulings.hold_back(writing, ruled, "another reader", {})
    tab = Tab(unit, offering=group.offering)
    assert (tab.about("deadline")["waits"], tab.about("workload")["text"]) == (True, "There is too much to do.")


def test_a_rewording_outlives_a_new_text_is_checked_again_once_its_basis_changes_and_goes_with_its_source(model, group):
    unit, director = f.access(Role.UNIT), f.member(Role.DIRECTOR, directs=group.offering.module)
    group.offering.module.programmes.clear()
    work()
    tab = Tab(unit, offering=group.offering)
    tab.change(tab.about("deadline"), text=OURS)
    Tab(unit, offering=group.offering).send(tab.sections[0], "reject")
    ruling = Ruling.objects.get(wording=OURS)

    def withhold(**which):
        decide(unit, sentences=Sentence.objects.filter(**which), action="withhold", reason="other")
        redact(None)
        work()
        return Tab(unit, offering=group.offering).about("deadline")

    claim = withhold(masked__in=["The workload is far too heavy.", "I loved the short video lectures."])
    assert (claim["text"], claim["waits"]) == (OURS, False)
    approve(group.offering, by=unit)
    assert about(director, "deadline", scope="module") == {OURS}
    assert "statements" not in written(director, scope="module")[0]

    claim = withhold(pk=Sentence.objects.filter(pk__in=ruling.basis).exclude(pk__in=ruling.cited).earliest("masked").pk)
    assert (claim["text"], claim["waits"]) == (OURS, True)
    assert about(director, "deadline", scope="module") == set()

    assert withhold(pk__in=ruling.cited)["lapsed"]
    stored = [
        *Ruling.objects.values("wording"),
        *Writing.objects.values("statements"),
        *Report.objects.values("document"),
    ]
    assert OURS not in json.dumps(stored)


@pytest.mark.parametrize("text", ["", "Students want more time."])
def test_an_overall_statement_that_rests_on_a_removed_or_reworded_one_is_taken_back_for_a_check(model, group, text):
    def joining(request):
        sent = stand_in.items(request)
        both = [n for n, one in enumerate(sent, 1) if "deadline" in one["text"] or "work" in one["text"]]
        if "findings" not in request["messages"][-1]["content"] or len(both) < 2:
            return stand_in.repeat_first(request)
        return stand_in.statements((" ".join(sent[n - 1]["text"] for n in both), both))

    model.default = joining
    unit, director = released(group)
    assert len(about(director, "deadline", scope="module")) == 2
    tab = Tab(unit, offering=group.offering)
    assert "may repeat what you changed" in tab.change(tab.about("deadline"), text=text)
    assert about(director, "deadline") == set()
    assert [claim["places"] for claim in Tab(unit, offering=group.offering).claims if claim["waits"]] == [[""]]


def test_two_tabs_save_only_what_each_changed_and_a_clash_or_too_long_a_statement_holds_up_nothing_else(model, group):
    group.offering.module.programmes.clear()
    unit = f.access(Role.UNIT)
    work()
    first, second = Tab(unit, offering=group.offering), Tab(unit, offering=group.offering)
    deadlines, load = first.about("deadline"), first.about("workload")
    first.change(deadlines, text=OURS)
    assert "changed after you opened the page" in second.change(deadlines, remove="on")
    second.change(load, text="There is too much to do.")
    third = Tab(unit, offering=group.offering)
    assert [third.about(word)["text"] for word in ("deadline", "workload")] == [OURS, "There is too much to do."]
    said = third.send(third.sections[1], **{load["name"]: "Too much. " * 101, deadlines["name"]: "Too tight."})
    assert "has 1009 characters" in said
    now = Tab(unit, offering=group.offering)
    assert [now.about(word)["text"] for word in ("deadline", "workload")] == ["Too tight.", "There is too much to do."]
    assert not any(claim["removed"] for claim in now.claims)

    decide(unit, sentences=Sentence.objects.filter(masked__in=first.about("")["first"]["sources"]), action="withhold")
    work()
    assert "since the page was loaded" in first.send(first.sections[0])
    assert any(claim["waits"] for claim in Tab(unit, offering=group.offering).sections[0]["claims"])


def test_whoever_teaches_checks_neither_the_module_nor_its_programme_and_a_failure_can_be_settled(model, group):
    model.default = stand_in.failure(500)
    unit, tutor = approve(group.offering), group.teachings.get().tutor.user
    tutor.memberships.create(role=Role.UNIT)
    browser = f.client(tutor)
    for report in Report.objects.filter(class_group=None):
        assert browser.get(f.url("report_writings", report.pk)).status_code == 404
        assert "Check the written summary" not in browser.get(f.url("report", report.pk)).text
    assert not browser.get(f.url("overview")).context["anything_waits"]

    def waiting(name):
        return {one.home.scope for one in f.client(unit.user).get(f.url("overview")).context["to_do"][name]}

    assert (waiting("unwritten"), waiting("summaries")) == ({"module", "programme", "institution"}, set())
    model.default = stand_in.repeat_first
    for scope, action in (("module", "retry"), ("programme", "without")):
        tab = Tab(unit, scope=scope)
        for section in tab.sections:
            tab.send(section, action)
    work()
    assert (waiting("unwritten"), waiting("summaries")) == ({"institution"}, {"module"})


def test_decisions_that_were_stored_before_rulings_show_the_same_and_need_no_new_approval(model, group):
    unit = f.access(Role.UNIT)
    work()
    tab = Tab(unit, offering=group.offering)
    tab.change(tab.about("deadline"), text=OURS)
    approve(group.offering, by=unit)
    stored = Report.objects.order_by("pk").values_list("document", "digest", "writings")
    today, ruled = list(stored.all()), {ruling.pk.hex: ruling for ruling in Ruling.objects.all()}
    for writing in Writing.objects.all():
        for statement in (one for one in writing.statements if "ruling" in one):
            del statement["checked"]
            statement["text"] = ruled[statement.pop("ruling")].wording or statement["text"]
        writing.section, writing.themes = "", [{k: t[k] for k in ("label", "sentences")} for t in writing.themes]
        writing.save()
    for report in Report.objects.all():
        for section in report.document["sections"]:
            for statement in (section["written"] or {}).get("statements", ()):
                del statement["reworded"]
        report.writings = []
        report.save()
    readers = Ruling.objects.get(wording=OURS).readers
    Ruling.objects.all().delete()

    import_module("apps.reports.migrations.0008_decisions_as_rulings").upgrade(apps, None)
    assert list(stored.all()) == today
    assert Ruling.objects.filter(wording=OURS, readers=readers).exists()
    cells.touch([group.offering_id])
    work()
    assert not Report.objects.filter(state="draft").exclude(audience="unit").exists()
    claim = Tab(unit, offering=group.offering).about("deadline")
    assert (claim["text"], claim["reworded"], claim["waits"]) == (OURS, True, False)
