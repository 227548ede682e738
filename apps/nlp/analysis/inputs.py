"""What an institution's analysis depends on: its rule sets, roster, codebook, points and heads."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, lru_cache
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F

from apps.accounts.digests import digest
from apps.accounts.models import Institution, current_institution
from apps.surveys.models import Class, Teaching, Tutor
from apps.surveys.responses.store import bulk_insert

from .. import library
from ..engine import first_pass, shipped
from ..engine.encoder import download
from ..engine.labels.heads import Heads
from ..engine.points.library import shipped_points
from ..engine.records import LANGUAGES, Aspect, Person, Point
from ..engine.rules import Entry, RuleBook, Rules, default_rules, inflecting
from ..engine.text import lines
from ..models import CodebookEntry, FittedHeads, Rule, RuleSet


def install_defaults() -> None:
    """Give the current institution the shipped rule sets, codebook and points, unless it has had them."""
    if not RuleSet.objects.exists():
        _install_rules()
    library.install()


def _install_rules() -> None:
    from ..engine.aspects.codebook import default_codebook

    institution = current_institution()
    with transaction.atomic():
        Institution.objects.select_for_update(no_key=True).filter(pk=institution.pk).values_list("pk").get()
        if RuleSet.objects.exists():
            return
        for language in LANGUAGES:
            rules = default_rules(language)
            rule_set = RuleSet.objects.create(
                language=language,
                keep_pos=list(rules.keep_pos),
                least_words=rules.least_words,
                least_characters=rules.least_characters,
            )
            rows = [(uuid4().hex, rule_set.pk.hex, e.kind, e.text, e.value) for e in set(rules.entries)]
            bulk_insert(Rule, ("id", "rule_set", "kind", "text", "value"), rows)
        if not CodebookEntry.objects.exists():
            CodebookEntry.objects.bulk_create(
                CodebookEntry(
                    **asdict(aspect) | {"seeds": "\n".join(aspect.seeds), "examples": "\n".join(aspect.examples)}
                )
                for aspect in default_codebook(institution.language)
            )


@cache
def shipped_models() -> str:
    """A digest of all that ships with Gnomi and decides an analysis. A point's wording does not."""
    files = sorted([*shipped.HEADS.glob("*.npz"), *(shipped.DATA / "names").glob("*.txt")])
    contents = [hashlib.blake2b(file.read_bytes()).hexdigest() for file in files]
    points = [(point.id, point.broader, point.about_staff) for point in shipped_points()]
    return digest(download.version(), first_pass.FORMAT, contents, points)


def heads_in_use() -> UUID | None:
    adopted = FittedHeads.objects.filter(adopted=True, fitted_on=shipped_models())
    return adopted.order_by("created_at").values_list("pk", flat=True).last()


def load_heads(key: UUID | None) -> Heads:
    fitted = FittedHeads.objects.filter(pk=key).first() if key else None
    return Heads.from_bytes(bytes(fitted.weights)) if fitted else Heads.shipped()


@dataclass(frozen=True)
class Inputs:
    rules: RuleBook
    staff: tuple[Person, ...]
    codebook: tuple[Aspect, ...]
    points: tuple[Point, ...]
    points_digest: str
    heads: UUID | None
    # The tutors of each class.
    tutors: dict[UUID, tuple[Person, ...]]
    # The tutors of each class's offering.
    colleagues: dict[UUID, tuple[Person, ...]]

    @cached_property
    def rule_digests(self) -> dict[str, str]:
        return {language: digest(*self._cleaned_by(language)) for language in self.rules.languages}

    def _cleaned_by(self, language: str) -> Iterator[object]:
        rules = self.rules.languages[language]
        yield [(e.kind, e.text, e.value) for e in rules.entries]
        yield repr(replace(rules, entries=()))
        if own := inflecting(language, rules):
            yield own
        # English stop words hold in Greek sentences too.
        if language == "el" and (english := self.rules.languages.get("en")):
            changed = set(english.of("stop_word")) ^ set(default_rules("en").of("stop_word"))
            yield from sorted(entry.text for entry in changed)

    @cached_property
    def codebook_digest(self) -> str:
        return digest(repr(self.codebook))

    @cached_property
    def shared(self) -> str:
        # A word on one language's never-mask list is left alone in all of them.
        spared = [entry.text for rules in self.rules.languages.values() for entry in rules.of("never_mask")]
        settings = (self.rules.keep_languages, self.rules.detector, spared)
        return digest(
            repr(self.staff), self.codebook_digest, self.points_digest, self.heads, settings, shipped_models()
        )

    def stamp(self, class_id: UUID | None, language: str, purpose: str) -> str:
        """What `Answer.analysed` holds for an answer whose analysis is current."""
        people = (self.tutors.get(class_id, ()), self.colleagues.get(class_id, ())) if class_id else ()
        tutors = [[person.key for person in group] for group in people]
        return digest(self.shared, self.rule_digests.get(language, self.rule_digests), tutors, purpose)


@lru_cache(maxsize=1)
def _entries(rows: tuple[tuple[str, str, str, str], ...]) -> dict[str, tuple[Entry, ...]]:
    """Each language's rules, in order. They run to thousands, and every job asks for the same ones again."""
    entries = defaultdict(list)
    for language, *entry in sorted(rows):
        entries[language].append(Entry(*entry))
    return {language: tuple(own) for language, own in entries.items()}


def current() -> Inputs:
    install_defaults()
    institution = current_institution()
    entries = _entries(tuple(Rule.objects.values_list("rule_set__language", "kind", "text", "value")))
    rules = {
        s.language: Rules(entries.get(s.language, ()), tuple(s.keep_pos), s.least_words, s.least_characters, s.model)
        for s in RuleSet.objects.all()
    }
    staff = {
        pk: Person(pk.hex, name, lines(aliases))
        for name, aliases, pk in sorted(Tutor.objects.values_list("name", "aliases", "pk"))
    }
    tutors: dict[UUID, tuple[Person, ...]] = {}
    for _, tutor, class_id in sorted(Teaching.objects.values_list("tutor__name", "tutor", "class_group")):
        if tutor in staff:
            tutors[class_id] = (*tutors.get(class_id, ()), staff[tutor])
    offerings = dict(Class.objects.values_list("pk", "offering"))
    teams: dict[UUID, set[Person]] = defaultdict(set)
    for class_id, offering in offerings.items():
        teams[offering].update(tutors.get(class_id, ()))
    ordered = {offering: tuple(sorted(team, key=lambda person: person.key)) for offering, team in teams.items()}
    codebook = (
        Aspect(entry.name, entry.description, lines(entry.seeds), lines(entry.examples), entry.about_staff)
        for entry in sorted(CodebookEntry.objects.all(), key=lambda entry: entry.name)
    )
    return Inputs(
        rules=RuleBook(rules, tuple(institution.keep_languages), institution.detector),
        staff=tuple(staff.values()),
        codebook=tuple(codebook),
        points=library.own_points(),
        points_digest=digest(library.as_written()),
        heads=heads_in_use(),
        tutors=tutors,
        colleagues={class_id: ordered[offering] for class_id, offering in offerings.items()},
    )


def record_versions(inputs: Inputs) -> None:
    """Give a new version number to each rule set that is about to be used with new content."""
    for language, content in inputs.rule_digests.items():
        RuleSet.objects.filter(language=language).exclude(digest=content).update(
            digest=content, version=F("version") + 1
        )
