"""The published method, against examples worked out on paper."""

import numpy as np
import pytest

from apps.nlp.engine.summaries import lexical
from apps.nlp.engine.summaries.similarity import jaccard, word_sets
from apps.nlp.engine.summaries.summarise import summarise
from apps.nlp.engine.summaries.textrank import textrank
from apps.nlp.engine.summaries.walktrap import walktrap
from tests.nlp.engine.summaries.statements import made


def test_jaccard_is_shared_lemmas_over_all_lemmas():
    sets = word_sets(["abcc", "bcde", "f", ""])
    assert jaccard(sets, sets).tolist() == [[1, 2 / 5, 0, 0], [2 / 5, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]


def test_textrank_shares_a_score_by_weight():
    # A hub with links of weight 3 and 1: h = 0.05 + 0.85 (a + b), a = 0.05 + 0.85 (3/4) h, b = 0.05 + 0.85 (1/4) h.
    hub = 0.135 / 0.2775
    scores = textrank(np.array([[0, 0.3, 0.1], [0.3, 0, 0], [0.1, 0, 0]]))
    assert scores == pytest.approx([hub, 0.05 + 0.6375 * hub, 0.05 + 0.2125 * hub])


def test_a_sentence_with_no_link_keeps_only_the_base_score():
    assert textrank(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]])) == pytest.approx([1 / 3, 1 / 3, 0.05])


def test_walktrap_cuts_the_bridge_between_two_triangles():
    weights = np.zeros((7, 7))
    for a, b, weight in [(0, 1, 1), (0, 2, 1), (1, 2, 1), (3, 4, 1), (3, 5, 1), (4, 5, 1), (2, 3, 0.2)]:
        weights[a, b] = weights[b, a] = weight
    assert sorted(community.tolist() for community in walktrap(weights)) == [[0, 1, 2], [3, 4, 5], [6]]


@pytest.mark.parametrize(("z", "chosen"), [(1, [3, 1]), (2, [3, 1, 2]), (3, [3, 1, 2, 0])])
def test_clusters_in_order_of_their_best_give_z_sentences_from_the_median_up(z, chosen):
    scores = [0.13, 0.25, 0.15, 0.30, 0.07, 0.06, 0.04]  # The median is 0.13.
    assert lexical.select([[0, 1, 2], [3, 4], [5, 6]], scores, z) == chosen


def test_the_whole_method_quotes_each_clusters_hub():
    # Two stars. A hub of three scores 0.274, a hub of two 0.208; their leaves 0.099 and 0.110, which is the median.
    texts = ["a b c", "a d", "b e", "c f", "p q", "p r", "q s"]
    statements = [made(text, author) for author, text in enumerate(texts)]
    assert summarise(statements, method="lexical", per_cluster=1).quotes == (0, 4)
    assert summarise(statements, method="lexical").quotes in [(0, 4, 5), (0, 4, 6)]


def test_sentences_beyond_the_limit_join_the_cluster_that_shares_their_words(monkeypatch):
    monkeypatch.setattr(lexical, "LIMIT", 20)
    statements = [made(f"{('late feedback', 'clear videos')[n % 2]} w{n}", n) for n in range(100)]
    themes = summarise(statements, method="lexical").themes
    assert {theme.label.split()[0]: theme.students for theme in themes} == {"late": 50, "clear": 50}
