"""Choose what to label next: python -m training.unsure DATA FOLDER

Writes FOLDER/unsure.txt: the real sentences with no label yet, in their answers, those that the matcher is least
sure of first. A sentence's line begins as its line in `examples/points/real.txt` will.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.special import entr

from apps.nlp.engine.points.matcher import Matcher
from apps.nlp.engine.words.splitter import split

from . import points_examples, real
from .encoded import in_context
from .inputs import data_and_folder
from .labels_examples import Example

# A long answer is offered in runs of this many sentences.
RUN = 4


def runs(data: Path) -> Iterator[tuple[float, str]]:
    """The mean entropy of each run of sentences, and its lines."""
    labelled = real.labelled(data, points_examples.FOLDER / "real.txt", validation=False)
    done, matcher = {(answer.key, start) for answer, start, _, _ in labelled}, Matcher()
    held_out = {answer.key for answer in real.answers(data) if answer.group in real.VALIDATION}
    for key, answer in {each.key: each for each in real.answers(data) if each.key not in held_out}.items():
        spans = split(answer.text)
        left = [at for at, (start, _) in enumerate(spans) if (key, start) not in done]
        if not left:
            continue
        texts = [" ".join(answer.text[start:end].split()) for start, end in spans]
        examples = [Example((text,), "en", answer.purpose, {}, follows=at > 0) for at, text in enumerate(texts)]
        chances = matcher.chances(in_context(examples))
        doubts = (entr(chances) + entr(1 - chances)).sum(axis=1)
        for run in (left[at : at + RUN] for at in range(0, len(left), RUN)):
            lines = [f"# {answer.prompt}" + (f", after: {texts[run[0] - 1]}" if run[0] else "")]
            lines += [f"{key} {spans[at][0]} {spans[at][1]} {texts[at]}" for at in run]
            yield float(np.mean(doubts[run])), "\n".join(lines)


if __name__ == "__main__":
    data, folder = data_and_folder(__doc__)
    (folder / "unsure.txt").write_text("\n".join(lines for _, lines in sorted(runs(data), reverse=True)), "utf-8")
