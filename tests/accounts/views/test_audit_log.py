import pytest

from apps.accounts import audit
from apps.accounts.models import within
from tests import factories as f

pytestmark = pytest.mark.postgresql


@pytest.fixture
def unit(institution):
    user = f.member("unit", name="una")
    audit.record(user, "release.withdraw_cell", "Algebra", responses=7)
    audit.record(None, "role.grant", "<b>tom</b>", role="tutor")
    with within(f.institution("south")):
        audit.record(user, "role.grant", "Elsewhere")
    return user


def subjects(user, **filters):
    return {entry.subject for entry in f.client(user).get("/north/audit/", filters).context["lines"]}


def test_the_log_shows_this_institutions_entries_and_filters_them(unit):
    assert subjects(unit) == subjects(unit, since=f.day(0), until=f.day(0)) == {"Algebra", "<b>tom</b>"}
    assert subjects(unit, area="release") == subjects(unit, search="UNA") == {"Algebra"}
    assert subjects(unit, until=f.day(-1)) == subjects(unit, since="soon") == set()
    assert "&lt;b&gt;tom" in f.client(unit).get("/north/audit/").text


def test_an_administrator_sees_no_details_of_results_and_others_see_no_log(unit):
    assert "responses: 7" in f.client(unit).get("/north/audit/").text
    page = f.client(f.member("admin")).get("/north/audit/").text
    assert "role: tutor" in page and "responses: 7" not in page
    assert f.client(f.member("tutor", "director")).get("/north/audit/").status_code == 404
