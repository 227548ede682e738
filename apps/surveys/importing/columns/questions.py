"""What the reader makes of a column: its role, its question and its scale."""

from dataclasses import dataclass, field

PLACE_ROLES = (
    "module",
    "module_name",
    "programme",
    "year",
    "term",
    "class",
    "tutor",
    "tutor_first_name",
    "tutor_surname",
    "enrolment",
)
ROLES = ("rating", "comment", "ignored", *PLACE_ROLES, "consent", "question", "answer", "respondent")
DIRECTIONS = ("higher", "lower", "none")
DIMENSIONS = ("tutor", "content", "design", "services", "")
PURPOSES = ("positive", "negative", "suggestion", "general")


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
