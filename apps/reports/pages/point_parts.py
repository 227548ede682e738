"""A document's points, made ready for the page: each in the reader's language, with one sentence."""

from collections.abc import Iterable

from apps.nlp.engine.text import has_words

from ..documents.format import label
from ..documents.material import Document

# So many of each side stand on the first screen, and so many have a sentence.
LEADING, QUOTED = 3, 12
# Of a longer sentence, the first screen has room only for the clause that makes the point.
LONGEST, LONGEST_CLAUSE = 150, 220


class Printed:
    """The sentences that a page has shown so far, so that it shows none again."""

    def __init__(self, document: Document) -> None:
        self._sentences = document["sentences"]
        self._texts: set[str] = set()
        # Those of which it has shown only a clause.
        self.in_part: set[int] = set()

    def __contains__(self, ref: int) -> bool:
        return self._sentences[ref]["text"] in self._texts

    def add(self, refs: Iterable[int]) -> None:
        self._texts.update(self._sentences[ref]["text"] for ref in refs)

    def fresh(self, refs: Iterable[int]) -> list[int]:
        """Those that are not shown yet, which from now on are."""
        found = []
        for ref in refs:
            if ref not in self:
                self.add([ref])
                found.append(ref)
        return found


def _clause(text: str, start: int, end: int) -> str:
    if end - start > LONGEST_CLAUSE:
        end = max(text.rfind(" ", start, start + LONGEST_CLAUSE), start + LONGEST)
    before, after = ("…" * has_words(rest) for rest in (text[:start], text[end:]))
    return before + text[start:end] + after


def example(document: Document, theme: Document, printed: Printed) -> Document:
    """Its plainest sentence that the page does not have yet, marked if other clauses make other points."""
    ref = min(theme["refs"], key=lambda ref: (ref in printed, ref in printed.in_part))
    sentence = document["sentences"][ref]
    clause = sentence["points"].get(theme["point"], [0, len(sentence["text"])])
    if ref in printed or len(sentence["text"]) > LONGEST:
        shown = _clause(sentence["text"], *clause)
        if shown != sentence["text"]:
            printed.in_part.add(ref)
            return sentence | {"text": shown, "clauses": []}
    printed.add([ref])
    return sentence | {"clauses": [clause] if any(other != clause for other in sentence["points"].values()) else []}


def address(theme: Document, name: str, place: int) -> str:
    """The query that opens its sentences."""
    return f"point={theme['point']}" if theme["point"] else f"theme={name}-{place}"


def sides(document: Document, language: str, printed: Printed, since: Document | None) -> dict[str, Document]:
    """What to keep and to change, each as its `leading` points and `more`."""
    changes = (since or {}).get("points") or {}
    fates = {point["point"]: point | {"fate": fate} for fate, own in changes.items() for point in own}
    listed = {
        name: [
            theme
            | {
                "label": label(theme, language),
                "address": address(theme, name, place),
                "since": fates.get(theme["point"]),
            }
            for place, theme in enumerate(document[name])
        ]
        for name in ("keep", "change")
    }
    for place in range(QUOTED):
        for own in listed.values():
            for point in own[place : place + 1]:
                point["example"] = example(document, point, printed)
    return {name: {"leading": own[:LEADING], "more": own[LEADING:]} for name, own in listed.items()}


def changes(since: Document | None, language: str) -> list[Document]:
    """The points that came, stayed and went. The largest complaint is among the leading ones, however much praise."""
    found = []
    for fate, points in ((since or {}).get("points") or {}).items():
        own = [point | {"label": label(point, language)} for point in points]
        complaint = next((point for point in own if point["stance"] == "change" and not point["overall"]), None)
        leading = own[:LEADING] if complaint in (None, *own[:LEADING]) else [*own[: LEADING - 1], complaint]
        found += [{"fate": fate, "leading": leading, "more": [one for one in own if one not in leading]}] if own else []
    return found
