"""What people decide in a study outlives their colleagues' pages and later runs."""

import random
import re
from copy import deepcopy
from html import unescape

import pytest
from django.contrib.messages import get_messages
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.accounts.access import access_for
from apps.accounts.models import Role
from apps.nlp.models import CodebookEntry, Sentence
from apps.studies.models import AudienceModel, DriverAnalysis, FrozenModel, TopicStudy
from apps.studies.stored_words import erase_words, vocabulary
from apps.studies.topics import categories, storing
from apps.studies.topics.labels import carry
from apps.studies.topics.labels import label as label_topic
from apps.studies.topics.study import run_study
from apps.surveys.models import Answer, Response
from tests import factories as f
from tests.jobs.worker import drain
from tests.studies import university

FEES = ["tuition fee", "rent", "bus fare", "insurance", "deposit", "housing bill", "canteen price"]


def on_fees(chance):
    return "We pay for the {}, the {} and the {}.".format(*chance.sample(FEES, 3))


def answer(count, year=2024, seed=0):
    chance, writers = random.Random(seed), (university.on_exams, university.on_labs, on_fees)
    university.ask("students", [write(chance) for write in writers for _ in range(count)], f.term(year))


@pytest.fixture
def unit(institution):
    return f.client(f.member(Role.UNIT))


@pytest.fixture
def page(unit):
    answer(24)
    university.analyse()
    path = university.start(unit, "new_study", most_topics=4)
    unit.post(f"{path}students/change/", {"action": "topics", "topics": 3})
    drain()
    unit.post(f"{path}students/labelling/", {"action": "draw", "percent": 10, "frequent": 10})
    return path


class Tab:
    """A page as it was loaded, which sends its hidden fields and ticked boxes."""

    def __init__(self, browser, path):
        self.browser, self.path, self.reply = browser, path, browser.get(path)

    def send(self, holding, changes, to=""):
        """Send the form whose text holds that, and return what the next page says."""
        form = next(text for text in re.findall(r"<form.*?</form>", self.reply.text, re.S) if holding in text)
        fields = {}
        for tag in re.findall(r"<input[^>]*>", form):
            said = dict(re.findall(r'(\w+)="([^"]*)"', tag))
            if said["name"] != "csrfmiddlewaretoken" and (said.get("type") != "checkbox" or "checked" in tag):
                fields.setdefault(said["name"], []).append(unescape(said.get("value", "")))
        reply = self.browser.post(self.path + to, fields | changes, HTTP_REFERER=self.path)
        said = " ".join(map(str, get_messages(reply.wsgi_request)))
        self.browser.get(self.path)
        return said or unescape(reply.text)


def stored():
    return AudienceModel.objects.get()


def coded():
    model = stored()
    names = categories.names(model)
    return [
        keys and [names[key] for key in keys] for keys in categories.sample(model).values_list("categories", flat=True)
    ]


def topic_of(word):
    return next(topic["key"] for topic in stored().topics if word in dict(topic["words"][:5]))


def labels():
    model = stored()
    leading = [{"exam", "lab", "pay"} & dict(topic["words"][:6]).keys() for topic in model.topics]
    return {label: words for label, words in zip(model.labels, leading, strict=True) if label}


def test_two_people_code_and_judge_without_overwriting_each_other(unit, page):
    coding, labelling = f"{page}students/coding/", f"{page}students/labelling/"
    exams, labs, tests = (categories.add(stored(), name) for name in ("Exams", "Labs", "Tests"))
    mine, theirs = Tab(unit, coding), Tab(f.client(f.member(Role.UNIT)), coding)
    boxes = [f"categories:{row.answer_id}" for row, *_ in mine.reply.context["rows"]]
    theirs.send("new:", {boxes[0]: exams, boxes[1]: exams, boxes[4]: labs})
    renaming = Tab(unit, labelling)
    Tab(unit, labelling).send(f'"category" value="{labs}', {"action": "rename", "name": "Practicals"})
    assert "now called “Practicals”" in renaming.send(
        f'"category" value="{labs}', {"action": "rename", "name": "Bench"}
    )
    merging = {"action": "rename", "name": "EXAMS"}
    assert "tick “Merge”" in renaming.send(f'"category" value="{tests}', merging)
    assert "now part of “Exams”" in renaming.send(f'"category" value="{tests}', merging | {"merge": "on"})
    said = mine.send("new:", {boxes[1]: labs, boxes[2]: labs, boxes[3]: tests, boxes[4]: labs})
    assert "to: Exams. You chose: Practicals." in said
    assert coded()[:6] == [["Exams"], ["Exams"], ["Practicals"], ["Exams"], ["Practicals"], None]

    Tab(unit, coding).send("new:", {boxes[0]: [], boxes[1]: [exams, "none"]})
    assert coded()[:3] == [None, [], ["Practicals"]]

    mine, theirs = Tab(unit, labelling), Tab(unit, labelling)
    first, second = (one["id"] for one in mine.reply.context["entry"]["labelling"]["topics"][0]["phrases"][:2])
    other = categories.add(stored(), "Other")
    theirs.send(f"fits:{first}", {"action": "judge", f"fits:{first}": other})
    said = mine.send(
        f"fits:{first}", {"action": "judge", f"fits:{first}": [exams, labs, other], f"fits:{second}": other}
    )
    assert "to: Other. You chose: Exams, Practicals, Other." in said
    judged = stored().phrases.filter(fits__isnull=False).values_list("pk", "fits")
    assert {str(key): fits for key, fits in judged} == {first: [other], second: [other]}

    theirs.send('"draw"', {"action": "draw", "percent": 10, "frequent": 2})
    mine.send('"draw"', {"action": "draw", "percent": 5, "frequent": 10})
    assert (stored().sample_percent, stored().frequent_percent, coded()[4]) == (5, 2, ["Practicals"])

    old = Tab(unit, coding)
    Tab(unit, labelling).send(f'"category" value="{labs}', {"action": "remove"})
    assert "has been removed" in old.send("new:", {boxes[0]: labs, boxes[1]: exams})
    assert coded() == [None, ["Exams"], None, ["Exams"]]


