"""Runs a whole topic study on generated answers, and reports its peak memory and whether it found the planted topics.

    python -m benchmarks.topics_scale [--answers 720000]

The answers are generated as terms, so this measures the study and not the analysis of sentences before it.
"""

import argparse
import json
import resource
import sys
import time
from collections.abc import Iterator

import numpy as np

from apps.nlp.engine.topics import search
from apps.nlp.engine.topics.corpus import Document, prepare
from apps.nlp.engine.topics.describe import describe
from apps.nlp.engine.topics.phrases import Phrases

TOPICS, WORDS_A_TOPIC, MEAN_TERMS, BATCH = 10, 3000, 20, 10_000
LIMIT_GB = 4


def generate(count: int) -> Iterator[Document]:
    """Each answer takes four fifths of its terms from one topic. Terms follow Zipf's law within a topic."""
    random = np.random.default_rng(0)
    words = np.array([f"t{topic}w{rank}" for topic in range(TOPICS) for rank in range(WORDS_A_TOPIC)], dtype=object)
    zipf = 1 / np.arange(2, WORDS_A_TOPIC + 2)
    for first in range(0, count, BATCH):
        lengths = 3 + random.geometric(1 / (MEAN_TERMS - 3), min(BATCH, count - first))
        total = lengths.sum()
        main = np.repeat(random.integers(TOPICS, size=len(lengths)), lengths)
        topics = np.where(random.random(total) < 0.8, main, random.integers(TOPICS, size=total))
        terms = words[topics * WORDS_A_TOPIC + random.choice(WORDS_A_TOPIC, total, p=zipf / zipf.sum())]
        for answer in np.split(terms, np.cumsum(lengths)[:-1]):
            yield Document(" ".join(answer), [answer.tolist()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=720_000)
    seconds: dict[str, int] = {}

    def done(stage: str) -> None:
        seconds[stage] = round(time.process_time() - sum(seconds.values()))
        print(stage, seconds[stage], "s", file=sys.stderr)

    corpus = prepare(generate(parser.parse_args().answers))
    done("generate and prepare")
    for size in (1, 2, 3):
        Phrases(corpus, size).leading(30)
    done("explore")
    settings = search.refine(corpus, search.levelling_point(search.curve(corpus)).settings).settings
    done("tune")
    model = search.final(corpus, settings)
    done("fit")
    description = describe(corpus, model)
    done("describe")
    origins = [{word.split("w")[0] for word in list(topic.words)[:10]} for topic in description.topics]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    result = {
        "answers": len(corpus),
        "terms": len(corpus.tokens),
        "vocabulary": len(corpus.vocabulary),
        "settings": str(settings),
        "planted_topics_found": len({origin.pop() for origin in origins if len(origin) == 1}),
        "cpu_seconds": seconds,
        "peak_gb": round(peak, 2),
    }
    print(json.dumps(result, indent=2))
    sys.exit(peak >= LIMIT_GB)


if __name__ == "__main__":
    main()
