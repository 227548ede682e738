"""The layers' logic, with the head's scores given by the test. test_head.py has the real head."""

import unicodedata

import pytest
from faker.providers.person import el_GR, en_GB, es_ES, it_IT
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.names.finder import NameFinder
from apps.nlp.engine.names.masks import mask
from apps.nlp.engine.records import Person, Token
from apps.nlp.engine.rules import Entry, RuleBook, Rules
from apps.nlp.engine.words.tokens import word_spans

RULES = RuleBook({"en": Rules(tuple(Entry("never_mask", text) for text in ("Fourier", "Teams", "Taylor series")))})


def people(*names):
    return tuple(Person(name, name) for name in names)


def find(text, language="en", tutors=(), staff=(), scores=None, extra=(), colleagues=()):
    tokens = [Token(text[start:end], start, end, "", "") for start, end in word_spans(text, language)]
    by_token = [(scores or {}).get(token.text, 0.0) for token in tokens]
    return NameFinder(RULES, staff).find(text, tokens, by_token, language, tutors, extra, colleagues)


def masked(text, language="en", **options):
    return mask(text, find(text, language, **options), "en")


@pytest.mark.parametrize(
    ("tutor", "language", "typed"),
    [
        ("Γεώργιος Παπαδόπουλος", "el", "Παπαδόπουλου|Παπαδόπουλε|ΠΑΠΑΔΟΠΟΥΛΟ|παπαδοπουλοσ|Παπαδόπουλλος|Παπδόπουλος"),
        ("Γεώργιος Παπαδόπουλος", "el", "Γιώργο|γιωργου|Giorgos|giwrgo|Papadopoylos|papadopulu|ΠAΠAΔOΠOYΛOΣ"),
        ("Γεώργιος Παπαδόπουλος", "el", "Γ. Παπαδόπουλος|Παπαδόπουλος Γιώργος"),
        ("Φώτης Χατζηθεοδώρου", "el", "Fwths|Hatzitheodorou|xatzh8eodwrou|Chatzitheodorou|Hadjitheodorou"),
        ("Ευαγγελία Ξενάκη", "el", "Evangelia|Euaggelia|Ευαγγελίας|Xenaki|ksenakh|3enaki"),
        ("Dimitrios Vlachakis", "el", "Βλαχάκης|βλαχακη|Δημήτρη"),
        ("Robert O'Brien", "en", "O'Brien|o’brien|OBrien|Bob|obriens|Robert O'Brien"),
        ("Ann Featherstone-Hughes", "en", "Featherstone|Hughes|featherstone-hughes|Fetherstone|Featherstnoe"),
        ("Francisco de la Peña Ordóñez", "es", "ordonez|ORDÓÑEZ|Paco|Francisco de la Peña|Peña Ordoñez"),
        ("Giuseppe Dell'Acqua", "it", "Dell'Acqua|dellacqua|Beppe|Giusepe"),
    ],
)
def test_a_tutor_is_masked_however_the_name_is_typed(tutor, language, typed):
    for name in typed.split("|"):
        assert masked(f"ok {name} 10/10", language, tutors=people(tutor)) == "ok [tutor] 10/10", name


def test_an_alias_is_matched_and_the_finding_says_who_and_why():
    (finding,) = find("ask zizi", tutors=(Person("7", "Elizabeth Kowalczyk", ("Zizi",)),))
    assert (finding.start, finding.end, finding.source, finding.people) == (4, 8, "roster", ("7",))
    assert finding.reason == "name of a tutor of the class"


def test_two_slips_in_a_short_name_need_the_heads_backing():
    assert find("ask moralu", tutors=people("Ann Morelo")) == []
    assert masked("ask moralu", tutors=people("Ann Morelo"), scores={"moralu": 0.15}) == "ask [tutor]"


def test_a_possessive_keeps_its_ending():
    assert masked("Kowalczyk's notes", tutors=people("Ann Kowalczyk")) == "[tutor]'s notes"


