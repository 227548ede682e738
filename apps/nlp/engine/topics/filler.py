"""Words that go with every topic, and so would gather into one of their own, the largest: "course, class, time".

Frequency does not tell them from the rest, since "exam" can be as common as "course". So they are listed, as
model-written lemmas: names for the setting, vague nouns, light verbs and bare qualifiers. Phrases keep them.
"""

import json
from collections.abc import Collection, Iterable

from .. import shipped
from ..text import fold
from .corpus import Corpus, restrict


def filler(languages: Iterable[str]) -> set[str]:
    """Folded. A language that Gnomi has no list for has none."""
    lists = json.loads(shipped.text("topic-filler.json"))
    return {fold(word) for code in languages for words in lists.get(code, {}).values() for word in words.split()}


def without_filler(corpus: Corpus, languages: Iterable[str], *, keep: Collection[str] = ()) -> Corpus:
    unwanted = filler(languages)
    return restrict(corpus, [word for word in corpus.vocabulary if word in keep or fold(word) not in unwanted])
