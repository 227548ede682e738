"""The analyser beside the bare encoder, and a re-run beside a first run, on the same answers.

    python -m benchmarks.analyser FILE.csv COLUMN

Times are processor seconds on one thread. The first run also loads the dictionaries and language models that the file
turns out to need, and meets every word for the first time, so the same run is timed again without those costs.
"""

import argparse
import csv
import os
import resource
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.records import Answer, Sentence
from apps.nlp.engine.rules import Entry, default_rule_book

CHUNK = 1000
T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def analyse(analyser: Analyser, answers: list[Answer]) -> list[list[Sentence]]:
    return [
        found for start in range(0, len(answers), CHUNK) for found in analyser.analyse(answers[start : start + CHUNK])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("column")
    options = parser.parse_args()
    os.environ["GNOMI_THREADS"] = "1"
    with options.file.open(encoding="utf-8-sig", newline="") as file:
        answers = [Answer(text) for text in dict.fromkeys(row[options.column] for row in csv.DictReader(file))]

    _, start_up = timed(lambda: Analyser().analyse([Answer("The course was good.")]))
    results, first = timed(lambda: analyse(Analyser(), answers))
    texts = [answer.text[s.start : s.end] for answer, found in zip(answers, results, strict=True) for s in found]
    _, bare = timed(lambda: runtime.load().embed(texts))
    _, warm = timed(lambda: analyse(Analyser(), answers))

    rules = default_rule_book()
    english = replace(rules.languages["en"], entries=(*rules.languages["en"].entries, Entry("stop_word", "class")))
    changed = replace(rules, languages={**rules.languages, "en": english})
    read = [
        replace(answer, readings=[s.reading for s in found]) for answer, found in zip(answers, results, strict=True)
    ]
    _, again = timed(lambda: analyse(Analyser(changed), read))

    print(f"{len(answers)} distinct answers, {len(texts)} sentences; start-up {start_up:.1f} s")
    print(f"bare encoder         {len(texts) / bare:6.0f} a second")
    print(f"first run            {len(texts) / first:6.0f} a second, {bare / first:.0%} of the encoder's rate")
    print(f"with models loaded   {len(texts) / warm:6.0f} a second, {bare / warm:.0%} of the encoder's rate")
    print(f"a stop word changed  {len(texts) / again:6.0f} a second, {first / again:.1f} times the first run's")
    print(f"peak memory          {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:6d} MB")


if __name__ == "__main__":
    main()
