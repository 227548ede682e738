"""Small builders for tests. All but `institution` work in the current scope."""

from datetime import timedelta
from itertools import count

from django.test import Client
from django.utils import timezone

from apps.accounts.access import access_for
from apps.accounts.models import Institution, Membership, User, current_institution
from apps.accounts.routes import url_for
from apps.accounts.tokens import issue_token
from apps.surveys import cells
from apps.surveys import models as m

PASSWORD = "a long test password"
_numbers = count(1)


def institution(slug="north", **fields):
    return Institution.objects.create(slug=slug, **{"name": f"{slug.title()} University"} | fields)


def member(*roles, name=None, directs=None):
    """A user with these roles. `directs` is a school, programme or module."""
    name = name or f"user{next(_numbers)}"
    user = User.objects.create_user(name, f"{name}@example.org", PASSWORD)
    for role in roles:
        Membership.objects.create(user=user, role=role)
    if directs:
        m.Directorship.objects.create(user=user, **{directs._meta.model_name: directs})
    return user


def access(*roles, **options):
    return access_for(member(*roles, **options))


def client(user):
    browser = Client()
    browser.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return browser


def api_client(user):
    return Client(headers={"Authorization": f"Token {issue_token(user=user, name='test')}"})


def url(name, *args):
    return url_for(current_institution(), name, *args)


def day(offset):
    return current_institution().today() + timedelta(days=offset)


def term(starts=2024, ends_in=-10):
    """A year's one term, whose re-examinations end that many days from today, or have no date."""
    year = m.AcademicYear.objects.get_or_create(name=f"{starts}-{starts + 1}", starts=starts)[0]
    date = None if ends_in is None else day(ends_in)
    return m.Term.objects.get_or_create(year=year, name=year.name, defaults={"reexams_end": date})[0]


def programme(code="PR"):
    school = m.School.objects.get_or_create(code="SC", name="School of Science")[0]
    return m.Programme.objects.get_or_create(code=code, name=f"Programme {code}", school=school)[0]


def offering(code=None, *, in_term=None, programmes=None):
    code = code or f"M{next(_numbers)}"
    module = m.Module.objects.get_or_create(code=code, name=f"Module {code}")[0]
    module.programmes.add(*([programme()] if programmes is None else programmes))
    return m.Offering.objects.create(module=module, term=in_term or term())


def tutor(name="Helen Quimby", user=None):
    return m.Tutor.objects.create(name=name, user=user)


def class_group(of=None, *tutors, code=None, enrolment=30):
    group = m.Class.objects.create(offering=of or offering(), code=code or f"C{next(_numbers)}", enrolment=enrolment)
    for teacher in tutors:
        m.Teaching.objects.create(class_group=group, tutor=teacher, status="confirmed")
    return group


def questionnaire():
    """Ratings 1 (tutor), 2 (content), 3 (overall); open questions 4 (good), 5 (change), 6 (about the tutor)."""
    form, created = m.Questionnaire.objects.get_or_create(name="Standard", defaults={"confirmed_at": timezone.now()})
    if created:
        rating = {"kind": "rating", "points": 5}
        questions = [
            {"text": "The tutor explained clearly", "dimension": "tutor", "about_tutor": True, **rating},
            {"text": "The material was useful", "dimension": "content", **rating},
            {"text": "Overall", "overall": True, **rating},
            {"text": "What was good?", "kind": "open", "purpose": "positive"},
            {"text": "What should change?", "kind": "open", "purpose": "suggestion"},
            {"text": "Anything about the tutor?", "kind": "open", "about_tutor": True},
        ]
        m.Question.objects.bulk_create(
            m.Question(questionnaire=form, number=number, **fields) for number, fields in enumerate(questions, 1)
        )
    return form


def respond(group, rows, *, consent=True):
    """Store responses and cut the cells. `rows` is a count, or a list of {question number: point or text}."""
    if isinstance(rows, int):
        rows = [{1: 1 + i % 5, 2: 4, 3: 3 + i % 3} for i in range(rows)]
    survey = m.Survey.objects.get_or_create(questionnaire=questionnaire(), term=group.offering.term)[0]
    questions = {question.number: question for question in survey.questionnaire.questions.all()}
    responses = m.Response.objects.bulk_create(
        m.Response(
            survey=survey,
            class_group=group,
            consent=consent,
            ratings={str(key): value for key, value in row.items() if isinstance(value, int)},
        )
        for row in rows
    )
    m.Answer.objects.bulk_create(
        m.Answer(response=response, question=questions[number], text=text)
        for response, row in zip(responses, rows, strict=True)
        for number, text in row.items()
        if isinstance(text, str)
    )
    cells.recut(group.offering)
    return responses
