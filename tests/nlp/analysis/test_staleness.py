"""Every way of asking for the analysis again goes through one function, which logs it."""

import pytest

from apps.accounts.models import AuditEntry
from apps.nlp.analysis import inputs
from apps.surveys import models as m
from tests import factories as f


@pytest.fixture
def terms(institution):
    """Two terms with a stale answer each, and a current one in the first."""
    groups = [f.class_group(f.offering(in_term=f.term(year))) for year in (2023, 2024)]
    f.respond(groups[0], [{4: "First"}, {4: "Current"}])
    f.respond(groups[1], [{4: "Second"}])
    m.Answer.objects.update(language="en", analysed="stale")
    m.Answer.objects.filter(text="Current").update(analysed=inputs.current().stamp(groups[0].pk, "en", "positive"))
    return [group.offering.term for group in groups]


def waiting():
    return set(m.Answer.objects.filter(analysed="").values_list("text", flat=True))


def logged():
    return list(AuditEntry.objects.filter(action="admin.rerun").values_list("actor", "subject"))


@pytest.mark.parametrize(
    ("route", "back"), [("review_rerun", "vocabulary"), ("rerun_stale", "overview"), ("admin:rerun", "admin:index")]
)
def test_each_button_has_the_stale_answers_analysed_again_and_is_logged(una, terms, route, back):
    assert f.url(back).endswith(f.client(una).post(f.url(route)).url)
    assert (waiting(), logged()) == ({"First", "Second"}, [("una", "")])


def test_the_release_board_asks_for_its_own_term_only(una, terms):
    f.client(una).post(f.url("release_change_term", terms[1].pk), {"action": "rerun"})
    assert (waiting(), logged()) == ({"Second"}, [("una", "2024-2025")])


@pytest.mark.parametrize("route", ["review_rerun", "rerun_stale", "admin:rerun"])
def test_a_reader_cannot_ask(terms, route):
    assert f.client(f.member("tutor", "director")).post(f.url(route)).status_code == 404
    assert (waiting(), logged()) == (set(), [])


def test_the_overview_leaves_out_what_the_person_who_asks_teaches(una, terms):
    m.Teaching.objects.create(class_group=m.Class.objects.get(offering__term=terms[0]), tutor=f.tutor(user=una))
    f.client(una).post(f.url("rerun_stale"))
    assert waiting() == {"Second"}