def test_the_class_tutor_comes_before_a_colleague_of_the_same_name():
    staff = people("Ann Kowalczyk", "Jan Kowalczyk")
    assert find("ask kowalczyk", tutors=staff[:1], staff=staff)[0].people == ("Ann Kowalczyk",)
    assert find("ask kowalczyk", staff=staff)[0].people == ("Ann Kowalczyk", "Jan Kowalczyk")
    assert find("ask Jan Kowalczyk", staff=staff)[0].people == ("Jan Kowalczyk",)


@pytest.mark.parametrize(
    ("tutor", "language", "ordinary", "named"),
    [
        ("Ελπίδα Νικολάου", "el", "ΔΕΝ ΕΧΩ ΕΛΠΙΔΑ", "ρώτησα την Ελπίδα"),
        ("Ελπίδα Νικολάου", "el", "xanw thn elpida", "h kyria elpida"),
        ("Mark Brown", "en", "Mark the essays, my mark is late", "ask mark brown"),
        ("Pilar Soler", "es", "es el pilar del grado", "gracias a Pilar"),
        ("Luca Bianchi", "it", "solo fogli bianchi", "il prof bianchi"),
    ],
)
def test_a_name_that_is_an_ordinary_word_is_doubtful_without_a_sign(tutor, language, ordinary, named):
    assert {finding.doubtful for finding in find(ordinary, language, tutors=people(tutor))} == {True}
    assert {finding.doubtful for finding in find(ordinary, language, colleagues=people(tutor))} == {True}
    assert find(ordinary, language, staff=people(tutor)) == []
    assert masked(named, language, tutors=people(tutor)).endswith(" [tutor]")
    assert not any(finding.doubtful for finding in find(named, language, tutors=people(tutor)))


@pytest.mark.parametrize(
    ("language", "nickname", "text"),
    [
        ("en", "Ashy", "we liked how ashy explains"),
        ("en", "Tomcat", "tomcat never answers"),
        ("es", "Cartero", "el cartero llega tarde"),
        ("it", "Postino", "il postino spiega bene"),
        ("el", "Σίφουνας", "ο σιφουνας τρέχει την ύλη"),
    ],
)
@pytest.mark.parametrize("who", ["tutors", "colleagues", "staff"])
def test_a_listed_spelling_is_masked_in_lower_case_although_it_is_a_word(language, nickname, text, who):
    (finding,) = find(text, language, **{who: (Person("7", "Ann Kowalczyk", (nickname,)),)})
    assert (finding.kind, finding.people, finding.end - finding.start) == ("tutor", ("7",), len(nickname))


def test_will_is_held_for_his_own_class_unless_it_is_plainly_the_verb():
    will = (Person("7", "William Green", ("Will",)),)
    assert masked("will was in the lab", tutors=will) == "[tutor] was in the lab"
    assert masked("thank you will", tutors=will) == "thank you [tutor]"
    assert find("i will come, and it will be fun", tutors=will) == []
    assert find("the green slides will help", staff=will) == find("slides will help", colleagues=will) == []
    assert find("he was so clear", tutors=people("Wei He", "Ann So")) == []


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "my mark was low"), ("el", "καμία ελπίδα"), ("es", "es un pilar"), ("it", "una rosa nel deserto")],
)
def test_a_tutors_name_is_the_ordinary_word_after_a_word_that_no_name_follows(language, text):
    assert find(text, language, tutors=people("Mark Rosa", "Ελπίδα Pilar")) == []


def test_a_held_word_is_not_swallowed_by_the_name_beside_it():
    findings = find("Dr Okonkwo will explain", tutors=people("Will Green"))
    assert [finding.doubtful for finding in findings] == [False, True]


def test_a_faint_score_is_enough_for_a_class_tutor_but_not_for_other_staff():
    assert masked("mark was late", tutors=people("Mark Brown"), scores={"mark": 0.05}) == "[tutor] was late"
    assert find("mark was late", staff=people("Mark Brown"), scores={"mark": 0.05}) == []


