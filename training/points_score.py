"""How the matcher, and the summaries made from it, do on classes that it was not trained on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.points import own_points
from apps.nlp.engine.points.library import library, lineage, parse
from apps.nlp.engine.points.matcher import LIKELY, Matcher
from apps.nlp.engine.records import LANGUAGES, Answer, Match, Statement
from apps.nlp.engine.summaries.answers import statements
from apps.nlp.engine.summaries.shared_points import shared_points
from apps.nlp.engine.summaries.summarise import summarise

from . import points_examples, real
from .encoded import in_context
from .inputs import json_rows
from .labels_examples import Example

# A point is to be found if this many students make it.
SHARED = 3


def sentence_scores(examples: Sequence[Example]) -> tuple[float, float]:
    """Precision and recall over pairs of a sentence and a point."""
    matcher, read = Matcher(), [each.points is not None for each in examples]
    said = (matcher.chances(in_context(examples)) >= LIKELY)[read]
    gold = points_examples.gold(examples, matcher.points)[read]
    return (said & gold).sum() / said.sum(), (said & gold).sum() / gold.sum()


def class_counts(data: Path) -> Counter[str]:
    """Over each validation class and question: the students counted under a point, and those behind one."""
    answers = [row[0] for row in real.labelled(data, points_examples.FOLDER / "real.txt", validation=True)]
    examples, points = list(points_examples.real(data, validation=True)), library()
    classes = defaultdict(list)
    for answer, example, matched in zip(answers, examples, Matcher().match(in_context(examples)), strict=True):
        matches = tuple(Match(each.point, each.chance, 0, 0) for each in matched)
        blank = Statement(
            example.text, int(answer.key, 16), "en", (), (), np.zeros(1, "f2"), "neutral", 0.5, False, (), matches
        )
        classes[answer.group, answer.prompt].append((blank, example.made))
    counts: Counter[str] = Counter()
    for rows in classes.values():
        statements, making, narrowest = [statement for statement, _ in rows], defaultdict(set), defaultdict(set)
        for statement, made in rows:
            for point in made:
                narrowest[point].add(statement.author)
                for each in lineage(point, points):
                    making[each].add(statement.author)
        said = {t.point: {statements[at].author for at in t.members} for t in shared_points(statements, points, "en")}
        for point, students in said.items():
            true = len(students & making[point])
            counts.update(points=1, unshared=true < 2, counted=len(students), true=true)
        for point, students in narrowest.items():
            if len(students) >= SHARED and not points[point].overall:
                found = max(len(students & said.get(each, set())) for each in lineage(point, points))
                counts.update(behind=len(students), found=found)
    return counts


def own_counts(ordinary: Sequence[Example]) -> Counter[str]:
    """Model-written points that the library lacks, each learnt from its label and five examples."""
    counts: Counter[str] = Counter()
    others = in_context(ordinary)
    for row in json_rows(points_examples.FOLDER / "own.jsonl"):
        matcher = Matcher(own_points.weights(parse([{key: row[key] for key in ("label", "stance", "examples")}])))
        for kind in ("makes", "misses"):
            sentences = in_context([Example((text,), row["language"], "general", {}) for text in row[kind]])
            counts.update(
                {kind: len(sentences), f"{kind} matched": (matcher.chances(sentences)[:, -1] >= LIKELY).sum()}
            )
        counts.update({"others": len(others), "others matched": (matcher.chances(others)[:, -1] >= LIKELY).sum()})
    return counts


def note_scores() -> tuple[float, float]:
    """The share of a note's other students who raised its head's matter, and the mean adjusted Rand index."""
    analyser, agreements, right = Analyser(codebook=()), [], []
    for row in json_rows(points_examples.FOLDER / "notes.jsonl"):
        said = statements(analyser, [Answer(each["text"], language=row["language"]) for each in row["answers"]])
        matters = [each["group"] for each in row["answers"]]
        notes: dict[int, int] = {}
        for number, theme in enumerate(summarise(said).themes):
            head, *others = dict.fromkeys(said[member].author for member in theme.members)
            notes |= dict.fromkeys((head, *others), number)
            if theme.stance == "note":
                right += [bool(matters[head]) and matters[other] == matters[head] for other in others]
        grouped = [at for at, matter in enumerate(matters) if matter]
        agreements.append(adjusted_rand_score([matters[at] for at in grouped], [notes.get(at, ~at) for at in grouped]))
    return float(np.mean(right)), float(np.mean(agreements))


def report(data: Path) -> None:
    validation = list(points_examples.real(data, validation=True))
    sets = {f"Model-written, {code}": list(points_examples.written(code, validation=True)) for code in LANGUAGES}
    for title, examples in (sets | {"Real, en": validation}).items():
        print(
            "{}, {:,} sentences: precision {:.2f}, recall {:.2f}".format(
                title, len(examples), *sentence_scores(examples)
            )
        )
    counts = class_counts(data)
    print(
        f"Real classes: true {counts['true'] / counts['counted']:.2f}, found {counts['found'] / counts['behind']:.2f}"
    )
    print("  {unshared} of {points} points shown were made by fewer than two students".format_map(counts))
    own = own_counts(validation)
    print("Own points:", ", ".join(f"{own[f'{k} matched']:,} of {own[k]:,} {k}" for k in ("makes", "misses", "others")))
    print("Notes on model-written classes: true {:.2f}, adjusted Rand index {:.2f}".format(*note_scores()))
