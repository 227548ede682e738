"""What pages call the parts of a drivers model."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.nlp.review.captions import SENTIMENTS

TOPICS = {
    "exam": _("Exams"),
    "materials": _("Materials"),
    "teacher": _("The teacher"),
    "labs": _("Labs and exercises"),
    "other": _("Other matters"),
}
MOODS = {
    "worried": pgettext_lazy("mood", "Worried"),
    "sad": pgettext_lazy("mood", "Sad"),
    "amused": pgettext_lazy("mood", "Amused"),
    "satisfied": pgettext_lazy("mood", "Satisfied"),
    "indignant": pgettext_lazy("mood", "Indignant"),
}
NAMES = {
    **TOPICS,
    **MOODS,
    "affect": _("Feeling"),
    "satisfaction": _("Satisfaction"),
    "sentiment": _("Tone"),
    "emotion": _("Emotion"),
    "rating": _("Mean rating"),
    "quality": _("Quality class"),
    **SENTIMENTS,
    "joy": _("Joy"),
    "anger": _("Anger"),
    "fear": _("Fear"),
    "sadness": _("Sadness"),
}
CERTAINTY = {
    "clear": _("Very unlikely to be chance"),
    "likely": _("Probably not chance"),
    "direct": _("Seen in the ratings, but not confirmed by the full model"),
    "unclear": _("No clear link"),
}
TABLES = {
    "sentiment_by_topic": _("Tone, by topic"),
    "emotion_by_topic": _("Emotion, by topic"),
    "sentiment_by_quality": _("Tone, by the quality class of the ratings"),
    "emotion_by_quality": _("Emotion, by the quality class of the ratings"),
}
SCHEMES = {
    "path": pgettext_lazy("weighting scheme", "Path"),
    "centroid": pgettext_lazy("weighting scheme", "Centroid"),
    "factorial": pgettext_lazy("weighting scheme", "Factorial"),
}


def called(options: Mapping[str, Any]) -> dict[str, str]:
    """Every part's name, with those of an analysis's own topics."""
    own = {topic["key"]: topic["name"] for topic in options["topics"] if "name" in topic}
    return {key: str(name) for key, name in NAMES.items()} | own