def test_labels_and_codings_outlive_every_kind_of_run(unit, page, monkeypatch):
    def label(tab, key, name, action="label"):
        return tab.send(f'value="{key}"', {"action": action, "label": name}, "students/change/")

    def run(path="act/", **fields):
        unit.post(page + path, fields or {"action": "run"})
        drain()

    def choose(count):
        run("students/change/", action="topics", topics=count)

    old, keys = Tab(unit, page), {word: topic_of(word) for word in ("exam", "lab", "pay")}
    label(old, keys["exam"], "Exams")
    assert "now “Exams”" in label(old, keys["exam"], "Marks")
    assert "Not added" in label(old, keys["exam"], "", "aspect")
    label(old, keys["lab"], "Bench work", "aspect")
    assert CodebookEntry.objects.filter(name="Bench work").exists()
    category = categories.add(stored(), "Read")
    read = set(stored().codings.values_list("answer", flat=True))
    stored().codings.update(categories=[category])

    answer(10, 2025, seed=1)
    university.analyse()
    save = storing.save
    with monkeypatch.context() as patch:
        patch.setattr(storing, "save", lambda *one, **other: (label(old, keys["pay"], "Fees"), save(*one, **other)))
        run()
    named = {"Exams": {"exam"}, "Bench work": {"lab"}, "Fees": {"pay"}}
    assert (labels(), len(stored().topics), stored().tuning["continued"]) == (named, 3, True)
    assert set(categories.sample(stored()).filter(categories=[category]).values_list("answer", flat=True)) == read
    weights = bytes(stored().weights)
    run()
    assert bytes(stored().weights) == weights

    unit.post(f"{page}students/change/", {"action": "topics", "topics": 2})
    run(action="cancel")
    run()
    assert labels() == named

    choose(2)
    kept, aside = labels(), [entry["label"] for entry in stored().labels_aside]
    assert (len(kept), sorted([*kept, *aside])) == (1, sorted(named))
    assert kept.items() <= named.items()
    assert all(f"<strong>{name}</strong>" in unit.get(page).text for name in aside)
    [gone] = named[aside[0]]
    assert "no longer among its topics" in label(old, keys[gone], "Late")
    assert "Not frozen" in old.send('"freeze"', {"action": "freeze"}, "students/change/")
    assert "changed to 2" in old.send('"topics"', {"action": "topics", "topics": 4}, "students/change/")
    assert (labels(), FrozenModel.objects.count(), stored().study.job.active) == (kept, 0, False)
    choose(3)
    assert (labels(), stored().labels_aside, topic_of(gone)) == (named, [], keys[gone])
    assert (bytes(stored().weights), bytes(stored().weights_aside)) == (weights, b"")

    choose(2)
    erase_words(["rent", "exam", "lab"])
    assert {"rent", "exam", "lab", "pay"} & {word for word, _language in vocabulary()} == {"pay"}
    first, second = stored().labels_aside
    free = stored().topics[stored().labels.index("")]["key"]
    for entry in (first, second):
        run("students/change/", action="place", aside=entry["id"], topic=free)
    assert (second["label"] in labels(), [entry["label"] for entry in stored().labels_aside]) == (
        True,
        [first["label"]],
    )

    model = stored()
    topics = deepcopy(model.topics)
    carry(model, [{"words": [["other", 1.0]]}], [""])
    carry(model, topics, ["", ""])
    assert (second["label"] in model.labels, first["label"] in model.labels) == (True, False)

    Response.objects.update(consent=False)
    run()
    assert (stored().topics, len(stored().labels_aside), vocabulary()) == ([], 3, set())
    Response.objects.update(consent=True)
    run()
    assert coded().count(["Read"]) == len(read)


