"""The one workbook writer. Text is always written as text, so a cell that begins like a formula stays as typed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO

import xlsxwriter
from django.utils.translation import gettext as _

from .errors import Refusal

LONGEST_CELL = 32_767

Sheets = Mapping[str, Iterable[Sequence[object]]]


def workbook(sheets: Sheets, *, editable: bool = False) -> bytes:
    """Each sheet's first row is its header.

    An `editable` one is to be changed and imported again, so all its columns are text, and no code loses its zeros.
    """
    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "text_wrap": not editable})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", str(name))[:31])
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate(rows):
                for column, value in enumerate(cells):
                    if isinstance(value, int | float) and not editable:
                        sheet.write_number(row, column, value, None if row else bold)
                    elif len(text := "" if value is None else str(value)) > LONGEST_CELL:
                        raise Refusal(_("“%(start)s” is too long for a spreadsheet’s cell.") % {"start": cells[0]})
                    elif text or (value is not None and not editable):
                        sheet.write_string(row, column, text, None if row else bold)
            if editable:
                sheet.set_column(0, sheet.dim_colmax, 24, book.add_format({"num_format": "@"}))
            else:
                sheet.autofit(420)
    return output.getvalue()
