"""What is held about a tutor, as a workbook that can be handed to them.

So it holds results only as the tutor may see them. What is held back is counted, for the unit to weigh.
"""

from collections.abc import Iterator, Sequence

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.accounts.access import Access
from apps.accounts.models import AuditEntry, Membership
from apps.nlp.engine.text import digest
from apps.nlp.models import Sentence
from apps.reports import reading
from apps.reports.models import Report
from apps.reports.spreadsheets import Sheets
from apps.surveys import gate
from apps.surveys.models import Cell, Tutor

Rows = Iterator[Sequence[object]]


def dossier(access: Access, tutor: Tutor) -> Sheets:
    released = reading.visible(access).filter(reading.is_released(), tutor=tutor).order_by("term__name", "title")
    reports = [reading.open_report(access, pk) for pk in released.values_list("pk", flat=True)]
    shown, held_back = _mentions(tutor)
    return {
        _("Tutor"): _record(tutor, held_back),
        _("Teaching"): _teaching(tutor),
        _("Ratings"): _ratings(reports),
        _("Comments"): _comments(reports, shown),
        _("Audit log"): _log(tutor),
    }


def _record(tutor: Tutor, held_back: int) -> Rows:
    yield [_("Name"), tutor.name]
    yield [_("Other spellings"), tutor.aliases]
    yield [_("Staff id"), tutor.staff_id]
    yield [_("E-mail"), tutor.email]
    if user := tutor.user:
        roles = Membership.objects.filter(user=user, active=True)
        yield [_("Account"), user.username, user.email, *(membership.get_role_display() for membership in roles)]
        yield [_("Last login"), user.last_login]
    yield [_("Sentences naming the tutor that are withheld, not released, or from too small a group"), held_back]


def _teaching(tutor: Tutor) -> Rows:
    replies = dict(tutor.replies.values_list("class_group", "text"))
    yield [_("Class"), _("Status"), _("Tutor's response")]
    for teaching in tutor.teachings.select_related("class_group__offering__module", "class_group__offering__term"):
        yield [teaching.class_group, teaching.get_status_display(), replies.get(teaching.class_group_id)]


def _ratings(reports: list[Report]) -> Rows:
    yield [pgettext("semester", "Term"), _("Class"), _("Question"), _("Answers"), _("Mean"), _("Points on the scale")]
    for report in reports:
        for row in report.document["ratings"]["questions"]:
            yield [report.term, report.title, row["text"], row["n"], row["mean"], row["points"]]


def _mentions(tutor: Tutor) -> tuple[set[str], int]:
    """The released sentences that name the tutor, and the number of others."""
    naming = Sentence.objects.filter(findings__icontains=tutor.pk.hex)
    open_cells = Cell.objects.filter(gate.released(comments=True))
    shown = naming.filter(state=Sentence.State.CLEAR, answer__response__cell__in=open_cells)
    return set(shown.values_list("masked", flat=True)), naming.count() - shown.count()


def _comments(reports: list[Report], mentions: set[str]) -> Rows:
    yield [pgettext("semester", "Term"), _("Class"), _("Question"), _("Comment")]
    for report in reports:
        for section in report.document["sections"]:
            for refs in section["comments"]:
                texts = [report.document["sentences"][ref]["text"] for ref in refs]
                mentions = mentions.difference(texts)
                yield [report.term, report.title, section["question"], " ".join(texts)]
    # Where these were written is left out: it could be a class too small to show.
    yield from ([None, None, None, text] for text in sorted(mentions, key=digest))


def _log(tutor: Tutor) -> Rows:
    about = Q(subject=tutor.name) | Q(subject__startswith=f"{tutor.name}: ")
    entries = AuditEntry.objects.filter(about | Q(actor=tutor.user.username) if tutor.user else about)
    yield [_("When"), _("Who"), _("What"), _("Subject")]
    yield from ([f"{e.at:%Y-%m-%d %H:%M} UTC", e.actor, e.action, e.subject] for e in entries.iterator())
