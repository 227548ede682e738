"""What each try at learning came to, in words."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from ..engine.labels.refit import LEAST_LABELS, LEAST_TESTED
from ..models import FittedHeads
from . import captions


def lacking(fitted: FittedHeads) -> Iterator[tuple[object, str]]:
    """Each kind of label that could not be tried, with the limit that it missed."""
    for head, name in captions.HEADS.items():
        if head in fitted.shortfalls:
            yield name, _in_words(fitted.shortfalls[head])


def _in_words(shortfall: dict[str, Any]) -> str:
    return {
        "labels": _("Usable labels: %(labels)d. It takes %(least_labels)d."),
        "trained_on": _(
            "Usable labels: %(labels)d, which is enough. Left to learn from once some students’ were kept aside: "
            "%(trained_on)d. It takes %(least)d, so correct the sentences of more students."
        ),
        "tested_on": _(
            "Usable labels: %(labels)d, which is enough. Kept aside for the test: %(tested_on)d. It takes %(least)d, "
            "so correct differently worded sentences of more students."
        ),
        "variety": _(
            "Usable labels: %(labels)d, which is enough. But the %(tested_on)d that were kept aside for the test all "
            "have the same label. Correct some sentences to another."
        ),
    }[shortfall["lacks"]] % (shortfall | {"least_labels": LEAST_LABELS, "least": LEAST_TESTED})
