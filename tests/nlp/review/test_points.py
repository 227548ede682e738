"""Points from the admin and the review page to the stored sentence, and back to the matcher."""

from apps.nlp.analysis import staleness
from apps.nlp.engine.labels.refit import Refit
from apps.nlp.engine.points import corrections
from apps.nlp.models import Correction, OwnPoint, Sentence
from apps.nlp.review import decisions, own_heads
from apps.surveys.models import Response
from tests import admin_pages as pages
from tests import factories as f
from tests.nlp.engine.points.parking import PARKING, SAYING_SO
from tests.reports.scenes import work

MIXED = "The room is far too cold, and the exams are far too hard."


def analysed(*texts):
    f.respond(f.class_group(), [{5: text} for text in texts])
    work()


def sentence(words):
    return Sentence.objects.get(masked__contains=words)


def clauses(words):
    row = sentence(words)
    return {point: row.masked[start:end] for point, _, start, end in row.points}


def save(user, words, **changes):
    """Post the labels form, as it was shown but for `changes`."""
    browser, url = f.client(user), f.url("review_labels", sentence(words).pk)
    return browser.post(url, pages.as_shown(browser.get(url).context["form"]) | changes)


def rerun(user):
    f.client(user).post(f.url("review_rerun"))
    work()


def test_an_own_point_is_matched_after_a_rerun_and_can_be_given_by_hand_until_it_is_deleted(una):
    analysed(SAYING_SO[0], "Circling for ages.")
    assert not pages.add(una, OwnPoint, **PARKING | {"examples": "\r\n".join(PARKING["examples"])})
    point = OwnPoint.objects.get()
    key = point.pk.hex
    assert staleness.stale_offerings()
    save(una, "Circling", another=key)
    rerun(una)
    assert key in clauses("parking").keys() & clauses("Circling").keys()

    pages.delete(una, point)
    assert save(una, "Circling").status_code == 302
    assert save(una, "Circling", another=key).context["form"].errors.keys() == {"another"}
    rerun(una)
    assert key not in clauses("parking")


def test_a_correction_keeps_the_clause_of_a_point_that_stays_and_outlives_a_rerun(una):
    analysed(MIXED)
    assert (clauses("cold").keys(), sentence("cold").about_staff) == ({"room", "exams_hard"}, False)
    save(una, "cold")
    assert not Correction.objects.exists()

    save(una, "cold", points=["room"], another="strict")
    expected = {"room": "The room is far too cold", "strict": MIXED}
    assert (clauses("cold"), sentence("cold").about_staff) == (expected, True)
    f.client(una).post(f.url("review_decide", sentence("cold").pk), {"action": "mask:4:8"})
    assert set(clauses("cold").values()) == {sentence("cold").masked}
    work()
    assert (clauses("cold").keys(), sentence("cold").about_staff) == (expected.keys(), True)

    save(una, "cold", points=[])
    assert clauses("cold") == {}


def test_the_matcher_learns_only_from_cleared_sentences_of_consenting_students_in_their_context(unit, monkeypatch):
    analysed("We met in the hall. It was grim.", "The lift is slow.", "The garden is bare.", MIXED)
    for words in ("grim", "lift", "garden"):
        decisions.correct(unit, sentence=sentence(words), labels={"points": ["room"]})
    decisions.decide(unit, sentences=[sentence("lift")], action="withhold", reason="misfiled")
    Response.objects.filter(answers__text__contains="garden").update(consent=False)
    given = []
    monkeypatch.setattr(corrections, "refit", lambda heads, own, found: given.extend(found) or Refit(heads, {}))
    own_heads.refit(lambda done, total: None)
    (taught,) = given
    assert (taught.text, taught.points, taught.sentence.purpose) == ("It was grim.", ["room"], "suggestion")
    assert bytes(sentence("hall").vector).startswith(taught.sentence.before.tobytes())
