"""Hold back the answers whose author a stored sentence may give away, and have every answer masked afresh."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F


def hold(apps: Any, schema_editor: Any) -> None:
    sentences, decisions = (apps.get_model("nlp", name).objects for name in ("Sentence", "Decision"))
    verdicts = defaultdict(list)
    for decision in decisions.filter(action__in=["clear", "withhold"]).order_by("created_at").defer("before"):
        verdicts[decision.answer_id].append(decision)
    answers, whole = set(), []
    for answer, start, end, alerts in sentences.exclude(state="clear").values_list("answer", "start", "end", "alerts"):
        alerted, standing = "self_identification" in alerts, set()
        for decision in verdicts[answer]:
            if decision.start < end and start < decision.end:
                if decision.action == "clear":
                    standing.discard((decision.start, decision.end))
                elif alerted or decision.reason == "identifying":
                    standing.add((decision.start, decision.end))
                    whole.append(decision.pk)
        if alerted or standing:
            answers.add(answer)
    for key in whole:
        decisions.filter(pk=key).update(whole_answer=True)
    for answer in answers:
        sentences.filter(answer=answer, state="clear").update(state="held")
    # Every stored report is checked against its sentences and writings before it is next read.
    apps.get_model("accounts", "Institution").objects.update(redactions=F("redactions") + 1)
    # Tutors' names that are also words are now masked. Released reports can only lose words by this.
    apps.get_model("surveys", "Answer").objects.update(analysed="")


class Migration(migrations.Migration):
    dependencies = [("nlp", "0002_hold_answers_and_keep_approved_text")]

    operations = [migrations.RunPython(hold)]
