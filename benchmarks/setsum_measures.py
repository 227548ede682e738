"""SETSum's three measures for Gnomi's aspect summaries, against each aspect's five most central sentences.

    python benchmarks/setsum_measures.py course-comments.csv [--sections N]

The file needs `section_id` and `comment_text` columns. Every aspect with more than five sentences in a section counts.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import Answer
from apps.nlp.engine.summaries.answers import statements
from apps.nlp.engine.summaries.setsum import Ranking

SIZE = 5


def measures(ranking: Ranking, chosen: list[int]) -> tuple[float, float, float]:
    """Centrality, redundancy and difference in sentiment, as the paper's appendix C defines them."""
    redundancy = np.mean([max(ranking.cosine[one, other] for other in chosen if other != one) for one in chosen])
    return ranking.centrality[chosen].mean(), redundancy, abs(ranking.positive[chosen].mean() - ranking.balance)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    parser.add_argument("--sections", type=int, help="read only the first N sections")
    options = parser.parse_args()
    sections = defaultdict(list)
    with options.file.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            sections[row["section_id"]].append(Answer(row["comment_text"]))

    analyser = Analyser()
    rankings = []
    for answers in list(sections.values())[: options.sections]:
        aspects = defaultdict(list)
        for statement in statements(analyser, answers):
            for aspect in statement.aspects:
                aspects[aspect].append(statement)
        rankings += [ranking for ranking in map(Ranking.of, aspects.values()) if len(ranking.positions) > SIZE]

    print(f"{len(rankings)} summaries: centrality, redundancy, difference in sentiment")
    methods = {
        "most central": lambda ranking: np.argsort(-ranking.centrality)[:SIZE].tolist(),
        "Gnomi": lambda ranking: ranking.extract(SIZE),
    }
    for name, choose in methods.items():
        means = np.mean([measures(ranking, choose(ranking)) for ranking in rankings], axis=0)
        print(f"{name:13}", *(f"{mean:.3f}" for mean in means))


if __name__ == "__main__":
    main()
