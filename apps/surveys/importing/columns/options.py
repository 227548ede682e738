"""Choice questions: whether a column is one, what its options are, and which of them a cell holds.

Options are printed in reports as they stand, unmasked. So what only one student typed is counted as "Other".
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import gcd
from typing import Any

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.accounts.languages import institutions_language
from apps.surveys import choices, limits
from apps.surveys.cells import FEWEST_ANSWERS
from apps.surveys.models import NOT_APPLICABLE
from apps.surveys.text_keys import natural, phrases, words

from ..tools import Tool
from . import scale_labels, ticks
from .families import ENOUGH_ANSWERS
from .profiles import Profile
from .questions import Choice
from .scale_labels import MAYBE
from .values import DECIMAL, MEANINGS, is_below, is_skipped

OTHER = "other"
OTHERS = phrases("other, others, other please specify, oth, άλλο, άλλα, άλλη, otro, otros, otra, otras, altro")
NOTHING = (
    scale_labels.NO
    | scale_labels.NOT_APPLICABLE
    | phrases(", none, nothing, nope, τίποτα, κανένα, nada, ninguno, ninguna, niente, nulla, nessuno")
    | phrases("thanks, thank you, ευχαριστώ, ευχαριστούμε, gracias, grazie")
)
PLACE = re.compile(r"^\d{1,2} : (?:\w+::)?(?=\S)")
PLACE_AND_LABEL = re.compile(rf"{PLACE.pattern}.+")
TYPED = re.compile(r"(other|άλλο|otro|otra|altro)\b ?(\(.*\))? ?[:-] ?\S", re.I)
SENTENCE = re.compile(r"\S+ .*\w[.!?…]+")
LONGEST_OPTION = 200


def option_key(label: str) -> str:
    """Yes and no are each one option in any language, and so is "Other"."""
    key = words(label)
    if key in scale_labels.PLAIN_YES or key in scale_labels.PLAIN_NO:
        return "yes" if key in scale_labels.PLAIN_YES else "no"
    return OTHER if key in OTHERS else ticks.run_key(label)


def without_place(value: str) -> str:
    """Moodle writes an option's place in the list before it."""
    return PLACE.sub("", value)


def _is_answer(label: str) -> bool:
    return not is_skipped(label) and words(label) not in scale_labels.NOT_APPLICABLE


def is_yes_or_no(labels: Iterable[str]) -> bool:
    return set(map(option_key, labels)) <= {"yes", "no"}


def is_mark(value: str) -> bool:
    return value.casefold() in ("x", "χ", "✓", "✔", "☑")


def is_binary(profile: Profile) -> bool:
    values = profile.values
    return set(values.numbers.values()) == {0, 1} and not (values.labels or values.other or values.top)


def kind_of(profile: Profile, *, invited: bool, closed: bool) -> str:
    """ "choice" or "ticks" if answers repeat as options do. Under a heading that invites words, it takes more."""
    if is_binary(profile):
        return "choice"
    if all(map(is_mark, profile.counts)):
        return "ticks"
    separator = ticks.separator_of(profile) if max(map(len, profile.counts), default=0) <= 10 * LONGEST_OPTION else None
    counts = ticks.counted(ticks.rows_of(profile, separator)) if separator else profile.counts
    labels = Counter[str]()
    for value, n in counts.items():
        labels[without_place(value)] += n
    plain = {label: n for label, n in labels.items() if option_key(label) in ("yes", "no") or words(label) in MAYBE}
    said = {label: n for label, n in labels.items() if label not in plain and words(label) not in NOTHING}
    total, repeated = sum(said.values()), [n for n in said.values() if n > profile.copies]
    agreeing = sum(n for label, n in plain.items() if option_key(label) == "yes")
    if not said or (agreeing and not invited and 4 * total < labels.total()):
        return "choice" if plain else ""
    if len(repeated) >= limits.OPTIONS or any(map(DECIMAL.fullmatch, said)):
        return ""
    sentences = 2 * sum(n for label, n in said.items() if SENTENCE.fullmatch(label)) >= total
    if closed or (profile.tool.positions and all(map(PLACE.match, counts))):
        fits = 2 * sum(repeated) >= total or (
            len(said) <= 8 and not sentences and len(set(map(_style, said))) == 1 and len(said) > 1
        )
    elif invited:
        fits = len(repeated) > 1 and sum(repeated) >= 0.8 * total >= 1.6 * len(said) and not sentences
        # Phrases that all come equally often may be comments in rows that were copied.
        fits &= bool(separator) or profile.mean_words < 4 or (total >= 3 * len(said) and gcd(*said.values()) == 1)
    elif sentences:
        fits = len(repeated) > 1 and total >= 2.5 * len(said)
    else:
        fits = sum(repeated) >= (0.5 if total < ENOUGH_ANSWERS else 0.75) * total
    return ("ticks" if separator else "choice") if fits else ""


