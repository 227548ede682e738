"""Labelling with experts: the sample, its categories, and how they match the topics.

Codings and judgements hold a category's key, so it can be renamed or merged while others have a page open.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.accounts.open_tabs import Clash, edited
from apps.nlp.engine.text import fold
from apps.nlp.engine.topics import category_matches
from apps.nlp.sentences import used

from ..models import AudienceModel, Coding
from .labels import tidy_name

MOST_CATEGORIES = 60
FREQUENT_PERCENTS = (10, 5, 2, 1)

Category = dict[str, Any]


@dataclass(frozen=True)
class Triangulation:
    coded: list[category_matches.Coded]
    matches: list[category_matches.Match]


def sample(model: AudienceModel) -> QuerySet[Coding]:
    """The answers that are drawn now, or were drawn earlier and coded, and can still be read."""
    size = category_matches.sample_size(model.counts["answers"], model.sample_percent) if model.sample_percent else 0
    readable = Exists(used().filter(answer=OuterRef("answer")))
    drawn = Q(position__lt=size) | Q(position__isnull=False, categories__isnull=False)
    return model.codings.filter(readable, drawn).order_by("position")


@transaction.atomic
def draw(model: AudienceModel, *, percent: int, frequent: int, posted: Mapping[str, Any]) -> None:
    """A larger sample extends a smaller one."""
    if (
        not category_matches.LEAST_SAMPLE <= percent <= category_matches.MOST_SAMPLE
        or frequent not in FREQUENT_PERCENTS
    ):
        raise Refusal(_("Choose a sample of 5 to 10%, and one of the offered shares for a frequent phrase."))
    model.lock()
    if edited(posted, "percent", typed=percent, stored=model.sample_percent, what=_("the size of the sample")):
        model.sample_percent = percent
    what = _("the share above which a phrase is frequent")
    if edited(posted, "frequent", typed=frequent, stored=model.frequent_percent, what=what):
        model.frequent_percent = frequent
    model.save(update_fields=["sample_percent", "frequent_percent"])


def names(model: AudienceModel) -> dict[str, str]:
    return {category["key"]: category["name"] for category in model.categories}


def current(model: AudienceModel, keys: Iterable[str]) -> list[str]:
    """The categories that these keys stand for now, without those that have been removed."""
    wanted = set(keys)
    return [one["key"] for one in model.categories if not wanted.isdisjoint([one["key"], *one["merged"]])]


def called(model: AudienceModel, name: str) -> Category | None:
    """Case and accents make no other category."""
    alike = [category for category in model.categories if fold(category["name"]) == fold(name)]
    return min(alike, key=lambda category: category["name"] != name, default=None)


@transaction.atomic
def add(model: AudienceModel, name: str) -> str:
    """The key of the category with that name, which is made if there is none."""
    if not (name := tidy_name(name)):
        raise Refusal(_("Give the category a name."))
    model.lock()
    if known := called(model, name):
        return known["key"]
    if len(model.categories) >= MOST_CATEGORIES:
        raise Refusal(_("There can be at most %(most)d categories.") % {"most": MOST_CATEGORIES})
    model.categories.append({"key": uuid4().hex, "name": name, "merged": []})
    model.save(update_fields=["categories"])
    return model.categories[-1]["key"]


@transaction.atomic
def rename(model: AudienceModel, key: str, name: str, posted: Mapping[str, Any]) -> str:
    """Says what was done. Another category's name merges the two if asked. Otherwise a label of its name follows."""
    if not (name := tidy_name(name)):
        raise Refusal(_("Give the category a name."))
    model.lock()
    category = _find(model, key)
    both = {"old": category["name"], "new": name}
    if not edited(posted, "name", typed=name, stored=both["old"], what=_("the category now called “%(old)s”") % both):
        return _("Nothing was changed.")
    if (other := called(model, name)) and other is not category:
        if "merge" not in posted:
            message = _("There is a category “%(new)s” already. To make “%(old)s” part of it for good, tick “Merge”.")
            raise Refusal(message % (both | {"new": other["name"]}))
        other["merged"] += [key, *category["merged"]]
        _drop(model, category)
        return _("“%(old)s” is now part of “%(new)s”.") % (both | {"new": other["name"]})
    category["name"] = name
    model.labels = [name if label == both["old"] else label for label in model.labels]
    model.save(update_fields=["categories", "labels"])
    return _("“%(old)s” is now called “%(new)s”.") % both


@transaction.atomic
def remove(model: AudienceModel, key: str, posted: Mapping[str, Any]) -> str:
    """Says what was done."""
    model.lock()
    category = _find(model, key)
    edited(
        posted,
        "name",
        typed=None,
        stored=category["name"],
        what=_("the category now called “%(old)s”") % {"old": category["name"]},
    )
    _drop(model, category)
    return _("“%(name)s” has been removed. Answers that had no other category wait to be coded again.") % category


def _find(model: AudienceModel, key: str) -> Category:
    for category in model.categories:
        if category["key"] == key:
            return category
    raise Clash(_("That category has been merged or removed since you opened the page."))


def _drop(model: AudienceModel, category: Category) -> None:
    """Nobody said that no category fits what had only this one, so that is undecided again."""
    model.categories.remove(category)
    model.save(update_fields=["categories"])
    for rows, field in ((model.codings, "categories"), (model.phrases, "fits")):
        for row, keys in list(rows.filter(**{f"{field}__isnull": False}).values_list("pk", field)):
            if category["key"] in keys:
                rows.filter(pk=row).update(**{field: current(model, keys) or None})


def triangulate(model: AudienceModel, shown: Collection[str]) -> Triangulation:
    """Every topic against every category's key, by the phrases that may be `shown`."""
    held, judged = defaultdict(set), {}
    for text, positions, fits in model.phrases.filter(size__gt=1).values_list("text", "sampled", "fits"):
        for position in positions:
            held[position].add(text)
        if fits is not None:
            judged[text] = fits
    rows = sample(model).filter(categories__isnull=False).values_list("position", "topic", "categories")
    coded = [
        category_matches.Coded(topic, frozenset(held[place]), frozenset(keys or ()))
        for place, topic, keys in rows
        if place is not None and topic is not None
    ]
    matches = []
    for topic in model.topics:
        shares = {
            text: count / topic["answers"] for text, count in topic["bigrams"] + topic["trigrams"] if text in shown
        }
        frequent = model.frequent_percent / 100
        matches.append(category_matches.match(shares, [*names(model)], coded, judged=judged, frequent=frequent))
    return Triangulation(coded, matches)
