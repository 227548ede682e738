import ast
import re
import subprocess

import polib
import pytest
from django.conf import settings
from django.contrib.auth.password_validation import MinimumLengthValidator
from django.utils import translation

from apps.accounts.models import Role
from tests import factories

LANGUAGES = [code for code, _ in settings.LANGUAGES if code != "en"]
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf%]|\{\w*\}")
MARKUP = re.compile(r'[<>"&]')

in_each_language = pytest.mark.parametrize("language", LANGUAGES)


def path(language, suffix):
    return str(settings.LOCALE_PATHS[0] / language / "LC_MESSAGES" / f"django.{suffix}")


def key(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def forms(entry):
    return [entry.msgstr_plural[number] for number in sorted(entry.msgstr_plural)] or [entry.msgstr]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The strings that are marked for translation today."""
    template = tmp_path_factory.mktemp("strings") / "django.pot"
    subprocess.run([settings.BASE_DIR / "scripts" / "translations.sh", template], check=True)
    return {key(entry) for entry in polib.pofile(str(template))}


def test_no_message_is_marked_inside_an_f_string_where_gettext_cannot_find_it():
    def hidden(text):
        strings = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.JoinedStr))
        calls = (node for string in strings for node in ast.walk(string) if isinstance(node, ast.Call))
        return [call.lineno for call in calls if re.fullmatch(r"_|\w*gettext\w*", getattr(call.func, "id", ""))]

    assert hidden("""f"{_('Groups')} {title}\"""")
    sources = [path for folder in ("apps", "config") for path in (settings.BASE_DIR / folder).rglob("*.py")]
    assert [path for path in sources if hidden(path.read_text(encoding="utf-8"))] == []


@in_each_language
def test_every_string_of_the_source_is_translated_and_none_is_fuzzy_or_left_over(source, language):
    catalogue = polib.pofile(path(language, "po"))
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []
    assert {key(entry) for entry in catalogue} == source, "Run scripts/translations.sh."


@in_each_language
def test_a_translation_keeps_its_placeholders(language):
    wrong = [
        text
        for entry in polib.pofile(path(language, "po")).translated_entries()
        for text in forms(entry)
        if sorted(PLACEHOLDER.findall(text)) != sorted(PLACEHOLDER.findall(entry.msgid_plural or entry.msgid))
    ]
    assert wrong == []


@in_each_language
def test_a_translation_adds_no_markup_since_templates_do_not_escape_it(language):
    wrong = [
        text
        for entry in polib.pofile(path(language, "po"))
        for text in forms(entry)
        if not set(MARKUP.findall(text)) <= set(entry.msgid)
    ]
    assert wrong == []


@in_each_language
def test_the_compiled_catalogue_is_current(language):
    written = {key(entry): forms(entry) for entry in polib.pofile(path(language, "po")).translated_entries()}
    compiled = {key(entry): forms(entry) for entry in polib.mofile(path(language, "mo"))}
    assert compiled == written, "Run scripts/translations.sh."


@pytest.mark.parametrize(
    ("language", "one", "many"),
    [("el", "φοιτητής", "φοιτητές"), ("es", "estudiante", "estudiantes"), ("it", "studente", "studenti")],
)
def test_a_count_takes_the_right_form(language, one, many):
    with translation.override(language):
        said = [translation.ngettext("%(n)s student", "%(n)s students", n) % {"n": n} for n in (0, 1, 2)]
    assert said == [f"0 {many}", f"1 {one}", f"2 {many}"]


@pytest.mark.parametrize(
    ("language", "heading", "empty"),
    [
        ("el", "Οι ενότητές μου", "Κανένα τμήμα δεν έχει επιβεβαιωθεί ως δικό σας."),
        ("es", "Mis asignaturas", "No hay ningún grupo confirmado como suyo."),
        ("it", "I miei insegnamenti", "Nessuna classe è confermata come tua."),
    ],
)
def test_a_page_is_in_the_language_of_the_browser(institution, language, heading, empty):
    browser = factories.client(factories.member(Role.TUTOR))
    # The middleware leaves its language active in this thread, which later tests would inherit.
    with translation.override("en"):
        page = browser.get(factories.url("my_modules"), headers={"Accept-Language": language}).text
    assert f'<html lang="{language}">' in page
    assert f"<h1>{heading}</h1>" in page
    assert empty in page


@pytest.mark.parametrize(("language", "words"), [("el", "12 χαρακτήρες"), ("it", "12 caratteri")])
def test_a_message_that_django_leaves_in_english_is_translated(language, words):
    with translation.override(language):
        assert words in MinimumLengthValidator(12).get_error_message()
