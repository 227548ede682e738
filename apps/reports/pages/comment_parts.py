"""A document's comments, made ready for the page: its themes and aspects, and the table of all of them."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from apps.nlp.engine.text import fold

from ..charts import shapes
from ..charts.shapes import diverging
from ..documents.format import synopsis
from ..documents.material import Document
from ..notation import question, sentiment

THEMES_SHOWN = 12
SIDES = (("negative", 0.0), ("neutral", 0.5), ("positive", 1.0))
QUOTABLE = range(30, 240)


def sentences(document: Document, refs: Iterable[int]) -> list[Document]:
    return [document["sentences"][ref] | {"ref": ref} for ref in refs]


def split(counts: Mapping[str, int], width: int = 600) -> Document:
    total = sum(counts.values())
    parts = [
        {"name": name, "n": counts[name], "share": counts[name] / (total or 1), "swatch": shapes.swatch(diverging(at))}
        for name, at in SIDES
    ]
    label = "; ".join(f"{sentiment(name)}: {counts[name]}" for name, _at in SIDES)
    bar = shapes.bar([counts[name] for name, _at in SIDES], [diverging(at) for _name, at in SIDES], label, width)
    return {"parts": parts, "bar": bar}


def themes(document: Document, listed: list[Document], name: str) -> list[Document]:
    """Each with its address in the table of comments, and a sentence to quote. A point's first is its plainest."""
    shown = []
    for place, theme in enumerate(listed):
        members = sentences(document, theme["refs"][: 1 if theme.get("point") else 8])
        example = next((member for member in members if len(member["text"]) in QUOTABLE), members[0])
        shown.append(theme | {"address": f"{name}-{place}", "example": example})
    return shown


def sections(document: Document, language: str) -> list[Document]:
    shown = []
    for place, section in enumerate(document["sections"]):
        comments = [sentences(document, refs) for refs in section["comments"] if section["mode"] == "comments"]
        shown.append(
            section
            | {
                "place": place,
                "question": question(section),
                "summary": synopsis(document, section, language),
                "written": _written(document, section["written"]),
                "themes": themes(document, section["themes"][:THEMES_SHOWN], str(place)),
                "more_themes": max(len(section["themes"]) - THEMES_SHOWN, 0),
                "quotes": sentences(document, (quote["ref"] for quote in section["quotes"])),
                "comments": [comment for comment in comments if any(sentence["used"] for sentence in comment)],
            }
        )
    return shown


def _written(document: Document, written: Document | None) -> Document | None:
    if not written or written["status"] != "written":
        return written
    statements = [item | {"sources": sentences(document, item["refs"])} for item in written["statements"]]
    overall = [item for item in statements if item["theme"] is None]
    return written | {"overall": overall, "by_theme": [item for item in statements if item["theme"] is not None]}


def aspects(document: Document) -> list[Document]:
    most = max((aspect["mentions"] for aspect in document["aspects"]), default=1)
    shown = []
    for aspect in document["aspects"]:
        counts = aspect["sentiment"]
        goodness = (counts["positive"] + counts["neutral"] / 2) / aspect["mentions"]
        tone = _("mostly positive") if goodness > 0.6 else _("mostly negative") if goodness < 0.4 else _("mixed")
        bubble = shapes.bubble(aspect["mentions"], most, goodness)
        shown.append(aspect | {"bubble": bubble, "tone": tone, "summary": sentences(document, aspect["summary"])})
    return shown


def theme_at(document: Document, address: str) -> Document | None:
    lists = {"keep": document["keep"], "change": document["change"]}
    lists |= {str(place): section["themes"] for place, section in enumerate(document["sections"])}
    addresses = {f"{name}-{place}": theme for name, own in lists.items() for place, theme in enumerate(own)}
    return addresses.get(address)


def table(document: Document, wanted: Mapping[str, str]) -> list[dict[str, Any]]:
    """The comments that hold a sentence which meets every filter, with those sentences marked."""
    theme = theme_at(document, wanted.get("theme", ""))
    members = set(theme["refs"]) if theme else None
    words = fold(wanted.get("q", "")[:200]).split()
    aspect, tone = wanted.get("aspect"), wanted.get("sentiment")
    narrowed = bool(theme or words or aspect or tone)

    def matches(sentence: Document) -> bool:
        return (
            (members is None or sentence["ref"] in members)
            and (not aspect or (sentence["used"] and aspect in sentence["aspects"]))
            and (not tone or (sentence["used"] and _is(sentence, tone)))
            and (not words or all(word in fold(sentence["text"]) for word in words))
        )

    if document["every_comment"]:
        chosen = (s for p, s in enumerate(document["sections"]) if wanted.get("question", "") in ("", str(p)))
        comments = [(question(section), refs) for section in chosen for refs in section["comments"]]
    else:
        comments = [("", [ref]) for ref, entry in enumerate(document["sentences"]) if entry]
    rows = []
    for asked, refs in comments:
        own = [sentence | {"marked": narrowed and matches(sentence)} for sentence in sentences(document, refs)]
        if not narrowed or any(sentence["marked"] for sentence in own):
            named = [sentence for sentence in own if sentence["used"] and (sentence["marked"] or not narrowed)]
            rows.append(
                {
                    "question": asked,
                    "sentences": own,
                    "sentiments": sorted({sentence["sentiment"] for sentence in named}),
                    "aspects": sorted({name for sentence in named for name in sentence["aspects"]}),
                }
            )
    return rows


def _is(sentence: Document, tone: str) -> bool:
    return sentence["suggestion"] if tone == "suggestion" else sentence["sentiment"] == tone
