import pytest

from apps.accounts.open_tabs import Clash, digest, edited
from apps.surveys import dimensions
from apps.surveys import models as m
from tests import admin_pages as pages
from tests import factories as f


def tab(user, row):
    """Opens the row's form now, and gives what saves it later."""
    browser, address = f.client(user), pages.route(type(row), "change", row.pk)
    shown = pages.as_shown(browser.get(address).context["adminform"].form)
    return lambda **typed: browser.post(address, shown | typed)


def test_two_tabs_on_a_question_each_save_what_was_changed_in_them(ada):
    row = f.questionnaire().questions.get(number=2)
    save = tab(ada, row)
    assert not pages.change(ada, row, text_it="Utile", labels="a\nb\nc\nd\ne", about_tutor=True, dimension="design")
    assert save(text_es="Útil").status_code == 302
    row.refresh_from_db()
    assert row.wordings == {"it": {"text": "Utile"}, "es": {"text": "Útil"}}
    assert (row.labels, row.about_tutor, row.dimension) == (list("abcde"), True, "design")


def test_two_tabs_on_a_dimension_keep_both_names_and_ask_before_replacing_one(ada):
    dimensions.install()
    row = m.Dimension.objects.get(key="content")
    save = tab(ada, row)
    assert not pages.change(ada, row, name_it="Materia")
    assert save(name_es="Temario").status_code == 302
    asked = save(name_it="Programma")
    assert "changed to “Materia”" in asked.text
    assert m.Dimension.objects.get(key="content").names == {"it": "Materia", "es": "Temario"}
    assert save(**pages.as_shown(asked.context["adminform"].form)).status_code == 302
    assert m.Dimension.objects.get(key="content").names == {"it": "Programma", "es": "Temario"}


def test_two_tabs_on_the_settings_keep_lists_ticks_and_figures_that_only_the_other_changed(ada, institution):
    save = tab(ada, institution)
    theirs = {"keep_languages": ["el", "en"], "show_letters": True, "positiveness_bounds_0": 0.11, "threshold": 8}
    assert not pages.change(ada, institution, **theirs)
    assert save(name="Renamed").status_code == 302
    institution.refresh_from_db()
    assert (institution.name, institution.threshold, institution.show_letters) == ("Renamed", 8, True)
    assert (sorted(institution.keep_languages), institution.positiveness_bounds[0]) == (["el", "en"], 0.11)
    assert "changed to “8”" in save(threshold=6).text


@pytest.mark.parametrize(
    ("typed", "stored", "written"),
    [("a", "a", False), ("a", "theirs", False), ("a\r\n", "theirs", False), ("b", "b", False), ("b", "a", True)],
)
def test_a_value_is_written_only_if_the_person_changed_it(typed, stored, written):
    assert edited({"shown:x": digest("a")}, "x", typed=typed, stored=stored, what="X") is written


def test_a_value_that_both_changed_is_a_clash_that_names_it():
    with pytest.raises(Clash, match="the label"):
        edited({"shown:x": digest("a")}, "x", typed="mine", stored="theirs", what="the label")
