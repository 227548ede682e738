"""Places from Faker's lists, which look like people's names and are not."""

import importlib
import random
from functools import cache

from faker.providers import geo

from apps.nlp.engine.text import fold

_LISTS = {
    "el": ("el_GR", ("cities", "countries", "regions")),
    "en": ("en_US", ("countries", "states")),
    "es": ("es_ES", ("countries", "states")),
    "it": ("it_IT", ("countries", "states")),
}


def _listed(locale: str, field: str) -> list[str]:
    provider = importlib.import_module(f"faker.providers.address.{locale}").Provider
    return sorted(name for name in getattr(provider, field) if name.replace(" ", "").isalpha() and name.count(" ") < 2)


@cache
def places(language: str) -> list[str]:
    locale, fields = _LISTS[language]
    return [name for field in fields for name in _listed(locale, field)]


@cache
def towns() -> list[str]:
    """Towns all over the world, and the cities that its time zones are named after."""
    found = {name for _, _, town, _, zone in geo.Provider.land_coords for name in (town, zone.rpartition("/")[2])}
    return sorted(name for name in found if name.isalpha() and name.isascii())


def brand(chance: random.Random) -> str:
    endings = ("ex", "tech", "ify", "co", "ia", "on", "ix", "soft", "net", "ica", "via", "corp", "ly", "Link", "gen")
    return chance.choice(towns())[: chance.randint(3, 5)] + chance.choice(endings)


def place_slots(language: str) -> dict[str, list[str]]:
    """More entries for the templates' lists of places. Greek ones are sorted by the gender that the ending shows."""
    if language != "el":
        return {"L": places(language)}
    greek = [name for name in places("el") if " " not in name]
    return {
        "Lf": [name for name in greek if name.endswith(("ία", "η", "ή", "δα", "να", "λα"))],
        "Ln": [name for name in greek if name.endswith(("ο", "ό", "ι", "ί", "ν", "ρ", "λ", "τ"))],
        "V": _listed("el_GR", "localities"),
        "Lm": [name[:-1] for name in greek if name.endswith(("άς", "ός"))],
    }


def place_list(written: list[str]) -> set[str]:
    """Every one-word place, with those in `written`, in its plain form. Greek ones have their cases."""
    found = {fold(name) for name in [*written, *(name for language in _LISTS for name in places(language))]}
    for name in [name for name in found if not name.isascii()]:
        if name.endswith(("α", "η")):
            found.add(name + "σ")
        elif name.endswith(("ο", "οσ")):
            found |= {name.removesuffix("σ") + ending for ending in ("", "υ")}
        elif name.endswith("ι"):
            found.add(name + "ου")
    return {name for name in found if name.isalpha()}
