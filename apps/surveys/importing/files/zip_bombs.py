"""Refusing a zip or workbook that would take far more memory than its size suggests."""

import re
import zipfile
from typing import IO
from xml.parsers import expat

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.surveys import limits

CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')
BLOCK = 2**18


def too_large(name: str) -> Refusal:
    message = _("%(name)s is larger than %(size)d MB. Split it, for example by term.")
    return Refusal(message % {"name": name, "size": limits.BYTES // 2**20})


def check_packing(archive: zipfile.ZipFile, name: str) -> None:
    members = archive.infolist()
    size, packed = sum(item.file_size for item in members), sum(item.compress_size for item in members)
    if any(item.flag_bits & 1 for item in members):
        raise zipfile.BadZipFile
    if len(members) > limits.FILES:
        raise Refusal(_("%(name)s holds more than %(most)d files.") % {"name": name, "most": limits.FILES})
    if size > max(limits.SMALL_ARCHIVE_BYTES, packed * limits.PACKING_RATIO):
        message = _("%(name)s unpacks to far more than its own size, which no survey export does. Use a plain CSV.")
        raise Refusal(message % {"name": name})
    if size > limits.BYTES:
        raise too_large(name)


def check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """One stray cell in a far corner would make the reader allocate the whole rectangle."""
    for member in archive.namelist():
        if member == "content.xml" or member.startswith("xl/worksheets/"):
            with archive.open(member) as file:
                cells = _OdsExtent().measure(file) if member == "content.xml" else _xlsx_extent(file)
            if cells > limits.WORKBOOK_CELLS:
                message = _("A sheet of %(name)s spans more than %(most)d million cells. Save it as CSV.")
                raise Refusal(message % {"name": name, "most": limits.WORKBOOK_CELLS // 10**6})


def _xlsx_extent(file: IO[bytes]) -> int:
    width, height, tail = 0, 0, b""
    while width * height <= limits.WORKBOOK_CELLS and (block := file.read(BLOCK)):
        if found := CELL_ADDRESS.findall(tail + block):
            letters, numbers = map(set, zip(*found, strict=True))
            width = max(width, *map(_column_number, letters))
            height = max(height, *(int(number[:12]) for number in numbers))
        tail = block[-200:]
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters[:5])))


class _OdsExtent:
    """Rows and cells can be repeated by a count. All the sheets are loaded at once, so they are added up."""

    def __init__(self) -> None:
        self.earlier = self.row = self.column = self.width = self.height = 0

    def measure(self, file: IO[bytes]) -> int:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(file)
        return self.earlier + self.width * self.height

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier += self.width * self.height
            self.row = self.width = self.height = 0
        elif tag == "table:table-row":
            self.row += _count(attributes.get("table:number-rows-repeated", "1"))
            self.column = 0
        elif tag.endswith("table-cell"):
            self.column += _count(attributes.get("table:number-columns-repeated", "1"))
            if "office:value-type" in attributes:
                self.width, self.height = max(self.width, self.column), self.row


def _count(text: str) -> int:
    return int(text[:12]) if text.isdecimal() else 1
