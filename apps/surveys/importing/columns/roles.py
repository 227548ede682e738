"""Proposing what each column is, from its header and its content."""

import re
from collections import Counter

from apps.surveys.text_keys import header_words, phrases, words

from ..tools import Tool
from . import headers, purposes, scale_labels, scales
from .profiles import Profile
from .questions import Column
from .scale_ranges import Range, stated_range

CONTACT = re.compile(r"\S+@\S+\.\w+|(\d{1,3}\.){3}\d{1,3}|[0-9a-f]{0,4}(:[0-9a-f]{0,4}){3,7}|https?://\S+", re.I)
MOMENT = re.compile(r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|.{0,30}\b20\d\d\b.{0,6}\d:\d\d|\d{1,2}:\d\d).{0,30}")
IDENTIFIER = re.compile(r"(?=\S*\d)\S{5,}|\+?[\d ()-]{7,}")
YEAR = re.compile(r".{0,12}((19|20)\d\d|\d\d[-/]\d\d).{0,12}")
SMALL_NUMBER = re.compile(r"\d{1,2}\W?[οoº°]?")
COUNT = re.compile(r"\d{1,5}([.,]0+)?")
LETTERS = re.compile(r".*[^\W\d_]{2}.*")
SENTENCE = re.compile(r"\S+ .*\w[.!?…]+")
NAME_LIKE = re.compile(r"[^\W\d_]+([ '’-][^\W\d_]+){1,3}")
NOTHING = (
    scale_labels.NO
    | scale_labels.NOT_APPLICABLE
    | phrases(", none, nothing, nope, τίποτα, κανένα, nada, ninguno, niente, nulla")
)
YES_OR_NO = scale_labels.YES | scale_labels.NO | {"n a"}
OPTIONS = re.compile(r"\s*[;,\n]\s*")


def propose_roles(columns: list[Column], profiles: list[Profile], tool: Tool) -> None:
    for column, profile in zip(columns, profiles, strict=True):
        column.role, column.reason = _role(column, profile, tool)
        column.sample = profile.sample
    _settle_answers(columns, profiles)
    _settle_places(columns, profiles)


def _role(column: Column, profile: Profile, tool: Tool) -> tuple[str, str]:
    if own := next((tool.roles[key] for key in sorted(column.keys) if key in tool.roles), ""):
        return (own, "") if profile.counts else ("ignored", "empty")
    named = headers.role_named(column.text)
    if column.keys & tool.system:
        return "ignored", "identifying" if _identifies(column, profile, named) else "system"
    if _identifies(column, profile, named):
        return "ignored", "identifying"
    if _is_consent(column, profile):
        return "consent", ""
    if named and _fits(named, column, profile):
        return named, ""
    if tool.derived and tool.derived.search(column.marks):
        return "ignored", "system"
    if named in ("year", "term", "class", "programme") and not profile.values.worded:
        return "ignored", "background"
    if not _range_answered(column.text, profile) and (_is_counter(column, profile) or _is_tick_box(column, profile)):
        return "ignored", "not understood"
    marked = bool(tool.open_text and tool.open_text.search(column.marks))
    return question_kind(column.text, profile, marked=marked)


def question_kind(text: str, profile: Profile, *, marked: bool = False) -> tuple[str, str]:
    """Rating, comment or ignored, with the reason. `marked` means that the tool calls it free text."""
    key = header_words(text)
    asks_for_words = marked or bool(headers.ONLY_COMMENT.search(key) and len(key.split()) <= 3)
    if not profile.counts:
        is_open = asks_for_words or (_asks_openly(key) and not headers.ASPECTS.search(key))
        return ("comment", "") if is_open else ("ignored", "empty")
    background = headers.BACKGROUND_QUESTION.search(key) or (headers.BACKGROUND.search(key) and len(key.split()) < 7)
    if background and not profile.values.worded and _mean_words(profile) < 4:
        return "ignored", "background"
    if not marked and (stated := _range_answered(text, profile)):
        return ("ignored", "long scale") if stated.points > scales.MOST_POINTS else ("rating", "")
    invited, asked = bool(headers.COMMENT.search(key)), _asks_openly(key)
    # Under any other heading, the few who had something to fill in may have named people or told of themselves.
    said = _without_fillers(profile) if asks_for_words or invited or asked else profile
    if not invited and not profile.values.worded and _holds_names(said, least=1 + marked):
        return "ignored", "not understood"
    if asks_for_words and said.share(LETTERS) >= 0.3:
        return "comment", ""
    if not marked and (scales.is_rating(profile.values) or (not invited and scales.is_part_known(profile.values))):
        return "rating", ""
    if not profile.tool.positions and not marked and scales.is_numbered_list(profile.values):
        return "rating", ""
    if _is_free_text(said, invited=invited, asked=asked):
        return "comment", ""
    return "ignored", "not understood"


