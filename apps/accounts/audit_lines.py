"""The audit log's entries in a person's words."""

from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from .access import Access
from .models import AuditEntry, Role

AREAS = {
    "action": _("Actions"),
    "admin": _("Administration"),
    "driver_analysis": _("What drives satisfaction"),
    "export": _("Exports"),
    "import": _("Imports"),
    "job": _("Background work"),
    "learning": _("Learning"),
    "privacy": _("Data protection"),
    "release": _("Release"),
    "restore": _("Restoring a backup"),
    "review": _("Review"),
    "role": _("Roles"),
    "rules": _("Language rules"),
    "summary": _("Written summaries"),
    "teaching": _("Teaching"),
    "token": _("API tokens"),
    "topic_study": _("Topic studies"),
    "unmasked": _("Unmasked text"),
}
ACTIONS = {
    "action.delete": _("Deleted an action"),
    "action.save": _("Recorded an action"),
    "admin.add": _("Added"),
    "admin.change": _("Changed"),
    "admin.delete": _("Deleted"),
    "admin.rerun": _("Ran the analysis again"),
    "admin.rollover": _("Rolled a year over"),
    "admin.sheet": _("Imported a spreadsheet"),
    "driver_analysis.delete": _("Deleted an analysis of satisfaction"),
    "driver_analysis.run": _("Ran an analysis of satisfaction"),
    "export.comparison": _("Downloaded a comparison"),
    "export.document": _("Fetched a report through the API"),
    "export.drivers": _("Downloaded an analysis of satisfaction"),
    "export.groups": _("Downloaded a comparison of groups"),
    "export.history": _("Exported their history"),
    "export.institution": _("Exported all of the institution’s data"),
    "export.pdf": _("Downloaded a report as a PDF"),
    "export.portfolio": _("Downloaded a teaching portfolio"),
    "export.sheet": _("Exported a list"),
    "export.spreadsheet": _("Downloaded a report as a spreadsheet"),
    "export.study": _("Downloaded a topic study"),
    "export.term": _("Downloaded a term’s reports"),
    "export.tutor": _("Exported what is held about a tutor"),
    "import.add": _("Imported responses"),
    "import.read_samples": _("Read unmasked samples of a file"),
    "import.replace": _("Imported responses in place of earlier ones"),
    "import.submit": _("Submitted responses through the API"),
    "import.undo": _("Undid an import"),
    "import.upload": _("Uploaded a file"),
    "job.cancel": _("Cancelled background work"),
    "job.retry": _("Tried background work again"),
    "learning.forget": _("Went back to the models that come with Gnomi"),
    "learning.refit": _("Had the models learn from corrections"),
    "privacy.discard_group": _("Discarded the answers to a question about the student"),
    "privacy.erase_groups": _("Erased students’ groups"),
    "privacy.erase_name": _("Erased a name"),
    "privacy.erase_unmasked": _("Erased unmasked text"),
    "privacy.retention": _("Set how long unmasked text is kept"),
    "release.approve": _("Approved for release"),
    "release.archive": _("Released as an archive of ratings"),
    "release.date": _("Set the re-examination date"),
    "release.withdraw": _("Withdrew the approval"),
    "release.withdraw_cell": _("Withdrew a group of responses"),
    "restore.move": _("Restored a backup without closing Gnomi"),
    "restore.reopen": _("Reopened Gnomi to tutors and directors"),
    "restore.shut": _("Restored a backup, and closed Gnomi to tutors and directors"),
    "review.clear": _("Cleared sentences"),
    "review.complaint": _("Settled a complaint"),
    "review.correct": _("Corrected a label"),
    "review.mask": _("Masked a word"),
    "review.outcome": _("Recorded the outcome of a referral"),
    "review.refer": _("Referred an alert"),
    "review.undo": _("Undid a review decision"),
    "review.unmask": _("Unmasked a word"),
    "review.unrefer": _("Deleted a referral"),
    "review.withhold": _("Withheld sentences"),
    "role.direct": _("Appointed a director"),
    "role.end": _("Ended a role"),
    "role.grant": _("Gave a role"),
    "role.invite": _("Sent invitations"),
    "role.forget_sign_on": _("Unlinked a university account"),
    "role.other_sign_on": _("Another university account signed on with this address"),
    "role.password_link": _("Printed a password link"),
    "role.undirect": _("Ended a directorship"),
    "rules.add": _("Added a rule"),
    "rules.alias": _("Added a spelling of a tutor’s name"),
    "rules.point": _("Added a point to the library"),
    "rules.seed": _("Added a seed word"),
    "summary.accept": _("Accepted a written summary"),
    "summary.reject": _("Rejected a written summary"),
    "summary.retry": _("Asked again for a written summary"),
    "teaching.assign": _("Assigned a tutor"),
    "teaching.confirm": _("Settled a change of tutor"),
    "teaching.link": _("Changed a tutor’s account"),
    "teaching.merge": _("Merged two tutors"),
    "teaching.remove": _("Removed a tutor"),
    "token.create": _("Created an API token"),
    "token.revoke": _("Revoked an API token"),
    "topic_study.aspect": _("Made a topic into an aspect"),
    "topic_study.delete": _("Deleted a topic study"),
    "topic_study.discard": _("Discarded a frozen topic model"),
    "topic_study.freeze": _("Froze a topic model"),
    "topic_study.read": _("Read a topic study"),
    "topic_study.run": _("Ran a topic study"),
    "unmasked.read": _("Read unmasked text"),
}
# The details of other areas can describe results, which an administrator does not see.
ADMINISTRATIVE = ("admin.", "role.", "teaching.", "token.", "export.sheet")
# The subject of these may be a person.
NAMING_PEOPLE = ("admin.", "role.", "teaching.", "rules.alias", "export.tutor")


class Line(NamedTuple):
    at: datetime
    actor: str
    what: str
    subject: str
    detail: str


def describe(entry: AuditEntry, access: Access) -> Line:
    area, _dot, verb = entry.action.partition(".")
    what = ACTIONS.get(entry.action) or f"{AREAS.get(area, area)}: {verb.replace('_', ' ')}"
    shown = entry.detail if access.has(Role.UNIT) or entry.action.startswith(ADMINISTRATIVE) else {}
    detail = "; ".join(
        f"{name.replace('_', ' ')}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
        for name, value in shown.items()
        if name != "key" and value not in ("", [])
    )
    return Line(entry.at, entry.actor or str(_("Gnomi or its operator")), str(what), entry.subject, detail[:500])
