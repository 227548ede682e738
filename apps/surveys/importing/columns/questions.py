"""What the reader makes of a column: its role, its question and its scale."""

from dataclasses import dataclass, field

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.surveys import models as m

KINDS = {"rating": _("Rating"), "comment": _("Comment"), "ignored": _("Ignore")}
PLACE_ROLES = {
    "module": _("Module"),
    "module_name": _("Module's name"),
    "programme": _("Programme"),
    "year": _("Year"),
    "term": pgettext_lazy("semester", "Term"),
    "class": _("Class"),
    "tutor": _("Tutor"),
    "tutor_first_name": _("Tutor's first name"),
    "tutor_surname": _("Tutor's surname"),
    "enrolment": _("Enrolment"),
}
ROLES = {
    **KINDS,
    **PLACE_ROLES,
    "consent": _("Consent to further use"),
    "question": _("Which question the row answers"),
    "answer": _("The answer to that question"),
    "respondent": _("Respondent (joins rows, then discarded)"),
}
# As a mapping file says them, and as they are stored.
DIRECTIONS = {"higher": m.Question.Direction.HIGH, "lower": m.Question.Direction.LOW, "none": m.Question.Direction.NONE}


@dataclass
class Scale:
    """Points count from 1, and students saw them numbered from `first`. `labels` has one entry a point, maybe empty.

    `values` maps each value met, as the file spells it, to its point, NOT_APPLICABLE, or None for skipped.
    `unknown` lists the values that a person must explain, and `disputed` says that earlier files differed on them.
    """

    points: int
    labels: list[str]
    values: dict[str, int | None]
    unknown: list[str] = field(default_factory=list)
    disputed: bool = False
    first: int = 1
    kind: str = ""
    descending: bool = False
    confirmed: bool = False
    # `first` and `points`, as far as a questionnaire sheet gives them.
    described: dict[str, int] = field(default_factory=dict)


@dataclass
class Question:
    """`name` is the header or code in the file, and `key` its comparable form. `kind` is rating or comment.

    `direction` says which end of the scale is good. `tutor` names the co-tutor whom the question is about.
    """

    key: str
    name: str
    text: str
    kind: str
    # The wording in the file. `text` is what is stored, without the name of a tutor or as a person reworded it.
    heading: str = ""
    scale: Scale | None = None
    direction: str = "higher"
    dimension: str = ""
    # Whether a person gave the dimension.
    placed: bool = False
    purpose: str = "general"
    about_tutor: bool = False
    overall: bool = False
    tutor: str = ""
    # Whether it was the heading that named the tutor, and not a person.
    named: bool = False
    sample: list[str] = field(default_factory=list)


@dataclass
class Column:
    """`name` is the header, made unique. `stem` is the heading that the columns of a grid share.

    `marks` holds every header row's cell, for the tool's patterns. `reason` says why a column is ignored.
    """

    position: int
    header: str
    name: str
    text: str
    stem: str = ""
    marks: str = ""
    keys: frozenset[str] = frozenset()
    role: str = "ignored"
    reason: str = ""
    sample: list[str] = field(default_factory=list)
    question: Question | None = None

    @property
    def identifies(self) -> bool:
        """Its values may tell who a student is, so they are neither shown nor stored."""
        return self.reason == "identifying" or self.role == "respondent"
