"""Compares Gnomi's LDA and c_v with gensim's, on the same terms and in CPU time on one thread.

    pip install gensim
    python -m benchmarks.topics_gensim FILE.csv COLUMN [--topics 8] [--seeds 3]

gensim is the peer of this benchmark only, and no dependency of Gnomi. Both get the same number of topics and priors
of 1/k. Each runs short and long: gensim with its default single pass and with ten, Gnomi with the 50 and 150 sweeps
between which the paper tunes. gensim's own c_v judges every fit.
"""

import argparse
import csv
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from threadpoolctl import threadpool_limits

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import Answer
from apps.nlp.engine.topics import lda
from apps.nlp.engine.topics.coherence import WINDOW, WORDS, coherences
from apps.nlp.engine.topics.corpus import Corpus, document, prepare


def read(path: Path, column: str) -> Corpus:
    with path.open(encoding="utf-8-sig", newline="") as file:
        answers = [Answer(row[column]) for row in csv.DictReader(file) if row[column].strip()]
    return prepare(map(document, Analyser().analyse(answers)))


def gensim_coherence(corpus: Corpus, topics: np.ndarray) -> float:
    texts = list(corpus.texts())
    words = [[corpus.vocabulary[term] for term in topic] for topic in topics]
    return CoherenceModel(topics=words, texts=texts, dictionary=Dictionary(texts), processes=1).get_coherence()


def fit(corpus: Corpus, topics: int, seed: int, library: str, passes: int) -> tuple[float, np.ndarray]:
    """The seconds of one fit, and its leading terms."""
    bags = [list(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in corpus.counts()]
    names = dict(enumerate(corpus.vocabulary))
    began = time.process_time()
    if library == "gnomi":
        words = lda.fit(corpus, lda.Settings(topics, iterations=passes, seed=seed)).words
    else:
        words = LdaModel(bags, topics, names, passes=passes, random_state=seed, eval_every=None).get_topics()
    return time.process_time() - began, np.argsort(-words, axis=1, kind="stable")[:, :WORDS]


def compare(corpus: Corpus, topics: int, seeds: int) -> dict[str, Any]:
    result: dict[str, Any] = {"answers": len(corpus), "terms": len(corpus.tokens)}
    gaps = []
    for library, passes in (("gnomi", 50), ("gnomi", 150), ("gensim", 1), ("gensim", 10)):
        seconds, fits = zip(*(fit(corpus, topics, seed, library, passes) for seed in range(seeds)), strict=True)
        scores = [gensim_coherence(corpus, leading) for leading in fits]
        gaps += [abs(coherences(corpus, leading).mean() - score) for leading, score in zip(fits, scores, strict=True)]
        result[f"{library} {passes}"] = {"seconds": round(np.mean(seconds), 3), "c_v": round(np.mean(scores), 3)}
    result["times_faster"] = {
        f"{ours} against {theirs}": round(result[theirs]["seconds"] / result[ours]["seconds"], 1)
        for ours in ("gnomi 50", "gnomi 150")
        for theirs in ("gensim 1", "gensim 10")
    }
    result["largest_c_v_gap"] = float(max(gaps))
    result["answers_longer_than_the_window"] = int((np.diff(corpus.offsets) > WINDOW).sum())
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("column")
    parser.add_argument("--topics", type=int, default=8)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    corpus = read(options.file, options.column)
    with threadpool_limits(1):
        print(json.dumps(compare(corpus, options.topics, options.seeds), indent=2))


if __name__ == "__main__":
    main()