def of_boxes(options: list[str], settings: Mapping[str, Any]) -> Choice:
    """A question whose options are the headings of its columns."""
    return _choice({option: option for option in options}, settings, offered=lambda value: True)


def of_column(profile: Profile, kind: str, settings: Mapping[str, Any], *, whole: bool) -> Choice:
    """`settings` is the question's entry in the mapping."""
    known = {option_key(label) for label in (*settings.get("options", ()), *settings.get("values", ()))}
    separator = ticks.likeliest(profile, known) if kind == "ticks" else None
    met = ticks.counted(ticks.rows_of(profile, separator, known)) if separator else profile.counts
    said = {value: without_place(value) for value in met} | _yes_and_no(profile, known)
    labels = {value: said[value] for value in sorted(met, key=lambda value: _place(value, said[value]))}
    chosen = Counter[str]()
    for value, label in labels.items():
        chosen[option_key(label)] += met[value]
    # Friends may type the same words, so it takes three students to make an option of what is unlike the others.
    least = max(FEWEST_ANSWERS, profile.copies + 1)
    common = [label for label in labels.values() if chosen[option_key(label)] >= least]
    repeated = [label for label in labels.values() if chosen[option_key(label)] > profile.copies]
    usual = [*settings.get("options", ()), *common] or repeated

    def offered(value: str) -> bool:
        if len(label := labels[value]) > LONGEST_OPTION or not _is_answer(label) or TYPED.match(label):
            return False
        if PLACE.match(value) or label in common or _is_plain(label):
            return True
        # Where a tool has no column of its own for typed answers, only a word or two is taken from one student.
        brief = len(label.split()) < 3 and kind != "group" and not settings.get("options")
        if label in repeated:
            return _style(label) in map(_style, usual)
        return chosen.total() < ENOUGH_ANSWERS and (brief or profile.tool.types_apart) and _is_like(label, usual)

    choice = _choice(labels, settings, offered=offered, whole=whole)
    choice.separator = separator
    given = set(map(option_key, settings.get("values", ())))
    lone = [
        value
        for value in (*choice.typed, *choice.new)
        if chosen[option_key(value)] < least and (value in choice.typed or value not in repeated)
    ]
    if any(_is_like(value, usual) and not _is_plain(value) and option_key(value) not in given for value in lone):
        choice.doubt = choice.doubt or ("" if profile.tool.types_apart else "once")
    return choice


def _yes_and_no(profile: Profile, known: set[str]) -> dict[str, str]:
    """The words for what a file writes as 1 and 0, Y and N, or a cross."""
    met = [value for value in profile.counts if value not in profile.values.absent]
    coded = "1" not in known and (is_binary(profile) or ("yes" in known and set(met) <= {"0", "1"}))
    if coded or all(map(is_mark, met)) or {value.casefold() for value in met} <= {"y", "n"}:
        with institutions_language():
            return {value: _("No") if value[0] in "0nN" else _("Yes") for value in met}
    return {}


