from io import BytesIO

import openpyxl
import pytest

from apps.accounts.errors import Refusal
from apps.accounts.workbooks import LONGEST_CELL, workbook

ROWS = [["Code", "Number"], ["=1+1", 7], ["007", None]]


def cells(**options):
    return list(openpyxl.load_workbook(BytesIO(workbook({"A/B": ROWS}, **options)))["A B"].iter_rows(min_row=2))


def test_numbers_are_numbers_and_text_is_never_a_formula():
    assert [[cell.value for cell in row] for row in cells()] == ROWS[1:]
    assert [cell.data_type for cell in cells()[0]] == ["s", "n"]


def test_an_editable_workbook_is_all_text_so_that_codes_keep_their_zeros():
    rows = cells(editable=True)
    assert [[cell.value for cell in row] for row in rows] == [["=1+1", "7"], ["007", None]]
    assert {(cell.data_type, cell.number_format) for cell in rows[0]} == {("s", "@")}


def test_an_editable_workbook_leaves_an_empty_cell_blank():
    book = openpyxl.load_workbook(BytesIO(workbook({"List": [["Code", "Name"], ["", "Optics"]]}, editable=True)))
    assert list(book["List"].values)[1] == (None, "Optics")


@pytest.mark.parametrize("editable", [False, True])
def test_text_that_a_cell_cannot_hold_is_refused_and_not_cut(editable):
    with pytest.raises(Refusal, match="“Workload” is too long"):
        workbook({"Aspects": [["Name", "Seeds"], ["Workload", "x" * (LONGEST_CELL + 1)]]}, editable=editable)