def test_thousands_of_staff_mask_no_ordinary_words():
    surnames = [name for locale in (el_GR, en_GB, es_ES, it_IT) for name in locale.Provider.last_names]
    finder = NameFinder(RULES, people(*(f"Will {name}" for name in surnames), "Hope Case", "Rich Long"))
    for language, text in (
        ("en", "I hope the long Case Studies will get a rich, young cook a good price in the hall"),
        ("el", "Ο καλός δάσκαλος δίνει ελπίδα και χαρά, όχι μαύρο χάλι"),
        ("es", "La calle del campo es un pilar blanco y bueno"),
        ("it", "I conti sono bianchi e rossi, il libro costa poco"),
    ):
        tokens = [Token(text[start:end], start, end, "", "") for start, end in word_spans(text, language)]
        assert finder.find(text, tokens, [0.03] * len(tokens), language) == [], text


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Dr. White and mr okonkwo", "Dr. [name] and mr [name]"),
        ("en", "ask Professor Long", "ask Professor [name]"),
        ("en", "Prof.Adeyemi-Cole was late", "Prof.[name] was late"),
        ("en", "ask Dr J. Okonkwo", "ask Dr [name]"),
        ("en", "ask Dr Fourier", "ask Dr [name]"),
        ("el", "ο κ.Καλός και η κα ζαφειριαδου", "ο κ.[name] και η κα [name]"),
        ("el", "Ο ΚΟΣ ΤΣΑΚΙΡΟΓΛΟΥ ΑΡΓΕΙ", "Ο ΚΟΣ [name] ΑΡΓΕΙ"),
        ("es", "la Sra. Blanco y el profesor Etxeberria", "la Sra. [name] y el profesor [name]"),
        ("it", "la prof.ssa Rossi e il dott. scognamiglio", "la prof.ssa [name] e il dott. [name]"),
    ],
)
def test_any_name_after_a_title_is_masked(language, text, expected):
    assert masked(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Great professor. Lectures were fun"),
        ("en", "The best professor I had, and the prof explained well"),
        ("en", "I miss Friday labs on MS Teams, don't you"),
        ("el", "ασκήσεις κ σημειώσεις κ.λπ. κ.α."),
        ("el", "ο κύριος στόχος και η κύρια δυσκολία"),
        ("es", "tiene un don especial"),
    ],
)
def test_an_ordinary_word_after_a_title_is_left_alone(language, text):
    assert find(text, language) == []


def test_the_never_mask_list_holds_in_every_language_but_hides_no_tutor():
    assert find("σειρές Fourier", "el", scores={"Fourier": 0.9}, staff=people("Jo Fourier")) == []
    assert masked("ask Fourier", tutors=people("Jo Fourier")) == "ask [tutor]"
    assert masked("ask Taylor about Taylor series", tutors=people("Jo Taylor")) == "ask [tutor] about Taylor series"


def test_a_middling_score_is_masked_and_marked_doubtful():
    findings = find("ask Ola or Bea or Kit", scores={"Ola": 0.9, "Bea": 0.5, "Kit": 0.05})
    assert [(finding.start, finding.doubtful) for finding in findings] == [(4, False), (11, True)]


def test_a_finding_spreads_over_the_rest_of_the_name():
    assert masked("ask Anouk van der Merwe today", scores={"Anouk": 0.9, "Merwe": 0.9}) == "ask [name] today"
    assert masked("ask Anouk Okonkwo today", scores={"Anouk": 0.9}) == "ask [name] today"


def test_a_pipelines_people_join_the_layers():
    assert [(each.start, each.end, each.source) for each in find("ask the cook", extra=[(8, 12)])] == [
        (8, 12, "pipeline")
    ]


def test_an_address_that_holds_a_name_is_one_contact():
    assert masked("mail kowalczyk@example.org now", tutors=people("Ann Kowalczyk")) == "mail [contact] now"


