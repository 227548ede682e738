import random

import pytest

from apps.accounts.access import access_for
from apps.accounts.models import AuditEntry, Role, within
from apps.nlp.engine.topics.model import TopicModel
from apps.nlp.models import CodebookEntry, Sentence
from apps.studies.models import AudienceModel, FrozenModel, Phrase, TopicStudy
from apps.studies.stored_words import erase_words
from apps.studies.topics import categories
from apps.surveys import release
from tests import factories as f
from tests.jobs.worker import drain
from tests.pdfs import pdf_text
from tests.studies import university


@pytest.fixture
def unit(institution):
    return f.client(f.member(Role.UNIT))


@pytest.fixture
def offering(institution):
    return university.evaluate(f.offering(), 13)


def study(unit, **fields):
    university.analyse()
    return university.start(unit, "new_study", **{"most_topics": 2} | fields)


def entry(unit, page):
    return unit.get(page).context["document"]["audiences"][0]


def number_of(word, found):
    return next(t["number"] for t in found["topics"] if word in [w["text"] for w in t["words"][:6]])


def test_a_study_reads_only_consenting_cleared_masked_text(unit, offering):
    university.evaluate(f.offering(), 1, consent=False, extra=" The cafeteria sandwiches were stale.")
    university.evaluate(f.offering(), 1, f.tutor(), seed=1, extra=" Helen Quimby answered the forum quickly.")
    page = study(unit)
    found, model = entry(unit, page), AudienceModel.objects.get()
    vocabulary = set(TopicModel.from_bytes(bytes(model.weights)).vocabulary)
    assert vocabulary & {"forum", "cafeteria", "helen", "quimby"} == {"forum"}
    assert found["counts"]["without_consent"] == 6
    assert number_of("exam", found) != number_of("lab", found)
    answers = unit.get(f"{page}students/phrases/{Phrase.objects.get(text='forum').pk}/").text
    assert answers.count("answered the forum") == 6
    assert "Quimby" not in answers
    assert "There is little text" in unit.get(page).text
    assert AuditEntry.objects.filter(action="topic_study.read").exists()


def test_withheld_sentences_and_erased_words_leave_the_page_the_pdf_and_the_models(unit, offering):
    page = study(unit)
    unit.post(f"{page}students/change/", {"action": "freeze", "name": "Kept"})
    assert "final exam" in unit.get(page).text
    assert "final exam" in pdf_text(unit.get(f"{page}pdf/").getvalue())
    Sentence.objects.filter(masked__contains="exam").update(state=Sentence.State.WITHHELD)
    for text in (unit.get(page).text, pdf_text(unit.get(f"{page}pdf/").getvalue())):
        assert ("weekly lab" in text, "final exam" in text, "stressful" in text) == (True, False, False)
    erase_words(["WEEKLY"])
    for row in (AudienceModel.objects.get(), FrozenModel.objects.get()):
        assert {"weekly", "lab"} & set(TopicModel.from_bytes(bytes(row.weights)).vocabulary) == {"lab"}
    assert "weekly" not in str([*AudienceModel.objects.values_list("topics"), *Phrase.objects.values_list("text")])


def test_only_the_unit_sees_a_study_and_not_one_of_their_own_unreleased_teaching(unit, offering):
    teacher = f.member(Role.UNIT, Role.TUTOR)
    own = university.evaluate(f.offering(), 1, f.tutor(user=teacher), extra=" The cafeteria sandwiches were stale.")
    page = study(unit)
    outsider = f.client(f.member(Role.DIRECTOR, Role.TUTOR, Role.ADMIN, directs=f.programme()))
    with within(f.institution("south")):
        neighbour = f.client(f.member(Role.UNIT))
    phrase = f"students/phrases/{Phrase.objects.get(text='cafeteria').pk}/"
    for path in ("", "pdf/", "progress/", phrase, "students/labelling/", "students/coding/"):
        assert [who.get(page + path).status_code for who in (f.client(teacher), outsider, neighbour)] == [404] * 3
    assert f.client(teacher).post(f"{page}act/", {"action": "delete"}).status_code == 404
    assert not f.client(teacher).get(f.url("studies")).context["page"]
    assert "cafeteria" not in f.client(teacher).get(study(f.client(teacher))).text

    manager = access_for(f.member(Role.UNIT))
    release.approve(manager, offering=own)
    assert "cafeteria" in f.client(teacher).get(page).text
    release.withdraw_cell(manager, cell=own.cells.get())
    assert "cafeteria" not in unit.get(page).text
    assert unit.get(page + phrase).status_code == unit.get(f"{page}pdf/").status_code == 404


