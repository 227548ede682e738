"""Checking the entries of a JSON file that a person wrote, such as a codebook."""

from collections.abc import Sequence
from typing import Any

from .records import EngineError


def given(entry: object, where: str, fields: Sequence[str], example: str) -> dict[str, Any]:
    """The entry's fields, without those that are null."""
    if not isinstance(entry, dict):
        raise EngineError(f"{where} must be an object such as {example}.")
    if unknown := [key for key in entry if key not in fields]:
        raise EngineError(f"{where} has the unknown field {str(unknown[0])[:40]!r}. Use {', '.join(fields)}.")
    return {key: value for key, value in entry.items() if value is not None}


def text(value: object, what: str, longest: int) -> str:
    if not isinstance(value, str) or any("\ud800" <= letter <= "\udfff" or letter == "\0" for letter in value):
        raise EngineError(f"{what} must be text.")
    if len(value) > longest:
        raise EngineError(f"{what} is longer than {longest:,} characters.")
    return " ".join(value.split())


def texts(values: object, what: str, most: int, longest: int) -> tuple[str, ...]:
    """Without the empty and the repeated ones."""
    if not isinstance(values, list):
        raise EngineError(f"{what} must be a list of texts.")
    if len(values) > most:
        raise EngineError(f"{what} number more than {most:,}.")
    return tuple(dict.fromkeys(own for value in values if (own := text(value, f"{what}: each", longest))))


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise EngineError(f"{what} must be true or false.")
    return value
