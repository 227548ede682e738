"""Workbooks of numbers. Text is always written as text, so a cell that begins like a formula stays as it was typed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO

import xlsxwriter

Sheets = Mapping[str, Iterable[Sequence[object]]]


def workbook(sheets: Sheets) -> bytes:
    """Each sheet's first row is its header."""
    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "text_wrap": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", str(name))[:31])
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate(rows):
                for column, value in enumerate(cells):
                    if isinstance(value, int | float):
                        sheet.write_number(row, column, value, None if row else bold)
                    elif value is not None:
                        sheet.write_string(row, column, str(value), None if row else bold)
            sheet.autofit(420)
    return output.getvalue()
