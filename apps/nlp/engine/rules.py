"""An institution's editable language data, and the defaults that ship."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from . import shipped
from .records import LANGUAGES

KINDS = ("stop_word", "replace", "never_mask", "exclude_lemma", "lemma", "pos", "non_answer")


@dataclass(frozen=True, slots=True)
class Entry:
    """One rule. `value` is the replacement, the corrected lemma, the part of speech or the question's purpose.

    A non-answer with an empty purpose holds under every question.
    """

    kind: str
    text: str
    value: str = ""


@dataclass(frozen=True, slots=True)
class Rules:
    """The rule set of one language. `model` is empty, `spacy:NAME` or `udpipe:NAME`."""

    entries: tuple[Entry, ...]
    keep_pos: tuple[str, ...] = ("NOUN", "PROPN", "VERB", "ADJ")
    least_words: int = 1
    least_characters: int = 3
    model: str = ""

    def of(self, kind: str) -> Iterable[Entry]:
        return (entry for entry in self.entries if entry.kind == kind)


@dataclass(frozen=True, slots=True)
class RuleBook:
    """Every language's rule set. An empty `keep_languages` keeps them all. `detector` is lingua or langdetect."""

    languages: Mapping[str, Rules]
    keep_languages: tuple[str, ...] = ()
    detector: str = "lingua"


@cache
def default_rules(language: str) -> Rules:
    data = json.loads(shipped.text(f"rules/{language}.json"))
    return Rules(tuple(Entry(kind, *row) for kind in KINDS for row in data.get(kind, [])))


def inflecting(language: str, rules: Rules) -> list[Entry]:
    """The rules that cover every inflection of their words: those that an institution added.

    The shipped lists spell out the forms that they mean, since many are also forms of other words: "como" of "comer".
    """
    if language not in LANGUAGES:
        return []
    shipped_entries = set(default_rules(language).entries)
    kinds = ("stop_word", "exclude_lemma", "replace")
    return [entry for entry in rules.entries if entry.kind in kinds and entry not in shipped_entries]


def default_rule_book() -> RuleBook:
    return RuleBook({language: default_rules(language) for language in LANGUAGES})


def rules_for_other(language: str) -> Rules:
    """For a language with no rule set: its stop words, where stopwordsiso has them."""
    from stopwordsiso import stopwords

    return Rules(tuple(Entry("stop_word", word) for word in sorted(stopwords(language))))