def test_audiences_are_modelled_apart_and_compared(unit, offering):
    chance = random.Random(1)
    fees = ["tuition fee", "rent", "bus fare", "insurance", "deposit", "housing bill", "canteen price"]
    money = ["We pay for the {}, the {} and the {}.".format(*chance.sample(fees, 3)) for _ in range(45)]
    university.ask("parents", money + [university.on_exams(chance) for _ in range(40)])
    university.ask("teachers", money[:5])
    page = study(unit)
    document = unit.get(page).context["document"]
    students, teachers, parents = document["audiences"]
    pairs = {tuple(topic and topic["number"] for topic in g["topics"]) for g in document["comparison"]["groups"]}
    shared = (number_of("exam", students), number_of("exam", parents))
    assert pairs == {shared, (number_of("lab", students), None), (None, number_of("pay", parents))}
    assert teachers["topics"] == []
    assert "Different answers: 5, and it takes 50." in unit.get(f"{page}?audience=teachers").text
    assert unit.post(f"{page}act/?audience=parents", {"action": "run"}).url == f"{page}?audience=parents"


def test_experts_code_a_sample_and_the_coding_outlives_another_number_of_topics(unit, offering):
    page = study(unit, most_topics=3)
    unit.post(f"{page}students/change/", {"action": "topics", "topics": 2})
    drain()
    unit.post(f"{page}students/labelling/", {"action": "draw", "percent": 10, "frequent": 10})
    rows = unit.get(f"{page}students/coding/").context["rows"]
    posted = {f"new:{row.answer_id}": "Exams" if "exam" in text else "Labs" for row, text, _ in rows}
    unit.post(f"{page}students/coding/", {"answer": [row.answer_id for row, *_ in rows], **posted})
    found = entry(unit, page)
    assert found["labelling"]["coded"] == found["labelling"]["sample"] == -(-found["counts"]["answers"] // 10)
    exams = found["labelling"]["topics"][number_of("exam", found) - 1]
    assert {name for phrase in exams["phrases"] for name in phrase["fits"]} == {"Exams"}
    key = categories.called(AudienceModel.objects.get(), "exams")["key"]
    ticks = {f"fits:{phrase['id']}": key for phrase in exams["phrases"]}
    unit.post(f"{page}students/labelling/", {"action": "judge", "phrase": [key[5:] for key in ticks], **ticks})
    unit.post(f"{page}students/labelling/", {"action": "rename", "category": key, "name": "Final exams"})
    exams = entry(unit, page)["labelling"]["topics"][exams["number"] - 1]
    assert exams["proposal"] == "Final exams"
    assert exams["in_topic"] == exams["in_category"] == exams["in_both"] > 0

    unit.post(f"{page}students/change/", {"action": "aspect", "topic": exams["key"], "label": "Final exams"})
    assert entry(unit, page)["topics"][exams["number"] - 1]["label"] == "Final exams"
    assert {"exam", "lab"} & set(CodebookEntry.objects.get(name="Final exams").seeds.split()) == {"exam"}
    unit.post(f"{page}students/change/", {"action": "topics", "topics": 3})
    drain()
    model = AudienceModel.objects.get()
    assert [*filter(None, model.labels), *(aside["label"] for aside in model.labels_aside)] == ["Final exams"]
    assert {fits[0] for fits in model.phrases.filter(fits__isnull=False).values_list("fits", flat=True)} == {key}
    assert categories.sample(model).filter(categories__isnull=False).count() == len(rows)


def test_a_frozen_model_counts_a_later_year_by_the_same_labelled_topics(unit, offering):
    page = study(unit)
    labs = number_of("lab", entry(unit, page))
    key = entry(unit, page)["topics"][labs - 1]["key"]
    unit.post(f"{page}students/change/", {"action": "label", "topic": key, "label": "Labs"})
    unit.post(f"{page}students/change/", {"action": "freeze", "name": "First year"})
    unit.post(f"{page}act/", {"action": "delete"})
    chance, later = random.Random(2), f.term(2025)
    university.ask("students", [university.on_labs(chance) for _ in range(70)], later)
    found = entry(unit, study(unit, frozen=FrozenModel.objects.get().pk, years=later.year_id))
    topic = found["topics"][labs - 1]
    assert (topic["label"], topic["years"], found["curve"]) == ("Labs", [1], [])


def test_a_cancelled_study_has_no_results_and_can_be_run_again(unit, offering):
    university.analyse()
    page = unit.post(f.url("new_study"), {"name": "Trial", "most_topics": 2}).url
    assert "Waiting" in unit.get(f"{page}progress/").text
    unit.post(f"{page}act/", {"action": "cancel"})
    drain()
    assert TopicStudy.objects.get().finished_at is None
    unit.post(f"{page}act/", {"action": "run"})
    drain()
    assert len(entry(unit, page)["topics"]) == 2
