"""The one reader: files in, questions and a stream of responses out. It needs no database."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal

from .. import limits, naming
from ..responses.incoming import COMMENTS, WHOLE, Part, Response
from ..text_keys import code_key, header_words, words
from .columns import headers, purposes
from .columns.profiles import Profile
from .columns.questions import PLACE_ROLES, Column, Question, Scale
from .columns.roles import question_kind
from .columns.scale_ranges import runs_downwards, stated_range
from .columns.settled_scales import scale_of
from .files.answer_sheet import Sheet
from .files.layout import find_layout
from .files.partial_rows import assemble
from .files.question_sheet import fields_of, read_questionnaire
from .files.tables import open_tables
from .mapping import Mapping

FLAGS = ("direction", "dimension", "purpose", "about_tutor", "overall", "tutor")

# Each tutor's name, with all its spellings.
Staff = dict[str, list[str]]


@dataclass
class Tally:
    """The rows of the last pass. `first` gives, for each reason, the file and row where it was first met."""

    accepted: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    first: dict[str, tuple[str, int]] = field(default_factory=dict)

    def leave_out(self, name: str, reason: str, row: int) -> None:
        self.left_out[reason] += 1
        self.first.setdefault(reason, (name, row))


@dataclass
class Source:
    """Files that have been looked through once. `passed_over` names the tables that hold no answers."""

    sheets: list[Sheet]
    questions: list[Question]
    passed_over: list[str]
    ignored_questions: list[str]
    tally: Tally = field(default_factory=Tally)

    def responses(self, *, strict: bool = True) -> Iterator[Response]:
        """Read the files again. Unless `strict`, values that a person has yet to explain count as skipped."""
        apart = any(sheet.by_answer or sheet.having("respondent") for sheet in self.sheets) or _is_split(self.sheets)
        parts = self._rows(strict)
        return (part.response for part in (assemble(parts, deal=True) if apart else parts))

    def parts(self, *, strict: bool = True) -> Iterator[Part]:
        """Like `responses`, but only what is known to be one student's is put together."""
        parts = self._rows(strict)
        return assemble(parts, deal=False) if any(sheet.having("respondent") for sheet in self.sheets) else parts

    def _rows(self, strict: bool) -> Iterator[Part]:
        if strict and not self.questions:
            raise Refusal(_("No column holds ratings or comments. Check the file, or say which columns do."))
        self.tally = Tally()
        for sheet in self.sheets:
            by_answer, lane = sheet.by_answer, COMMENTS if _kinds(sheet) == {"comment"} else WHOLE
            for row, respondent, response in sheet.parts(partial(self.tally.leave_out, sheet.name), strict=strict):
                self.tally.accepted += 1
                lone = by_answer and not respondent and "".join([*response.ratings, *response.answers])
                yield Part(sheet.name, row, lone or lane, respondent, response)

    @property
    def rows(self) -> int:
        return sum(sheet.profiles[0].cells for sheet in self.sheets)

    @property
    def columns(self) -> list[Column]:
        return [column for sheet in self.sheets for column in sheet.columns]

    @cached_property
    def in_rows(self) -> set[str]:
        """The keys of the questions that have a row for each answer, and no column of their own."""
        return {key for sheet in self.sheets for key in sheet.asked}

    def check_names(self, mapping: Mapping) -> None:
        columns = {column.name for column in self.columns}
        asked = {name for sheet in self.sheets for name, _profile in sheet.asked.values()}
        mapping.check_names(columns, columns | asked, {*self.passed_over, *(sheet.name for sheet in self.sheets)})

    def to_confirm(self) -> list[str]:
        """What a person must decide before importing."""
        ends = {"higher": _("the highest is best"), "lower": _("the lowest is best"), "none": _("neither end is best")}
        items = []
        for question in self.questions:
            if (scale := question.scale) is None:
                continue
            facts = {"name": question.name, "first": scale.first, "last": scale.first + scale.points - 1}
            facts["end"] = ends[question.direction]
            if scale.unknown:
                facts["values"] = ", ".join(value[:40] for value in scale.unknown[:12])
                items.append(_("“%(name)s”: say what these values mean: %(values)s.") % facts)
            elif not scale.confirmed:
                items.append(_("“%(name)s”: read as a scale from %(first)d to %(last)d, on which %(end)s.") % facts)
        return items


