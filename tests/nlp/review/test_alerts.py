"""Alerts by severity, mild ones together, and referrals."""

import pytest

from apps.accounts.models import Role
from apps.accounts.open_tabs import digest
from apps.nlp.models import Referral, Sentence
from apps.surveys.models import Answer
from tests import factories as f
from tests.reports.scenes import teacher, work

# Each with its alert, how sure that is, and its severity, the least grave first.
RAISED = {
    "Rude one.": ("abuse", 0.99, "mild"),
    "Rude two.": ("abuse", 0.98, "mild"),
    "Telling one.": ("self_identification", 0.9, "mild"),
    "Grave one.": ("harassment", 0.5, "serious"),
    "Pressing one.": ("distress", 0.1, "urgent"),
}


@pytest.fixture
def raised(institution):
    f.respond(f.class_group(None, teacher("Uma Castellane", Role.UNIT)), [{4: text} for text in RAISED])
    work()
    for text, (alert, sure, severity) in RAISED.items():
        Sentence.objects.filter(masked=text).update(
            alerts={alert: sure}, risk=2 + sure, severity=severity, state="flagged"
        )
    return {sentence.masked: sentence.pk for sentence in Sentence.objects.all()}


def test_the_gravest_alert_comes_first_however_sure_the_others_are(raised, una):
    cards = f.client(una).get(f.url("review")).context["cards"]
    assert [card.sentence.masked for card in cards] == [
        "Pressing one.",
        "Grave one.",
        "Telling one.",
        "Rude one.",
        "Rude two.",
    ]


def test_only_ticked_mild_alerts_that_give_nobody_away_are_cleared_together(raised, una):
    ticked = [pk for text, pk in raised.items() if text != "Rude two."]
    for _ in range(2):
        assert f.client(una).post(f.url("review_mild"), {"sentence": ticked}).status_code == 302
    assert list(Sentence.objects.filter(state="clear").values_list("masked", flat=True)) == ["Rude one."]


def test_a_referral_is_recorded_once_waits_for_its_outcome_and_outlives_the_comment(raised, una):
    browser = f.client(una)
    for _ in range(2):
        browser.post(f.url("review_refer", raised["Grave one."]), {"office": "Ombudsperson", "withhold": "on"})
    referral = Referral.objects.get()
    assert (Sentence.objects.get(masked="Grave one.").state, referral.severity) == ("withheld", "serious")
    assert browser.get(f.url("overview")).context["to_do"]["referrals"] == 1

    teaching = f.client(f.m.Tutor.objects.get().user)
    assert "Ombudsperson" not in teaching.get(f.url("referrals")).text + teaching.get(f.url("review")).text
    assert teaching.post(f.url("referral_outcome", referral.pk), {"outcome": "Nothing"}).status_code == 404

    browser.post(f.url("referral_outcome", referral.pk), {"outcome": "They met the student."})
    Answer.objects.all().delete()
    assert "They met the student." in browser.get(f.url("referrals")).text
    assert browser.get(f.url("overview")).context["to_do"]["referrals"] == 0


def test_an_older_tab_neither_clears_what_was_withheld_nor_replaces_an_outcome(raised, una):
    browser = f.client(una)
    browser.post(f.url("review_refer", raised["Grave one."]), {"office": "Ombudsperson", "withhold": "on"})
    browser.post(f.url("review_decide", raised["Grave one."]), {"action": "clear"})
    assert Sentence.objects.get(masked="Grave one.").state == "withheld"
    url, empty = f.url("referral_outcome", Referral.objects.get().pk), {"shown:outcome": digest("")}
    browser.post(url, empty | {"outcome": "They met."})
    assert browser.post(url, empty | {"outcome": ""}).status_code == 302
    assert "changed after you opened the page" in browser.post(url, empty | {"outcome": "No action."}).text
    browser.post(url, {"action": "delete"})
    assert Referral.objects.get().outcome == "They met."
    browser.post(url, {"shown:outcome": digest("They met."), "outcome": "No action."})
    assert Referral.objects.get().outcome == "No action."
