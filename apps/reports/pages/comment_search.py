"""Finding a document's comments by point, theme, aspect, tone and words."""

from collections.abc import Mapping

from apps.accounts.search import has_all

from ..documents.format import points_of
from ..documents.material import Document
from ..notation import question
from .comment_parts import sentences, uncovered

# Of a longer comment, the sentences that were asked for are shown, and the whole is one step away.
LONG = 400


def theme_of(document: Document, wanted: Mapping[str, str]) -> Document | None:
    if wanted.get("point"):
        return next((point for point in points_of(document) if point["point"] == wanted["point"]), None)
    lists = {"keep": document["keep"], "change": document["change"]}
    lists |= {str(place): section["themes"] for place, section in enumerate(document["sections"])}
    addresses = {f"{name}-{place}": theme for name, own in lists.items() for place, theme in enumerate(own)}
    return addresses.get(wanted.get("theme", ""))


def found(document: Document, wanted: Mapping[str, str]) -> list[Document]:
    """The comments that hold a sentence which meets every filter. In those sentences, `clauses` is what to mark."""
    theme, words = theme_of(document, wanted), wanted.get("q", "")[:200].strip()
    ranks = {ref: rank for rank, ref in enumerate(theme["refs"])} if theme else {}
    aspect, tone = wanted.get("aspect"), wanted.get("sentiment")
    narrowed = bool(theme or words or aspect or tone)

    def clauses(sentence: Document) -> list[list[int]]:
        meets = (
            narrowed
            and (not theme or sentence["ref"] in ranks)
            and (not aspect or (sentence["used"] and aspect in sentence["aspects"]))
            and (not tone or (sentence["used"] and _is(sentence, tone)))
            and has_all(sentence["text"], words)
        )
        return [sentence["points"].get(theme and theme["point"], [0, len(sentence["text"])])] if meets else []

    rows = []
    for section, refs in _comments(document, wanted):
        own = [sentence | {"clauses": clauses(sentence)} for sentence in sentences(document, refs)]
        if chosen := [sentence for sentence in own if sentence["clauses"] or not narrowed]:
            said = [sentence for sentence in chosen if sentence["used"]]
            rows.append(
                {
                    "question": question(section) if section else "",
                    "sentences": own,
                    "chosen": chosen,
                    "long": len(chosen) < len(own) and sum(len(sentence["text"]) for sentence in own) > LONG,
                    "sentiments": sorted({sentence["sentiment"] for sentence in said}),
                    "aspects": sorted({name for sentence in said for name in sentence["aspects"]}),
                }
            )
    return sorted(rows, key=lambda row: min(ranks.get(sentence["ref"], 0) for sentence in row["chosen"]))


def _comments(document: Document, wanted: Mapping[str, str]) -> list[tuple[Document, list[int]]]:
    if not document["every_comment"]:
        return [({}, [ref]) for ref, entry in enumerate(document["sentences"]) if entry]
    every = [(section, refs) for section in document["sections"] for refs in section["comments"]]
    asked = [s for place, s in enumerate(document["sections"]) if wanted.get("question", "") in ("", str(place))]
    chosen = uncovered(document) if wanted.get("uncovered") else every
    return [(section, refs) for section, refs in chosen if any(section is one for one in asked)]


def _is(sentence: Document, tone: str) -> bool:
    return sentence["suggestion"] if tone == "suggestion" else sentence["sentiment"] == tone