def read(
    paths: Sequence[Path],
    mapping: Mapping | None = None,
    *,
    names: Sequence[str] = (),
    check_names: bool = True,
    staff: Staff | None = None,
) -> Source:
    """Propose how to read the files, with `mapping` laid over the proposal. `names` are the files' own names.

    `staff` holds tutors whom a heading may name, besides those in the files.
    """
    mapping = mapping or Mapping()
    encoding = mapping.options.get("encoding", "")
    names = names or [path.name for path in paths]
    tables = [table for path, name in zip(paths, names, strict=True) for table in open_tables(path, name, encoding)]
    if len(tables) > limits.FILES:
        raise Refusal(_("There are more than %d files and sheets. Import them in several goes.") % limits.FILES)
    roles = {words(name): role for name, role in mapping.columns.items()}
    described: dict[str, dict[str, Any]] = {}
    sheets, passed_over = [], []
    for table in tables:
        given = mapping.for_file(table.name)
        layout = None if given.get("skip") else find_layout(table, given.get("header_row", 0))
        if layout is None:
            passed_over.append(table.name)
        elif len(tables) > 1 and (fields := fields_of(layout)):
            described |= read_questionnaire(layout, fields)
        else:
            sheets.append(Sheet.read(layout, given, roles))
    if not any(profile.counts for sheet in sheets for profile in sheet.profiles):
        raise Refusal(_("%(name)s holds no responses.") % {"name": ", ".join(names[:3])})
    for sheet in sheets:
        _adopt_coded_columns(sheet, described, roles)
    kept = _answer_sheets(sheets, mapping, set(described))
    passed_over += [sheet.name for sheet in sheets if not any(sheet is other for other in kept)]
    _share_roles(kept, roles)
    questions, ignored = _questions(kept, described, mapping, staff or {})
    _link_respondents(kept, roles)
    source = Source(kept, questions, passed_over, ignored)
    if check_names:
        source.check_names(mapping)
    return source


def _adopt_coded_columns(sheet: Sheet, described: dict[str, dict[str, Any]], roles: dict[str, str]) -> None:
    for column in sheet.columns:
        entry = described.get(code_key(words(column.name)), {})
        if "kind" in entry and not sheet.by_answer and words(column.name) not in roles:
            column.role, column.reason = entry["kind"], ""


def _answer_sheets(sheets: list[Sheet], mapping: Mapping, described: set[str]) -> list[Sheet]:
    """Leave out the notes, summaries and lists that share a workbook with the answers."""

    def asked(sheet: Sheet) -> set[str]:
        return set(sheet.asked) or {words(column.name) for column in sheet.having("rating", "comment")}

    def size(sheet: Sheet) -> tuple[bool, int]:
        cells = sum(sheet.profiles[c.position].counts.total() for c in sheet.having("rating", "comment", "answer"))
        return bool(sheet.by_answer or sheet.having("rating")), cells

    def belongs(sheet: Sheet) -> bool:
        book = sheet.layout.table.book
        if (
            not book
            or mapping.files.get(sheet.name, {}).get("skip") is False
            or described & set(map(code_key, asked(sheet)))
        ):
            return True
        main = max((other for other in sheets if other.layout.table.book == book), key=size)
        placed = {column.role for column in sheet.having(*PLACE_ROLES)} & {column.role for column in main.columns}
        return len(asked(sheet) & asked(main)) * 2 > len(asked(sheet)) or (
            bool(placed) and not asked(sheet) & asked(main)
        )

    return [sheet for sheet in sheets if asked(sheet) and belongs(sheet)] or sheets[:1]


def _share_roles(sheets: list[Sheet], roles: dict[str, str]) -> None:
    """A question is the same kind in every file, though one small file may show too little to tell."""
    votes: dict[str, Counter[str]] = {}
    for sheet in sheets:
        for column in sheet.having("rating", "comment"):
            weight = sheet.profiles[column.position].counts.total() + 1
            votes.setdefault(words(column.name), Counter())[column.role] += weight
    for sheet in sheets:
        for column in sheet.columns:
            undecided = column.role in ("rating", "comment") or column.reason in ("empty", "not understood")
            if undecided and not sheet.by_answer and words(column.name) in votes.keys() - roles.keys():
                column.role, column.reason = votes[words(column.name)].most_common(1)[0][0], ""


def _kinds(sheet: Sheet) -> set[str]:
    return {question.kind for question in sheet.questions.values()}


def _is_split(sheets: list[Sheet]) -> bool:
    kinds = [_kinds(sheet) for sheet in sheets]
    return {"comment"} in kinds and {"rating"} in kinds


