"""Words of a rewording that may tell its readers what their own report does not."""

import re

from apps.nlp.sentences import cleared
from apps.surveys import naming
from apps.surveys.models import Tutor

from ..documents.format import points_of
from ..documents.rulings import stems
from .copies import Claim, Texts, sentences_of


def borrowed(texts: Texts, claim: Claim, wording: str) -> list[str]:
    """Its content words that stand only in sentences which some of its readers do not get."""
    found: set[str] = set()
    for report in claim.outward:
        own = sentences_of(report)
        models = [one.statement["text"] for one in claim.said if report in one.copy.coming]
        labels = [point["label"] for point in points_of(report.document)]
        new = stems([wording]) - stems([*own.values(), *models, *labels])
        hidden = [key for key, text in texts.sentences.items() if new & stems([text])]
        for forms in cleared().filter(pk__in=hidden).values_list("forms", flat=True):
            found |= new & stems(forms)
    return list(dict.fromkeys(word for word in re.findall(r"\w+", wording) if stems([word]) & found))


def named(texts: Texts, claim: Claim, wording: str) -> list[str]:
    """The subject's tutors whom it may name, if it is read outside the unit."""
    teaching = Tutor.objects.filter(teachings__class_group__offering__cells__reports=texts.home).distinct()
    tutors = {tutor.pk.hex: tutor for tutor in teaching} if claim.outward else {}
    found = naming.candidates([wording], {key: tutor.spellings for key, tutor in tutors.items()})
    return sorted({tutors[one.tutor].name for one in found.get(wording, ())})
