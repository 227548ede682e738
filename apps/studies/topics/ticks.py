"""Saving the categories that people tick for answers and phrases, while others may be ticking too.

A page sends the keys that it showed, not a digest of them, since a category may have been merged meanwhile. Only what
the person changed is written, and a row that cannot be saved does not hold up the rest.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.accounts.open_tabs import Clash

from .. import evidence
from ..models import AudienceModel
from . import categories

# Ticked like a category, to say that an answer was read and has none.
NO_CATEGORY = "none"
QUOTED_CHARACTERS = 50


@dataclass(frozen=True)
class Ticks:
    """`new` is the name of a further category, which may not exist yet."""

    shown: frozenset[str]
    ticked: frozenset[str]
    new: str = ""

    @property
    def changed(self) -> bool:
        return self.ticked != self.shown or bool(self.new)


@dataclass
class Saved:
    rows: int = 0
    refusals: list[str] = field(default_factory=list)


def of_answer(keys: Collection[str] | None) -> list[str]:
    """The boxes that stand for an answer's stored categories."""
    return [] if keys is None else [*keys] or [NO_CATEGORY]


@transaction.atomic
def code(model: AudienceModel, answers: Mapping[str, Ticks]) -> Saved:
    """By the answer's key. One that is left with no tick waits to be coded again."""
    model.lock()
    rows = {str(answer): key for answer, key in model.codings.values_list("answer", "pk")}
    saved = Saved()
    for answer, ticks in answers.items():
        if not ticks.changed:
            continue
        if answer not in rows:
            saved.refusals.append(
                _("One answer was not saved, because it has left the sample since you opened the page.")
            )
            continue
        row = model.codings.filter(pk=rows[answer])
        try:
            ticked = _ticked(model, ticks)
            if NO_CATEGORY in ticked and len(ticked) > 1:
                # Of two ticks that contradict each other, the newer counts.
                only_none = ticked - _current(model, ticks.shown) == {NO_CATEGORY}
                ticked = {NO_CATEGORY} if only_none else ticked - {NO_CATEGORY}
            if _to_write(model, ticks, ticked, set(of_answer(row.get().categories))):
                saved.rows += row.update(categories=categories.current(model, ticked) if ticked else None)
        except Refusal as refusal:
            saved.refusals.append(_not_saved(evidence.texts([answer])[0], refusal))
    return saved


@transaction.atomic
def judge(model: AudienceModel, phrases: Mapping[str, Ticks]) -> Saved:
    """By the phrase's key. Its ticks then count in place of what the coded answers suggest."""
    model.lock()
    rows = {str(row.pk): row for row in model.phrases.filter(size__gt=1).only("text", "fits", "witnesses", "model")}
    saved = Saved()
    for key, ticks in phrases.items():
        if not ticks.changed:
            continue
        if not (row := rows.get(key)):
            saved.refusals.append(
                _("One phrase was not saved, because it has left the study since you opened the page.")
            )
            continue
        try:
            ticked = _ticked(model, ticks)
            # A suggestion that has changed since is nobody's decision.
            if row.fits is None or _to_write(model, ticks, ticked, set(row.fits)):
                saved.rows += model.phrases.filter(pk=key).update(fits=categories.current(model, ticked))
        except Refusal as refusal:
            saved.refusals.append(_not_saved("".join(evidence.attested([(row.text, row.witnesses)])), refusal))
    return saved


def _current(model: AudienceModel, keys: frozenset[str]) -> set[str]:
    return {*categories.current(model, keys), *keys & {NO_CATEGORY}}


def _ticked(model: AudienceModel, ticks: Ticks) -> set[str]:
    if not all(_current(model, frozenset([key])) for key in ticks.ticked - ticks.shown):
        raise Clash(_("A category that you ticked has been removed since you opened the page."))
    return _current(model, ticks.ticked) | ({categories.add(model, ticks.new)} if ticks.new else set())


def _to_write(model: AudienceModel, ticks: Ticks, ticked: set[str], stored: set[str]) -> bool:
    shown = _current(model, ticks.shown)
    if ticked in (shown, stored):
        return False
    if stored != shown:
        names = categories.names(model) | {NO_CATEGORY: _("No category")}
        theirs, yours = (
            ", ".join(names[key] for key in names if key in keys) or _("no tick") for keys in (stored, ticked)
        )
        message = _(
            "It was changed after you opened the page, to: %(theirs)s. You chose: %(yours)s. "
            "Tick what it should have, and save again."
        )
        raise Clash(message % {"theirs": theirs, "yours": yours})
    return True


def _not_saved(text: str, refusal: Refusal) -> str:
    quoted = Truncator(text).chars(QUOTED_CHARACTERS) or "…"
    return _("“%(text)s” was not saved. %(reason)s") % {"text": quoted, "reason": refusal}
