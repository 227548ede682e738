import pytest

from apps.accounts.models import Role, within
from apps.privacy import erasure, name_search
from apps.reports.models import Complaint, Reply
from apps.surveys.models import Answer
from tests import factories as f
from tests.reports.scenes import teacher, work


def said(language, *texts, group=None):
    f.respond(group or f.class_group(), [{4: text} for text in texts])
    Answer.objects.update(language=language)


def submit(name):
    """Search, and erase what is ticked, as the page would."""
    browser = f.client(f.member(Role.UNIT))
    page = browser.post(f.url("privacy_name"), {"name": name})
    ticked = [form for form in page.context["forms"] if form.ticked]
    assert page.text.count(" checked>") == len(ticked)
    assert page.text.count('name="as_name"') == sum(form.only_as_name for form in page.context["forms"])
    fields = {
        "as_name": [t.word for t in ticked if t.only_as_name],
        "word": [t.word for t in ticked if not t.only_as_name],
    }
    browser.post(f.url("privacy_erase"), fields)


@pytest.mark.parametrize(
    ("language", "name", "ticked", "others"),
    [
        ("el", "Μαρία", "Μαρία ΜΑΡΙΑΣ maria Marias", "Μαρίνα μάρκα μέρα"),
        ("el", "Κώστας", "κωστας ΚΩΣΤΑ kwstas Kostas kosta", "κόστος kostos πόστα"),
        ("el", "Nikos", "Νίκος νικο ΝΙΚΟΥ nikos nikou", "νίκη niki οίκος"),
        ("el", "Θανάσης", "Θανάση 8anasis Thanasis thanash", "ανάσες"),
        ("el", "κ. Γιώργος Χατζής", "Γιώργο giwrgos Yorgos Χατζή xatzhs Hatzis", "γεωργός κ"),
        ("el", "Χρήστος", "Χρήστου xristos Christos", "χρήστης xrhsths χρήση"),
        ("en", "Παπαδόπουλος", "Papadopoulos papadopoulou", "popular"),
        ("en", "Dr Zebedee Oakhurst", "zebedee OAKHURST Oakhursts", "Oakhurts Dr oak"),
        ("it", "Marco", "Marco", "Marko marca parco"),
    ],
)
def test_the_names_forms_come_first_and_are_ticked_and_other_words_are_not(institution, language, name, ticked, others):
    said(language, *(f"ok {word} ok" for word in ticked.split() + others.split() * 3))
    forms = name_search.search(f.access(Role.UNIT), name).forms
    first = forms[: len(ticked.split())]
    assert {form.word for form in first if form.ticked} == set(ticked.split())
    assert not any(form.ticked for form in forms[len(first) :])


@pytest.mark.parametrize(
    ("language", "name", "erased", "spared"),
    [
        (
            "el",
            "Ελπίδα",
            {"Η Ελπίδα άργησε.": "Η [όνομα] άργησε."},
            ["Δεν έχω ελπίδα.", "Ελπίδα καμία.", "kamia elpida"],
        ),
        ("el", "Καλός", {"Ρώτησα τον Καλό.": "Ρώτησα τον [όνομα]."}, ["Καλό μάθημα.", "ΠΟΛΥ ΚΑΛΟΣ", "poly kalos"]),
        ("es", "Καλός", {"Ask Mr Kalos.": "Ask Mr [nombre]."}, ["poly kalos", "πολυ καλωσ"]),
        ("el", "Άννα", {"Άννα, ευχαριστώ.": "[όνομα], ευχαριστώ."}, ["Μία εργασία ανά μήνα."]),
        ("en", "Will Oakhurst", {"Will Oakhurst came.": "[name] [name] came."}, ["It will do.", "Will it run?"]),
        ("en", "Smith", {"Smith was late.": "[name] was late.", "See [Smith].": "See [[name]]."}, []),
        ("en", "Name", {}, ["Ask [name] again."]),
    ],
)
def test_a_name_that_is_also_a_word_is_erased_only_where_it_is_the_name(institution, language, name, erased, spared):
    said(language, *erased, *spared)
    submit(name)
    assert set(Answer.objects.values_list("text", flat=True)) == {*erased.values(), *spared}


def test_a_word_that_the_analysis_masked_counts_as_the_name(institution):
    f.respond(f.class_group(None, f.tutor("Helen Rose")), [{4: "DR ROSE WAS KIND."}, {4: "My marks rose a lot."}])
    work()
    submit("Rose")
    assert set(Answer.objects.values_list("text", flat=True)) == {"DR [name] WAS KIND.", "My marks rose a lot."}


def test_common_words_that_only_sound_a_little_like_the_name_are_not_listed(institution):
    said("el", "Μια μέρα η Μαρίνα πήγε μακριά, με βάρος στο χέρι.")
    assert [form.word for form in name_search.search(f.access(Role.UNIT), "Μαρία").forms] == ["Μαρίνα", "μακριά"]


def test_the_ordinary_word_goes_too_if_it_is_ticked(institution):
    said("el", "Η Ελπίδα δίνει ελπίδα.")
    erasure.erase(f.access(Role.UNIT), everywhere=["ελπίδα"])
    assert Answer.objects.get().text == "Η [όνομα] δίνει [όνομα]."


def test_the_search_says_where_a_name_stands_and_where_it_will_stay(institution):
    group = f.class_group(None, tutor := f.tutor("Helen Quimby"))
    Reply.objects.create(class_group=group, tutor=tutor, text="As Quimby, I disagree.")
    found = name_search.search(f.access(Role.UNIT), "quimby")
    assert [(form.word, form.answers, form.where) for form in found.forms] == [("Quimby", 0, ["Tutors' responses"])]
    assert found.kept == ["The lists of tutors and members"]


def test_someone_who_teaches_finds_nothing_of_their_own_comments_and_nobody_finds_anothers_institution(institution):
    uma = teacher("Uma Castellane", Role.UNIT)
    said("en", "Ms Fairweather helped.", group=f.class_group(None, uma))
    Complaint.objects.create(answer=Answer.objects.get(), user=uma.user, note="It names Fairweather.")
    assert f.client(uma.user).post(f.url("privacy_name"), {"name": "Fairweather"}).context["forms"] == []
    with within(f.institution("south")):
        assert name_search.search(f.access(Role.UNIT), "Fairweather") == ([], [])
