"""Years of released ratings, and sentences stored as the analysis would store them."""

from io import BytesIO

from django.http import QueryDict
from django.utils.http import urlencode
from python_calamine import CalamineWorkbook

from apps.accounts.access import Access, access_for
from apps.accounts.models import Role, User, current_institution
from apps.nlp.analysis import inputs
from apps.nlp.models import CodebookEntry, LibraryPoint, Sentence
from apps.reports.comparisons.kinds import Comparison
from apps.surveys import cells, release
from apps.surveys import models as m
from tests import factories as f

POINTS = {
    ("negative", "Workload"): "workload_heavy",
    ("negative", "Forum"): "forum_poor",
    ("negative", "Exams"): "exams_hard",
    ("negative", "Notes"): "slides_poor",
    ("positive", "Forum"): "classmates_good",
}


def unit():
    return Access(User.objects.get_or_create(username="approver")[0], current_institution(), frozenset([Role.UNIT]))


def director(of=None):
    return f.member(Role.DIRECTOR, directs=of or f.programme())


def rated(points, **more):
    """A response for each point, given as the overall rating."""
    return [{3: point, **{int(key[1:]): value for key, value in more.items()}} for point in points]


def taught(code, year, *classes, approve=True, tutor=None, programmes=None, comments=True):
    """An offering with a class for each list of responses. `year` may be a term."""
    term = f.term(year) if isinstance(year, int) else year
    offering = f.offering(code, in_term=term, programmes=programmes)
    for number, rows in enumerate(classes):
        f.respond(f.class_group(offering, *filter(None, [tutor]), code=f"G{number}"), rows)
    if approve:
        release.approve(unit(), offering=offering, comments=comments)
    return offering


def asked_with(form, code, year, rows):
    """A released offering whose students had another questionnaire."""
    offering = f.offering(code, in_term=f.term(year))
    survey = m.Survey.objects.get_or_create(questionnaire=form, term=offering.term)[0]
    group = f.class_group(offering)
    m.Response.objects.bulk_create(m.Response(survey=survey, class_group=group, ratings=row) for row in rows)
    cells.recut(offering)
    release.approve(unit(), offering=offering)


def form(name, *questions):
    made = m.Questionnaire.objects.create(name=name)
    for number, fields in enumerate(questions, 1):
        fields = {"text": f"{name} {number}", "kind": "rating", "points": 5} | fields
        m.Question.objects.create(questionnaire=made, number=number, **fields)
    return made


def analyse():
    """Answers read `tone|aspect|text`, and a text that begins with a state or with `dropped` gets it.

    Each makes the point in `POINTS`, or the one that stands in place of its aspect.
    """
    inputs.install_defaults()
    for (_tone, aspect), point in POINTS.items():
        entry = CodebookEntry.objects.get_or_create(name=aspect)[0]
        LibraryPoint.objects.filter(shipped=point).update(aspect=entry)
    LibraryPoint.objects.filter(shipped="materials_poor").update(aspect=None)
    current = inputs.current()
    for answer in m.Answer.objects.filter(analysed="").select_related("response", "question"):
        tone, aspect, text = answer.text.split("|")
        first, point = text.split()[0], POINTS.get((tone, aspect), aspect if aspect.islower() else None)
        Sentence.objects.create(
            answer=answer,
            start=0,
            end=len(answer.text),
            language="en",
            masked=text,
            state=first if first in Sentence.State.values else "clear",
            dropped="says_nothing" if first == "dropped" else "",
            sentiment=tone,
            confidence=0.9,
            positive=0.5,
            suggestion=False,
            about_staff=False,
            aspects=[] if aspect.islower() else [aspect],
            points=[[point, 0.95, 0, len(text)]] if point else [],
            analysed_with=inputs.shipped_models(),
        )
        answer.language = "en"
        answer.analysed = current.stamp(answer.response.class_group_id, "en", answer.question.purpose)
        answer.save()


def document(user, kind, **query):
    return Comparison(access_for(user), kind, QueryDict(urlencode(query, doseq=True))).document()


def by_code(rows):
    return {row["module"]["name"].split()[0]: row for row in rows}


def sheets(response):
    book = CalamineWorkbook.from_filelike(BytesIO(response.content))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
