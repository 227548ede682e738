"""Record what the unit had approved of each sentence, and hold back the answers that a reader recognised."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F

from apps.nlp.engine.names.narrowing import narrowed


def hold_reported(apps: Any, schema_editor: Any) -> None:
    """One decision settled all complaints about a comment, and recorded the reason of only one of them."""
    sentences, decisions = (apps.get_model("nlp", name).objects for name in ("Sentence", "Decision"))
    complaints = apps.get_model("reports", "Complaint").objects.filter(reason="identifying").exclude(settled_at=None)
    for answer, made, settled in complaints.values_list("answer", "created_at", "settled_at"):
        withholding = decisions.filter(answer=answer, action="withhold", created_at__range=(made, settled))
        if sentences.filter(answer=answer, state="withheld").exists() and withholding.update(whole_answer=True):
            sentences.filter(answer=answer, state="clear").update(state="held")


def record(apps: Any, schema_editor: Any) -> None:
    """The directors' module report holds every sentence that was approved, but took in whatever was unmasked later."""
    sentences, decisions = (apps.get_model("nlp", name).objects for name in ("Sentence", "Decision"))
    reports = apps.get_model("reports", "Report").objects.filter(scope="module", audience="director")
    opened = apps.get_model("surveys", "Cell").objects.filter(comments_open=True)
    unmasked = defaultdict(list)
    later = decisions.filter(action="unmask", created_at__gt=F("answer__response__cell__offering__approved_at"))
    for answer, start, end in later.values_list("answer", "start", "end"):
        unmasked[answer].append((start, end))
    for offering in set(opened.values_list("offering", flat=True)):
        report = reports.filter(offering=offering).exclude(state="draft").order_by("version").last()
        entries = zip(report.sources, report.document["sentences"], strict=True) if report else ()
        issued = {key: entry["text"] for key, entry in entries if entry}
        own = sentences.filter(state="clear", answer__response__cell__in=opened.filter(offering=offering))
        for pk, answer, start, end, masked in list(own.values_list("pk", "answer", "start", "end", "masked")):
            unapproved = any(first < end and start < last for first, last in unmasked.get(answer, ()))
            if (kept := "" if unapproved else narrowed(issued.get(pk.hex, ""), masked)) != masked:
                sentences.filter(pk=pk).update(approved_text=kept)


class Migration(migrations.Migration):
    dependencies = [("nlp", "0003_hold_stored_answers"), ("reports", "0001_initial")]

    operations = [migrations.RunPython(hold_reported), migrations.RunPython(record)]
