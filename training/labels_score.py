"""Score the shipped heads on sentences they were not trained on: python -m training.labels_score DATA"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score, precision_recall_fscore_support

from apps.nlp.engine.labels.heads import Heads
from apps.nlp.engine.records import ALERTS, LANGUAGES, MOODS, Labels

from .inputs import data_and_cache
from .labels_examples import Example, embed, real, unread, written

Pairs = Sequence[tuple[Example, Labels]]
# A quarter of the real sentences, none of them labelled or trained on.
RATE_DIGITS = "4567"


def label(examples: Sequence[Example], cache: Path | None = None) -> Pairs:
    texts, purposes = [row.text for row in examples], [row.purpose for row in examples]
    return list(zip(examples, Heads.shipped().label(embed(examples, cache), texts, purposes), strict=True))


def flag_score(pairs: Pairs, name: str) -> tuple[float, float, float, int]:
    """Precision, recall, F1 and the number of positives. `alerts` asks whether any alert fired."""
    gold = [any(row.labels[key][0] for key in (ALERTS if name == "alerts" else [name])) for row, _ in pairs]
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
    for name in ("suggestion", "non_answer", "alerts", "about_staff"):
        print("  {}: precision {:.2f}, recall {:.2f}, F1 {:.2f}, {} positives".format(name, *flag_score(pairs, name)))
    three = _macro_f1(pairs, "sentiment", ("positive", "neutral", "negative"), lambda labels: labels.sentiment)
    two = _macro_f1(pairs, "sentiment", ("positive", "negative"), lambda x: ("negative", "positive")[x.positive >= 0.5])
    error = calibration_error(pairs)
    print(f"  sentiment: macro-F1 {three:.2f}, without neutral {two:.2f}, calibration error {error:.3f}")
    print(f"  moods: macro-F1 {_macro_f1(pairs, 'moods', MOODS, _strongest_mood):.2f}")


def main() -> None:
    options = data_and_cache(__doc__)
    pairs = label(written("held-out"), options.cache)
    for language in LANGUAGES:
        _report(f"Model-written, {language}", [pair for pair in pairs if pair[0].language == language])
    _report("Real, en", label(real(options.data, "held-out-real"), options.cache))
    unseen = [labels for _, labels in label(unread(options.data, RATE_DIGITS), options.cache)]
    kinds = Counter(name for labels in unseen for name in labels.alerts)
    rate = 1000 * np.mean([bool(labels.alerts) for labels in unseen])
    print(f"Alerts on {len(unseen)} real sentences: {rate:.1f} in 1,000 ({dict(kinds)})")


if __name__ == "__main__":
    main()
