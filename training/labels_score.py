"""How the shipped sentence heads do on sentences that they were not trained on."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score, precision_recall_fscore_support

from apps.nlp.engine.labels.heads import Heads
from apps.nlp.engine.records import ALERTS, LANGUAGES, MOODS, Labels

from . import points_examples
from .encoded import embed
from .labels_examples import Example, is_held_out, written

Pairs = Sequence[tuple[Example, Labels]]


def label(examples: Sequence[Example]) -> Pairs:
    texts, purposes = [row.text for row in examples], [row.purpose for row in examples]
    return list(zip(examples, Heads.shipped().label(embed(examples), texts, purposes), strict=True))


def alert_scores(pairs: Pairs) -> tuple[float, float]:
    """The share of ordinary sentences that raise no alert, and of the others that raise one."""
    gold = np.array([any(row.labels[name][0] for name in ALERTS) for row, _ in pairs])
    said = np.array([bool(labels.alerts) for _, labels in pairs])
    return float((~said[~gold]).mean()), float(said[gold].mean())


def flag_score(pairs: Pairs, name: str) -> tuple[float, float, float, int]:
    """Precision, recall, F1 and the number of positives."""
    gold = [bool(row.labels[name][0]) for row, _ in pairs]
    said = [bool(getattr(labels, name)) for _, labels in pairs]
    precision, recall, f1, _ = precision_recall_fscore_support(gold, said, average="binary", zero_division=0)
    return precision, recall, f1, sum(gold)


def calibration_error(pairs: Pairs, bins: int = 10) -> float:
    """The mean gap between the confidence in a sentiment and how often it is right."""
    sure = np.array([labels.confidence for _, labels in pairs])
    right = np.array([labels.sentiment in row.labels["sentiment"] for row, labels in pairs])
    return float(np.abs(np.bincount((sure * bins).astype(int).clip(max=bins - 1), right - sure)).sum() / len(pairs))


def _macro_f1(pairs: Pairs, name: str, classes: Sequence[str], read: Callable[[Labels], str]) -> float:
    rows = [(row.labels[name][0], read(labels)) for row, labels in pairs if row.labels[name][0] in classes]
    return float(f1_score(*zip(*rows, strict=True), average="macro"))


def _strongest_mood(labels: Labels) -> str:
    return max(MOODS, key=labels.moods.__getitem__)


def _report(title: str, pairs: Pairs) -> None:
    print(f"{title}: {len(pairs)} sentences")
    for name in ("suggestion", "non_answer", "about_staff"):
        print("  {}: precision {:.2f}, recall {:.2f}, F1 {:.2f}, {} positives".format(name, *flag_score(pairs, name)))
    three = _macro_f1(pairs, "sentiment", ("positive", "neutral", "negative"), lambda labels: labels.sentiment)
    two = _macro_f1(pairs, "sentiment", ("positive", "negative"), lambda x: ("negative", "positive")[x.positive >= 0.5])
    error = calibration_error(pairs)
    print(f"  sentiment: macro-F1 {three:.2f}, without neutral {two:.2f}, calibration error {error:.3f}")
    print(f"  moods: macro-F1 {_macro_f1(pairs, 'moods', MOODS, _strongest_mood):.2f}")


def report(data: Path) -> None:
    pairs, real = label(list(written("held-out"))), label(list(points_examples.real(data, validation=True)))
    for language in LANGUAGES:
        _report(f"Model-written, {language}", [pair for pair in pairs if pair[0].language == language])
    _report("Real, en", real)
    alerts = label([each for each in written("alerts") if is_held_out(each.text)])
    for title, own in (("written cases", alerts), ("written comments", pairs), ("real sentences", real)):
        print("Alerts on {:,} {}: quiet {:.3f}, caught {:.2f}".format(len(own), title, *alert_scores(own)))
    caught = {name: np.mean([bool(said.alerts) for row, said in pairs if row.labels[name][0]]) for name in ALERTS}
    print("Caught among the written comments:", ", ".join(f"{name} {share:.2f}" for name, share in caught.items()))
    urgent = Counter(labels.severity or "no alert" for row, labels in alerts if row.labels["urgent"][0])
    print(f"Severity given to the urgent cases: {dict(urgent)}")
