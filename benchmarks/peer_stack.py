"""Gnomi's full analysis beside the stack that one would otherwise assemble, on the same real sentences.

    python -m benchmarks.peer_stack FILE.csv COLUMN --peer-python PYTHON [--sentences 1500]

PYTHON is an environment with torch, sentence-transformers and langdetect. Both sides use every core, sort their batches
by length, and load their models before the clock starts. Gnomi also lemmatises, tags and labels more than the peer.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import time
from pathlib import Path

WARM_UP = 300


def peer(warm_up: list[str], sentences: list[str]) -> float:
    import langdetect
    from sentence_transformers import SentenceTransformer
    from transformers import pipeline

    embedder = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")
    sentiment = pipeline("text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    names = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="simple")

    def analyse(texts: list[str]) -> None:
        texts = sorted(texts, key=len)
        embedder.encode(texts, batch_size=32)
        sentiment(texts, batch_size=32, truncation=True)
        names(texts, batch_size=32)
        for text in texts:
            langdetect.detect(text)

    analyse(warm_up[:32])
    start = time.perf_counter()
    analyse(sentences)
    return time.perf_counter() - start


def main() -> None:
    from apps.nlp.engine.analyser import Analyser
    from apps.nlp.engine.encoder import runtime
    from apps.nlp.engine.records import Answer
    from apps.nlp.engine.words.splitter import split

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("column")
    parser.add_argument("--peer-python", required=True)
    parser.add_argument("--sentences", type=int, default=1500)
    options = parser.parse_args()
    with options.file.open(encoding="utf-8-sig", newline="") as file:
        texts = [row[options.column] for row in csv.DictReader(file)]
    # langdetect refuses a text without letters.
    distinct = sorted({text[a:b] for text in texts for a, b in split(text) if any(map(str.isalpha, text[a:b]))})
    random.Random(0).shuffle(distinct)
    warm_up, sentences = distinct[:WARM_UP], distinct[WARM_UP : WARM_UP + options.sentences]

    analyser = Analyser()
    analyser.analyse([Answer(text) for text in warm_up])
    start = time.perf_counter()
    analyser.analyse([Answer(text) for text in sentences])
    middle = time.perf_counter()
    runtime.load().embed(sentences)
    ours, bare = middle - start, time.perf_counter() - middle
    asked = json.dumps([warm_up, sentences]).encode()
    theirs = float(subprocess.check_output([options.peer_python, __file__, "--be-peer"], input=asked).split()[-1])

    for name, seconds in (("the assembled stack", theirs), ("Gnomi", ours), ("the bare encoder", bare)):
        print(f"{name:20} {len(sentences) / seconds:6.0f} sentences a second")
    print(f"Gnomi is {theirs / ours:.1f} times as fast as the stack, at {bare / ours:.0%} of the bare encoder's rate")


if __name__ == "__main__":
    print(peer(*json.load(sys.stdin))) if sys.argv[1:] == ["--be-peer"] else main()
