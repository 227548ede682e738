import io

import openpyxl
import pytest

from apps.accounts.models import AuditEntry, Membership, within
from apps.surveys import models as m
from tests import admin_pages as pages
from tests import factories as f

pytestmark = pytest.mark.postgresql


def test_a_preview_says_what_would_change_and_writes_nothing(ada):
    m.School.objects.create(code="A", name="Old"), m.School.objects.create(code="B", name="Same")
    rows = [("Schools", "", ""), (), ("Code", " NAME ", "Dean"), ("A", "New", "x"), ("B", "Same"), (), ("C", "Third")]
    outcome = pages.preview(ada, m.School, rows).context["outcome"]
    assert outcome.counts == {"Changed": 1, "Unchanged": 1, "New": 1}
    assert "“Old” → “New”" in outcome.changes[0] and "Dean" in outcome.warnings[0]
    assert ([school.name for school in m.School.objects.all()], AuditEntry.objects.count()) == (["Old", "Same"], 0)
    pages.upload(ada, m.School, rows)
    assert [school.name for school in m.School.objects.all()] == ["New", "Same", "Third"]


def test_one_bad_row_saves_nothing_and_every_fault_is_shown_once(ada):
    rows = [
        ("code", "name", "school"),
        ("A", "Fine", ""),
        ("B", "b", "ZZ"),
        ("C", "c", "ZZ"),
        ("D", "", ""),
        ("A", "x", ""),
    ]
    assert list(pages.upload(ada, m.Programme, rows).problems.values()) == [["Row 3", "Row 4"], ["Row 5"], ["Row 6"]]
    assert not m.Programme.objects.exists()


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1253", ";"), ("utf-16", "\t")])
def test_files_are_read_as_spreadsheets_save_them(ada, encoding, delimiter):
    rows = [("code", "name"), ("ΣΘΕΤ", "Σχολή Θετικών Επιστημών, και Τεχνολογίας")]
    pages.upload(ada, m.School, pages.as_csv(rows, encoding, delimiter))
    assert m.School.objects.values_list("code", "name").get() == rows[1]


@pytest.mark.parametrize(
    "content", [b"", b"%PDF-1.7", b"PK\x03\x04broken", b"colour\nred\n", b"code,name,name\n1,2,3\n"]
)
def test_a_file_that_is_no_such_sheet_gets_one_message(ada, content):
    assert len(pages.preview(ada, m.School, content).context["form"].errors["file"]) == 1


@pytest.mark.parametrize("rows", [5_001, 20_001])
def test_too_many_rows_are_refused_before_any_is_tried(ada, rows):
    assert "The file has more than" in pages.preview(ada, m.School, b"code,name\n" + b"A,a\n" * rows).text


def test_an_export_keeps_formulas_and_zeros_as_text_and_is_logged(ada):
    m.School.objects.create(code="007", name='=HYPERLINK("x")')
    cells = openpyxl.load_workbook(io.BytesIO(pages.export(ada, m.School))).active[2]
    assert [(cell.data_type, cell.value) for cell in cells] == [("s", "007"), ("s", '=HYPERLINK("x")')]
    assert AuditEntry.objects.get().action == "export.sheet"


def test_a_whole_catalogue_moves_to_another_institution_by_export_and_import(ada):
    new, old = f.offering("A").module, f.offering("Z").module
    new.succeeds.add(old), f.member("director", name="dan", directs=f.programme())
    m.Tutor.objects.create(name="Tom Ash", staff_id="01", aliases="Tommy\nT. Ash")
    f.questionnaire().questions.filter(number=2).update(points=2, labels=["No", "Yes"])
    models = (m.School, m.Programme, m.Module, m.AcademicYear, m.Term, m.Tutor, m.Question, Membership, m.Directorship)
    exports = [pages.export(ada, model) for model in models]

    def cells(content):
        return [row for row in openpyxl.load_workbook(io.BytesIO(content)).active.values if row[0] != sam.email]

    with within(f.institution("south")):
        sam = f.member("admin", name="sam")
        for model, content in zip(models, exports, strict=True):
            assert not pages.upload(sam, model, content, "export.xlsx").problems
            assert cells(pages.export(sam, model)) == cells(content)
            assert list(pages.upload(sam, model, content, "export.xlsx").counts) == ["Unchanged"]


def test_a_preview_can_be_confirmed_only_by_the_person_who_saw_it(ada):
    carried = pages.preview(ada, m.School, [("code", "name"), ("A", "a")]).context["carried"]
    assert f.client(f.member("admin")).post(pages.route(m.School, "import"), carried).status_code == 400
    assert not m.School.objects.exists()
