"""The sentences that may be shown or modelled."""

from django.db.models import F, QuerySet

from apps.accounts.models import Institution, current_institution
from apps.surveys.models import Cell

from .models import Sentence


def sentences(cells: QuerySet[Cell] | None = None) -> QuerySet[Sentence]:
    """Cleared sentences, within `cells` if given. Read `masked` from them, never their answer's text.

    Those that a rule dropped are among them: they belong in their comment, but in no summary or count.
    """
    found = Sentence.objects.filter(state=Sentence.State.CLEAR).defer("reading")
    return found if cells is None else found.filter(answer__response__cell__in=cells)


def note_redaction() -> None:
    """Call, in the same transaction, whenever a cleared sentence is withheld, flagged, masked anew or erased."""
    Institution.objects.filter(pk=current_institution().pk).update(redactions=F("redactions") + 1)


def redactions() -> int:
    return Institution.objects.filter(pk=current_institution().pk).values_list("redactions", flat=True).get()