def _place(value: str, label: str) -> tuple[int, bool, str]:
    """Never by the order of the rows."""
    key = option_key(label)
    rank = {"yes": -2, "no": -1, OTHER: 2}.get(key, int(words(label) in NOTHING))
    digits = re.search(r"\d+", value)
    return (
        0 if PLACE.match(value) else rank,
        not digits,
        natural(f"{digits[0] if digits else ''} {int(not is_below(label))} {key}"),
    )


def _choice(
    labels: Mapping[str, str], settings: Mapping[str, Any], *, offered: Callable[[str], bool], whole: bool = True
) -> Choice:
    """`labels` holds the values in order, each as it would be printed. `offered` says whether one was an option."""
    given = {option_key(value): meaning for value, meaning in settings.get("values", {}).items()}
    choice = Choice(list(settings.get("options", ())), {})
    places = {option_key(option): place for place, option in enumerate(choice.options, 1)}

    def place_of(option: str, *, new: bool) -> int:
        if (key := option_key(option)) not in places:
            choice.options.append(option)
            choice.new += [option] if new else []
            places[key] = len(choice.options)
        return places[key]

    for value, label in labels.items():
        meaning = given.get(option_key(value), given.get(option_key(label), ""))
        if meaning in MEANINGS:
            choice.values[value] = MEANINGS[meaning]
        elif meaning and meaning != OTHER:
            choice.values[value] = place_of(meaning, new=False)
        elif not meaning and (option_key(label) in places or offered(value)):
            choice.values[value] = place_of(label, new=True)
        elif not (meaning or _is_answer(label)):
            choice.values[value] = None if is_skipped(label) else NOT_APPLICABLE
        else:
            choice.typed.append(value)
    strangers = [value for value in (*choice.new, *choice.typed) if option_key(value) not in given]
    mostly_new = 2 * len(choice.new) > len(labels) > 1 and settings.get("options")
    if strangers and (settings.get("untranslated") or mostly_new or (choice.new and settings.get("same_as"))):
        choice.doubt = "translation"
    if choice.typed or not whole:
        with institutions_language():
            choice.other = place_of(_("Other"), new=False)
    if len(choice.options) > limits.OPTIONS:
        message = _(
            "A question has more than %(most)d different options, such as “%(option).40s”. Read it in another way."
        )
        raise Refusal(message % {"most": limits.OPTIONS, "option": choice.options[0]})
    return choice


def _is_plain(label: str) -> bool:
    return option_key(label) in ("yes", "no", OTHER) or words(label) in MAYBE | NOTHING


def _is_like(label: str, usual: list[str]) -> bool:
    """In a small class an option may be chosen once. It is then written like the others."""
    longest = max((len(option.split()) for option in usual), default=2)
    return len(label.split()) <= longest + 2 and _style(label) in (set(map(_style, usual)) or {_style("Option")})


def _style(label: str) -> tuple[bool, bool, bool]:
    """Whether it starts in lower case, has a name's capital inside, and ends as a sentence."""
    return label[0].islower(), any(word.istitle() and len(word) > 1 for word in label.split()[1:]), label[-1] in ".!?"


class Picker:
    """Turns cells into stored answers. The profile of a long column has not met every cell, so this needs no list."""

    def __init__(self, choice: Choice, tool: Tool) -> None:
        self.choice, self.tool = choice, tool
        self.places: dict[str, int | None] = {option_key(option): n for n, option in enumerate(choice.options, 1)}
        self.places |= {option_key(value): place for value, place in choice.values.items()}
        self.places |= {option_key(value): choice.other for value in choice.typed}
        self.answer = lru_cache(maxsize=1000)(self._answer)
        self.one = lru_cache(maxsize=1000)(self._one)

    def _one(self, value: str) -> int | None:
        if (key := option_key(value)) in self.places or not value:
            return self.places.get(key)
        return self.choice.other if _is_answer(value) else None

    def _answer(self, cell: str) -> int | None:
        if self.choice.separator is None:
            return self.one(self.tool.label(cell))
        found = [self.one(piece) for piece in ticks.pieces(cell, self.choice.separator, self.tool, self.places)]
        return choices.ticked(filter(None, found)) or (None if NOT_APPLICABLE in found else 0)
