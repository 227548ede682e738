"""Loading an invented university, and taking it through analysis, review and release as its unit would."""

from collections.abc import Callable
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, Role, within
from apps.jobs.models import Job
from apps.jobs.running import run_next
from apps.nlp.models import Decision, Sentence
from apps.nlp.review.deciding import decide
from apps.nlp.waiting import ANALYSE, OFFERING
from apps.reports import issuing
from apps.reports.building.kinds import BUILD, BUILD_TOTALS
from apps.reports.models import Report
from apps.surveys import release, teaching
from apps.surveys.models import Answer, Directorship, Offering, Programme
from config.demo import accounts, storing
from config.demo.source import Source, generate

Say = Callable[[str], None]

WAIT = timedelta(days=45)


def load(name: str, *, say: Say = lambda line: None) -> Institution:
    """Load the university called `greek` or `small`. Its accounts have no passwords until `accounts.renew`."""
    source = generate(name)
    place = source.university
    say(f"Loading {place.name}")
    institution = Institution.objects.create(
        slug=place.slug, name=place.name, language=place.language, time_zone=place.time_zone, is_demo=True
    )
    with within(institution), translation.override(place.language):
        unit, stored = _store(source)
        # Reviewing before any report is built saves building them twice.
        _work(say, until=lambda: not Answer.objects.filter(analysed="").exists())
        reviewed = Offering.objects.filter(pk__in=[made.pk for plan, made in stored if not source.awaits_review(plan)])
        say(f"  reviewed {_review(source, unit, reviewed)} sentences")
        _work(say)
        held_back = [made.pk for plan, made in stored if source.in_last_term(plan) and plan.module.code == place.ready]
        say(f"  approved {_approve(unit, reviewed.exclude(pk__in=held_back))} offerings")
        _work(say)
    return institution


@transaction.atomic
def _store(source: Source) -> tuple[Access, storing.Stored]:
    place = source.university
    unit, admin, director = (accounts.create(role) for role in (Role.UNIT, Role.ADMIN, Role.DIRECTOR))
    tutors = storing.store_staff(place)
    teaching.link(admin, tutor=tutors[place.demo_tutor], user=accounts.create(Role.TUTOR, place.demo_tutor).user)
    stored = storing.store_surveys(source, tutors, unit)
    Directorship.objects.create(user=director.user, programme=Programme.objects.get(code=place.programmes[0].code))
    _set_dates(source, stored, unit)
    return unit, stored


def _set_dates(source: Source, stored: storing.Stored, unit: Access) -> None:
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
        if error := Job.objects.filter(pk=job.pk).values_list("error", flat=True).first():
            raise Refusal(f"The demo could not be loaded. {error}")
        if job.kind == ANALYSE:
            say(f"  analysed {Answer.objects.exclude(analysed='').count()} of {Answer.objects.count()} answers")
        elif job.kind in (BUILD, BUILD_TOTALS) and not Job.objects.filter(kind=job.kind, state__in=Job.ACTIVE):
            say(f"  built {Report.objects.count()} reports")


def _review(source: Source, unit: Access, offerings: QuerySet[Offering]) -> int:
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


def _approve(unit: Access, offerings: QuerySet[Offering]) -> int:
    approved, refused = issuing.approve_many(unit, offerings=offerings)
    for standing in refused:
        if standing.shown:
            raise Refusal(f"The demo could not be loaded. {standing.offering}: {' '.join(standing.reasons)}")
    return approved
