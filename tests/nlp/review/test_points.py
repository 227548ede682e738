"""Points from the admin and the review page to the stored sentence, and back to the matcher."""

from apps.accounts.access import access_for
from apps.nlp import library
from apps.nlp.analysis import staleness
from apps.nlp.engine.labels.refit import Refit
from apps.nlp.engine.points import corrections
from apps.nlp.models import Correction, LibraryPoint, Sentence
from apps.nlp.review import decisions, own_heads, points
from apps.surveys.models import Response
from tests import admin_pages as pages
from tests import factories as f
from tests.nlp.engine.points.parking import PARKING, SAYING_SO
from tests.reports.scenes import work

MIXED = "The room is far too cold, and the exams are far too hard."
BUS = [
    "It is annoying that the last bus leaves the campus so early.",
    "The last bus from the campus goes far too early, which is awful.",
    "Sadly there is no later bus from the campus.",
]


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
    assert not pages.add(
        una, LibraryPoint, label_en=PARKING["label"], stance="change", examples="\r\n".join(PARKING["examples"])
    )
    point = LibraryPoint.objects.get(shipped="")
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
    expected = {"room": "The room is far too cold", "strict": "and the exams are far too hard."}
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


def test_a_sentence_is_moved_by_a_few_words_of_a_point_and_put_back_by_undoing(una):
    analysed(MIXED)
    browser, url = f.client(una), f.url("review_move", "room", sentence("cold").pk)
    before = clauses("cold")
    assert "Several points have those words" in browser.post(url, {"action": "move", "into": "exam"}).text
    for _ in range(2):
        browser.post(url, {"action": "move", "into": "WORKLOAD too heavy"})
    assert clauses("cold") == {"exams_hard": before["exams_hard"], "workload_heavy": before["room"]}
    for action in ("undo", "take_out", "undo"):
        browser.post(url, {"action": action})
    assert clauses("cold") == before


def test_taking_a_sentence_out_of_a_broader_point_takes_it_out_of_the_narrower_one_too(unit):
    analysed(MIXED)
    decisions.correct(unit, sentence=sentence("cold"), labels={"points": ["slides_poor", "materials_poor", "room"]})
    points.move(unit, sentence=sentence("cold"), out_of="materials_poor")
    assert clauses("cold").keys() == {"room"}


def test_what_the_library_lacks_becomes_a_point_in_one_step_that_shows_administrators_no_sentence(una, ada):
    analysed(*BUS, MIXED, "The garden is ugly.")
    Response.objects.filter(answers__text=BUS[0]).update(consent=False)
    browser = f.client(una)
    (gap,) = browser.get(f.url("review_lacking")).context["gaps"]
    assert {one.masked for one in gap.sentences} == set(BUS)
    form = {
        "label": "The last bus leaves too early",
        "stance": gap.stance,
        "sentence": [one.pk for one in gap.sentences],
    }
    f.tutor("Helen Quimby")
    for label in ("Dr Quimby keeps us past the last bus", form["label"], form["label"], "Buses are too few"):
        browser.post(f.url("review_lacking"), form | {"label": label})
    row = LibraryPoint.objects.get(shipped="")
    assert set(library.own_points()[0].examples) == set(BUS[1:])
    assert BUS[1] not in f.client(ada).get(pages.route(LibraryPoint, "change", row.pk)).text

    assert not pages.change(ada, row, label_en="Buses stop too early")
    analysed("We always miss the last bus home, it goes too soon.")
    rerun(una)
    assert browser.get(f.url("review_point", row.key)).context["page"].paginator.count == len(BUS) + 1
    assert browser.get(f.url("review_lacking")).context["gaps"] == []
    decisions.decide(access_for(una), sentences=[sentence(BUS[1])], action="withhold", reason="misfiled")
    assert (library.own_points()[0].examples, staleness.stale_offerings()) == ((BUS[2],), set())


def test_a_shipped_point_is_found_by_any_wording_keeps_its_aspect_through_a_rename_and_is_never_deleted(ada):
    listing = f.client(ada).get(pages.route(LibraryPoint, "changelist"), {"q": "ΦΟΡΤΟΣ"})
    assert "workload_heavy" in {row.shipped for row in listing.context["cl"].result_list}
    row = LibraryPoint.objects.get(shipped="workload_heavy")
    assert not pages.change(ada, row.aspect, name="Effort")
    pages.delete(ada, row)
    assert (library.current()["workload_heavy"].aspect, LibraryPoint.objects.filter(pk=row.pk).exists()) == (
        "Effort",
        True,
    )
