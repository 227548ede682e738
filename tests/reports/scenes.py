"""Offerings taken through analysis, review and approval by the product's own functions."""

from apps.accounts.access import access_for
from apps.accounts.models import Role
from apps.jobs.models import Job
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide
from apps.reports import approval
from apps.reports.access import open_report, visible_reports
from apps.surveys.choices import ticked
from tests import factories as f
from tests.jobs.worker import drain

GOOD = [
    "The video lectures were clear and short.",
    "I loved the short video lectures.",
    "Great video lectures, easy to follow.",
    "The video lectures helped me a lot.",
    "The weekly exercises were very useful.",
    "Really useful weekly exercises.",
    "I enjoyed the weekly exercises.",
    "The forum was lively and helpful.",
    "A helpful and friendly forum.",
    "The textbook is excellent.",
]
CHANGE = [
    "The deadlines should be more flexible.",
    "Please make the deadlines less tight.",
    "More flexible deadlines would help.",
    "The deadlines were far too tight.",
    "The exam should be shorter.",
    "The exam was much too long.",
    "Make the exam shorter, please.",
    "The platform crashes too often.",
    "Fix the platform, it crashes.",
    "Nothing",
]


SUGGESTIONS = ["Lighten the load", "More examples", "Notes in advance"]


def ask(number, kind, text, labels, **more):
    """Add a question to the standard questionnaire."""
    return f.questionnaire().questions.create(number=number, kind=kind, text=text, labels=labels, **more)


def ask_choices(**more):
    """7 is yes or no, and 8 has tick-boxes."""
    again = ask(7, "choice", "Would you take it again?", ["Yes", "No"], **more)
    return again, ask(8, "ticks", "Suggestions", SUGGESTIONS, **more)


def choosing(yes, no, *boxes, skipping=0):
    """So many said yes, said no or said neither, and the first of them ticked these boxes and the rest none."""
    rows = [{3: 4, 8: ticked([]), **answer} for answer in [{7: 1}] * yes + [{7: 2}] * no + [{}] * skipping]
    for row, own in zip(rows, boxes, strict=False):
        row[8] = ticked(own)
    return rows


def talkative(count=10):
    return [{1: 1 + i % 5, 2: 4, 3: 3 + i % 3, 4: GOOD[i % 10], 5: CHANGE[i % 10]} for i in range(count)]


def work():
    drain()
    failures = list(Job.objects.exclude(errors={}).values_list("kind", "errors"))
    assert not failures, failures


def approve(*offerings, by=None):
    """Analyse, clear whatever is flagged, approve, and let the jobs that follow finish."""
    unit = by or f.access(Role.UNIT)
    work()
    flagged = Sentence.objects.filter(state="flagged", answer__response__class_group__offering__in=offerings)
    if flagged:
        decide(unit, sentences=flagged, action="clear")
        work()
    for offering in offerings:
        approval.approve(unit, offering=offering)
    work()
    return unit


def documents(user, **filters):
    access = access_for(user)
    return [open_report(access, report.pk).document for report in visible_reports(access).filter(**filters)]


def teacher(name, *roles):
    """A tutor with an account."""
    return f.tutor(name, f.member(Role.TUTOR, *roles))
