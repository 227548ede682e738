"""An invented university's catalogue and responses, written to the current institution."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from apps.accounts import audit
from apps.accounts.access import Access
from apps.surveys import cells, teaching
from apps.surveys import models as m
from config.demo import source as invented
from config.demo.catalogue import Form, Rating, University

Stored = list[tuple[invented.Offering, m.Offering]]


def store_staff(place: University) -> dict[str, m.Tutor]:
    return {
        name: m.Tutor.objects.create(name=name, staff_id=f"T{number:03}", email=f"t{number:03}@example.org")
        for number, name in enumerate(place.staff, 1)
    }


def store_surveys(source: invented.Source, tutors: Mapping[str, m.Tutor], unit: Access) -> Stored:
    """Store everything else, and pair each invented offering with the one made for it."""
    place = source.university
    modules = _modules(place)
    terms = _terms(place, last_start=unit.institution.today().year - 1)
    students = _questionnaire(place.students, place.scale)
    stored, classes = [], {}
    for plan in source.offerings:
        offering = m.Offering.objects.create(module=modules[plan.module.code], term=terms[plan.year][plan.module.term])
        for group in plan.classes:
            made = m.Class.objects.create(offering=offering, code=group.name, enrolment=group.enrolled)
            classes[made] = group.rows
            for name in group.tutors:
                teaching.assign(unit, class_group=made, tutor=tutors[name])
        stored.append((plan, offering))
    for term in (term for year in terms for term in year):
        rows = [(group, row) for group in classes if group.offering.term == term for row in classes[group]]
        _respond(m.Survey.objects.create(questionnaire=students, term=term), rows, tutors, unit)
    staff = _questionnaire(place.teachers, place.scale)
    for year, answered in zip(terms, source.teachers, strict=True):
        survey = m.Survey.objects.create(questionnaire=staff, term=year[-1], audience=m.Survey.Audience.TEACHERS)
        _respond(survey, [(None, row) for row in answered], tutors, unit)
    for plan, offering in stored:
        if plan.rows:
            cells.recut(offering)
    return stored


def _modules(place: University) -> dict[str, m.Module]:
    schools = {
        name: m.School.objects.create(code="".join(word[0] for word in name.split() if word.istitle()), name=name)
        for name in dict.fromkeys(programme.school for programme in place.programmes)
    }
    programmes = {
        plan.code: m.Programme.objects.create(code=plan.code, name=plan.name, school=schools[plan.school])
        for plan in place.programmes
    }
    modules = {plan.code: m.Module.objects.create(code=plan.code, name=plan.name) for plan in place.modules}
    for plan in place.modules:
        modules[plan.code].programmes.set(programmes[code] for code in plan.programmes)
        if plan.succeeds:
            modules[plan.code].succeeds.add(modules[plan.succeeds])
    return modules


def _terms(place: University, last_start: int) -> list[list[m.Term]]:
    terms = []
    for starts in range(last_start - place.years + 1, last_start + 1):
        year = m.AcademicYear.objects.create(name=f"{starts}-{starts + 1}", starts=starts)
        terms.append(
            [
                m.Term.objects.create(year=year, name=f"{name} {year}".strip(), position=position)
                for position, name in enumerate(place.terms, 1)
            ]
        )
    return terms


def _questionnaire(form: Form, scale: Sequence[str]) -> m.Questionnaire:
    made = m.Questionnaire.objects.create(name=form.name, confirmed_at=timezone.now())
    questions = [_rating_fields(rating, scale) for rating in form.ratings] + [
        {"code": question.key, "text": question.text, "kind": m.Question.Kind.OPEN, "purpose": question.purpose}
        for question in form.comments
    ]
    m.Question.objects.bulk_create(
        m.Question(questionnaire=made, number=number, **fields) for number, fields in enumerate(questions, 1)
    )
    return made


def _rating_fields(rating: Rating, scale: Sequence[str]) -> dict[str, Any]:
    direction = m.Question.Direction.LOW if rating.reverse else m.Question.Direction.HIGH
    return {
        "code": rating.key,
        "text": rating.text,
        "kind": m.Question.Kind.RATING,
        "points": len(scale),
        "labels": list(scale),
        "direction": m.Question.Direction.NONE if rating.no_good_end else direction,
        "dimension": rating.dimension,
        "about_tutor": rating.about_tutor,
        "overall": rating.overall,
    }


def _respond(
    survey: m.Survey, rows: Sequence[tuple[m.Class | None, invented.Row]], tutors: Mapping[str, m.Tutor], unit: Access
) -> None:
    questions = {question.code: question for question in survey.questionnaire.questions.all()}
    batch = m.Batch.objects.create(name=f"{survey.questionnaire}, {survey.term}", created_by=unit.user)
    responses, answers = [], []
    for group, row in rows:
        ratings = {m.rating_key(questions[key].number): point for key, point in row.ratings.items()}
        for name, points in row.tutor_ratings.items():
            ratings |= {m.rating_key(questions[key].number, tutors[name].pk): point for key, point in points.items()}
        response = m.Response(survey=survey, class_group=group, batch=batch, ratings=ratings, consent=row.consent)
        responses.append(response)
        answers += [m.Answer(response=response, question=questions[key], text=row.answers[key]) for key in row.answers]
    secrets.SystemRandom().shuffle(responses)
    secrets.SystemRandom().shuffle(answers)
    m.Response.objects.bulk_create(responses)
    m.Answer.objects.bulk_create(answers)
    audit.record(unit.user, "import.demo", batch, responses=len(responses))
