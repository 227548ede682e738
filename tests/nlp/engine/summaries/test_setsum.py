import numpy as np

from apps.nlp.engine.summaries.setsum import Ranking, aspect_summary
from tests.nlp.engine.summaries.statements import made


def ranking(centrality, cosine, positive):
    return Ranking([0, 1, 2], np.array(cosine), np.array(centrality), np.array(positive), np.mean(positive))


def test_a_redundant_sentence_gives_way():
    # Second step: 1.1 - 0.9 against 0.7 - 0.1.
    assert ranking([1.2, 1.1, 0.7], [[0, 0.9, 0.1], [0.9, 0, 0.1], [0.1, 0.1, 0]], [0.5] * 3).extract(2) == [0, 2]


def test_the_summary_follows_the_aspects_sentiment():
    # The mean is 2/3. Second step: 1.0 - 1/3 against 0.9 - 1/6.
    assert ranking([1.1, 1.0, 0.9], np.zeros((3, 3)), [1, 1, 0]).extract(2) == [0, 2]


def test_a_minority_is_heard_and_order_changes_nothing():
    statements = [made(f"good {n}", n, 0) for n in range(9)] + [made(f"bad {n}", n, 1, "negative") for n in range(7)]
    chosen = [statements[position].text for position in aspect_summary(statements)]
    assert sorted(text.split()[0] for text in chosen) == ["bad", "bad", "good", "good", "good"]
    assert [statements[::-1][position].text for position in aspect_summary(statements[::-1])] == chosen


def test_few_statements_are_each_given_once():
    assert aspect_summary([]) == []
    assert len(aspect_summary([made("same", 0), made("Same !", 1), made("other", 2)])) == 2