def _link_respondents(sheets: list[Sheet], roles: dict[str, str]) -> None:
    """Ratings and comments in separate tables are joined by a respondent column that all of them have."""
    if not _is_split(sheets):
        return
    keys = [{header_words(column.header) for column in sheet.columns} for sheet in sheets]
    shared = sorted(key for key in set.intersection(*keys) if headers.RESPONDENT.fullmatch(key))
    for sheet in sheets:
        for column in sheet.columns:
            if [header_words(column.header)] == shared[-1:] and words(column.name) not in roles:
                counts = sheet.profiles[column.position].counts
                if (
                    not sheet.having("respondent")
                    and column.role == "ignored"
                    and (len(counts) > 1 or counts.total() == 1)
                ):
                    column.role, column.reason = "respondent", ""


@dataclass
class Found:
    """A question as met in one or more tables."""

    name: str
    text: str
    stem: str
    kind: str
    profile: Profile
    settings: dict[str, Any]
    # What the questionnaire sheet says of it, which is also among the settings unless a mapping overrides it.
    described: dict[str, Any]


def _gather(sheets: list[Sheet], described: dict[str, dict[str, Any]], mapping: Mapping) -> dict[str, Found]:
    chosen = {words(name): entry for name, entry in mapping.questions.items()}
    found: dict[str, Found] = {}
    for sheet in sheets:
        met = [(key, name, name, "", "", profile) for key, (name, profile) in sorted(sheet.asked.items(), key=_natural)]
        for column in () if sheet.by_answer else sheet.having("rating", "comment"):
            profile = sheet.profiles[column.position]
            met.append((words(column.name), column.name, column.text, column.stem, column.role, profile))
        for key, name, text, stem, kind, profile in met:
            if key not in found:
                entry = described.get(code_key(key), {})
                settings = entry | chosen.get(words(name), {})
                found[key] = Found(name, entry.get("text", text), stem, kind, Profile(profile.tool), settings, entry)
            found[key].profile.raw.update(profile.raw)
            found[key].profile.sample = found[key].profile.sample or profile.sample
    for item in found.values():
        text = item.settings.get("text") or item.text
        item.kind = item.kind or item.settings.get("kind") or question_kind(text, item.profile)[0]
    return found


def _natural(item: tuple[str, object]) -> str:
    """Q2 comes before Q10, whatever the order of the rows."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), item[0])


def _scale(item: Found, ratings: list[Found]) -> Scale:
    grid = [other for other in ratings if other is not item and item.stem and other.stem == item.stem]
    neighbours = [other.profile.values for other in (grid or ratings)[:50] if other is not item]
    stated = stated_range(item.text) or stated_range(item.settings.get("text", ""))
    scale = scale_of(item.profile.values, neighbours, item.profile.tool, item.settings, grid=bool(grid), stated=stated)
    scale.descending |= not item.profile.values.labels and runs_downwards(item.text)
    scale.confirmed = item.settings.get("confirmed", {"points", "direction"} <= item.settings.keys())
    scale.described = {name: item.described[name] for name in ("first", "points") if name in item.described}
    return scale


def _questions(
    sheets: list[Sheet], described: dict[str, dict[str, Any]], mapping: Mapping, staff: Staff
) -> tuple[list[Question], list[str]]:
    found = _gather(sheets, described, mapping)
    ratings = [item for item in found.values() if item.kind == "rating"]
    headings = [item.text for item in found.values()]
    in_files = {naming.name_key(name): name for sheet in sheets for name in sheet.tutors}.values()
    named = naming.named_in(headings, staff) | naming.named_in(headings, {name: [name] for name in in_files})
    questions = {}
    for key, item in found.items():
        if item.kind == "ignored":
            continue
        question = Question(key, item.name, item.text, item.kind, heading=item.text, sample=item.profile.sample)
        if item.text in named and "tutor" not in item.settings:
            (question.tutor, question.text), question.named = named[item.text], True
        question.text = item.settings.get("text") or question.text
        if item.kind == "rating":
            question.scale = _scale(item, ratings)
        purposes.describe(question)
        questions[key] = question
    purposes.keep_one_overall(list(questions.values()))
    if any(item.settings.get("overall") for item in found.values()):
        for question in questions.values():
            question.overall = False
    for key, question in questions.items():
        settings = found[key].settings
        question.placed = "dimension" in settings
        if question.placed or settings.get("tutor"):
            question.about_tutor = settings.get("dimension") == "tutor" or bool(settings.get("tutor", question.tutor))
        for flag in FLAGS:
            setattr(question, flag, settings.get(flag, getattr(question, flag)))
    purposes.keep_one_overall(list(questions.values()))
    for sheet in sheets:
        for column in () if sheet.by_answer else sheet.having("rating", "comment"):
            column.question = sheet.questions[words(column.name)] = questions[words(column.name)]
        sheet.questions |= {key: questions[key] for key in sheet.asked if key in questions}
    return list(questions.values()), [item.name for item in found.values() if item.kind == "ignored"]