def _range_answered(text: str, profile: Profile) -> Range | None:
    """The range in a heading, if the column's values are mostly on it."""
    stated = stated_range(text)
    return stated if stated and scales.is_within(profile.values, stated.first or 0, stated.last) else None


def _identifies(column: Column, profile: Profile, named: str) -> bool:
    key = header_words(column.header)
    part = re.sub(r" ?\d+$| optional$| προαιρετικ\w+$| opcional$| facoltativo$", "", header_words(column.text))
    last = header_words(column.text.rpartition(": ")[2])
    if profile.share(CONTACT) > 0.3:
        return True
    if named:
        return False
    if column.keys & headers.IDENTIFYING - {""} or {key, part} & headers.IDENTIFYING - {""}:
        return not (profile.values.worded and scales.is_rating(profile.values))
    if headers.RESPONDENT.fullmatch(key) and _mean_words(profile) < 3:
        return " " in key or not scales.is_rating(profile.values)
    if headers.IDENTIFYING_WORDS.fullmatch(key):
        return not profile.values.worded
    if headers.IDENTIFYING_WORDS.search(key) or (column.stem and last in headers.IDENTIFYING):
        return not scales.is_rating(profile.values) and _mean_words(profile) < 5
    return profile.share(MOMENT) > 0.8 or (profile.share(IDENTIFIER) > 0.8 and len(profile.counts) > scales.MOST_POINTS)


def consent_given(value: str) -> bool | None:
    """None for a value that is neither a yes nor a no."""
    found = words(value.removesuffix(".0")).split()
    starts = {" ".join(found[:n]) for n in range(1, 5)}
    refused = not found or starts & scale_labels.NO or {"not", "δεν", "non"} & set(found[:3])
    return False if refused else True if starts & scale_labels.YES else None


def _is_consent(column: Column, profile: Profile) -> bool:
    key = header_words(column.text)
    # Under "I do not consent", a yes means no.
    if not headers.CONSENT.search(key) or headers.NEGATION.search(" ".join(key.split()[:3])) or len(profile.counts) > 6:
        return False
    graded = len(profile.values.worded) > 2 or max(profile.values.numbers.values(), default=0) > 2
    return not graded and _mean_words(profile) < 30


def _fits(role: str, column: Column, profile: Profile) -> bool:
    """A column headed "Tutor" may as well hold ratings of the tutor, or comments."""
    if not profile.counts or (profile.values.worded and scales.is_rating(profile.values)):
        return False
    if role == "question":
        return len(profile.counts) < profile.counts.total() or len(profile.counts) == 1
    if role == "year":
        return profile.share(YEAR) > 0.8
    if role == "enrolment":
        return profile.share(COUNT) > 0.8
    if role == "term":
        return profile.share(SMALL_NUMBER) < 0.5 or set(profile.counts) <= {"1", "2", "3"}
    if role in ("module", "tutor") and scales.is_rating(profile.values) and not profile.values.other:
        return role == "module" and headers.has_word(column.header, headers.CODES)
    return _mean_words(profile) < 4 or len(profile.counts) * 2 <= profile.counts.total()


def _is_counter(column: Column, profile: Profile) -> bool:
    in_order = all(value == str(number) and n == 1 for number, (value, n) in enumerate(profile.counts.items(), 1))
    return column.position == 0 and len(profile.counts) > 3 and in_order and len(words(column.header)) < 4


def _is_tick_box(column: Column, profile: Profile) -> bool:
    """One option of a question, holding its own number or its own text when ticked."""
    ticked = [value for value in profile.counts if value != "0"]
    if len(ticked) != 1:
        return not ticked and bool(profile.counts)
    if ticked[0].isdigit():
        unticked = profile.counts[ticked[0]] < profile.cells
        in_grid = profile.tool.positions or (profile.tool.second_header and column.stem and profile.counts["1"] > 2)
        return unticked and (column.header.endswith(f"_{ticked[0]}") or bool(ticked[0] == "1" and in_grid))
    return bool(column.stem) and words(column.text).endswith(words(ticked[0]))


def _mean_words(profile: Profile) -> float:
    return sum(len(value.split()) * n for value, n in profile.counts.items()) / (profile.counts.total() or 1)


def _asks_openly(key: str) -> bool:
    """Whether a header is plainly an open question, as "What did you like?" is and "What is your subject?" is not."""
    purpose = any(pattern.search(key) for pattern in purposes.PURPOSES.values())
    return bool(
        headers.OPEN_QUESTION.match(key) or (purpose and (headers.WHAT.match(key) or headers.ASPECTS.search(key)))
    )


