"""Long words on paper, judged from the boxes that WeasyPrint lays out."""

import pytest
from weasyprint.formatting_structure.boxes import TableCellBox, TextBox

from apps.reports import pdf
from apps.reports.models import Action, Reply
from apps.surveys import models as m
from tests import factories as f
from tests.reports.scenes import approve, ask, teacher

pytestmark = pytest.mark.usefixtures("institution")
LONG = "Ж" * 95
# Each alone is an ordinary word, but six in a row are wider than the paper.
OPTIONS = [letter * 22 for letter in "ДЗИЛФЦ"]


@pytest.fixture
def printed(monkeypatch):
    """The pages of the PDF at an address."""
    made = []
    monkeypatch.setattr(pdf, "render", lambda *page: made.append(pdf.laid_out(*page)) or b"")

    def pages(user, address, **query):
        assert f.client(user).get(address, query).status_code == 200
        return [page._page_box for page in made.pop().pages]

    return pages


def boxes(page, kind):
    return [box for box in page.descendants(placeholders=True) if isinstance(box, kind)]


def test_a_long_word_breaks_inside_the_paper_and_no_ordinary_word_breaks_or_column_collapses(printed):
    tutor, director = teacher(f"Helen {LONG}"), f.member("director", directs=f.programme())
    group = f.class_group(None, tutor, code=LONG)
    module = group.offering.module
    m.Module.objects.update(name=LONG)
    f.questionnaire().questions.filter(number=2).update(text=f"Uncharacteristically {LONG}")
    ask(7, "choice", "Which?", OPTIONS)
    f.respond(group, [{1: 3, 2: 4, 3: 4, 7: 1 + i} for i in range(6)])
    approve(group.offering)
    Reply.objects.create(class_group=group, tutor=tutor, text=LONG * 3)
    text = f"Uncharacteristically {LONG * 5}"
    Action.objects.create(module=module, year=group.offering.term.year, text=text, owner=LONG, due=f.day(9))
    report = tutor.reports.get(audience="tutor")

    for name, pages in {
        "report": printed(tutor.user, f.url("report_pdf", report.pk)),
        "portfolio": printed(tutor.user, f.url("my_portfolio")),
        **{
            route: printed(director, f.url(route), **{"as": "pdf"})
            for route in ("class_table", "actions", "programme_pack")
        },
    }.items():
        lines = [(page, box) for page in pages for box in boxes(page, TextBox) if box.text.strip()]
        assert sum(box.text.count("Ж") for _, box in lines) >= 2 * len(LONG), name
        outside = [box.text for page, box in lines if box.position_x + box.width > page.margin_left + page.width + 2]
        assert not outside, name
        narrow = [box.text for _, box in lines if set(box.text) == {"Ж"} and len(box.text) < 4]
        assert len(narrow) < sum("Ж" in box.text for _, box in lines) / 3, name
        assert min(cell.border_width() for page in pages for cell in boxes(page, TableCellBox)) > 25, name
        if name != "programme_pack":
            words = {word for _, box in lines for word in box.text.split()}
            assert {word for word in words if word.startswith("Unch")} <= {"Uncharacteristically"}, name
