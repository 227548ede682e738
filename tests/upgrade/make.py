"""Writes b8de092.zip, a data folder and a backup with what their readers saw, from a checkout of that commit.

    GNOMI_DATA=$(mktemp -d) python manage.py shell --no-imports --command "exec(open('PATH/make.py').read())"

It uses that commit's functions, and runs with no later one. All the people and answers are invented.
"""

import json
import os
import sqlite3
import tempfile
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.db import connection

call_command("migrate", verbosity=0)


def reviewed(unit, tutor):
    """Decisions in an offering that stays open, heads learnt from one that is released, and a frozen model."""
    import random

    from apps.nlp.review.deciding import correct, decide, decide_spans
    from apps.nlp.studies import reuse, starting

    from apps.jobs import queue
    from apps.nlp import staleness
    from apps.nlp.models import FittedHeads, Sentence
    from apps.surveys import models as m
    from tests import factories as f
    from tests.reports.scenes import CHANGE, GOOD, talkative, work

    said = ["The robot was fun.", "The drone was fun.", "The lecturer is a stupid idiot and I hope he dies."]
    f.respond(f.class_group(f.offering("OPEN"), tutor), [*talkative(), *({4: text} for text in said)])
    weekly = [f"{text[:-1]} in week {week}." for text in (*GOOD, *CHANGE[:9]) for week in (2, 5, 9)]
    f.respond(f.class_group(f.offering("LEARNT"), tutor), [{4: text} for text in weekly])
    chance, words = random.Random(0), ["unfair", "harsh", "awful", "long", "fine", "superb", "helpful", "lively"]
    frames = ["The final exam was {} and {}, and the grading was {}.", "The lab was {} and {}, and the experiment {}."]
    survey = m.Survey.objects.create(questionnaire=f.questionnaire(), term=f.term(), audience="parents")
    for number in range(70):
        response = m.Response.objects.create(survey=survey, consent=True)
        text = frames[number % 2].format(*chance.sample(words, 3))
        m.Answer.objects.create(response=response, question=f.questionnaire().questions.get(number=4), text=text)
    queue.enqueue(queue.REFRESH)
    work()

    robot, drone, rude = (Sentence.objects.get(answer__text=text) for text in said)
    decide_spans(unit, spans=[(robot, 4, 9)], action="mask")
    decide(unit, sentences=[drone], action="withhold", reason="misfiled")
    decide(unit, sentences=[rude], action="clear")
    for row in Sentence.objects.filter(answer__text__in=weekly):
        good = row.answer.text.startswith(tuple(text[:-1] for text in GOOD))
        correct(unit, sentence=row, labels={"sentiment": "neutral" if good else "negative"})
    queue.enqueue("refit")
    work()
    staleness.rerun()
    work()
    # A megabyte that no later version can use.
    assert FittedHeads.objects.filter(adopted=True).update(weights=b"") == 1

    options = {"surveys": [str(survey.pk)], "language": "en", "most_topics": 2, "seed": 0}
    study = starting.start_study(unit, name="Parents", options=options)
    work()
    reuse.freeze(unit, study.audiences.get(), "Parents")


