"""Print every figure in docs/methods/accuracy.md or, with --speed, in docs/methods/speed.md.

    python -m benchmarks.figures DATA SETS [SECTION ...]
    python -m benchmarks.figures DATA --speed [SECTION ...] [--peer-python PYTHON]

DATA is the training folder, with real/ and train/. SETS holds the labelled test sets, which are never trained on:

    names-{el,en,comments}.jsonl, words-{el,en,es,it}.jsonl, sentiment-{el,en,es,it}.jsonl, emotion-es.jsonl,
    alerts-{real,written}.jsonl, and aspects-en.jsonl with codebook.json and codebook-examples.json
        (formats in benchmarks/labelled_answers.py)
    points-{en,el,es-it}.jsonl and themes-en.jsonl (benchmarks/labelled_classes.py)
    paths/ (benchmarks/path_models.py)

Whatever cannot be measured is named with its reason, the rest still runs, and the exit status is 1.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from apps.accounts.errors import Refusal
from apps.nlp.engine.records import LANGUAGES, EngineError
from benchmarks import citations, drivers_simulation, lecturer, path_models
from benchmarks import labelled_answers as answers
from benchmarks import labelled_classes as classes
from training import aspects, labels_score, names_score, points_score

COMMENTS, COLUMN = "real/course-comments.csv", "comment_text"

Sections = dict[str, list[Callable[[], None]]]


def _score(scorer: Callable[..., answers.Figures], path: Path, *others: Path) -> None:
    figures = ", ".join(f"{name} {value:.3f}" for name, value in scorer(path, *others).items())
    print(f"{path.stem}, {len(path.read_bytes().splitlines()):,} lines: {figures}")


def accuracy(data: Path, sets: Path) -> Sections:
    def scored(scorer: Callable[[Path], answers.Figures], *kinds: str) -> list[Callable[[], None]]:
        return [partial(_score, scorer, sets / f"{scorer.__name__}-{kind}.jsonl") for kind in kinds]

    with_codebook = partial(_score, answers.aspects, sets / "aspects-en.jsonl")
    return {
        "names": [
            *scored(answers.names, "el", "en", "comments"),
            partial(lecturer.report, data / COMMENTS),
            partial(names_score.report, data),
        ],
        "words": scored(answers.words, *LANGUAGES),
        "labels": [
            *scored(answers.sentiment, *LANGUAGES),
            *scored(answers.emotion, "es"),
            *scored(answers.alerts, "real", "written"),
            partial(labels_score.report, data),
        ],
        "aspects": [
            *(partial(with_codebook, sets / name) for name in ("codebook.json", "codebook-examples.json")),
            partial(aspects.report, data),
        ],
        "points": [*scored(classes.points, "en", "el", "es-it"), partial(points_score.report, data)],
        "themes": scored(classes.themes, "en"),
        "citations": [citations.report],
        "drivers": [partial(path_models.report, sets / "paths"), drivers_simulation.report],
    }


def _benchmark(name: str, *arguments: str | Path, lacking: str = "") -> None:
    """In a process of its own, so that its peak memory is its own, and away from any real installation."""
    if lacking:
        raise Refusal(f"{name} needs {lacking}.")
    for file in arguments:
        if isinstance(file, Path) and not file.exists():
            raise Refusal(f"{file} is missing.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = os.environ | {"GNOMI_DATA": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], env=scratch).returncode:
            raise Refusal(f"{name} failed.")


def speed(data: Path, peer: str) -> Sections:
    comments, peer_options = data / COMMENTS, ("--peer-python", peer, "--sentences", "1200")
    no_peer, no_gensim = "" if peer else "--peer-python", "" if find_spec("gensim") else "`pip install gensim`"
    return {
        "year": [partial(_benchmark, "university", comments, COLUMN, "year")],
        "peers": [partial(_benchmark, "peer_stack", comments, COLUMN, *peer_options, lacking=no_peer)],
        "analyser": [partial(_benchmark, "analyser", comments, COLUMN)],
        "importing": [partial(_benchmark, "importing")],
        "backup": [partial(_benchmark, "backup")],
        "summaries": [partial(_benchmark, "summaries_scaling", comments)],
        "topics": [partial(_benchmark, "topics_scale")],
        "gensim": [partial(_benchmark, "topics_gensim", comments, COLUMN, lacking=no_gensim)],
    }


def run(sections: Sections) -> list[str]:
    """Returns the sections that are incomplete."""
    incomplete = []
    for name, steps in sections.items():
        print(f"\n## {name}", flush=True)
        for step in steps:
            try:
                step()
            except (FileNotFoundError, EngineError, Refusal) as error:
                reason = f"{error.filename} is missing." if isinstance(error, FileNotFoundError) else error
                print(f"Not measured: {reason}", file=sys.stderr)
                incomplete.append(name)
            sys.stdout.flush()
    return list(dict.fromkeys(incomplete))


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.figures",
        description=__doc__,
        epilog=f"Sections: {' '.join(accuracy(Path(), Path()))}\nWith --speed: {' '.join(speed(Path(), ''))}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    if "--speed" not in arguments:
        parser.add_argument("sets", type=Path, metavar="SETS")
    parser.add_argument("sections", nargs="*", default=[], metavar="SECTION", help="all by default")
    parser.add_argument("--speed", action="store_true", help="run on a machine that is otherwise idle")
    parser.add_argument("--peer-python", default="", metavar="PYTHON", help="see benchmarks/peer_stack.py")
    options = parser.parse_intermixed_args(arguments)
    for folder in [options.data] if options.speed else [options.data, options.sets]:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    sections = speed(options.data, options.peer_python) if options.speed else accuracy(options.data, options.sets)
    if unknown := [name for name in options.sections if name not in sections]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(sections)}")
    if incomplete := run({name: sections[name] for name in options.sections or sections}):
        sys.exit(f"Figures are missing from: {', '.join(incomplete)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