def _holds_names(profile: Profile, least: int) -> bool:
    names = sum(n for value, n in profile.counts.items() if value.istitle() and NAME_LIKE.fullmatch(value))
    return names >= least and names * 2 > profile.counts.total()


def _without_fillers(profile: Profile) -> Profile:
    """The column without "N/A", "-" and the like, which most of a class may type where a comment is required."""
    rest = Profile(profile.tool)
    for cell, n in profile.raw.items():
        if words(cell) not in NOTHING or any(map(str.isdigit, cell)) or LETTERS.search(cell):
            rest.raw[cell] = n
    return rest


def _is_free_text(profile: Profile, *, invited: bool, asked: bool) -> bool:
    """Students' own words are sentences, or seldom repeat. Options do repeat, alone or joined in one cell."""
    counts = profile.counts
    if profile.share(LETTERS) < 0.5 or {words(value) for value in counts} <= YES_OR_NO:
        return asked and profile.share(LETTERS) >= 0.5
    if all(value.endswith(";") for value in counts) and not invited:
        return False
    if profile.tool.positions and not profile.values.other:
        return False
    pieces = Counter[str]()
    for cell, n in profile.raw.items():
        cell = cell.replace(profile.tool.line_break, "\n") if profile.tool.line_break else cell
        pieces.update({piece: n for piece in OPTIONS.split(cell.strip()) if words(piece) not in NOTHING})
    once = sum(n == 1 for n in pieces.values())
    joined = sum(n for cell, n in counts.items() if set(OPTIONS.split(cell)[1:]) & counts.keys() - {cell})
    sentences = profile.share(SENTENCE) >= 0.5 or (invited and _mean_words(profile) >= 4)
    if (asked or sentences) and joined * 5 < counts.total():
        return True
    if invited:
        return pieces.total() < 3 or once * 5 >= pieces.total() or once > 20 or len(pieces) > 30
    return (once * 2 > pieces.total() or len(pieces) > 40) and _mean_words(profile) >= 1.5


def _settle_answers(columns: list[Column], profiles: list[Profile]) -> None:
    """With one row per answer, one column names the question and others hold what was answered."""
    asked = [column for column in columns if column.role == "question"]
    if not asked:
        return
    holders = [
        column
        for column in columns
        if header_words(column.header) in headers.ANSWER and profiles[column.position].counts
    ] or [column for column in columns if column.role in ("rating", "comment")]
    if not holders or len(holders) > 2:
        for column in asked:
            column.role, column.reason = question_kind(column.text, profiles[column.position])
        return
    for column in columns:
        counts = profiles[column.position].counts
        key = header_words(column.header)
        if column in holders:
            column.role, column.reason = "answer", ""
        elif column.role in ("rating", "comment"):
            column.role, column.reason = "ignored", "not understood"
        if column not in holders and (headers.RESPONDENT.fullmatch(key) or key == "id") and counts:
            rows_each = counts.total() / len(counts)
            # A questionnaire's id repeats too, but far more often than there are questions.
            if (key != "id" or rows_each > 1) and not _is_shared(key, rows_each, profiles[asked[0].position]):
                column.role, column.reason = "respondent", ""
    for column in [column for column in columns if column.role == "respondent"][:-1]:
        column.role, column.reason = "ignored", "identifying"


def _is_shared(key: str, rows_each: float, questions: Profile) -> bool:
    return key.startswith(("questionnaire", "form", "evaluation")) and rows_each > 2 * len(questions.counts)


def _settle_places(columns: list[Column], profiles: list[Profile]) -> None:
    """Of two columns for one thing, the first is its code and the second its name."""

    def length(column: Column) -> tuple[bool, bool, float]:
        coded, titled = (headers.has_word(column.header, kind) for kind in (headers.CODES, headers.TITLES))
        return (not coded, titled, _mean_words(profiles[column.position]))

    for role in ("module", "programme", "year", "term", "class", "enrolment", "consent"):
        found = sorted((column for column in columns if column.role == role), key=length)
        if role == "consent":
            found.sort(key=lambda column: -column.position)
        for rank, column in enumerate(found[1:]):
            column.role, column.reason = ("module_name", "") if (role, rank) == ("module", 0) else ("ignored", "repeat")
    tutors = [column for column in columns if column.role == "tutor"]
    for column in tutors:
        if headers.has_word(column.header, headers.CODES) and len(tutors) > 1:
            column.role, column.reason = "ignored", "repeat"
    if not any(column.role == "year" for column in columns):
        for column in columns:
            if column.role == "term" and profiles[column.position].share(SMALL_NUMBER) > 0.5:
                column.role, column.reason = "ignored", "background"
