"""An institution's library of points: the shipped ones as it has reworded or hidden them, and its own."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from itertools import starmap
from uuid import UUID

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.surveys import naming
from apps.surveys.models import Tutor

from .engine.aspects import codebook
from .engine.points.library import MOST_OWN, Library, shipped_library
from .engine.records import LANGUAGES, Point
from .engine.summaries.corpus import wording
from .engine.text import lines
from .models import CodebookEntry, LibraryPoint
from .sentences import cleared

_FIELDS = ("id", "shipped", "stance", "about_staff", "hidden", *(f"label_{language}" for language in LANGUAGES))


def _missing(present: Collection[str]) -> list[LibraryPoint]:
    """Unsaved rows for the other shipped points, each under the institution's entry for its aspect."""
    shipped = shipped_library()
    if shipped.keys() <= set(present):
        return []
    rows = LibraryPoint.objects.select_related("aspect")
    aspects: dict[str, CodebookEntry] = {}
    entries = list(CodebookEntry.objects.all())
    # An entry that was renamed is still known by its description, or by the points that it already has.
    for field in ("description", "name"):
        known = {text: aspect for aspect, own in codebook.wordings(field).items() for text in own.values()}
        aspects |= {known[getattr(entry, field)]: entry for entry in entries if getattr(entry, field) in known}
    aspects |= {shipped[row.shipped].aspect: row.aspect for row in rows if row.shipped in shipped and row.aspect}
    return [
        LibraryPoint(shipped=key, stance=point.stance, about_staff=point.about_staff, aspect=aspects.get(point.aspect))
        for key, point in shipped.items()
        if key not in present
    ]


def install() -> None:
    """Give each shipped point its row, once the institution has its codebook."""
    present = set(LibraryPoint.objects.values_list("shipped", flat=True))
    LibraryPoint.objects.bulk_create(_missing(present), ignore_conflicts=True)


def current() -> Library:
    """A point's `aspect` is the name that the institution's codebook has for it."""
    points = dict(starmap(_point, LibraryPoint.objects.values_list("aspect__name", *_FIELDS)))
    points |= {row.key: replace(row.point(), aspect=row.aspect.name if row.aspect else "") for row in _missing(points)}
    return dict(sorted(points.items()))


@lru_cache(maxsize=5000)
def _point(aspect: str | None, *values: object) -> tuple[str, Point]:
    """Nearly every page and job asks for the library, and its rows seldom change."""
    row = LibraryPoint(**dict(zip(_FIELDS, values, strict=True)))
    return row.key, replace(row.point(), aspect=aspect or "")


def own_points() -> tuple[Point, ...]:
    """What the matcher learns them from. Of students' sentences, it gets only those that consented."""
    rows = list(LibraryPoint.objects.filter(shipped="").order_by("pk"))
    keys = [UUID(key) for row in rows for key in row.sentences]
    consenting = cleared().filter(pk__in=keys, answer__response__consent=True)
    said = {pk.hex: text for pk, text in consenting.values_list("pk", "masked")}
    return tuple(
        replace(
            row.point(),
            hidden=False,
            examples=(*lines(row.examples), *filter(None, map(said.get, row.sentences))),
        )
        for row in rows
    )


def as_written() -> list[tuple[object, ...]]:
    """What people gave for their own points. Withholding one of their sentences puts no analysis out of date."""
    rows = LibraryPoint.objects.filter(shipped="").order_by("pk")
    return [(row.key, row.wordings, row.stance, row.about_staff, row.examples, row.sentences) for row in rows]


def worded(label: str, points: Library) -> list[str]:
    """The points that are shown under this wording, in any language."""
    wanted = wording(label)
    return [point.id for point in points.values() if not point.hidden and wanted in map(wording, point.labels.values())]


def check(row: LibraryPoint) -> None:
    """Refuse a point that readers could not tell from another, or one too many."""
    if not (row.shipped or row.wordings):
        raise Refusal(_("Word the point in at least one language."))
    tutors = {tutor.name: tutor.spellings for tutor in Tutor.objects.all()}
    if naming.candidates(row.wordings.values(), tutors):
        raise Refusal(_("A point is shown for every module, so it cannot name a tutor."))
    points = current()
    alike = {point for label in row.point().labels.values() for point in worded(label, points)}
    if alike - {row.key} and not row.hidden:
        raise Refusal(_("There is already a point with this statement."))
    if row._state.adding and LibraryPoint.objects.filter(shipped="").count() >= MOST_OWN:
        raise Refusal(_("An institution may add at most %(most)s points.") % {"most": MOST_OWN})
