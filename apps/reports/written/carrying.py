"""Applying what the unit decided earlier to a text that has been written again."""

from apps.accounts.digests import digest

from ..documents import rulings
from ..documents.written_text import SENTENCES_A_POINT
from ..models import Ruling, Writing
from . import likeness


def carry_over(writing: Writing) -> None:
    """Tie each statement to the ruling on the one that it succeeds. It counts as checked only if that still holds."""
    ruled = rulings.of(writing.subject)
    earlier = [ruling for ruling in ruled.values() if ruling.section == writing.section]
    known = list(map(likeness.of_ruling, earlier))
    for statements in likeness.lists(writing):
        new = [likeness.of_statement(writing, statement) for statement in statements]
        for here, there in likeness.pair(new, known).items():
            ruling = earlier[there]
            if ruling.state != Ruling.State.ACCEPTED:
                holds = ruling.state == Ruling.State.REMOVED
            else:
                holds = _basis_holds(ruling, writing) if ruling.wording else new[here].said <= known[there].said
            statements[here] |= {"ruling": ruling.pk.hex, "checked": holds}
    rulings.store(writing, ruled)


def text_of(basis: list[str]) -> str:
    """A digest of some sentences as they stand."""
    texts = rulings.cleared_texts(basis)
    return digest([texts.get(key) for key in basis])


def _basis_holds(ruling: Ruling, writing: Writing) -> bool:
    """Whether the sentences behind a rewording read as they did, and still make its points."""
    if text_of(ruling.basis) != ruling.texts:
        return False
    themes = [theme for theme in writing.themes if theme["point"] in ruling.points]
    # A programme has more sentences than the model is sent, and another module's may have taken their place.
    crowded = writing.subject != ruling.subject and any(len(one["sentences"]) == SENTENCES_A_POINT for one in themes)
    read = {key for theme in themes for key in theme["sentences"]}
    return len(themes) == len(ruling.points) and (crowded or read.issuperset(ruling.cited))
