"""Invented people for the name head's templates, from Faker's lists, with Greek cases."""

import importlib
import random
import re
from collections.abc import Callable
from functools import cache

from anyascii import anyascii

from apps.nlp.engine import shipped
from apps.nlp.engine.text import fold

HOME = {"el": ("el_GR",), "en": ("en_US", "en_GB", "en_IE", "en_NZ"), "es": ("es_ES", "es_MX"), "it": ("it_IT",)}
ABROAD = (
    *("en_US", "en_GB", "es_ES", "it_IT", "de_DE", "fr_FR", "pt_BR", "nl_NL", "pl_PL", "tr_TR", "hr_HR", "sv_SE"),
    *("en_IN", "en_PK", "en_KE", "ro_RO", "id_ID", "zh_CN", "ja_JP"),
)
# Kept off the lists of names, so that the head also meets people whom no list has.
FURTHER = (
    *("az_AZ", "cs_CZ", "de_AT", "et_EE", "fi_FI", "fr_BE", "fr_DZ"),
    *("hu_HU", "sl_SI", "sw", "tw_GH", "uz_UZ", "yo_NG"),
)
_TO_GREEK = (
    *(("sch|sh", "σ"), ("tch|ch|cz", "τσ"), ("th", "θ"), ("ph", "φ"), ("ck|q", "κ"), ("oo|ou|u", "ου"), ("ee", "ι")),
    *(("c(?=[ei])", "σ"), ("^w", "γου"), ("^h", "χ"), ("h", ""), ("(?<=[^aeiou]{2})e$", ""), ("j", "τζ"), ("b+", "μπ")),
    *(("d+", "ντ"), ("g+", "γκ"), (r"(.)\1", r"\1"), ("s$", "ς")),
)
_LETTERS = str.maketrans("acefiklmnoprstvwxyz", "ακεφικλμνοπρστββξιζ")
_STRESSED = str.maketrans("αειου", "άέίόύ")
_BY_SOUND = "a v g d e z i th i k l m n x o p r s s t y f ch ps o"
_BY_SHAPE = "a b g d e z h 8 i k l m n ks o p r s s t u f x ps w"


@cache
def names(locale: str, kind: str, sex: str = "") -> list[str]:
    """Faker's `first` or `last` names of a locale, in Latin letters unless it is Greek."""
    provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
    fields = (f"{kind}_romanized_names", f"{kind}_names_{sex}", f"{kind}_names")
    listed = next(
        getattr(provider, field) for field in fields if isinstance(getattr(provider, field, 0), tuple | list | dict)
    )
    return sorted({name for name in listed if name[0].isupper()})


@cache
def familiar(greek: bool, sex: str = "") -> list[str]:
    """The names that people go by, which Faker mostly lacks. A Greek man's ends in a consonant."""
    forms = shipped.text("names/short-forms.txt").split()
    listed = {name for name in forms if (name[0] > "z" and name[1] > "ÿ") == greek}
    return sorted(name for name in listed if not sex or name.endswith(("ς", "λ", "ν")) == (sex == "male"))


def inflect(name: str, case: str, male: bool, given: bool) -> str:
    if case == "nom":
        return name
    if not male:
        return name + "ς" if case == "gen" and given and name[-1] in "αάηήωώ" else name
    if name.endswith(("ος", "ός")):
        endings = {"gen": ("ου", "ού"), "acc": ("ο", "ό"), "voc": ("ε", "έ") if len(name) > 7 else ("ο", "ό")}
        return name[:-2] + endings[case][name.endswith("ός")]
    return name[:-1] if re.search("[αάηήεέυύ]ς$", name) else name


def in_greek_letters(name: str, chance: random.Random) -> str:
    """A foreign name roughly as a Greek newspaper would print it."""
    word = anyascii(name).lower().split()[-1]
    for pattern, letters in _TO_GREEK:
        word = re.sub(pattern, letters, word)
    word = word.translate(_LETTERS)
    vowels = [match.end() - 1 for match in re.finditer("ου|[αειο]", word)]
    if len(vowels) > 1:
        place = chance.choice(vowels[-3:])
        word = word[:place] + word[place].translate(_STRESSED) + word[place + 1 :]
    return word.title()


