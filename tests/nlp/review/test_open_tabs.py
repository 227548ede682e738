"""The box for the other sentences, and pages that stood open while a colleague worked."""

import re
from html import unescape

import pytest

from apps.accounts.models import Role
from apps.nlp.models import CodebookEntry, FittedHeads, Rule, RuleSet, Sentence
from apps.nlp.review import captions, decisions
from tests import admin_pages as pages
from tests import factories as f

ROBOTS = ("The {robot} was fun.", "More fun with the {robot}.", "One {robot} broke.")


def opened(browser, page, action="", **query):
    """The hidden fields of the page's form that posts to `action`."""
    forms = browser.get(page, query).text.split("<form")
    form = next(one for one in forms if action in one and 'name="shown' in one)
    hidden = re.findall(r'type="hidden"\s+name="([^"]+)"\s+value="([^"]*)"', form)
    return {name: unescape(value) for name, value in hidden if name != "csrfmiddlewaretoken"}


def card(browser, row=None, **query):
    """A function that presses a button of a card as it is now, and returns the words on the page that follows."""
    row = row or browser.get(f.url("review")).context["cards"][0].sentence
    url = f.url("review_decide", row.pk)
    shown = opened(browser, f.url("review"), url, **query)

    def press(action, **more):
        page = browser.post(url, shown | {"action": action, **more}, follow=True)
        return " ".join(re.sub(r"<[^>]+>", "", page.text).split())

    press.sentence = row
    return press


def states():
    return sorted(Sentence.objects.values_list("state", flat=True))


def undo(browser):
    step = browser.get(f.url("review")).context["last"]["decision"].step
    return browser.post(f.url("review_step", step), {"action": "undo"}, follow=True).context["undone"]


def test_every_decision_holds_for_the_other_sentences_if_and_only_if_the_box_is_ticked(stored, una):
    stored(*ROBOTS)
    browser = f.client(una)
    outcomes = {"clear": "clear", "not_a_name": "clear"} | {f"withhold:{why}": "withheld" for why in captions.REASONS}
    for action, state in outcomes.items():
        for box, count in (({"repeats": "on"}, 3), ({}, 1)):
            assert card(browser)(action, **box).count("Now: ") == count
            assert states() == sorted([state] * count + ["flagged"] * (3 - count))
            assert (len(undo(browser).sentences), states()) == (count, ["flagged"] * 3)


def test_a_chosen_word_is_masked_or_unmasked_in_the_others_that_have_it(stored, una):
    stored(*ROBOTS)
    Sentence.objects.filter(masked__startswith="The").update(risk=1.9)
    browser = f.client(una)
    assert "1 of the other sentences does not have that word" in card(browser)("mask:14:17", repeats="on")
    assert not Sentence.objects.filter(masked__contains="fun")
    undo(browser)
    press = card(browser)
    start = press.sentence.answer.text.index("robot")
    press(f"unmask:{start}:{start + 5}", repeats="on")
    assert Sentence.objects.filter(masked__contains="robot", state="clear").count() == 3


def test_a_step_counts_sentences_and_not_words(stored, unit):
    (row,) = stored("One two three four five.")
    decisions.decide_spans(unit, spans=[(row, 0, 3), (row, 4, 7), (row, 8, 13), (row, 14, 18)], action="mask")
    step = f.client(unit.user).get(f.url("review")).context["last"]["step"]
    assert (step.words, step.sentences, step.more) == (["One", "two", "three", "four"], [row], 0)


@pytest.mark.parametrize("action", ["clear", "not_a_name", "unmask:4:9"])
def test_an_older_tab_shows_nothing_that_a_colleague_has_withheld(stored, una, unit, action):
    (row,) = stored(ROBOTS[0])
    press = card(f.client(una))
    decisions.decide(unit, sentences=[row], action="withhold", reason="abusive")
    assert "was withheld after you opened the page" in press(action)

    press = card(f.client(una), row, view="withheld")
    decisions.decide(unit, sentences=[row], action="withhold", reason="identifying")
    assert "was withheld after you opened the page" in press(action)
    assert Sentence.objects.values_list("state", "masked").get() == ("withheld", "The [name] was fun.")
    card(f.client(una), row, view="withheld")("clear")
    assert states() == ["clear"]


def test_the_box_reaches_neither_what_a_colleague_decided_nor_what_came_later(stored, una, unit):
    rows = stored(*ROBOTS)
    press = card(f.client(una))
    stored("A late {robot}.")
    other = next(row for row in rows if row != press.sentence)
    decisions.decide(unit, sentences=[other], action="withhold", reason="abusive")
    assert "1 of the sentences was changed or decided" in press("clear", repeats="on")
    assert states() == ["clear", "clear", "flagged", "withheld"]


def test_withholding_reaches_all_that_the_card_showed_whatever_happened_since(stored, una, unit):
    rows = stored(*ROBOTS)
    press = card(f.client(una))
    stored("A late {robot}.")
    decisions.decide(unit, sentences=[row for row in rows if row != press.sentence], action="clear")
    assert "left as" not in press("withhold:abusive", repeats="on")
    assert states() == ["flagged", "withheld", "withheld", "withheld"]


