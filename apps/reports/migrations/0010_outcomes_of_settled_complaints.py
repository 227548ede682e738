from django.db import migrations


def record(apps, schema_editor):
    """What was decided is told by the decisions and corrections made while each complaint was open."""
    for complaint in apps.get_model("reports", "Complaint")._base_manager.exclude(settled_at=None):
        meanwhile = {"answer": complaint.answer_id, "created_at__range": (complaint.created_at, complaint.settled_at)}
        withheld = apps.get_model("nlp", "Decision")._base_manager.filter(action="withhold", **meanwhile)
        moved = apps.get_model("nlp", "Correction")._base_manager.filter(field="points", **meanwhile)
        shown = apps.get_model("nlp", "Sentence")._base_manager.filter(answer=complaint.answer_id, state="clear")
        sentence = complaint.sentence
        if not shown.exists():
            complaint.outcome = "withheld"
        elif sentence:
            own = moved.filter(start__lt=sentence.end, end__gt=sentence.start)
            complaint.outcome = "taken_out" if own.exists() else "kept"
        else:
            complaint.outcome = "partly" if withheld.exists() else "kept"
        complaint.save(update_fields=["outcome"])


class Migration(migrations.Migration):
    dependencies = [("nlp", "0006_own_points_join_the_library"), ("reports", "0009_complaint_outcome")]

    operations = [migrations.RunPython(record, migrations.RunPython.noop)]
