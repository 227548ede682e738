"""The Overview lists all that waits, in every term, and nothing that is not this person's to do."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.accounts.models import Role
from apps.jobs import queue
from apps.jobs.models import Job
from apps.reports import approval
from apps.reports.models import Report, Writing
from apps.surveys import cells
from apps.surveys import models as m
from apps.surveys.models.uploads import Upload
from tests import factories as f
from tests.reports.scenes import approve, teacher, work

NOTHING = "Nothing waits for you"


def evaluated(tutor, year):
    group = f.class_group(f.offering(in_term=f.term(year)), tutor)
    f.respond(group, 5)
    return group


def waiting_in(year, tutor):
    """An offering in each state that needs the unit."""
    late, changed, moved = (evaluated(tutor, year) for _ in range(3))
    approve(late.offering, changed.offering)
    f.respond(late, 5)
    m.Class.objects.filter(pk=changed.pk).update(enrolment=31)
    cells.touch([changed.offering_id])
    m.Teaching.objects.create(class_group=moved, tutor=f.tutor(f"Bob {moved.offering.module.code}"))
    ready = evaluated(tutor, year)
    work()
    Writing.objects.create(subject=ready.offering_id.hex, key="k", themes=[], state="written")
    Report.objects.filter(offering=ready.offering).update(writings=["k"])
    return late.offering, changed.offering, ready.offering


def test_all_that_waits_is_linked_in_every_term_with_as_many_queries_and_not_to_whoever_teaches_it(institution):
    uma, unit = teacher("Uma Castellane", Role.UNIT), f.member(Role.UNIT)
    approve(evaluated(uma, 2024).offering)
    browser = f.client(unit)
    assert NOTHING in browser.get(f.url("overview")).text

    def look():
        with CaptureQueriesContext(connection) as queries:
            return browser.get(f.url("overview")), len(queries)

    late, changed, ready = waiting_in(2021, uma)
    upload = Upload.objects.create(created_by=unit, names=["spring.csv"])
    page, few = look()
    to_do = page.context["to_do"]
    assert (to_do["late"], to_do["changed"], to_do["ready"]) == ([late], [changed], [(ready.term, 1)])
    assert (to_do["teachings"], len(to_do["summaries"]), NOTHING in page.text) == (1, 1, False)
    for address in (
        *(f.url("release_offering", offering.pk) for offering in (late, changed)),
        f.url("release_term", ready.term_id),
        f.url("report_writings", to_do["summaries"][0].home.pk),
        f.url("import_columns", upload.pk),
        f.url("admin:surveys_teaching_changelist") + "?waiting=yes",
    ):
        assert f'href="{address}"' in page.text

    m.Teaching.objects.create(class_group=late.classes.get(), tutor=f.tutor("Eve Unconfirmed"))
    assert look()[0].context["to_do"]["late"] == [late]
    assert "5 late responses are not released yet" in browser.get(f.url("release_term", late.term_id)).text

    waiting_in(2021, uma)
    page, many = look()
    assert (len(page.context["to_do"]["late"]), page.context["to_do"]["ready"][0][1], many) == (2, 2, few)
    assert NOTHING in f.client(uma.user).get(f.url("overview")).text

    Job.objects.filter(pk=queue.enqueue("topic_study").pk).update(state="failed", finished_at=timezone.now())
    assert "1 piece of background work has failed" in look()[0].text


def test_an_archived_year_does_not_wait_for_approval(institution):
    unit, group = f.access(Role.UNIT), f.class_group(None, f.tutor())
    f.respond(group, [{1: 4, 4: "The labs were fun."}] * 5)
    work()
    approval.archive(unit, year=group.offering.term.year)
    work()
    assert Report.objects.filter(audience="tutor", state="draft").exists()
    assert NOTHING in f.client(unit.user).get(f.url("overview")).text
