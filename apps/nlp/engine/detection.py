"""Says which language an answer is in.

A detector alone mistakes answers of a few words, so its guess among English, Spanish and Italian is weighed against
the dictionaries. Only text that none of them explains is tried as Latin-letter Greek, and then as any language.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from .greeklish import to_greek
from .lexicon import GREEK, known
from .records import EngineError
from .tokens import ADDRESS

UNDETERMINED = "und"
LATIN = ("en", "es", "it")
WORD = re.compile(r"(?<!\w)[389]?[^\W\d_]++(?:[3489][^\W\d_]++)*+")
LATIN_LETTER = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]")
ENOUGH_TEXT = 600
# English has the benefit of the doubt, since students everywhere write "ok", "n/a" and "Excel".
PRIOR = {"en": 2.0, "es": 1.0, "it": 1.0}
UNKNOWN_WORD = 0.15
LEAST_CHANCE = 0.02
EXPLAINED = 0.75
LEAST_FOREIGN_WORDS = 3

Chances = dict[str, float]
Guesser = Callable[[str, bool], Chances]


@cache
def _lingua_detector(world: bool) -> Any:
    from lingua import Language, LanguageDetectorBuilder

    if world:
        # The exact models of all 75 languages would take 800 MB.
        return LanguageDetectorBuilder.from_all_spoken_languages().with_low_accuracy_mode().build()
    return LanguageDetectorBuilder.from_languages(Language.ENGLISH, Language.SPANISH, Language.ITALIAN).build()


def _lingua(text: str, world: bool) -> Chances:
    guesses = _lingua_detector(world).compute_language_confidence_values(text)
    return {guess.language.iso_code_639_1.name.lower(): guess.value for guess in guesses[:8] if guess.value}


@cache
def _langdetect_factory() -> Any:
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory


def _langdetect(text: str, world: bool) -> Chances:
    from langdetect import LangDetectException

    detector = _langdetect_factory().create()
    if not world:
        detector.set_prior_map(dict.fromkeys(LATIN, 1.0))
    detector.append(text)
    try:
        return {guess.lang[:2]: guess.prob for guess in detector.get_probabilities()}
    except LangDetectException:  # It knows none of the letters.
        return {}


DETECTORS: dict[str, Guesser] = {"lingua": _lingua, "langdetect": _langdetect}


def check(detector: str) -> None:
    if detector not in DETECTORS:
        raise EngineError(f"There is no language detector called {detector!r}. Choose {' or '.join(DETECTORS)}.")


def detect(text: str, detector: str = "lingua") -> str:
    """The ISO 639-1 code, or "und" for an answer with no words or in letters that the detector does not know."""
    guess = DETECTORS[detector]
    words = WORD.findall(ADDRESS.sub(" ", text[:ENOUGH_TEXT])) or WORD.findall(text)[:100]
    latin = [word for word in words if LATIN_LETTER.search(word) and not GREEK.search(word)]
    greek = [word for word in words if GREEK.search(word)]
    # Greek answers are full of English terms, whereas other answers borrow at most a Greek name or letter.
    if greek and (not latin or 3 * sum(2 - word.istitle() for word in greek if len(word) > 1) >= 2 * len(latin)):
        return "el"
    if 2 * len(latin) < len(words) - len(greek) or not latin:
        chances = guess(" ".join(words), True) if words else {}
        return max(chances, key=chances.__getitem__, default=UNDETERMINED)
    return _latin(latin, guess)


def _latin(words: list[str], guess: Guesser) -> str:
    text = " ".join(words)
    # A capital inside a sentence marks a name, which belongs to no language.
    telling = [word.lower() for place, word in enumerate(words) if len(word) > 1 and not (place and word.istitle())]
    chances = guess(text, False)
    unknown: dict[str, int] = {}
    best, best_score = "en", -1.0
    for language in sorted(LATIN, key=lambda language: -chances.get(language, 0) * PRIOR[language]):
        chance = max(chances.get(language, 0), LEAST_CHANCE) * PRIOR[language]
        if chance > best_score and (not unknown or _worth_a_look(chances, best, unknown[best], len(telling))):
            unknown[language] = sum(not known(word, language) for word in telling)
            if (score := chance * UNKNOWN_WORD ** min(unknown[language], 100)) > best_score:
                best, best_score = language, score
    if not unknown[best] and (best == "en" or len(telling) > 2):
        return best
    explained = len(telling) - unknown[best]
    if explained > EXPLAINED * len(telling) and len(telling) > 2:
        return best
    if _is_greek(telling, best, explained):
        return "el"
    if len(words) < LEAST_FOREIGN_WORDS:
        return best
    return _foreign(words, best, guess(text, True))


def _worth_a_look(chances: Chances, best: str, unknown: int, words: int) -> bool:
    """Another dictionary takes time and memory to load, which a slip of the pen in a clear sentence is not worth."""
    return words < 4 or chances.get(best, 0) < 0.8 or unknown > (1 - EXPLAINED) * words


def _is_greek(words: Sequence[str], rival: str, explained: int) -> bool:
    greek = [word for word in words if to_greek(word).islower()]
    only_greek = sum(len(word) for word in greek if not known(word, rival))
    only_rival = sum(len(word) for word in words if known(word, rival) and not to_greek(word))
    return 2 * len(greek) >= len(words) and only_greek > max(3, only_rival / 2) and len(greek) >= explained


def _foreign(words: Sequence[str], rival: str, chances: Chances) -> str:
    """The detector's choice among all languages, if its common words or its letters bear it out."""
    from stopwordsiso import stopwords

    lower = [word.lower() for word in words]
    strange = [word for word in lower if not known(word, rival) or len(word) < 3]
    ranked = sorted(chances, key=lambda language: -chances[language])
    support = {
        language: chances[language] * 2 + sum(word in common for word in strange)
        for language in ranked
        if language not in LATIN and (common := stopwords(language)) and not common.isdisjoint(strange)
    }
    language = max(support, key=support.__getitem__, default=rival)
    if language != rival and chances[language] > chances.get(rival, 0):
        return language
    accented = any(not word.isascii() for word in strange)
    return ranked[0] if ranked and ranked[0] not in LATIN and accented and 2 * len(strange) > len(lower) else rival
