"""Give stored documents the fields that go with points. They keep their themes and ratings.

A summary for several tutors may tell one of them about another. One that has not opened yet waits for a new approval.
"""

import hashlib
import json
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import migrations


def _sole_tutor(apps, report):
    classes = apps.get_model("surveys", "Class").objects.filter(offering=report.offering_id)
    tutors = set(classes.exclude(teachings=None).values_list("teachings__tutor", flat=True))
    untaught = classes.filter(teachings=None, responses__isnull=False).exists()
    return tutors.pop() if len(tutors) == 1 and not untaught else None


def _has_opened(report):
    day = report.offering.reexams_end or report.term.reexams_end
    return bool(day) and day < datetime.now(ZoneInfo(report.institution.time_zone)).date()


def _comments(document):
    sentences, themes = document["sentences"], [*document["keep"], *document["change"]]
    for entry in filter(None, sentences):
        entry |= {"section": None, "points": {}, "praised": [], "criticised": []}
    for place, section in enumerate(document["sections"]):
        themes += section["themes"]
        groups = (*section["comments"], *(theme["refs"] for theme in section["themes"]))
        for ref in (*(ref for refs in groups for ref in refs), *(quote["ref"] for quote in section["quotes"])):
            sentences[ref]["section"] = place
    for theme in themes:
        theme |= {"point": theme.get("point"), "labels": {}, "overall": False}
        for ref in theme["refs"] if theme["point"] else ():
            sentences[ref]["points"][theme["point"]] = [0, len(sentences[ref]["text"])]
    for aspect in document["aspects"]:
        aspect |= {"praised": None, "criticised": None}
    document["covered"] = None if document["commenters"] else 0


def upgrade(apps, schema_editor):
    reports = apps.get_model("reports", "Report").objects
    for pk in list(reports.values_list("pk", flat=True)):
        report = reports.get(pk=pk)
        document, summary = report.document, report.audience == "colleagues"
        if summary:
            report.tutor_id = _sole_tutor(apps, report)
            if report.state == "issued" and not (report.tutor_id or _has_opened(report)):
                report.state = "withdrawn"
        document["course_only"] = False
        _comments(document)
        if report.digest:
            cells = sorted(cell.hex for cell in report.cells.values_list("pk", flat=True))
            content = [document | {"method": document["method"]["name"]}, report.sources, cells]
            content += [report.tutor_id.hex] if summary and report.tutor_id else []
            report.digest = hashlib.blake2b(json.dumps(content, sort_keys=True).encode(), digest_size=16).hexdigest()
        report.save(update_fields=["document", "digest", "tutor", "state"])
    apps.get_model("reports", "CachedPdf").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("reports", "0004_disputes_and_question_benchmarks")]

    operations = [migrations.RunPython(upgrade)]
