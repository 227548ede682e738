import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.accounts.models import Role
from apps.jobs import queue, runner
from apps.jobs.models import Job
from apps.nlp.analysis import answers, staleness
from apps.nlp.backlog import CHECK
from apps.nlp.models import Rule, RuleSet, Sentence
from apps.nlp.review.decisions import decide
from apps.reports.documents import stamps
from apps.reports.models import Report
from apps.surveys.importing import uploads
from apps.surveys.models import Answer, Offering
from tests import factories as f
from tests.reports.scenes import GOOD, work

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("institution")]


def bring(unit, *modules):
    rows = [f'{module},Autumn 2025,{1 + n},"{GOOD[n]}"' for module in modules for n in range(5)]
    table = "\n".join(["Module,Term,The material was useful (1-5),What did you like most?", *rows])
    upload = uploads.receive(unit, [SimpleUploadedFile("survey.csv", table.encode())])
    uploads.decide(upload, {"mapping": {}, "create": True, "scales_confirmed": True})
    uploads.start(upload, uploads.STORE)
    return upload


def unbuilt(offerings):
    return stamps.outdated_offerings(stamps.of_offerings(offerings))


def run_short_jobs():
    while job := runner.claim(nodes=runner.places(shared=True, local=True), only_short=True):
        runner.run(job)


def test_a_small_import_and_a_withholding_reach_their_reports_while_a_large_import_waits(monkeypatch):
    monkeypatch.setattr(answers, "CHUNK", 5)
    unit = f.access(Role.UNIT)
    client, small = f.client(unit.user), Offering.objects.filter(module__code="SM900")
    large = bring(unit, "AB101", "CD202", "EF303", "GH404")
    run_short_jobs()
    runner.run_next()

    upload = bring(unit, "SM900")
    run_short_jobs()
    assert Report.objects.filter(offering__in=small) and not unbuilt(small)
    assert "The reports are ready" in client.get(f.url("import_progress", upload.pk)).text

    withheld = Sentence.objects.filter(answer__response__class_group__offering__in=small)[:1]
    decide(unit, sentences=withheld, action="withhold", reason="abusive")
    assert unbuilt(small)
    run_short_jobs()
    assert not unbuilt(small)

    own = Answer.objects.filter(response__class_group__offering__in=small)
    Rule.objects.create(rule_set=RuleSet.objects.get(language="en"), kind="stop_word", text="video")
    assert staleness.rerun(unit.user, own)
    run_short_jobs()
    assert not staleness.stale_offerings(own) and not own.filter(analysed="") and not unbuilt(small)

    assert Answer.objects.filter(analysed="").count() == 15
    assert Job.objects.get(kind=queue.REFRESH).state == Job.State.QUEUED
    page = client.get(f.url("import_progress", large.pk)).text
    assert "25% done." in page and "The reports are ready" not in page
    work()
    assert not unbuilt(Offering.objects.all())
    assert "The reports are ready" in client.get(f.url("import_progress", large.pk)).text


@pytest.mark.parametrize("under_way", [False, True])
def test_hurrying_an_offering_has_the_others_checked_too_unless_that_is_under_way(under_way):
    hurried, other = groups = [f.class_group() for _ in range(2)]
    for group in groups:
        f.respond(group, [{4: GOOD[0]}])
    work()
    f.tutor("Una Quayle")
    if under_way:
        queue.enqueue(CHECK, items=[f"{other.offering_id.hex}/0/1"])
    queue.add(queue.HURRY, {"offerings": [hurried.offering_id.hex]}, short=True)
    runner.run_next()
    assert runner.run_next().kind == CHECK
    assert staleness.stale_offerings() == ({other.offering_id} if under_way else set())
