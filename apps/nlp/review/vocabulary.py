"""The lemmas of the cleared comments, and what cleaning did with them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from apps.accounts.access import Access
from apps.accounts.open_tabs import Clash, edited

from ..engine.text import fold
from ..models import Rule, RuleSet, Sentence
from ..sentences import used
from . import new_rules

# Keys are random, so the first so many sentences by key are a fair sample of a larger set.
MOST_SENTENCES = 30_000


@dataclass(frozen=True, slots=True)
class Lemma:
    """`fate` is kept, stop_word, exclude_lemma, pos (its part of speech is not kept) or other."""

    text: str
    pos: str
    count: int
    fate: str
    # As the rules have them, which the next analysis will follow.
    right_text: str
    right_pos: str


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
    ruled = _corrections(rule_set)
    return [Lemma(text, pos, count, fate(text, pos), *_right(ruled, text, pos)) for (text, pos), count in ranked]


def _corrections(rule_set: RuleSet) -> dict[tuple[str, str], str]:
    rules = rule_set.rules.filter(kind__in=[Rule.Kind.LEMMA, Rule.Kind.POS]).order_by("text", "value")
    return {(kind, fold(text)): value for kind, text, value in rules.values_list("kind", "text", "value")}


def _right(ruled: Mapping[tuple[str, str], str], text: str, pos: str) -> tuple[str, str]:
    return ruled.get((Rule.Kind.LEMMA, fold(text)), text), ruled.get((Rule.Kind.POS, fold(text)), pos)


@transaction.atomic
def correct(access: Access, posted: Mapping[str, str], given: Mapping[str, str]) -> tuple[bool, list[Clash]]:
    """Make rules of what the person changed in a lemma's row. Says whether there were any, and which clashed."""
    language, text, saved, clashes = given["language"], given["text"], False, []
    rule_set = RuleSet.objects.select_for_update(no_key=True).get(language=language)
    lemma, pos = _right(_corrections(rule_set), text, given["tag"])
    for kind, stored, what in (
        (Rule.Kind.LEMMA, lemma, _("the lemma of “%(word)s”")),
        (Rule.Kind.POS, pos, _("the part of speech of “%(word)s”")),
    ):
        try:
            if kind in posted and edited(posted, kind, typed=given[kind], stored=stored, what=what % {"word": text}):
                new_rules.add_rule(access, language=language, kind=kind, text=text, value=given[kind])
                saved = True
        except Clash as clash:
            clashes.append(clash)
    if given["kind"] == Rule.Kind.EXCLUDE_LEMMA:
        new_rules.add_rule(access, language=language, kind=given["kind"], text=text)
        saved = True
    return saved, clashes


def dropped(sentences: QuerySet[Sentence]) -> list[tuple[str, int]]:
    """Each rule that dropped sentences, with their number."""
    return list(sentences.exclude(dropped="").values_list("dropped").annotate(n=Count("pk")).order_by("-n", "dropped"))
