"""Any accepted file as tables of text: CSV and TSV, the sheets of a workbook, the members of a zip."""

import codecs
import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any
from xml.parsers.expat import ExpatError

import charset_normalizer
from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from apps.accounts.errors import Refusal
from apps.surveys import limits

from .zip_bombs import check_extent, check_packing, too_large

ENCODINGS = ("utf_8", "utf_16", "cp1252", "cp1253")
SEPARATORS = ",;\t|"
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
NOT_TABLES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf", b"$FL2", b"{\\rtf")
MARKUP = re.compile(r'\s*(<(!doctype|html|\?xml|table)|\[\s*[\[{]|\{\s*")', re.I)
LONGEST_LINE = 2**22

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Covered(str):
    """An empty cell under a merged one. A module or class reaches down to it; an answer is still one student's."""

    above: str

    @classmethod
    def by(cls, text: str) -> "Covered":
        cell = cls()
        cell.above = text
        return cell


@dataclass(frozen=True)
class Table:
    """`rows` reads the table afresh on each call. `book` names the workbook of which it is a sheet."""

    name: str
    rows: Callable[[], Iterator[list[str]]]
    book: str = ""


def open_tables(path: Path, name: str, encoding: str = "") -> list[Table]:
    if not path.is_file():
        raise Refusal(_("There is no file called %(name)s.") % {"name": path})
    if path.stat().st_size > limits.BYTES:
        raise too_large(name)
    with readable(name):
        return _tables(lambda: path.open("rb"), unicodedata.normalize("NFC", name), encoding, path)


@contextmanager
def readable(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        message = _("%(name)s mixes text encodings. Open it in a spreadsheet and save it as “CSV UTF-8”.")
        raise Refusal(message % {"name": name}) from None
    except (zipfile.BadZipFile, zlib.error, CalamineError, ExpatError, EOFError, NotImplementedError):
        message = _("%(name)s is damaged or protected by a password. Export it again, without a password.")
        raise Refusal(message % {"name": name}) from None
    except OSError as error:
        raise Refusal(_("%(name)s cannot be read: %(why)s.") % {"name": name, "why": error.strerror}) from None


def _tables(opener: Opener, name: str, encoding: str, path: Path | None) -> list[Table]:
    with opener() as file:
        start = file.read(4)
    if start == OLD_EXCEL:
        return _sheets(opener, name, excel=True)
    if start.startswith(NOT_TABLES):
        raise _not_a_table(name)
    if start != ZIP:
        return [_delimited(opener, name, encoding)]
    with _seekable(opener) as file, zipfile.ZipFile(file) as archive:
        check_packing(archive, name)
        members = archive.namelist()
        if "xl/workbook.xml" in members or "content.xml" in members:
            check_extent(archive, name)
            return _sheets(opener, name, excel="content.xml" not in members)
    if path is None:
        raise Refusal(_("%(name)s is a zip inside a zip. Unpack it and use the files in it.") % {"name": name})
    if not (wanted := _data_members(members)):
        raise _not_a_table(name)
    return [table for member in wanted for table in _tables(partial(_member, path, member), member, encoding, None)]


def _not_a_table(name: str) -> Refusal:
    return Refusal(_("%(name)s is not a table. Use CSV, TSV, XLSX, XLS or ODS, or a zip of them.") % {"name": name})


@contextmanager
def _member(path: Path, member: str) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive, archive.open(member) as file:
        yield file


@contextmanager
def _seekable(opener: Opener) -> Iterator[IO[bytes]]:
    with opener() as file:
        yield io.BytesIO(file.read()) if isinstance(file, zipfile.ZipExtFile) else file


def _data_members(members: list[str]) -> list[str]:
    """SurveyMonkey packs the same data under CSV/ and Excel/, each with a list of collectors."""
    paths = [
        path
        for path in map(PurePosixPath, sorted(set(members)))
        if path.suffix.lower() in (*SUFFIXES, ".zip")
        and not path.name.lower().startswith((".", "~$", "collectorlist", "readme", "read_me"))
    ]
    if any(path.parent.name == "CSV" for path in paths):
        paths = [path for path in paths if path.parent.name != "Excel"]
    return [str(path) for path in paths if str(path) in members]


def _sheets(opener: Opener, name: str, *, excel: bool) -> list[Table]:
    with _seekable(opener) as file, CalamineWorkbook.from_filelike(file) as book:
        titles = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    return [
        Table(f"{name}: {title}" if len(titles) > 1 else name, partial(_sheet_rows, opener, name, excel, title), name)
        for title in titles
    ]


def _sheet_rows(opener: Opener, name: str, excel: bool, title: str) -> Iterator[list[str]]:
    with readable(name), _seekable(opener) as file, CalamineWorkbook.from_filelike(file) as book:
        sheet = book.get_sheet_by_name(title, load_merged_cells=excel)
        merged = (sheet.merged_cell_ranges or []) if excel else []
        merges = {top: bottom[0] for top, bottom in merged if bottom[0] > top[0]}
        left, tops = sheet.start[1] if sheet.start else 0, {row for row, _column in merges}
        spanning: dict[int, tuple[int, Covered]] = {}
        rows: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet.height else ()
        for number, values in enumerate(rows):
            row = [cell if isinstance(cell, str) else _as_text(cell) for cell in values]
            spanning = {at: span for at, span in spanning.items() if span[0] >= number}
            for at, (_last, covered) in spanning.items():
                row[at] = covered
            for at, text in enumerate(row if number in tops else ()):
                if (number, at + left) in merges:
                    spanning[at] = merges[number, at + left], Covered.by(text)
            yield row


def _as_text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _delimited(opener: Opener, name: str, encoding: str) -> Table:
    encoding = encoding or _encoding(opener, name)
    start = list(islice(_lines(opener, name, encoding), 200))
    if MARKUP.match("".join(start[:3])):
        raise _not_a_table(name)
    return Table(name, partial(_records, opener, name, encoding, _separator(start)))


def _encoding(opener: Opener, name: str) -> str:
    """Only lines that go beyond ASCII tell encodings apart, and in a large file the first may come late."""
    with opener() as file:
        sample = file.read(4096)
    if not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        lines = (line for line in _lines(opener, name, "latin_1") if not line.isascii())
        sample = "".join(islice(lines, 200)).encode("latin_1")
    match = charset_normalizer.from_bytes(sample, cp_isolation=list(ENCODINGS), threshold=1.0).best()
    if match is None:
        raise _not_a_table(name)
    return match.encoding


def _lines(opener: Opener, name: str, encoding: str) -> Iterator[str]:
    with readable(name), opener() as file, io.TextIOWrapper(file, encoding, newline="") as text:
        while line := text.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise _not_a_table(name)
            yield line.replace("\0", "").removeprefix("\ufeff")


def _separator(lines: list[str]) -> str:
    """The separator that gives most records the same width. A list of comments has none."""

    def fit(separator: str) -> tuple[int, int]:
        try:
            widths = [len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
        except csv.Error:
            return (0, 0)
        common = max(((n, width) for width, n in Counter(widths).items() if width > 1), default=(0, 0))
        in_text_only = common[0] * 2 <= len(widths) and widths[:1] == [1] and common[1] < 4
        return (0, 0) if in_text_only else common

    best = max(SEPARATORS, key=fit)
    return best if fit(best)[0] else "\x1f"


def _records(opener: Opener, name: str, encoding: str, separator: str) -> Iterator[list[str]]:
    number = 0
    try:
        for row in csv.reader(_lines(opener, name, encoding), delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield row
    except csv.Error:
        message = _(
            "%(name)s, row %(row)d: a quotation mark is not closed, or a cell is longer than %(most)d characters. "
            "Correct that row, or export the file again."
        )
        raise Refusal(message % {"name": name, "row": number + 1, "most": limits.ANSWER_CHARACTERS}) from None
