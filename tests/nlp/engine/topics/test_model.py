from io import BytesIO

import numpy as np
import pytest
from scipy.spatial.distance import cdist, jensenshannon

from apps.nlp.engine.records import EngineError
from apps.nlp.engine.topics import coherence, lda, search
from apps.nlp.engine.topics.category_matches import Coded, match, proportions
from apps.nlp.engine.topics.corpus import prepare, restrict
from apps.nlp.engine.topics.describe import describe
from apps.nlp.engine.topics.distances import jensen_shannon, plane
from apps.nlp.engine.topics.likeness import same_topics, shared_topics
from apps.nlp.engine.topics.model import TopicModel
from tests import planted

SHARES = [0.4, 0.3, 0.18, 0.12]


@pytest.fixture(scope="module")
def corpus():
    return prepare(planted.answers(SHARES, 600)[0])


@pytest.fixture(scope="module")
def tuned(corpus):
    return search.refine(corpus, search.levelling_point(search.curve(corpus, most=8)).settings)


@pytest.fixture(scope="module")
def description(corpus, tuned):
    return describe(corpus, search.final(corpus, tuned.settings))


@pytest.mark.slow
def test_planted_topics_are_recovered_with_their_number_and_shares(corpus, description):
    assert [{word[:2] for word in list(topic.words)[:10]} for topic in description.topics] == [
        {f"t{k}"} for k in range(4)
    ]
    assert [topic.share for topic in description.topics] == pytest.approx(SHARES, abs=0.05)
    truth = planted.answers(SHARES, 600)[1][corpus.sources]
    assert (description.main == truth).mean() > 0.97
    assert [set(truth[topic.typical]) for topic in description.topics] == [{0}, {1}, {2}, {3}]


def test_every_prior_is_tried_and_the_choice_is_as_coherent_as_any(tuned, description):
    assert [t.settings.alpha for t in tuned.alphas] == [t.settings.eta for t in tuned.etas] == [*search.PRIOR_CHOICES]
    assert description.coherence >= max(trial.coherence for trial in tuned.iterations) - search.NOISE


def test_each_prior_and_seed_gives_its_own_repeatable_fit(corpus):
    choices = [{}, {"seed": 1}, *({name: prior} for name in ("alpha", "eta") for prior in ("asymmetric", "learnt"))]
    first, second = (
        [lda.fit(corpus, lda.Settings(4, iterations=30, **choice)).words.tobytes() for choice in choices] for _ in "12"
    )
    assert first == second
    assert len(set(first)) == len(choices)


def test_a_run_stops_when_its_progress_raises(corpus):
    def cancel(fraction):
        if fraction > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        search.curve(corpus, progress=cancel)


def test_a_large_corpus_is_tuned_on_a_sample_and_keeps_the_samples_topics(corpus, monkeypatch):
    monkeypatch.setattr(search, "SAMPLE_TERMS", 1200)
    drawn = search.sample(corpus)
    assert len(drawn) == pytest.approx(100, abs=2)
    settings = search.start(drawn, 4).settings
    judged, final = lda.fit(drawn, settings), search.final(corpus, settings)
    first = [[model.vocabulary[term][:2] for term in model.leading(1)[:, 0]] for model in (judged, final)]
    assert first[0] == first[1]
    assert final.vocabulary == corpus.vocabulary != judged.vocabulary


@pytest.mark.parametrize("length", [12, 300])
def test_coherence_is_what_counting_every_window_gives(length, monkeypatch):
    monkeypatch.setattr(coherence, "PART", 700)
    corpus = prepare(planted.answers(SHARES, 30, length=length, words=60)[0])
    terms = np.arange(0, 60, 7)
    texts = [[corpus.vocabulary.index(word) for word in text] for text in corpus.texts()]
    windows = []
    for text in texts:
        windows.append(set(text[:110]))
        for leaving, entering in zip(text, text[110:], strict=False):
            windows.append(windows[-1] - {leaving} | {entering})
    held = np.array([[term in window for term in terms] for window in windows])
    joint = held.T.astype(float) @ held / len(held) + 1e-12
    npmi = np.log(joint / np.outer(held.mean(axis=0), held.mean(axis=0))) / -np.log(joint)
    expected = 1 - cdist(npmi, [npmi.sum(axis=0)], "cosine").mean()
    assert coherence.coherences(corpus, terms[None])[0] == pytest.approx(expected)


def test_the_map_keeps_the_distances_between_three_topics(description):
    words = description.model.words[:3]
    distances = jensen_shannon(words)
    assert distances[0, 1] == pytest.approx(jensenshannon(words[0], words[1], base=2), abs=1e-5)
    assert cdist(plane(distances), plane(distances)) == pytest.approx(distances, abs=1e-5)


def test_a_frozen_model_finds_a_later_years_shares(description):
    model = TopicModel.from_bytes(description.model.to_bytes())
    later = restrict(prepare(planted.answers(SHARES[::-1], 600, seed=5, words=30)[0], least=1), model.vocabulary)
    assert model.mixtures(later).mean(axis=0) == pytest.approx(SHARES[::-1], abs=0.06)


