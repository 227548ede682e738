"""The lemmas of the cleared comments, and what cleaning did with them."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from ..engine.text import fold
from ..models import Rule, RuleSet, Sentence
from ..sentences import used

# Keys are random, so the first so many sentences by key are a fair sample of a larger set.
MOST_SENTENCES = 30_000


@dataclass(frozen=True, slots=True)
class Lemma:
    """`fate` is kept, stop_word, exclude_lemma, pos (its part of speech is not kept) or other."""

    text: str
    pos: str
    count: int
    fate: str


def lemmas(sentences: QuerySet[Sentence], language: str) -> list[Lemma]:
    rule_set = RuleSet.objects.get(language=language)
    rules = rule_set.rules.filter(kind__in=[Rule.Kind.STOP_WORD, Rule.Kind.EXCLUDE_LEMMA]).order_by("-kind")
    listed = {fold(text): kind for text, kind in rules.values_list("text", "kind")}
    sample = (sentences & used()).filter(language=language).order_by("pk")
    counts: Counter[tuple[str, str]] = Counter()
    kept: set[tuple[str, str]] = set()
    for words, terms, tags in sample.values_list("words", "terms", "tags")[:MOST_SENTENCES].iterator():
        counts.update((lemma.lower(), pos) for lemma, pos in words)
        kept.update(zip(map(str.lower, terms), tags, strict=True))

    def fate(lemma: str, pos: str) -> str:
        usual = "kept" if (lemma, pos) in kept else "other" if pos in rule_set.keep_pos else "pos"
        return listed.get(fold(lemma), usual)

    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [Lemma(lemma, pos, count, fate(lemma, pos)) for (lemma, pos), count in ranked]


def dropped(sentences: QuerySet[Sentence]) -> list[tuple[str, int]]:
    """Each rule that dropped sentences, with their number."""
    return list(sentences.exclude(dropped="").values_list("dropped").annotate(n=Count("pk")).order_by("-n", "dropped"))
