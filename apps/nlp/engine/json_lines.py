"""The JSON Lines that commands read and write."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from .records import PURPOSES, Answer, EngineError, Person
from .text import encodable

LONGEST_LINE = 50_000_000
LONGEST_TEXT = 100_000
MOST_TUTORS = 200
LONGEST_NAME = 200
LINE_BREAK = re.compile(r"[\x85\u2028\u2029]")
LANGUAGE = re.compile(r"([A-Za-z]{2,3})(?:[-_][A-Za-z0-9]{2,8}){0,2}")


def objects(stream: IO[bytes]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Blank lines are skipped."""
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), b""), 1):
        if len(line) > LONGEST_LINE:
            raise EngineError(f"Line {number} is longer than {LONGEST_LINE // 1_000_000} MB.")
        try:
            decoded = line.decode("utf-8-sig")
            if not decoded.strip():
                continue
            data = json.loads(decoded)
        except UnicodeDecodeError:
            raise EngineError(f"Line {number} is not UTF-8. Save the input as UTF-8.") from None
        except (ValueError, RecursionError):
            raise EngineError(f"Line {number} is not JSON. Give one JSON object a line.") from None
        if not isinstance(data, dict):
            raise EngineError(f"Line {number} is not a JSON object. Give one a line, in braces.")
        yield number, data


def text(value: object, number: int, field: str = '"text"') -> str:
    if not isinstance(value, str):
        raise EngineError(f"Line {number}: {field} must be given, as a string.")
    if len(value) > LONGEST_TEXT:
        raise EngineError(f"Line {number}: {field} is longer than {LONGEST_TEXT:,} characters.")
    return encodable(value)


def language(data: dict[str, Any], number: int) -> str | None:
    value = data.get("language")
    if value is None or value == "":
        return None
    if not isinstance(value, str) or not (match := LANGUAGE.fullmatch(value)):
        raise EngineError(f'Line {number}: "language" must be an ISO code such as "el", or be left out.')
    return match[1].lower()


def purpose(data: dict[str, Any], number: int) -> str:
    value = data.get("purpose") or "general"
    if value not in PURPOSES:
        raise EngineError(f'Line {number}: "purpose" must be one of {", ".join(PURPOSES)}.')
    return value


def tutors(data: dict[str, Any], number: int) -> tuple[Person, ...]:
    names = data.get("tutors") or []
    if not isinstance(names, list) or not all(isinstance(name, str) and len(name) <= LONGEST_NAME for name in names):
        raise EngineError(f'Line {number}: "tutors" must be a list of names of at most {LONGEST_NAME} characters.')
    if len(names) > MOST_TUTORS:
        raise EngineError(f'Line {number}: "tutors" may list at most {MOST_TUTORS} names.')
    return tuple(Person(name, name) for name in (text(name, number) for name in names))


def answers(stream: IO[bytes]) -> Iterator[Answer]:
    """Lines of `text`, with `language`, `purpose` and `tutors` if wanted."""
    for number, data in objects(stream):
        yield Answer(
            text(data.get("text"), number), purpose(data, number), language(data, number), tutors(data, number)
        )


def document(path: Path) -> object:
    """A whole JSON file, such as a codebook."""
    try:
        with path.open("rb") as file:
            content = file.read(LONGEST_LINE + 1)
        if len(content) > LONGEST_LINE:
            raise EngineError(f"{path} is larger than {LONGEST_LINE // 1_000_000} MB.")
        return json.loads(content)
    except OSError as error:
        raise EngineError(f"{path} could not be read: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        raise EngineError(f"{path} is not JSON: {error.msg}, at line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise EngineError(f"{path} is not JSON in UTF-8.") from None


def dump(data: object) -> str:
    """One line of output. Letters stay readable, but nothing that any reader takes for a line break."""
    return LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(data, ensure_ascii=False))