def test_an_older_tab_can_still_withhold_and_a_colleagues_undoing_leaves_that(stored, una, unit):
    stored(*ROBOTS)
    press = card(f.client(una))
    step = decisions.decide(unit, sentences=[press.sentence], action="withhold", reason="misfiled")
    press("withhold:abusive", repeats="on")
    decisions.undo(unit, step=step)
    assert states() == ["withheld"] * 3


def test_two_peoples_labels_are_merged_and_two_tones_clash(stored, una, unit):
    (row,) = stored("The exam was long.", aspects=["Exams"], points=[["exams_hard", 0.9, 0, 18], ["room", 0.9, 0, 18]])
    browser, url = f.client(una), f.url("review_labels", row.pk)
    form, workload = (
        pages.as_shown(browser.get(url).context["form"]),
        CodebookEntry.objects.get(name="Workload and difficulty"),
    )
    theirs = {"sentiment": "positive", "suggestion": True, "points": ["exams_hard", "exams_easy"], "aspects": []}
    decisions.correct(unit, sentence=row, labels=theirs)
    pages.change(una, workload, name="Effort")
    mine = {"sentiment": "negative", "points": ["room"], "aspects": [*form["aspects"], workload.pk.hex]}
    assert "after you opened the page: the tone" in browser.post(url, form | mine, follow=True).text
    row.refresh_from_db()
    assert (row.sentiment, row.suggestion, row.aspects) == ("positive", True, ["Effort"])
    assert [point for point, *_rest in row.points] == ["exams_easy"]


def test_undoing_a_move_leaves_a_colleagues_later_correction(stored, una, unit):
    (row,) = stored("The room was cold.", points=[["room", 0.9, 0, 18]])
    browser, url = f.client(una), f.url("review_move", "room", row.pk)
    browser.post(url, {"action": "take_out"})
    assert "left this point after you opened" in f.client(unit.user).post(url, {"action": "take_out"}).text
    decisions.correct(unit, sentence=row, labels={"points": ["noise"]})
    assert "Nothing was undone" in browser.post(url, {"action": "undo"}).text
    assert Sentence.objects.get().points[0][0] == "noise"


def test_a_lemmas_row_saves_what_changed_and_shows_a_clash(stored, una):
    stored("Robots.", words=[["robots", "ADJ"]], terms=["robots"], tags=["ADJ"])
    browser, url = f.client(una), f.url("vocabulary")
    form = opened(browser, url) | {"kind": "lemma", "lemma": "robots", "pos": "ADJ"}
    browser.post(url, form | {"lemma": "robot"})
    page = browser.post(url, form | {"lemma": "android", "pos": "NOUN"}, follow=True)
    assert "after you opened the page: the lemma of “robots”" in page.text
    assert set(Rule.objects.filter(text="robots").values_list("value", flat=True)) == {"robot", "NOUN"}


def test_two_peoples_stop_words_are_both_kept(stored, una):
    english = RuleSet.objects.get(language="en")
    browser, url = f.client(una), pages.route(RuleSet, "change", english.pk)
    page = browser.get(url)
    assert 'name="shown_stop_words"' in page.text
    form = pages.as_shown(page.context["adminform"].form)
    for typed in (f"{form['stop_words']}\nzebra", form["stop_words"].replace("\nyourself", "\nyak")):
        assert browser.post(url, form | {"stop_words": typed}).status_code == 302
    assert browser.post(url, form | {"least_words": 2}).status_code == 302
    words = set(english.rules.filter(kind="stop_word").values_list("text", flat=True))
    assert words & {"zebra", "yak", "yourself", "the"} == {"zebra", "yak", "the"}


def test_the_share_follows_to_every_page_and_the_place_outlives_a_refusal(stored, una):
    (row,) = stored(ROBOTS[0])
    browser, share = f.client(una), f"programme={f.programme().pk}"
    for route in ("review", "referrals", "review_points", "review_lacking", "vocabulary", "seeds", "learning"):
        tabs = browser.get(f"{f.url(route)}?{share}&page=2").text.split('class="tabs"')[1].split("</nav>")[0]
        assert (tabs.count(share), tabs.count("page=2")) == (tabs.count("href="), 0)
    query = f"?{share}&view=all&q=fun&page=2"
    here = {"Referer": f"http://testserver{f.url('review')}{query}"}
    for action in ("withhold:abusive", "clear"):
        sent = {"action": action, "shown_place": 7}
        answer = browser.post(f.url("review_decide", row.pk) + query, sent, headers=here)
        assert answer.url.endswith(f"{f.url('review')}{query}#card-7")
    assert states() == ["withheld"]


def test_an_empty_share_does_not_claim_that_nothing_waits(stored):
    stored(*ROBOTS)
    page = f.client(f.member(Role.UNIT)).get(f.url("review"), {"programme": f.programme("OTHER").pk})
    assert "but 3 sentences outside it do" in page.text


def test_learning_names_the_limit_that_each_kind_missed(stored, una):
    lacked = {"sentiment": "variety", "suggestion": "tested_on", "non_answer": "trained_on"}
    figures = {"labels": 45, "trained_on": 8, "tested_on": 7}
    FittedHeads.objects.create(shortfalls={head: figures | {"lacks": what} for head, what in lacked.items()})
    page = f.client(una).get(f.url("learning")).text
    assert page.count("Usable labels: 45, which is enough") == 3
    assert all(words in page for words in ("the 7 that were kept aside", "test: 7. It takes 10", "8. It takes 10"))
