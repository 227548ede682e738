"""What the benchmark does inside an installation. Each step is a process of its own, under that GNOMI_DATA."""
# ruff: noqa: E402

import json
import os
import sys
import time
from datetime import timedelta

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from django.test import Client

from apps.accounts.access import access_for
from apps.accounts.models import Institution, Membership, User, within
from apps.accounts.routes import url_for
from apps.jobs.models import Job
from apps.nlp.analysis import staleness
from apps.nlp.models import CodebookEntry, Rule, RuleSet, Sentence
from apps.nlp.review.decisions import decide
from apps.reports import approval
from apps.reports.access import is_released
from apps.reports.models import Report
from apps.surveys import release
from apps.surveys.models import Offering, Teaching, Term

READERS = 50


def wait() -> dict[str, object]:
    """Until no job is left. Gives the seconds that each kind of job took since the last wait, and what now exists."""
    while Job.objects.filter(state__in=Job.ACTIVE).exists():
        time.sleep(0.5)
    if failed := Job.objects.exclude(errors={}).first():
        sys.exit(failed.error)
    seconds: dict[str, float] = {}
    for kind, started, finished in Job.objects.values_list("kind", "started_at", "finished_at"):
        assert started and finished
        seconds[kind] = round(seconds.get(kind, 0) + (finished - started).total_seconds(), 1)
    Job.objects.all().delete()
    return {"jobs": seconds, "sentences": Sentence.objects.count(), "reports": Report.objects.count()}


def stop_word() -> int:
    Rule.objects.create(rule_set=RuleSet.objects.get(language="en"), kind="stop_word", text="homework")
    return staleness.rerun(None)


def codebook() -> int:
    CodebookEntry.objects.create(name="Rooms", seeds="room\nbuilding\nprojector\nseat")
    return staleness.rerun(None)


def _chosen() -> list[Offering]:
    return list(Offering.objects.order_by("module__code")[: 2 * READERS])


def review() -> None:
    unit = access_for(User.objects.get(username="unit@example.org"))
    Teaching.objects.update(status=Teaching.Status.CONFIRMED)
    release.set_term_date(unit, term=Term.objects.get(), day=unit.institution.today() - timedelta(days=1))
    flagged = Sentence.objects.filter(state="flagged", answer__response__class_group__offering__in=_chosen())
    decide(unit, sentences=flagged, action="clear")


def approve() -> int:
    unit = access_for(User.objects.get(username="unit@example.org"))
    return approval.approve_many(unit, offerings=Offering.objects.filter(pk__in=[o.pk for o in _chosen()]))[0]


def readers() -> list[dict[str, object]]:
    """Fifty signed-in tutors, each with the way to a released class report of theirs."""
    found: list[dict[str, object]] = []
    reports = Report.objects.filter(is_released(), audience="tutor").defer("document", "sources")
    for report in reports.select_related("tutor", "institution").order_by("title", "term")[:READERS]:
        assert report.tutor
        report.tutor.refresh_from_db()
        if report.tutor.user is None:
            report.tutor.user = User.objects.create_user(report.tutor.pk.hex)
            report.tutor.save()
            Membership.objects.create(user=report.tutor.user, role="tutor")
        browser = Client()
        browser.force_login(report.tutor.user, backend="django.contrib.auth.backends.ModelBackend")
        pages = [url_for(report.institution, "my_modules"), url_for(report.institution, "report", report.pk)]
        found.append({"cookie": browser.cookies.output(attrs=[], header="", sep=";").strip(), "pages": pages})
    return found


if __name__ == "__main__":
    with within(Institution.objects.order_by("slug").first()):
        print(json.dumps(globals()[sys.argv[1]]()))
