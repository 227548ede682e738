"""A large university's year, from its file to every report document, beside the bare encoder.

    python -m benchmarks.university COMMENTS.csv COLUMN [PART ...] [--scale 1] [--demo FOLDER]

The comments lend their words and shapes to the generated year. Parts: `year`, `tenth` (its cost against the year's),
`workers` (two against one), `rerun`, and `readers`, which compares with the demo that `gnomi demo` loaded into FOLDER.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from apps.nlp.engine.encoder import runtime
from benchmarks.university import year
from benchmarks.university.installation import Installation

PARTS = ("year", "tenth", "workers", "rerun", "readers")
ENCODER_SAMPLE = 10_000


def say(line: str) -> None:
    print(line, flush=True)


def bare_seconds(sentences: list[str]) -> float:
    """On every core, with batches sorted by length, from a random sample."""
    sample, model = random.Random(0).sample(sentences, min(len(sentences), ENCODER_SAMPLE)), runtime.load()
    model.embed(sample[:100])
    start = time.perf_counter()
    model.embed(sample)
    return (time.perf_counter() - start) * len(sentences) / len(sample)


def run(folder: Path, path: Path, workers: int) -> tuple[Installation, float, float]:
    """The installation, the seconds from file to reports, and those of them that the workers took."""
    installation = Installation(folder)
    installation.create()
    start = time.perf_counter()
    installation.import_file(path)
    imported = time.perf_counter()
    with installation.workers(workers):
        outcome = installation.step("wait")
    end = time.perf_counter()
    say(f"  {folder.name}: {end - start:.0f} s ({imported - start:.0f} to import), {installation.cpu:.0f} s of CPU")
    say(f"  largest process {installation.peak_mb} MB; {outcome}")
    return installation, end - start, end - imported


def rerun(installation: Installation, first: float) -> None:
    for change in ("stop_word", "codebook"):
        with installation.workers(2):
            start = time.perf_counter()
            installation.step(change)
            outcome = installation.step("wait")
            seconds = time.perf_counter() - start
        say(f"a changed {change.replace('_', ' ')}: {seconds:.0f} s, {seconds / first:.2f} of the first run; {outcome}")


def readers(installation: Installation, demo: Path) -> None:
    with installation.workers(2):
        for step in ("review", "wait", "approve", "wait"):
            installation.step(step)
    loaded, usual = installation.percentile_95(), Installation(demo).percentile_95()
    say(f"95th percentile: {loaded:.2f} s, against {usual:.2f} s on the demo: {loaded / usual:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("comments", type=Path)
    parser.add_argument("column")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="a share of the year")
    parser.add_argument("--demo", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    parts = set(options.parts or PARTS)
    if parts - set(PARTS) or ("readers" in parts and not options.demo):
        parser.error(f"the parts are {', '.join(PARTS)}, and `readers` needs --demo")
    answers = year.real_answers(options.comments, options.column)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if parts & {"tenth", "workers"}:
            year.write(folder / "tenth.csv", answers, options.scale / 10)
            _, tenth, together = run(folder / "a tenth", folder / "tenth.csv", workers=2)
        if "workers" in parts:
            alone = run(folder / "a tenth on one worker", folder / "tenth.csv", workers=1)[2]
            say(f"two workers are {alone / together:.2f} times as fast as one")
        if parts == {"workers"}:
            return
        sentences = year.write(folder / "year.csv", answers, options.scale)
        bare = bare_seconds(sentences)
        installation, seconds, _ = run(folder / "the year", folder / "year.csv", workers=2)
        say(f"the year: {seconds / bare:.2f} times the bare encoder's {bare:.0f} s for {len(sentences)} sentences")
        if "tenth" in parts:
            say(f"the year costs {seconds / tenth:.1f} times a tenth of it")
        if "readers" in parts:
            readers(installation, options.demo)
        if "rerun" in parts:
            rerun(installation, seconds)


if __name__ == "__main__":
    main()
