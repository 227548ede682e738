import pytest
from django import forms
from django_scopes import ScopeError, scope

from apps.accounts import audit
from apps.accounts.models import AuditEntry, Role, within
from apps.surveys.models import Programme, School
from tests import factories as f

pytestmark = pytest.mark.postgresql


@pytest.fixture
def foreign_school(institution):
    with within(f.institution("south")):
        return School.objects.create(code="S", name="Southern")


def test_a_query_sees_only_the_current_institution(foreign_school):
    own = School.objects.create(code="S", name="Northern")
    assert list(School.objects.all()) == [own]
    assert School.objects.update(name="Renamed") == 1


def test_a_scope_of_none_is_an_error_and_not_every_tenant(foreign_school):
    with scope(institution=None), pytest.raises(ScopeError):
        list(School.objects.all())


def test_a_row_cannot_be_made_for_or_linked_to_another_institution(foreign_school):
    with pytest.raises(ScopeError):
        School.objects.create(code="X", name="X", institution=foreign_school.institution)
    with pytest.raises(ScopeError):
        Programme.objects.create(code="X", name="X", school=foreign_school)
    with pytest.raises(ScopeError):
        Programme.objects.create(code="X", name="X", school_id=foreign_school.pk)
    with pytest.raises(ScopeError):
        Programme.objects.bulk_create([Programme(code="X", name="X", school=foreign_school)])


def test_a_foreign_key_cannot_be_followed_into_another_institution(foreign_school):
    with pytest.raises(School.DoesNotExist):
        assert Programme(school_id=foreign_school.pk).school


def test_a_form_offers_and_accepts_only_the_institutions_own_rows(foreign_school):
    form = forms.modelform_factory(Programme, fields=["code", "name", "school"])
    assert "Southern" not in str(form())
    assert "school" in form({"code": "P", "name": "P", "school": foreign_school.pk}).errors


def test_a_form_refuses_a_code_that_the_institution_has_but_not_one_that_another_has(foreign_school):
    form = forms.modelform_factory(School, fields=["code", "name"])
    form({"code": "S", "name": "First"}).save()
    assert not form({"code": "S", "name": "Second"}).is_valid()


def test_another_institutions_pages_answer_404(foreign_school):
    assert f.client(f.member(Role.UNIT)).get("/south/reports/").status_code == 404


def test_the_audit_log_cannot_be_changed(institution):
    audit.record(None, "release.approve", "M1")
    entry = AuditEntry.objects.get()
    for change in (entry.save, entry.delete, AuditEntry.objects.all().delete, AuditEntry.objects.update):
        with pytest.raises(TypeError, match="append-only"):
            change()
