"""CPU time and peak memory of finding themes and quotes in 5,000 and in 50,000 sentences.

    python -m benchmarks.summaries_scaling course-comments.csv [--whole]

The file needs a `comment_text` column. To reach 50,000 distinct sentences, each is one of the file's with the opening
of another added. Their vectors are mixed in proportion, unless --whole puts every one through the analyser, and times
that too.
"""

import argparse
import csv
import multiprocessing
import random
import resource
import time
from dataclasses import replace
from pathlib import Path

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import Answer, Statement
from apps.nlp.engine.summaries.answers import statements
from apps.nlp.engine.summaries.summarise import METHODS, summarise

SIZES = (5000, 50_000)


def extended(base: list[Statement], size: int) -> list[Statement]:
    chance = random.Random(0)
    return [
        replace(
            first,
            text=" ".join([first.text.rstrip(".!?"), "and", *second.forms[:3]]),
            author=author,
            terms=first.terms + second.terms[:3],
            forms=first.forms + second.forms[:3],
            vector=(0.8 * first.vector + 0.2 * second.vector).astype("f2"),
        )
        for author, (first, second) in enumerate(chance.sample(base, 2) for _ in range(size))
    ]


def cost(base: list[Statement], size: int, method: str, whole: bool) -> tuple[float, float, int]:
    found = extended(base, size)
    start = time.process_time()
    if whole:
        found = statements(Analyser(), [Answer(statement.text) for statement in found])
    themes = summarise(found, method=method).themes
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, len(themes)


def read(path: Path) -> list[Statement]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        answers = [Answer(row["comment_text"]) for row in csv.DictReader(file)]
    return statements(Analyser(), answers[:: 1 + len(answers) // 1500])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    parser.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    # A new process for each run, so that each has its own peak.
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        base = pool.apply(read, (options.file,))
        for method in METHODS:
            runs = [pool.apply(cost, (base, size, method, options.whole)) for size in SIZES]
            for size, (seconds, megabytes, themes) in zip(SIZES, runs, strict=True):
                print(f"{method:9} {size:6} sentences {seconds:6.1f} s {megabytes:5.0f} MB {themes:4} themes")
            print(f"{method:9} ten times the sentences cost {runs[1][0] / runs[0][0]:.1f} times the time", flush=True)


if __name__ == "__main__":
    main()