def fill():
    from apps.reports.models.actions import Action
    from apps.surveys.importing.records import Place
    from apps.surveys.importing.submitting import submit

    from apps.accounts.access import access_for
    from apps.accounts.models import within
    from apps.reports import reading
    from apps.surveys import models as m
    from tests import factories as f
    from tests.reports.scenes import CHANGE, GOOD, approve, work
    from tests.surveys.importing.steps import imported

    with within(f.institution()):
        unit, files = f.access("unit", name="unit"), {}
        users = [unit.user, f.member("director", name="director", directs=f.programme())]
        names = ["Ada Quill", "Ben Reed", "Cora Vance", "Dan Ibsen", "Eve Marlow", "Fay Norris"]
        tutors = [f.tutor(name, f.member("tutor", name=name.split()[0].lower())) for name in names]
        users += [tutor.user for tutor in tutors]

        def send(module, table, *teachers, code="A", form=None):
            offering = m.Offering.objects.filter(module__code=module).first() or f.offering(module)
            if not offering.classes.filter(code=code).exists():
                f.class_group(offering, *teachers, code=code, enrolment=20)
            mapping = {"module": module, "term": "2024-2025", "class": code, "questionnaire": form or module}
            imported(unit, table, mapping=mapping)
            files[f"{module} {code} {form or module}"] = table

        usual = ["The tutor explained clearly", "The material was useful", "What was good?", "What should change?"]
        for number, tutor in enumerate(tutors):
            rows = [[1 + (n + number) % 5, 3 + n % 3, GOOD[n], CHANGE[n]] for n in range(10 if number < 2 else 5)]
            send("PLAIN", [usual, *rows], tutor, code="ABCDEF"[number])
            send("ZERO", [["Overall"], [0], [10], [5], [5 - number], [5 + number]], tutor, code="ABCDEF"[number])
        Action.objects.create(
            module=m.Module.objects.get(code="ZERO"), year=f.term().year, due=f.day(9), measure="overall-11"
        )

        shifted = ["Would you tell a friend to take it? (0-10)", "Comments"]
        for code, numbers in {"A": [10, 9, 7, 7, 5], "B": [0, 9, 7, 6, 10, 3], "C": [0, 2, 9, 10, 10]}.items():
            rows = [[number, f"{code}: {GOOD[n]}"] for n, number in enumerate(numbers)]
            send("SHIFT", [shifted, *rows], tutors[0], code=code)

        sparse = ["The aims were clear", "The excursion was useful", "What should change?", "Comments on the excursion"]
        rows = [[4, "", CHANGE[n], ""] for n in range(5)] + [[2, 1, CHANGE[5], "The minibus never came back."]]
        send("LONE", [sparse, *rows], tutors[1])

        named = ["Is clear [Ada Quill]", "Is clear [Ben Reed]", "The library was adequate"]
        send("SHARED", [named, *([5, 1, 1 + n % 5] for n in range(6))], *tutors[:2])

        by_row = [[names[n % 2], 5 - 4 * (n % 2), GOOD[n]] for n in range(10)]
        send("MIXED", [["Tutor", "The seminars were clear", "Remarks on the seminars"], *by_row], *tutors[:2])

        said = {"best": GOOD[:9], "change": CHANGE[:9]}
        send("ROWS", [["question", "comment"], *([q, text] for q in said for text in said[q])], tutors[2])

        growing = [["The pace suited me", "Remarks"], *([1 + n % 5, f"Remark number {n}"] for n in range(12))]
        send("TWICE", growing[:11], tutors[3])
        send("TWICE", growing, tutors[3])

        other = [growing[0], *([3, f"Another remark, number {n}"] for n in range(15))]
        send("OTHER", other, tutors[3], form="TWICE")
        other[1][0], place = 4, {"module": "OTHER", "term": "2024-2025", "class": "A", "questionnaire": "TWICE"}
        imported(unit, other, mapping=place, replaces=m.Batch.objects.latest("created_at"))
        # As erasing a name leaves it.
        m.Answer.objects.filter(text=f"A: {GOOD[0]}").update(text="A: [name] was clear.")

        f.class_group(f.offering("SENT"), tutors[4], code="A")
        for n in range(20):
            row = {"ratings": {"3": 1 + n % 5}, "answers": {"4": f"The lab number {n} was useful."}}
            place = Place(module="SENT", term="2024-2025", group="A")
            submit(
                unit,
                reference=str(n),
                questionnaire=f.questionnaire(),
                place=place,
                audience="students",
                responses=[row],
            )
        worded = [["Remarks"], ["I liked hope a lot."], *([text] for text in GOOD[:5])]
        send("WORDED", worded, f.tutor("Grace Hope"))
        reviewed(unit, tutors[5])
        approve(*m.Offering.objects.exclude(module__code__in=["TWICE", "OTHER", "OPEN"]), by=unit)
        work()

        seen = {}
        for user in users:
            access = access_for(user)
            seen[user.username] = [pk.hex for pk in reading.visible(access).values_list("pk", flat=True)]
        everything = reading.visible(unit).values_list("pk", flat=True)
        return {
            "seen": seen,
            "documents": {pk.hex: reading.open_report(unit, pk).document for pk in everything},
            "files": files,
        }


with tempfile.TemporaryDirectory() as folder, ZipFile(os.environ.get("OUT", "b8de092.zip"), "w", ZIP_LZMA) as archive:
    archive.writestr("before.json", json.dumps(fill()))
    call_command("backup", Path(folder, "backup.zip"))
    archive.write(Path(folder, "backup.zip"), "backup.zip")
    connection.close()
    sqlite3.connect(settings.DATA_DIR / "gnomi.sqlite3").execute("PRAGMA wal_checkpoint(TRUNCATE)")
    archive.write(settings.DATA_DIR / "gnomi.sqlite3", "data/gnomi.sqlite3")
