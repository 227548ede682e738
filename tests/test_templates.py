import re

import pytest
from django.conf import settings
from django.template import Context, Template
from django.template.loader import get_template

FOLDER = settings.BASE_DIR / "templates"
SOURCES = {
    path.relative_to(FOLDER).as_posix(): path.read_text(encoding="utf-8")
    for path in FOLDER.rglob("*")
    if path.is_file()
}
NAMED = re.compile(r"""\{%\s*(?:include|extends)\s+["']([^"']+)["']""")
SILENT_URL = re.compile(r"\{%\s*url\s(?:(?!%\}).)*\sas\s+\w+\s*%\}")


def test_every_template_compiles_and_what_it_includes_or_extends_exists():
    named = {name for source in SOURCES.values() for name in NAMED.findall(source)}
    assert {"base.html", "pagination.html"} <= named
    for name in named | set(SOURCES):
        get_template(name)


def test_no_template_keeps_an_address_in_a_variable_since_that_hides_a_missing_route():
    assert SILENT_URL.search('{% url "report" report.pk as address %}')
    assert not SILENT_URL.search('{% url "report" report.pk %}{% translate "Sure?" as sure %}')
    assert [name for name, source in SOURCES.items() if SILENT_URL.search(source)] == []


def test_a_badge_stays_on_one_line_since_a_space_at_its_edge_makes_it_wrap_in_a_pdf():
    broken = re.compile(r'<span class="badge(?:(?!</span>).)*$', re.MULTILINE)
    assert [name for name, source in SOURCES.items() if broken.search(source)] == []


@pytest.mark.parametrize(("more", "table"), [("", "<table>"), ('"years"', '<table class="years">')])
def test_a_scrolling_table_can_be_reached_by_keyboard_and_has_its_label_as_text(more, table):
    template = Template("{% scrolling_table name " + more + " %}<td>{{ name }}</td>{% endscrolling_table %}")
    region = '<div class="scroll" tabindex="0" role="region" aria-label="&lt;&quot;">'
    assert template.render(Context({"name": '<"'})) == f"{region}{table}<td>&lt;&quot;</td></table></div>"
