"""A document's comments, made ready for the page: its questions' summaries, its aspects, and what is left to read."""

from collections.abc import Iterable, Mapping

from ..charts import shapes
from ..charts.shapes import diverging
from ..documents.format import label, points_of, synopsis
from ..documents.material import Document
from ..notation import question, sentiment
from . import point_parts
from .point_parts import Printed

THEMES_SHOWN = 12
# So many further comments stand open on the page, and so many are printed with it.
FEW, MOST_PRINTED = 8, 60
SIDES = (("negative", 0.0), ("neutral", 0.5), ("positive", 1.0))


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


def sections(document: Document, language: str, printed: Printed) -> list[Document]:
    """Those that have a summary and, where nothing else may be shown, those that have only counts."""
    totals = {point["point"]: point["students"] for point in points_of(document) if point["point"]}
    shown = []
    for place, section in enumerate(document["sections"]):
        if section["mode"] != "summary" and not document["too_few"]:
            continue
        themes = [
            theme
            | {"label": label(theme, language), "address": point_parts.address(theme, str(place), at)}
            | {"of": totals.get(theme["point"])}
            for at, theme in enumerate(section["themes"][:THEMES_SHOWN])
        ]
        printed.add(ref for theme in themes if theme["stance"] == "note" for ref in theme["label_refs"])
        shown.append(
            section
            | {
                "question": question(section),
                "summary": synopsis(document, section, language),
                "written": _written(document, section["written"]),
                "themes": themes,
                "more_themes": max(len(section["themes"]) - THEMES_SHOWN, 0),
                "quotes": sentences(document, printed.fresh(quote["ref"] for quote in section["quotes"])),
            }
        )
    return shown


def uncovered(document: Document) -> list[tuple[Document, list[int]]]:
    """The comments that say something and make none of the listed points, each with its section."""
    covered = {ref for point in points_of(document) for ref in point["refs"]}
    return [(section, refs) for section, refs in _comments(document) if covered.isdisjoint(refs)]


def _comments(document: Document) -> list[tuple[Document, list[int]]]:
    every = ((section, refs) for section in document["sections"] for refs in section["comments"])
    return [(section, refs) for section, refs in every if any(document["sentences"][ref]["used"] for ref in refs)]


def rest(document: Document, printed: Printed) -> Document:
    """The comments that no point covers and, under a question that few answered, all that the page lacks."""
    left = {refs[0] for _section, refs in uncovered(document)}
    found = [
        (section, refs)
        for section, refs in _comments(document)
        if (refs[0] in left or section["mode"] == "comments") and not all(ref in printed for ref in refs)
    ]
    printed.add(ref for _section, refs in found[:MOST_PRINTED] for ref in refs)
    rows = [{"question": question(one), "sentences": sentences(document, refs)} for one, refs in found[:MOST_PRINTED]]
    return {"comments": rows, "more": len(found) - len(rows), "open": len(found) <= FEW or not points_of(document)}


def _written(document: Document, written: Document | None) -> Document | None:
    if not written or written["status"] != "written":
        return written
    statements = [item | {"sources": sentences(document, item["refs"])} for item in written["statements"]]
    overall = [item for item in statements if item["theme"] is None]
    return written | {"overall": overall, "by_theme": [item for item in statements if item["theme"] is not None]}


def aspects(document: Document) -> list[Document]:
    most = max((aspect["students"] for aspect in document["aspects"]), default=1)
    shown = []
    for aspect in document["aspects"]:
        # A report from before there were points has only its sentences' tones.
        if aspect["praised"] is None:
            lean = (aspect["sentiment"]["positive"] - aspect["sentiment"]["negative"]) / aspect["mentions"]
        else:
            lean = (aspect["praised"] - aspect["criticised"]) / aspect["students"]
        bubble = shapes.bubble(aspect["students"], most, (1 + lean) / 2)
        shown.append(aspect | {"bubble": bubble, "summary": sentences(document, aspect["summary"])})
    return shown