def test_withholding_a_sentence_keeps_every_label_and_none_of_its_words(unit):
    """The text has no plain topics, so a fresh fit would find others."""
    chance = random.Random(0)
    things = [*FEES, *university.EXAM, *university.LAB, "library", "forum", "video", "slide", "essay", "quiz"]
    texts = ["The {}, the {}, the {} and the {}.".format(*chance.sample(things, 4)) for _ in range(80)]
    university.ask("students", [*texts, "The canoe was a canoe."])
    university.analyse()
    page = university.start(unit, "new_study", most_topics=4)
    unit.post(f"{page}students/change/", {"action": "topics", "topics": 4})
    drain()
    for number, topic in enumerate(stored().topics):
        label_topic(stored(), topic["key"], str(number))
    named = {topic["key"]: name for topic, name in zip(stored().topics, stored().labels, strict=True)}
    assert ("canoe", "en") in vocabulary()
    Sentence.objects.filter(masked__contains="canoe").update(state=Sentence.State.WITHHELD)
    unit.post(f"{page}act/", {"action": "run"})
    drain()
    model = stored()
    assert {topic["key"]: name for topic, name in zip(model.topics, model.labels, strict=True)} == named
    assert (len(named), ("canoe", "en") in vocabulary()) == (4, False)


@pytest.mark.parametrize("remaining", [0, 2])
def test_a_topic_goes_with_its_text(unit, page, remaining):
    for word in ("exam", "lab", "pay"):
        label_topic(stored(), topic_of(word), word)
    keys = Response.objects.filter(answers__text__contains="We pay").order_by("answers__text").values_list("pk")
    Response.objects.filter(pk__in=[key for [key] in keys][remaining:]).update(consent=False)
    more = [university.on_exams(chance) for chance in map(random.Random, range(100, 130))]
    university.ask("students", more, f.term(2025))
    university.analyse()
    unit.post(f"{page}act/", {"action": "run"})
    drain()
    model = stored()
    assert (len(model.topics), "continued" in model.tuning, bytes(model.weights_aside)) == (3, False, b"")
    assert "pay" in [entry["label"] for entry in model.labels_aside]
    words = {word for word, _language in vocabulary()}
    assert {"pay", "fee", "tuition"} & words == ({"pay"} if remaining else set())


def test_a_study_is_out_of_date_when_it_would_read_other_text_and_only_then(unit):
    def outdated():
        return unit.get(f.url("studies")).context["page"][0]["outdated"]

    group = f.class_group()
    f.respond(group, [{4: "The exam was hard."}] * 5, consent=True)
    university.analyse()
    page = university.start(unit, "new_study", years=f.term().year_id)
    f.respond(group, [{4: "The lab was fun."}], consent=False)
    university.ask("students", ["The lab was fun."], f.term(2025))
    assert not outdated()
    university.ask("teachers", ["The lab was fun."])
    assert outdated()
    university.analyse()
    assert "This is out of date" in unit.get(page).text
    unit.post(f"{page}act/", {"action": "run"})
    drain()
    assert not outdated()

    study = TopicStudy.objects.get()
    Answer.objects.filter(text__contains="exam").update(analysed="")
    run_study(access_for(study.created_by), study, lambda _done: None)
    assert not outdated()
    university.analyse()
    assert outdated()
    run_study(access_for(study.created_by), study, lambda _done: None)
    assert not outdated()
    Sentence.objects.filter(masked__contains="exam").update(state=Sentence.State.WITHHELD)
    assert outdated()


@pytest.mark.parametrize(("kind", "route"), [(TopicStudy, "studies"), (DriverAnalysis, "drivers")])
def test_a_list_makes_as_many_queries_for_one_row_as_for_several(unit, kind, route):
    def listed(years):
        options = {"years": [str(f.term(year).year_id) for year in years], "rating": "overall"}
        kind.objects.create(name="Trial", options=options, finished_at=timezone.now(), inputs=None)
        unit.get(f.url(route))
        with CaptureQueriesContext(connection) as queries:
            rows = unit.get(f.url(route)).context["page"]
        return len(queries), [row["outdated"] for row in rows]

    f.respond(f.class_group(f.offering(in_term=f.term(2024))), [{3: 4, 4: "The exam was hard."}] * 5, consent=True)
    university.analyse()
    count, verdicts = listed([2024])
    assert verdicts == [True]
    assert listed([2020]) == (count, [False, True])
    assert listed([]) == (count, [True, False, True])