def test_a_model_of_another_format_or_a_damaged_one_is_refused():
    buffer = BytesIO()
    np.savez(buffer, format=2)
    with pytest.raises(EngineError, match="has format 2"):
        TopicModel.from_bytes(buffer.getvalue())
    with pytest.raises(EngineError, match="damaged"):
        TopicModel.from_bytes(b"not arrays")


def test_audiences_share_only_the_topics_that_both_raise(description):
    parents = prepare(planted.answers([0, 0.5, 0, 0, 0.5], 300, seed=1)[0])
    topics = describe(parents, lda.fit(parents, lda.Settings(2))).topics
    audiences = [[topic.words for topic in description.topics], [topic.words for topic in topics]]
    groups = [[next(iter(audiences[a][t]))[:2] for a, t in group] for group in shared_topics(audiences)]
    assert groups == [["t1", "t1"], ["t0"], ["t2"], ["t3"], ["t4"]]


def weighted(text):
    return {word: 1 / rank for rank, word in enumerate(text.split(), 2)}


def test_topics_that_lead_with_the_same_words_are_shared_whatever_follows():
    def topic(text, tail):
        return weighted(" ".join([text, *(f"{tail}{n}" for n in range(27))]))

    students = [
        topic("υλικό βιβλίο σημείωση", "a"),
        topic("εργασία πλατφόρμα ώρα", "b"),
        topic("βιβλίο υλικο ύλη", "c"),
    ]
    teachers = [topic("εργασία αμοιβή σύμβαση", "d"), topic("σημείωση υλικό βιβλίο", "e")]
    assert shared_topics([students, teachers]) == [[(0, 0), (1, 1)], [(0, 2), (1, 1)], [(0, 1)], [(1, 0)]]


def test_a_topic_is_found_again_in_any_place_but_not_once_split_or_joined():
    exams, labs, fees = weighted("exam mark resit question"), weighted("lab bench kit coat"), weighted("fee rent bill")
    assert same_topics([exams, labs, fees], [fees, weighted("exam mark question resit paper")]) == {0: 2, 1: 0}
    assert same_topics([exams, labs], [exams | labs]) == same_topics([exams | labs], [exams, labs]) == {}
    assert same_topics([exams], [weighted("exam mark question resit"), weighted("mark exam resit question")]) == {}


def test_a_continued_fit_keeps_the_topics_in_their_order_and_follows_the_new_text(description):
    later = prepare(planted.answers(SHARES[::-1], 400, seed=7)[0])
    model = search.continued(later, description.model, lda.Settings(4, eta="learnt"))
    assert [model.vocabulary[term][:2] for term in model.leading(1)[:, 0]] == ["t0", "t1", "t2", "t3"]
    assert model.mixtures(later).mean(axis=0) == pytest.approx(SHARES[::-1], abs=0.06)


def test_a_continued_fit_counts_each_word_as_often_as_the_later_text_has_it(description):
    later = prepare(planted.answers([0.01, 0.33, 0.33, 0.33], 400, seed=7, words=60)[0])
    model = search.continued(later, description.model, lda.Settings(4, eta=0.01))
    occurrences = np.bincount(later.tokens)
    assert {*later.vocabulary} - {*description.model.vocabulary}
    sizes = np.linalg.lstsq(model.words.T, occurrences + 4 * 0.01)[0]
    assert sizes @ model.words == pytest.approx(occurrences + 4 * 0.01, abs=0.01)


def test_a_number_of_topics_whose_words_never_meet_is_not_proposed():
    curve = [(2, 0.46, -0.3), (3, 0.33, 0.02), (4, 0.42, 0.05), (5, 0.41, 0.03), (6, 0.48, -0.06)]
    trials = [search.Trial(lda.Settings(topics), c_v, npmi, True) for topics, c_v, npmi in curve]
    assert search.levelling_point(trials).settings.topics == 4


def test_a_fit_with_a_topic_that_is_in_most_answers_is_not_sound():
    fits = [search.start(prepare(planted.answers(shares, 200)[0]), 2) for shares in ([0.6, 0.4], [0.85, 0.15])]
    assert [fit.sound for fit in fits] == [True, False]


def test_a_category_is_proposed_only_if_over_seven_tenths_of_the_frequent_phrases_fit():
    phrases = {"a a": 0.3, "b b": 0.2, "c c": 0.15, "d d": 0.11, "rare one": 0.1}
    coded = [
        Coded(0, frozenset({"a a", "b b"}), frozenset({"Exams"})),
        Coded(1, frozenset({"d d"}), frozenset({"Labs"})),
    ]
    found = match(phrases, ["Exams", "Labs"], coded)
    assert (found.scores, found.proposal) == ({"Exams": 0.5, "Labs": 0.25}, None)
    assert match(phrases, ["Exams", "Labs"], coded, judged={"c c": ["Exams"]}).proposal == "Exams"
    assert proportions(0, "Labs", coded) == (0.5, 0.5, 0)