@settings(derandomize=True, deadline=None)
@given(st.text("Dr.κ Annά'’-@1/\n\u0301İß", max_size=40), st.sampled_from(["el", "en", "und"]))
def test_findings_lie_in_order_inside_any_text(text, language):
    edges = [edge for each in find(text, language, tutors=people("Ann", "", "-")) for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


def test_accents_typed_as_separate_marks_are_masked_with_their_letters():
    text = unicodedata.normalize("NFD", "με τον Παππά μόνο")
    assert masked(text, "el", tutors=people("Νίκος Παππάς")) == unicodedata.normalize("NFD", "με τον [tutor] μόνο")


def test_a_faint_score_is_enough_for_a_word_listed_with_a_name():
    assert masked("ask Anouk and Zephyr", scores={"Anouk": 0.9, "Zephyr": 0.15}) == "ask [name] and [name]"
    assert masked("ask Anouk about Zephyr", scores={"Anouk": 0.9, "Zephyr": 0.15}) == "ask [name] about Zephyr"


def test_a_signature_is_masked_whole_but_an_ordinary_word_after_a_name_stays():
    assert masked("Anouk Cloud", scores={"Anouk": 0.9, "Cloud": 0.15}) == "[name]"
    assert masked("the Anouk slides", scores={"Anouk": 0.9, "slides": 0.4}) == "the [name] slides"


def test_shorthand_is_not_taken_for_initials_and_a_place_needs_a_sure_score():
    assert find("HW", scores={"HW": 0.9}) == []
    assert masked("JK", scores={"JK": 0.9}) == "[name]"
    assert find("we flew to Portugal", scores={"Portugal": 0.5}) == []


@pytest.mark.parametrize(
    ("language", "text", "scores", "expected"),
    [
        ("en", "ask dr o today", {"o": 0.9}, "ask dr [name] today"),
        ("en", "ask h. o. today", {"h": 0.9, "o": 0.3}, "ask [name]. today"),
        ("en", "ask H.O. today", {"H.O.": 0.9}, "ask [name]. today"),
        ("el", "ρώτα τον Γ.Π. σήμερα", {"Γ": 0.9, "Π": 0.05}, "ρώτα τον [name]. σήμερα"),
        ("en", "is the prof a doctor", {"a": 0.05}, "is the prof a doctor"),
        ("en", "I got a B today", {"B": 0.3}, "I got a B today"),
    ],
)
def test_a_letter_is_an_initial_only_if_the_head_reads_it_as_one(language, text, scores, expected):
    assert masked(text, language, scores=scores) == expected


@pytest.mark.parametrize("who", ["tutors", "colleagues", "staff"])
@pytest.mark.parametrize("tag", ["teamkowalczyk", "KowalczykRocks", "WeLoveKowalczyk2024", "thanks_kowalczyk"])
def test_a_hashtag_that_holds_a_tutors_name_is_masked_whole(who, tag):
    (finding,) = find(f"fun #{tag}!", **{who: people("Ann Kowalczyk")})
    assert (finding.start, finding.end, finding.people) == (5, 5 + len(tag), ("Ann Kowalczyk",))


@pytest.mark.parametrize(
    ("tutor", "language", "text"), [("Bo Lee", "en", "#DrLeeRocks"), ("Νίκος Ζορμπαλάκης", "el", "#ομαδαζορμπαλακη")]
)
def test_a_short_or_inflected_name_of_the_class_tutor_is_found_in_a_hashtag(tutor, language, text):
    assert masked(text, language, tutors=people(tutor)) == "#[tutor]"


def test_a_hashtag_that_holds_another_name_is_masked_and_waits_for_review():
    assert masked("#ThanksGonzalez") == "#[name]"
    assert [finding.doubtful for finding in find("#ThanksGonzalez")] == [True]


@pytest.mark.parametrize(
    "text", ["#marketing", "#bestcourseever", "#examseason", "#StudentLife", "#nosleep", "#TaylorSeries", "C# is #1"]
)
def test_an_ordinary_hashtag_stays(text):
    assert find(text, tutors=people("Mark Lee")) == []
