"""Every search folds case and accents, in Python and on both databases."""

import unicodedata

import pytest
from django.db import connection
from django.db.models import JSONField
from django.db.models.functions import Collate

from apps.accounts import audit
from apps.accounts.models import Role
from apps.accounts.search import has_all, matching
from apps.nlp.analysis import inputs
from apps.privacy import name_search
from apps.surveys import models as m
from apps.surveys.models.uploads import Match
from config.admin import site
from tests import factories as f
from tests.reports.scenes import approve

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("institution")]

CASES = [
    ("Ο καθηγητής", "ΚΑΘΗΓΗΤΗΣ", True),
    ("Ο ΚΑΘΗΓΗΤΗΣ", "καθηγητής", True),
    ("Ο καθηγητής", "καθηγητησ", True),
    ("Ασκήσεις", "ΑΣ", True),
    ("Φυσική", "φυσική", True),
    ("προϊόν", "ΠΡΟΙΟΝ", True),
    ("πρωτεΐνη", "ΠΡΩΤΕΪΝΗ", True),
    (unicodedata.normalize("NFD", "Φυσικής"), "φυσικης", True),
    ("Φυσικής", unicodedata.normalize("NFD", "φυσικής"), True),
    ("Diseño y EVALUACIÓN", "evaluacion DISENO", True),
    ("Qualità dell’esame", "QUALITA dell'esame", True),
    ("The exam was\ntoo long", '"was too" exam', True),
    ("The exam was too long", '"too was"', False),
    ("The exam was too long", "exam short", False),
    ("Φυσική", "φυσικό", False),
    ("C++ [name] 100% a\\b 😀", "c++ [name] 100% a\\b 😀", True),
    ("Anything", ".*", False),
    ("Anything", "a_y%", False),
    ("Anything", ' \0 "" ', True),
    ("a" * 200, "A" * 5000, True),
]


@pytest.mark.parametrize(("text", "words", "found"), CASES, ids=range(len(CASES)))
def test_python_and_the_database_find_the_same_in_any_locale(text, words, found):
    m.School.objects.create(code="S", name=text)
    plain = Collate("name", "C" if connection.vendor == "postgresql" else "BINARY")
    schools = m.School.objects.annotate(plain=plain)
    in_sql = [schools.filter(matching(words, field)).exists() for field in ("name", "plain")]
    assert [has_all(text, words), *in_sql] == [found] * 3


def plant(row, path, text):
    """Put the text where a search field leads, and return a function that takes it out again."""
    name, *rest = path.split("__")
    field = row._meta.get_field(name)
    if field.is_relation:
        return plant(getattr(row, name), "__".join(rest), text)
    for key in reversed(rest) if isinstance(field, JSONField) else ():
        text = {key: text}
    stored, before = type(row)._default_manager.filter(pk=row.pk), getattr(row, name)
    stored.update(**{name: text})
    return lambda: stored.update(**{name: before})


def test_every_admin_list_folds_each_of_its_search_fields():
    group = f.class_group(None, f.tutor())
    module, term = group.offering.module, group.offering.term
    f.questionnaire()
    inputs.install_defaults()
    director = f.member(Role.DIRECTOR, directs=module)
    for scope in ({"school": f.programme().school}, {"programme": f.programme()}):
        m.Directorship.objects.create(user=director, **scope)
    for name, target in {"term": term, "module": module, "class_group": group}.items():
        Match.objects.create(name=name, **{name: target})
    browser = f.client(f.member(Role.UNIT, Role.ADMIN))
    searched = [(model, path) for model, pages in site._registry.items() for path in pages.search_fields]
    for model, path in searched:
        first = model._meta.get_field(path.split("__")[0])
        rows = model.objects.exclude(**{first.name: None}) if first.is_relation else model.objects.all()
        assert rows.exists(), f"Give this test a {model.__name__} that has {path}."
        restore = plant(rows.first(), path, "Ξύλινός Ñú")
        address = f.url(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert browser.get(address, {"q": "nu ΞΥΛΙΝΟΣ"}).context["cl"].result_count, (model, path)
        restore()
    for model in dict(searched):
        address = f.url(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert not browser.get(address, {"q": "ΞΥΛΙΝΟΣ"}).context["cl"].result_count, model
    plant(module, "name", "Φυσική")
    asked = {"app_label": "surveys", "model_name": "offering", "field_name": "module", "term": "ΦΥΣΙΚΗ"}
    assert [one["id"] for one in browser.get(f.url("admin:autocomplete"), asked).json()["results"]] == [str(module.pk)]


def test_the_pages_find_the_same_however_it_is_typed():
    offering = f.offering()
    m.Module.objects.update(name="Φυσικής")
    said = [
        "Ο καθηγητής ήταν σαφής.",
        "Ο ΚΑΘΗΓΗΤΗΣ ΗΤΑΝ ΚΑΛΟΣ.",
        "Καλος καθηγητης.",
        "Ωραία.",
        "Η κ. Ζαφειρίου.",
    ]
    f.respond(f.class_group(offering), [{3: 4, 4: text} for text in said])
    unit = approve(offering)
    audit.record(unit.user, "admin.add", "Φυσικής")
    browser, report = f.client(unit.user), offering.reports.filter(audience="unit").first()

    def count(route, *keys, **asked):
        return browser.get(f.url(route, *keys), asked).context["page"].paginator.count

    for words in ("καθηγητής", "ΚΑΘΗΓΗΤΗΣ"):
        assert count("review", view="all", q=words) == count("report_comments", report.pk, q=words) == 3
    assert count("reports", q="ΦΥΣΙΚΗΣ") == count("reports", q="Φυσικής") > 0
    assert (count("release", q="ΦΥΣΙΚΗΣ"), count("release", q="ΧΗΜΕΙΑ")) == (1, 0)
    assert count("audit", search="ΦΥΣΙΚΗΣ") == count("audit", search="Φυσικής") > 0
    assert [form.word for form in name_search.search(unit, "ΖΑΦΕΙΡΙΟΥ").forms] == ["Ζαφειρίου"]
