"""The unit's work on points: which sentences make one, moving a sentence, and adding what the library lacks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, TypedDict
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.open_tabs import Clash
from apps.accounts.search import has_all

from .. import library
from ..analysis import inputs, sentence_rows, staleness
from ..engine.points import gaps
from ..engine.points.library import LONGEST_LABEL, Library, lineage
from ..engine.records import Match
from ..engine.summaries.themes import students
from ..engine.text import fold
from ..models import CodebookEntry, LibraryPoint, Sentence
from ..sentences import used
from . import decisions

GAPS_SHOWN, SENTENCES_A_GAP = 15, 12


def counts(sentences: QuerySet[Sentence], points: Library) -> Counter[str]:
    rows = (sentences & used()).exclude(points=[]).values_list("points", flat=True)
    return Counter(point for row in rows.iterator(5000) for point in sentence_rows.points_made(row, points))


def making(sentences: QuerySet[Sentence], point: str, points: Library) -> list[tuple[UUID, Match]]:
    """The keys of the sentences that make a point or a narrower one, the most doubtful first."""
    named = reduce(or_, (Q(points__icontains=f'"{one}"') for one in points if point in lineage(one, points)))
    rows = (sentences & used()).filter(named).values_list("pk", "points")
    found = [(pk, match) for pk, row in rows if (match := sentence_rows.points_made(row, points).get(point))]
    return sorted(found, key=lambda pair: (pair[1].chance, pair[0]))


def labels(points: Library) -> dict[str, str]:
    """Those that are not hidden, in the reviewer's language."""
    return {point.id: point.label(get_language()) for point in points.values() if not point.hidden}


def choices(points: Library) -> list[str]:
    return sorted(labels(points).values(), key=fold)


def named(words: str, points: Library) -> str:
    """The point with this wording in any language or, failing that, the only one that has these words."""
    words, worded = words[:LONGEST_LABEL], labels(points)
    found = library.worded(words, points) or [point for point, label in worded.items() if has_all(label, words)]
    found = found or [point for point in worded if any(has_all(one, words) for one in points[point].labels.values())]
    if not found:
        raise Refusal(_("No point of the library has the words “%(words)s”.") % {"words": words})
    if len(found) > 1:
        some = "; ".join(sorted(worded[point] for point in found)[:6])
        raise Refusal(_("Several points have those words. Type more of one: %(points)s.") % {"points": some})
    return found[0]


@transaction.atomic
def move(access: Access, *, sentence: Sentence, out_of: str = "", into: str = "") -> None:
    """Take a sentence out of a point, out of any narrower one, and out of the broader ones that it made by them."""
    decisions.refresh(access, sentence)
    points = library.current()
    own = [point for point, *_rest in sentence.points if point in points]
    gone = {each for point in own if out_of in lineage(point, points) for each in lineage(point, points)}
    kept = [*(point for point in own if point not in gone), *filter(None, [into])]
    decisions.correct(access, sentence=sentence, labels={"points": list(dict.fromkeys(kept))})


class Moved(TypedDict):
    """What undoing a move needs. It holds no text, so that a session may keep it."""

    sentence: str
    point: str
    into: str
    before: list[Any]
    after: list[str]
    length: int


@transaction.atomic
def move_as_shown(access: Access, *, sentence: Sentence, out_of: str, into: str) -> Moved:
    """For a page that listed the sentence under the point."""
    decisions.refresh(access, sentence)
    if into == out_of:
        raise Refusal(_("The sentence is under that point already."))
    if not used().filter(pk=sentence.pk).exists():
        raise Clash(_("Nothing was done: that sentence was taken out of the summaries after you opened the page."))
    if out_of not in sentence_rows.points_made(sentence.points, library.current()):
        raise Clash(_("Nothing was done: that sentence left this point after you opened the page."))
    before = sentence.points
    move(access, sentence=sentence, out_of=out_of, into=into)
    after = sorted(point for point, *_rest in sentence.points)
    return Moved(
        sentence=sentence.pk.hex, point=out_of, into=into, before=before, after=after, length=len(sentence.masked)
    )


@transaction.atomic
def put_back(access: Access, *, sentence: Sentence, moved: Moved) -> None:
    """Give a sentence the points that it had, each in its clause if that still holds."""
    decisions.refresh(access, sentence)
    if sorted(point for point, *_rest in sentence.points) != moved["after"]:
        raise Clash(_("Nothing was undone: that sentence’s points were changed after you moved it."))
    before = moved["before"]
    clauses = before if len(sentence.masked) == moved["length"] else []
    decisions.correct(access, sentence=sentence, labels={"points": [one for one, *_rest in before]}, clauses=clauses)


@dataclass(frozen=True)
class Gap:
    students: int
    sentences: list[Sentence]
    stance: str
    about_staff: bool


def lacking(sentences: QuerySet[Sentence]) -> list[Gap]:
    """Among a fair sample of the opinions that make no point. Keys are random, so the first so many are one."""
    opinions = (sentences & used()).filter(~Q(sentiment="neutral") | Q(suggestion=True), points=[], alerts={})
    current = opinions.filter(analysed_with=inputs.shipped_models()).order_by("pk")
    rows = list(current.values("pk", *sentence_rows.STATEMENT)[: gaps.MOST_SENTENCES])
    statements = list(map(sentence_rows.statement, rows))
    groups = gaps.gaps(statements)[:GAPS_SHOWN]
    loaded = sentences.in_bulk([rows[at]["pk"] for group in groups for at in group[:SENTENCES_A_GAP]])
    found = []
    for group in groups:
        first, own = statements[group[0]], [loaded[rows[at]["pk"]] for at in group[:SENTENCES_A_GAP]]
        stance = "keep" if first.praises else "change"
        found.append(Gap(students(statements, group), own, stance, any(one.about_staff for one in own)))
    return found


def add(
    access: Access, *, label: str, stance: str, about_staff: bool, sentences: Sequence[Sentence]
) -> tuple[str, bool]:
    """Count these sentences towards the point with this wording. Returns its id, and whether it is new."""
    if not sentences:
        raise Refusal(_("Tick the sentences that make the point."))
    with transaction.atomic():
        decisions.lock(access, {sentence.answer_id for sentence in sentences})
        known = library.worded(label, library.current())
        if not known and Sentence.objects.filter(pk__in=[one.pk for one in sentences]).exclude(points=[]).exists():
            raise Refusal(_("No point was made: some of those sentences joined one after you opened the page."))
        point = (
            known[0] if known else _new(access, LibraryPoint(stance=stance, about_staff=about_staff), label, sentences)
        )
        for sentence in sentences:
            move(access, sentence=sentence, into=point)
    if not known:
        staleness.rerun(access.user)
    return point, not known


def _new(access: Access, row: LibraryPoint, label: str, sentences: Sequence[Sentence]) -> str:
    aspects = Counter(aspect for sentence in sentences for aspect in sentence.aspects)
    shared = [aspect for aspect, n in aspects.most_common(1) if 2 * n > len(sentences)]
    row.aspect = CodebookEntry.objects.filter(name__in=shared).first()
    row.sentences = sorted(sentence.pk.hex for sentence in sentences)
    setattr(row, f"label_{get_language()}", " ".join(label.split()))
    library.check(row)
    row.save()
    audit.record(access.user, "rules.point", row)
    return row.key
