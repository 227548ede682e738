"""Taking withheld and erased text out of a frozen document. Its numbers stay as they were."""

from collections.abc import Sequence

from .format import synopsis
from .material import Document


def redact(document: Document, texts: Sequence[str | None]) -> bool:
    """`texts` holds each sentence's cleared text as it is now, or None. Says whether the document changed."""
    sentences = document["sentences"]
    touched = {ref for ref, entry in enumerate(sentences) if entry and entry["text"] != texts[ref]}
    if not touched:
        return False
    for ref in touched:
        sentences[ref] = sentences[ref] | {"text": texts[ref]} if texts[ref] else None

    def remaining(refs: list[int]) -> list[int]:
        return [ref for ref in refs if sentences[ref]]

    def themes(before: list[Document]) -> list[Document]:
        # A label stands only while a sentence that holds its words stands unchanged.
        kept = ((theme, [ref for ref in theme["label_refs"] if ref not in touched]) for theme in before)
        return [theme | {"refs": remaining(theme["refs"]), "label_refs": refs} for theme, refs in kept if refs]

    document["keep"], document["change"] = themes(document["keep"]), themes(document["change"])
    for aspect in document["aspects"]:
        aspect["summary"] = remaining(aspect["summary"])
    for section in document["sections"]:
        quoted = remaining([quote["ref"] for quote in section["quotes"]])
        section["quotes"] = [{"text": sentences[ref]["text"], "ref": ref} for ref in quoted]
        section["comments"] = [refs for comment in section["comments"] if (refs := remaining(comment))]
        section["themes"] = themes(section["themes"])
        section["summary"] = synopsis(section, document["language"])
        # The model read more than it cited, so its whole text goes if any sentence that it was sent does.
        if section["written"] and touched.intersection(section["written"].get("read", ())):
            section["written"] = {"status": "withdrawn"}
    return True
