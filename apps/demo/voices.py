"""How students type: plainly, as bullets or lines, in capitals, without accents or in Latin letters."""

import unicodedata
from collections.abc import Sequence
from random import Random

# How students type, in 100.
VOICES = {"plain": 66, "bullets": 9, "lines": 8, "unaccented": 10, "capitals": 5, "latin": 2}
LATIN_LETTERS = str.maketrans(
    dict(zip("αβγδεζηικλμνοπρσςτυφχω;", "avgdeziiklmnoprsstyfxw?", strict=True)) | {"θ": "th", "ξ": "ks", "ψ": "ps"}
)


def choose_voice(rng: Random) -> str:
    return rng.choices(list(VOICES), list(VOICES.values()))[0]


def type_out(sentences: Sequence[str], voice: str) -> str:
    """One answer, as a student with this voice would type it."""
    if voice == "bullets" and len(sentences) > 1:
        return "\n".join(f"- {sentence.rstrip('.')}" for sentence in sentences)
    if voice == "lines":
        return "\n".join(sentence.removesuffix(".") or sentence for sentence in sentences)
    text = "".join(sentence + (" " if sentence[-1] in ".!?;" else "\n") for sentence in sentences).strip()
    if voice == "capitals":
        return _unaccented(text).upper()
    if voice == "unaccented":
        return _unaccented(text).lower()
    if voice == "latin":
        return _unaccented(text).lower().replace("ου", "ou").translate(LATIN_LETTERS)
    return text


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace("\N{COMBINING ACUTE ACCENT}", ""))
