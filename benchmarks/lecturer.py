"""How many mentions of one lecturer `gnomi annotate` masks in real comments, with no roster and with them on it.

    python benchmarks/lecturer.py COMMENTS.csv "FULL NAME" [SPELLING ...] [--column NAME]

A mention is a word of the full name, or one of the other spellings, which the product is never told.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
from pathlib import Path


def annotate(texts: list[str], tutors: list[str]) -> list[dict]:
    lines = "".join(json.dumps({"text": text, "tutors": tutors}) + "\n" for text in texts)
    command = [Path(sys.executable).with_name("gnomi"), "annotate"]
    done = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("comments", type=Path)
    parser.add_argument("name")
    parser.add_argument("spellings", nargs="*")
    parser.add_argument("--column", default="comment_text")
    options = parser.parse_args()
    with options.comments.open(encoding="utf-8-sig", newline="") as file:
        texts = [row[options.column] for row in csv.DictReader(file) if row[options.column].strip()]
    words = "|".join(map(re.escape, [*options.name.split(), *options.spellings]))
    mention = re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])", re.IGNORECASE)
    mentions = sum(len(mention.findall(text)) for text in texts)
    if not mentions:
        parser.error("the comments never mention that name")

    for label, tutors in (("no roster", []), ("on the roster", [options.name])):
        replies = annotate(texts, tutors)
        masked = mentions - sum(len(mention.findall(reply["masked"])) for reply in replies)
        findings = [sentence["findings"] for reply in replies for sentence in reply["sentences"]]
        doubtful = sum(any(finding["doubtful"] for finding in each) for each in findings)
        print(
            f"{label}: {masked} of {mentions} mentions masked ({masked / mentions:.1%}) in {len(texts)} answers; "
            f"{doubtful} of {len(findings)} sentences doubtful ({1000 * doubtful / len(findings):.1f} in 1,000)"
        )


if __name__ == "__main__":
    main()
