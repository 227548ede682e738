"""Labelling with experts: the sample, its categories, and how they match the topics."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.nlp.engine.topics import category_matches
from apps.nlp.sentences import used

from ..models import AudienceModel, Coding

MOST_CATEGORIES = 60
LONGEST_NAME = 100
FREQUENT_PERCENTS = (10, 5, 2, 1)


@dataclass(frozen=True)
class Triangulation:
    coded: list[category_matches.Coded]
    matches: list[category_matches.Match]


def sample(model: AudienceModel) -> QuerySet[Coding]:
    """The drawn answers that can still be read."""
    size = category_matches.sample_size(model.counts["answers"], model.sample_percent) if model.sample_percent else 0
    readable = Exists(used().filter(answer=OuterRef("answer")))
    return model.codings.filter(readable, position__lt=size).order_by("position")


def draw(model: AudienceModel, *, percent: int, frequent: int) -> None:
    """A larger sample extends a smaller one, so no coding is lost."""
    if (
        not category_matches.LEAST_SAMPLE <= percent <= category_matches.MOST_SAMPLE
        or frequent not in FREQUENT_PERCENTS
    ):
        raise Refusal(_("Choose a sample of 5 to 10%, and one of the offered shares for a frequent phrase."))
    model.sample_percent, model.frequent_percent = percent, frequent
    model.save(update_fields=["sample_percent", "frequent_percent"])


def tidy_name(text: str) -> str:
    if len(name := " ".join(text.replace("\0", "").split())) > LONGEST_NAME:
        raise Refusal(_("A name can have at most %(most)d characters.") % {"most": LONGEST_NAME})
    return name


@transaction.atomic
def add_category(model: AudienceModel, name: str) -> str:
    """The category's name, as it was first spelt. An empty name adds nothing."""
    if not (name := tidy_name(name)):
        return ""
    model.categories = _locked(model).categories
    for known in model.categories:
        if known.casefold() == name.casefold():
            return known
    if len(model.categories) >= MOST_CATEGORIES:
        raise Refusal(_("There can be at most %(most)d categories.") % {"most": MOST_CATEGORIES})
    model.categories.append(name)
    model.save(update_fields=["categories"])
    return name


@transaction.atomic
def rename_category(model: AudienceModel, old: str, new: str) -> None:
    """Another category's name merges the two. An empty name removes the category."""
    new = tidy_name(new)

    def renamed(names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (new if name == old else name for name in names))))

    model.categories = renamed(_locked(model).categories)
    model.save(update_fields=["categories"])
    for key, names in list(model.codings.filter(categories__isnull=False).values_list("pk", "categories")):
        if names and old in names:
            model.codings.filter(pk=key).update(categories=renamed(names))
    for key, names in list(model.phrases.filter(fits__isnull=False).values_list("pk", "fits")):
        if names and old in names:
            model.phrases.filter(pk=key).update(fits=renamed(names))


@transaction.atomic
def code(model: AudienceModel, choices: Mapping[str, Collection[str]]) -> None:
    """Record the categories of answers, by the answer's key. An empty list says that none applies."""
    drawn = {str(answer): key for answer, key in sample(model).values_list("answer", "pk")}
    for answer, names in choices.items():
        if answer not in drawn:
            raise Refusal(_("One of these answers is no longer in the sample. Load the page again."))
        model.codings.filter(pk=drawn[answer]).update(categories=_known(model, names))


@transaction.atomic
def judge(model: AudienceModel, choices: Mapping[str, Collection[str]]) -> None:
    """Record which categories each phrase fits, in place of what the coded answers suggest."""
    for key, text in list(model.phrases.filter(size__gt=1).values_list("pk", "text")):
        if text in choices:
            model.phrases.filter(pk=key).update(fits=_known(model, choices[text]))


@transaction.atomic
def label(model: AudienceModel, topic: int, name: str) -> None:
    model.labels = _locked(model).labels
    if not 0 <= topic < len(model.labels):
        raise Refusal(_("There is no such topic."))
    model.labels[topic] = tidy_name(name)
    model.save(update_fields=["labels"])


def triangulate(model: AudienceModel, shown: Collection[str]) -> Triangulation:
    """Every topic against every category, by the phrases that may be `shown`."""
    held, judged = defaultdict(set), {}
    for text, positions, fits in model.phrases.filter(size__gt=1).values_list("text", "sampled", "fits"):
        for position in positions:
            held[position].add(text)
        if fits is not None:
            judged[text] = fits
    rows = sample(model).filter(categories__isnull=False).values_list("position", "topic", "categories")
    coded = [
        category_matches.Coded(topic, frozenset(held[place]), frozenset(names or ())) for place, topic, names in rows
    ]
    matches = []
    for topic in model.topics:
        shares = {
            text: count / topic["answers"] for text, count in topic["bigrams"] + topic["trigrams"] if text in shown
        }
        frequent = model.frequent_percent / 100
        matches.append(category_matches.match(shares, model.categories, coded, judged=judged, frequent=frequent))
    return Triangulation(coded, matches)


def _locked(model: AudienceModel) -> AudienceModel:
    return AudienceModel.objects.select_for_update().only("categories", "labels").get(pk=model.pk)


def _known(model: AudienceModel, names: Collection[str]) -> list[str]:
    if not set(names) <= set(model.categories):
        raise Refusal(_("One of these categories does not exist, or has just been renamed. Load the page again."))
    return [name for name in model.categories if name in names]
