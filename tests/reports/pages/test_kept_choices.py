"""Walking the links and forms of each page that has filters, ticks or an order: none drops a choice unasked."""

from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.paginator import Paginator
from django.urls import resolve

from apps.accounts.routes import routes
from apps.reports.comparisons.kinds import KINDS
from apps.reports.models import Action, Complaint, Report
from apps.surveys import models as m
from tests import factories as f
from tests.reports.comparisons import history_scenes
from tests.reports.pages.forms_on_pages import Page
from tests.reports.scenes import approve, talkative

pytestmark = pytest.mark.usefixtures("institution")
COMPARISONS = {kind.route for kind in KINDS.values()} | {"programmes", "add_action", "change_action"}


@pytest.fixture(autouse=True)
def _short_pages(monkeypatch):
    whole = Paginator.__init__
    monkeypatch.setattr(Paginator, "__init__", lambda self, rows, size: whole(self, rows, 1))


def ways_out(page):
    """The words, route and query of each link and button."""
    found = [(words, address, []) for words, address in page.links]
    for form in page.forms:
        for words, sent in form.buttons:
            if form.method == "get":
                found.append((words, urlsplit(form.action).path, form.fields))
            elif shown := dict(sent).get("show"):
                found.append((words, urlsplit(form.action).path + shown, []))
            else:
                found.append((words, form.action, []))
    for words, address, fields in found:
        parts = urlsplit(address)
        query = parse_qs(parts.query)
        for name, value in fields:
            query.setdefault(name, []).append(value)
        yield " ".join(words), resolve(parts.path, routes("north")).url_name, query


def dropped(page, family, chosen, *, changes=None):
    """Each way to a page of the family that loses a choice. `changes` has the words of those that are meant to."""
    ways = [way for way in ways_out(page) if way[1] in family]
    assert ways, page.address
    return [
        (page.address.partition("?")[0], words, name)
        for words, route, query in ways
        for name, value in chosen(route).items()
        if query.get(name) != [*map(str, value if isinstance(value, list) else [value])]
        and not any(words.startswith(start) for start in (changes or {}).get(name, ()))
    ]


def test_every_comparison_hands_on_the_ticks_the_measure_the_order_and_the_periods(una):
    for code in "ABC":
        for year in (2021, 2022, 2023, 2024):
            history_scenes.taught(code, year, history_scenes.rated([2, 3, 4, 4, 5], q4="negative|Workload|too much"))
    history_scenes.analyse()
    ticked, year = [module.pk for module in m.Module.objects.all()[:2]], f.term(2024).year
    Action.objects.create(module_id=ticked[0], year=year, text="Act", owner="Us", due=f.day(9))
    common = {"measure": "criticised:Workload", "order": "change", "released": 1, "against": f.term(2021).year_id}

    def chosen(route):
        return common | {"module" if route == "side_by_side" else "ticked": ticked}

    lost = []
    # A figure of the table of subjects opens its own period.
    changes = {"order": ["Order by code"], "released": ["Everything"], "against": ["2022", "2023", "100%"]}
    for kind in KINDS.values():
        scope = {"of": ticked[0] if kind.route == "module_history" else f.programme().pk, "period": year.pk}
        page = Page.at(f.client(una), f.url(kind.route), chosen(kind.route) | scope)
        # At a glance compares ratings alone, and a point's spread opens the heat map of that point.
        measure = {"measure": ["In 3", *(["Show"] if kind.route == "programme" else [])]}
        lost += dropped(page, COMPARISONS, chosen, changes=changes | measure)
    assert lost == []

    page = Page.at(f.client(una), f.url("side_by_side"), chosen("side_by_side") | {"period": year.pk})
    page = page.follow("Heat map").press("Show").follow("A Module A").follow("Programmes").follow("2023")
    context = page.follow("Side by side").response.context
    assert (context["chosen"], context["d"]["against"].name) == (set(ticked), "2021-2022")


def test_the_lists_and_the_board_keep_their_filters_and_their_page(una):
    groups = [f.class_group() for _ in range(2)]
    for group in groups:
        f.respond(group, talkative())
    approve(*(group.offering for group in groups))
    for answer in m.Answer.objects.all()[:3]:
        Complaint.objects.create(answer=answer, user=una)
        m.Batch.objects.create(name="survey.csv", created_by=una)
    report, browser, offering = (
        Report.objects.filter(audience="director", scope="class")[0],
        f.client(una),
        groups[0].offering,
    )
    on_board, on_comments = {"q": "module", "status": "released"}, {"q": "video", "sentiment": "positive"}
    board = {"release_term", "release_change_term", "release_offering", "release_change_offering"}
    comments, imports = (
        {"report_comments", "report_complain", "report_dispute"},
        {"imports", "batch_undo", "batch_replace"},
    )
    point, batch = {"point": report.document["keep"][0]["point"]}, m.Batch.objects.first()
    pages = [
        (f.url("release"), board, on_board),
        (f.url("release_offering", offering.pk), board | {"report"}, on_board),
        (f.url("report", report.pk), board, on_board),
        (f.url("reports"), {"reports"}, {"q": "module", "term": offering.term_id, "scope": "class"}),
        (f.url("report_comments", report.pk), comments, on_comments),
        (f.url("report_comments", report.pk), comments, point),
        (f.url("report_complain", report.pk, 0), comments, on_comments),
        (f.url("complaints"), {"complaints", "settle_complaint"}, {}),
        (f.url("imports"), imports, {}),
        (f.url("batch_undo", batch.pk), imports, {}),
        (f.url("batch_replace", batch.pk), imports, {}),
        (f.url("audit"), {"audit"}, {"area": "release", "search": "module"}),
    ]
    statuses = ["Show all", "Ready", "Blocked", "Approved,"]
    turning = [*statuses, "Released", "Show", "Filter", "← Previous", "Next", "2024"]
    changes = dict.fromkeys(["q", "sentiment", "point"], ("Show all",)) | {"status": statuses, "page": turning}
    lost = []
    for address, family, chosen in pages:
        asked = chosen | {"page": 2}
        lost += dropped(Page.at(browser, address, asked), family, lambda route, own=asked: own, changes=changes)
    assert lost == []

    for address, button, chosen in [
        (f.url("release"), "Save the date", on_board),
        (f.url("release_offering", offering.pk), "Withdraw the reports", on_board),
        (f.url("complaints"), "Keep the comment", {}),
        (f.url("batch_undo", batch.pk), "Undo the import", {}),
    ]:
        after = Page.at(browser, address, chosen | {"page": 2}).press(button)
        assert after.response.wsgi_request.GET.dict() == chosen | {"page": "2"}
