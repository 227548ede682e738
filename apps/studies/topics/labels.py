"""Topics' labels. A label belongs to a topic's key, which stays with it for as long as it is plainly the same topic.

A label whose topic is not found again is set aside, with that topic's key and words, until the topic comes back or
someone places or discards it. One that somebody replaced never goes back by itself.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.accounts.open_tabs import Clash, edited
from apps.nlp.engine.text import fold
from apps.nlp.engine.topics.filler import filler
from apps.nlp.engine.topics.likeness import same_topics

from ..models import AudienceModel

LONGEST_NAME = 100

Topic = dict[str, Any]


def tidy_name(text: str) -> str:
    if len(name := " ".join(text.replace("\0", "").split())) > LONGEST_NAME:
        raise Refusal(_("A name can have at most %(most)d characters.") % {"most": LONGEST_NAME})
    return name


def key_of(model: AudienceModel, number: int) -> str:
    if not 1 <= number <= len(model.topics):
        raise Refusal(_("There is no such topic."))
    return model.topics[number - 1]["key"]


def place_of(model: AudienceModel, key: str) -> int:
    for place, topic in enumerate(model.topics):
        if topic["key"] == key:
            return place
    raise Clash(
        _("Not saved: the study has been run again, and that topic is no longer among its topics. Choose one of these.")
    )


@transaction.atomic
def label(model: AudienceModel, key: str, name: str, posted: Mapping[str, Any] | None = None) -> int:
    """Returns the topic's place. `posted` is the form, if the label comes from a page."""
    model.lock()
    place, name = place_of(model, key), tidy_name(name)
    stored = model.labels[place]
    what = _("the label of topic %(number)d, now “%(label)s”") % {"number": place + 1, "label": stored}
    if edited(posted or {}, "label", typed=name, stored=stored, what=what):
        model.labels[place] = name
        model.save(update_fields=["labels"])
    return place


@transaction.atomic
def place_aside(model: AudienceModel, aside: str, key: str) -> int:
    """Give a label that was set aside to a topic. One that the topic has is set aside in its turn."""
    model.lock()
    place, name = place_of(model, key), _take(model, aside)
    if model.labels[place] not in ("", name):
        model.labels_aside.append(_aside(model.topics[place], model.labels[place]) | {"replaced": True})
    model.labels[place] = name
    model.save(update_fields=["labels", "labels_aside"])
    return place


@transaction.atomic
def discard_aside(model: AudienceModel, aside: str) -> None:
    model.lock()
    _take(model, aside)
    model.save(update_fields=["labels_aside"])


def _take(model: AudienceModel, aside: str) -> str:
    for place, entry in enumerate(model.labels_aside):
        if entry["id"] == aside:
            return model.labels_aside.pop(place)["label"]
    raise Clash(_("That label has been placed or discarded since you opened the page."))


def _aside(topic: Topic, name: str) -> Topic:
    return {"id": uuid4().hex, "key": topic["key"], "label": name, "words": topic["words"]}


def carry(model: AudienceModel, topics: list[Topic], defaults: Sequence[str]) -> None:
    """Give a locked model new topics, with the keys and labels of those that they plainly are."""
    unwanted = filler([model.language])

    def words(topic: Topic) -> dict[str, float]:
        return {word: weight for word, weight in topic["words"] if fold(word) not in unwanted}

    labels, now = list(defaults), [*map(words, topics)]
    same = same_topics([*map(words, model.topics)], now)
    for place, topic in enumerate(topics):
        topic["key"] = model.topics[same[place]]["key"] if place in same else uuid4().hex
        if place in same:
            labels[place] = model.labels[same[place]]
    waiting = [entry for entry in model.labels_aside if not entry.get("replaced")]
    found = same_topics([*map(words, waiting)], now)
    back = {place: waiting[old] for place, old in found.items() if place not in same or not labels[place]}
    for place, entry in back.items():
        labels[place] = entry["label"]
        if place not in same:
            topics[place]["key"] = entry["key"]
    lost = [place for place, name in enumerate(model.labels) if name and place not in same.values()]
    aside = [entry for entry in model.labels_aside if entry not in back.values()]
    model.labels_aside = aside + [_aside(model.topics[place], model.labels[place]) for place in lost]
    model.topics, model.labels = topics, labels