def latin_letter_greek(chance: random.Random) -> Callable[[str], str]:
    letters = chance.choice((_BY_SOUND, _BY_SOUND, _BY_SHAPE))
    table = str.maketrans(dict(zip("αβγδεζηθικλμνξοπρσςτυφχψω", letters.split(), strict=True)))

    def convert(text: str) -> str:
        def word(match: re.Match[str]) -> str:
            latin = fold(match[0]).replace("ου", "ou").translate(table)
            return latin.capitalize() if match[0][0].isupper() else latin

        return re.sub(r"\w+", word, text)

    return convert


def _arrange(given: str, family: str, chance: random.Random, full: float) -> str:
    if chance.random() < full:
        return chance.choices((f"{given} {family}", f"{given[0]}. {family}", f"{family} {given}"), (20, 2, 1))[0]
    return chance.choice((given, family))


def person(language: str, chance: random.Random, *, full: float, surname: bool = False) -> str:
    locale = chance.choice(HOME[language] if language != "el" and chance.random() < 0.7 else ABROAD)
    given, family = chance.choice(names(locale, "first")), chance.choice(names(locale, "last"))
    if chance.random() < 0.12:
        given = chance.choice(familiar(greek=False))
    if chance.random() < (0.3 if language == "es" else 0.04):
        family += (" " if language == "es" else "-") + chance.choice(names(locale, "last"))
    return family if surname and chance.random() < 0.8 else _arrange(given, family, chance, full)


def stranger(written: dict[str, list[str]], chance: random.Random) -> tuple[str, str]:
    """A given name and a surname from anywhere. `written` has those of the regions that Faker lacks."""
    draw = chance.random()
    if draw < 0.15:
        return chance.choice(written["given"]), chance.choice(written["family"])
    locale = chance.choice(FURTHER if draw < 0.35 else ABROAD if draw < 0.5 else HOME["en"])
    given = chance.choice(familiar(greek=False) if draw > 0.85 else names("en" if draw > 0.7 else locale, "first"))
    return given, chance.choice(names(locale, "last"))


def initials(chance: random.Random) -> str:
    letters = "".join(chance.choice(names("en_US", kind))[0] for kind in ("first", "last"))
    return chance.choice((letters, letters, letters.lower(), letters.title()))


def greek_person(case: str, male: bool, chance: random.Random, *, full: float, foreign: list[str]) -> str:
    """`foreign` holds foreign given names in Greek letters, or is empty for a Greek person."""
    sex = "male" if male else "female"
    if foreign:
        locale = chance.choice(ABROAD)
        given = chance.choice((chance.choice(foreign), in_greek_letters(chance.choice(names(locale, "first")), chance)))
        family = in_greek_letters(chance.choice(names(locale, "last")), chance)
    else:
        given = inflect(
            chance.choice(chance.choice((names("el_GR", "first", sex), familiar(True, sex)))), case, male, given=True
        )
        family = inflect(chance.choice(names("el_GR", "last", sex)), case, male, given=False)
    return _arrange(given, family, chance, full)


def name_list(kind: str) -> set[str]:
    """Every `first` or `last` name in its plain form, Greek ones in every case."""
    locales = {*ABROAD, *(locale for language, home in HOME.items() if language != "el" for locale in home)}
    found = {name for locale in locales for name in names(locale, kind)}
    if kind == "first":
        found.update(familiar(greek=False))
    for sex in ("male", "female"):
        for name in names("el_GR", kind, sex) + (familiar(True, sex) if kind == "first" else []):
            found |= {inflect(name, case, sex == "male", kind == "first") for case in ("nom", "gen", "acc", "voc")}
    return {fold(name) for name in found if name.isalpha() and len(name) > 2}
