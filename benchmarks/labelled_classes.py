"""Scores what `gnomi summarise --quotes 5` says of whole classes.

A test set is a JSON Lines file. Each line is an input of that command (`answers`, and perhaps `language`, `purpose`
and `tutors`) with the right answer in `gold`, which the engine never sees. `gold` names an answer by its position in
`answers`, from 0, and each scorer says what else it holds.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from sklearn.metrics import adjusted_rand_score

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.summaries.answers import summarise_lines
from apps.nlp.engine.text import fold
from benchmarks.labelled_answers import Figures, Row
from training.inputs import json_rows
from training.points_score import SHARED

QUOTES = 5


def _summarised(path: Path) -> Iterator[tuple[Row, Row]]:
    with path.open("rb") as stream:
        summaries = summarise_lines(Analyser(), stream, method="semantic", quotes=QUOTES, per_cluster=2)
        yield from zip(json_rows(path), summaries, strict=True)


def _rightly_counted(theme: Row, point: Row) -> int:
    label = re.findall(r"\w+", fold(theme["label"]))
    cued = any(word.startswith(fold(cue)) for word in label for cue in point["cues"])
    if not cued or len(label) < 2 or theme["stance"] != point["stance"]:
        return 0
    return len(set(theme["answers"]).intersection(point["answers"]))


def points(path: Path) -> Figures:
    """`gold` lists the points made: `{"stance": "change", "cues": ["late"], "answers": [0, 4], "broad": false}`.

    A label states a point if it has its stance and several words, one of which starts with a cue. `true` is the share
    of the students counted under a label who made a point that it states. `found` is the share of the students behind
    a point who are counted under a label that states it, over points that three or more made and that are not `broad`.
    """
    counts: Counter[str] = Counter()
    for row, said in _summarised(path):
        claims = [theme for theme in said["themes"] if theme["stance"] != "note"]
        for theme in claims:
            best = max((_rightly_counted(theme, point) for point in row["gold"]), default=0)
            counts.update(counted=len(theme["answers"]), true=best)
        for point in row["gold"]:
            if len(point["answers"]) >= SHARED and not point["broad"]:
                best = max((_rightly_counted(theme, point) for theme in claims), default=0)
                counts.update(behind=len(point["answers"]), found=best)
    return {"true": counts["true"] / (counts["counted"] or 1), "found": counts["found"] / counts["behind"]}


def _agreement(groups: list[list[int]], themes: list[Row]) -> float:
    """Over the answers that are in just one group. Each belongs to its first theme, or else stands alone."""
    memberships = Counter(answer for group in groups for answer in group)
    gold = {answer: number for number, group in enumerate(groups) for answer in group if memberships[answer] == 1}
    # With one group, or none of two answers, there is nothing to get right.
    if not 1 < len(set(gold.values())) < len(gold):
        return 0.0
    said = [
        next((number for number, theme in enumerate(themes) if answer in theme["answers"]), len(themes) + answer)
        for answer in gold
    ]
    return adjusted_rand_score(list(gold.values()), said)


def themes(path: Path) -> Figures:
    """`gold` lists the answers of each theme: `[[0, 4], [1, 2, 4]]`.

    `coverage` is the share of those themes, weighted by students, from which an answer is quoted. `grouping` is the
    adjusted Rand index between them and Gnomi's points and notes. Both are means over the classes.
    """
    coverage, grouping = [], []
    for row, said in _summarised(path):
        quoted = {quote["answer"] for quote in said["quotes"]}
        coverage.append(mean(not quoted.isdisjoint(group) for group in row["gold"] for _ in group))
        grouping.append(_agreement(row["gold"], said["themes"]))
    return {"coverage": mean(coverage), "grouping": mean(grouping)}
