"""Storing an invented university, and taking it through analysis, review and release as its unit would."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, Role, within
from apps.jobs.models import Job
from apps.jobs.runner import run_next
from apps.nlp.backlog import ANALYSE, OFFERING
from apps.nlp.models import Decision, Sentence
from apps.nlp.review.decisions import decide
from apps.reports import approval
from apps.reports.job_kinds import BUILD, BUILD_TOTALS
from apps.reports.models import Report
from apps.surveys import cells, choices, release
from apps.surveys import models as m
from apps.surveys.catalogue import teaching

from . import logins
from .questionnaires import add_dimensions, add_questionnaire
from .source import Offering, Row, Source, generate
from .universities import University

WAIT = timedelta(days=45)

Say = Callable[[str], None]
# Each invented offering, with the one made for it.
Stored = list[tuple[Offering, m.Offering]]


def load(name: str, *, say: Say = lambda line: None) -> Institution:
    """Load the university called `greek` or `small`. Its accounts have no passwords until `logins.renew`."""
    source = generate(name)
    place = source.university
    say(f"Loading {place.name}")
    institution = Institution.objects.create(
        slug=place.slug, name=place.name, language=place.language, time_zone=place.time_zone, is_demo=True
    )
    with within(institution), translation.override(place.language):
        unit, stored = _store(source)
        # Reviewing before any report is built saves building them twice.
        _work(say, until=lambda: not m.Answer.objects.filter(analysed="").exists())
        waiting = [made.pk for plan, made in stored if source.awaits_review(plan)]
        reviewed = m.Offering.objects.exclude(pk__in=waiting)
        say(f"  reviewed {_review(source, unit, reviewed)} sentences")
        _work(say)
        held_back = [made.pk for plan, made in stored if source.in_last_term(plan) and plan.module.code == place.ready]
        say(f"  approved {_approve(unit, reviewed.exclude(pk__in=held_back))} offerings")
        _work(say)
    return institution


@transaction.atomic
def _store(source: Source) -> tuple[Access, Stored]:
    place = source.university
    unit, admin, director = (logins.create(role) for role in (Role.UNIT, Role.ADMIN, Role.DIRECTOR))
    tutors = _tutors(place)
    teaching.link(admin, tutor=tutors[place.demo_tutor], user=logins.create(Role.TUTOR, place.demo_tutor).user)
    stored = _surveys(source, tutors, unit)
    m.Directorship.objects.create(user=director.user, programme=m.Programme.objects.get(code=place.programmes[0].code))
    _set_dates(source, stored, unit)
    return unit, stored


def _tutors(place: University) -> dict[str, m.Tutor]:
    return {
        name: m.Tutor.objects.create(name=name, staff_id=f"T{number:03}", email=f"t{number:03}@example.org")
        for number, name in enumerate(place.staff, 1)
    }


def _surveys(source: Source, tutors: Mapping[str, m.Tutor], unit: Access) -> Stored:
    """The catalogue, the questionnaires and every response."""
    place = source.university
    modules = _modules(place)
    terms = _terms(place, last_start=unit.institution.today().year - 1)
    add_dimensions(place)
    students = add_questionnaire(place.students, place.scale)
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
    staff = add_questionnaire(place.teachers, place.scale)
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


def _respond(
    survey: m.Survey, rows: Sequence[tuple[m.Class | None, Row]], tutors: Mapping[str, m.Tutor], unit: Access
) -> None:
    questions = {question.code: question for question in survey.questionnaire.questions.all()}
    batch = m.Batch.objects.create(name=f"{survey.questionnaire}, {survey.term}", created_by=unit.user)
    responses, answers = [], []
    for group, row in rows:
        ratings = {m.rating_key(questions[key].number): point for key, point in row.ratings.items()}
        for name, points in row.tutor_ratings.items():
            ratings |= {m.rating_key(questions[key].number, tutors[name].pk): point for key, point in points.items()}
        response = m.Response(survey=survey, class_group=group, batch=batch, ratings=ratings, consent=row.consent)
        for key, options in row.choices.items():
            question = questions[key]
            held = response.groups if question.kind == m.Question.Kind.GROUP else response.ratings
            held[str(question.number)] = (
                choices.ticked(options) if question.kind == m.Question.Kind.TICKS else options[0]
            )
        responses.append(response)
        answers += [m.Answer(response=response, question=questions[key], text=row.answers[key]) for key in row.answers]
    secrets.SystemRandom().shuffle(responses)
    secrets.SystemRandom().shuffle(answers)
    m.Response.objects.bulk_create(responses)
    m.Answer.objects.bulk_create(answers)
    audit.record(unit.user, "import.demo", batch, responses=len(responses))


def _set_dates(source: Source, stored: Stored, unit: Access) -> None:
    """The last term has no date of its own, or none of its offerings could be without one."""
    place, today = source.university, unit.institution.today()
    for term in {made.term for plan, made in stored if not source.in_last_term(plan)}:
        usual = date(term.year.starts + 1, 7 if term.position == len(place.terms) else 2, 20)
        release.set_term_date(unit, term=term, day=min(usual, today - WAIT))
    for plan, made in stored:
        if source.in_last_term(plan) and plan.module.code != place.undated:
            passed = plan.module.code in (place.ready, place.overdue)
            release.set_offering_date(unit, offering=made, day=today - timedelta(days=3) if passed else today + WAIT)


def _work(say: Say, until: Callable[[], bool] = lambda: False) -> None:
    """Run the queued jobs, and those that they queue, in this process."""
    while not until() and (job := run_next()):
        if (ended := Job.objects.filter(pk=job.pk).first()) and ended.error:
            raise Refusal(f"The demo could not be loaded. {ended.error}")
        if job.kind == ANALYSE:
            say(f"  analysed {m.Answer.objects.exclude(analysed='').count()} of {m.Answer.objects.count()} answers")
        elif job.kind in (BUILD, BUILD_TOTALS) and not Job.objects.filter(kind=job.kind, state__in=Job.ACTIVE):
            say(f"  built {Report.objects.count()} reports")


def _review(source: Source, unit: Access, offerings: QuerySet[m.Offering]) -> int:
    """Withhold what was written to raise an alert, whether or not it did, and clear the rest of the queue."""
    alerting = [row.answers[row.alert] for plan in source.offerings for row in plan.rows if row.alert]
    sentences = Sentence.objects.filter(
        Q(**{f"answer__{OFFERING}__in": offerings}) | Q(**{f"answer__{OFFERING}": None})
    )
    withheld = list(sentences.filter(answer__text__in=alerting))
    cleared = list(sentences.filter(state=Sentence.State.FLAGGED).exclude(answer__text__in=alerting))
    decide(unit, sentences=withheld, action=Decision.Action.WITHHOLD, reason=_("Passed on to student services"))
    decide(unit, sentences=cleared, action=Decision.Action.CLEAR)
    return len(withheld) + len(cleared)


def _approve(unit: Access, offerings: QuerySet[m.Offering]) -> int:
    approved, refused = approval.approve_many(unit, offerings=offerings)
    for standing in refused:
        if standing.shown:
            raise Refusal(f"The demo could not be loaded. {standing.offering}: {' '.join(standing.reasons)}")
    return approved
