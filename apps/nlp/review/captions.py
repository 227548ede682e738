"""The engine's codes in the reviewer's words."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

ALERTS = {
    "abuse": gettext_lazy("May be abusive"),
    "discrimination": gettext_lazy("May be discriminatory, or report discrimination"),
    "harassment": gettext_lazy("May report harassment"),
    "distress": gettext_lazy("The student may be in distress"),
    "self_identification": gettext_lazy("The student may be recognisable"),
}
SEVERITIES = {
    "urgent": pgettext_lazy("alert", "Urgent"),
    "serious": pgettext_lazy("alert", "Serious"),
    "mild": pgettext_lazy("alert", "Mild"),
}
REASONS = {
    "identifying": gettext_lazy("Identifies a student"),
    "abusive": gettext_lazy("Abusive"),
    "sensitive": gettext_lazy("Sensitive, handled elsewhere"),
    "misfiled": gettext_lazy("About another module"),
}
PARTS_OF_SPEECH = {
    "NOUN": gettext_lazy("noun"),
    "PROPN": gettext_lazy("proper noun"),
    "VERB": gettext_lazy("verb"),
    "ADJ": gettext_lazy("adjective"),
    "ADV": gettext_lazy("adverb"),
    "AUX": gettext_lazy("auxiliary verb"),
    "PRON": gettext_lazy("pronoun"),
    "DET": gettext_lazy("article"),
    "ADP": gettext_lazy("preposition"),
    "CCONJ": gettext_lazy("conjunction"),
    "SCONJ": gettext_lazy("subordinating conjunction"),
    "NUM": gettext_lazy("numeral"),
    "PART": gettext_lazy("particle"),
    "INTJ": gettext_lazy("interjection"),
    "SYM": gettext_lazy("symbol"),
    "X": gettext_lazy("foreign or unknown word"),
}
SENTIMENTS = {
    "positive": gettext_lazy("Positive"),
    "neutral": gettext_lazy("Neutral"),
    "negative": gettext_lazy("Negative"),
}
FATES = {
    "kept": gettext_lazy("Used"),
    "stop_word": gettext_lazy("Left out: a stop word"),
    "exclude_lemma": gettext_lazy("Left out: excluded"),
    "pos": gettext_lazy("Left out: its part of speech is not kept"),
    "other": gettext_lazy("Left out: replaced, too short, or a form of a stop word"),
}
HEADS = {
    "sentiment": gettext_lazy("Tone"),
    "suggestion": gettext_lazy("Suggestion"),
    "non_answer": gettext_lazy("Non-answer"),
    "points": gettext_lazy("Points made"),
}


def dropped(rule: str) -> str:
    name, _colon, detail = rule.partition(":")
    return {
        "masking_failed": _("Its names could not be masked"),
        "no_words": _("It has no words"),
        "non_answer": _("It matches the non-answer “%(detail)s”"),
        "language": _("Its language (%(detail)s) is not kept"),
        "least_words": _("It has fewer than %(detail)s words"),
        "least_characters": _("It has fewer than %(detail)s characters"),
        "says_nothing": _("It seems to say nothing"),
        "marked_non_answer": _("A reviewer marked it as a non-answer"),
    }[name] % {"detail": detail}
