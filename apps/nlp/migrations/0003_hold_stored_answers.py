"""Hold back the answers whose author a stored sentence may give away, and mask afresh those that need it."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F

from apps.nlp.engine.names.masks import MASK
from apps.nlp.engine.names.name_keys import WORD
from apps.nlp.engine.names.patterns import contacts
from apps.nlp.engine.names.roster import Roster
from apps.nlp.engine.records import Person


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


def mask_afresh(apps: Any, schema_editor: Any) -> None:
    """Tutors' names that are also words, and spelt-out contacts, are now masked, in released reports too.

    Any other answer is left to `analysis/upgrade.py`.
    """
    people, staff, teams = {}, defaultdict(list), defaultdict(list)
    for tutor in apps.get_model("surveys", "Tutor").objects.all():
        people[tutor.pk] = Person(tutor.pk.hex, tutor.name, tuple(tutor.aliases.splitlines()))
        staff[tutor.institution_id].append(people[tutor.pk])
    for offering, tutor in apps.get_model("surveys", "Teaching").objects.values_list("class_group__offering", "tutor"):
        teams[offering].append(people[tutor])
    rosters = {institution: Roster(own) for institution, own in staff.items()}
    answers = apps.get_model("surveys", "Answer").objects
    shown = apps.get_model("nlp", "Sentence").objects.filter(state="clear")
    for offering, institution in list(apps.get_model("surveys", "Offering").objects.values_list("pk", "institution")):
        team, everyone = Roster(teams[offering]), rosters.get(institution) or Roster(())
        rows = shown.filter(answer__response__class_group__offering=offering).values_list("answer", "masked")
        for answer, masked in list(rows):
            words = WORD.findall(MASK.sub(" ", masked))
            if any(contacts(masked)) or any(team.knows(word) or everyone.nickname(word) for word in words):
                answers.filter(pk=answer).update(analysed="")


class Migration(migrations.Migration):
    dependencies = [("nlp", "0002_hold_answers_and_keep_approved_text")]

    operations = [migrations.RunPython(hold), migrations.RunPython(mask_afresh)]
