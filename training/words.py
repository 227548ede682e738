"""Fits the spelling tables, the lemmatiser and the part-of-speech head, on Universal Dependencies."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from math import log10
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import log_softmax

from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.records import LANGUAGES, Span
from apps.nlp.engine.text import fold
from apps.nlp.engine.words import lemmas, lexicon, tagger, word_tables
from apps.nlp.engine.words.tidy import spell, tidy
from apps.nlp.engine.words.tokens import word_spans
from training.inputs import json_rows

SHARED_PENALTY, OWN_PENALTY, FEATURE_PENALTY, LEMMA_PENALTY = 100.0, 300.0, 0.3, 0.5
STATE_SCALE = 0.1
# Course words that the treebank lacks, so that they win among words that sound or look alike.
COURSE_WORDS = (
    "ύλη ύλης όλα όλη πολύ καλή καλό καλά καλός εξέταση εξετάσεις ασκήσεις σημειώσεις διαλέξεις παραδόσεις θεωρία "
    "εργασία εργασίες θέματα βαθμός φόρτος πρόοδος τίποτα κανένα καμία εντάξει τέλεια άψογα ώρες λύσεις απορίες"
)

Array = NDArray[Any]


class Example(NamedTuple):
    """A sentence as the analyser sees it. `gold` has a lemma and a tag for each word that the treebank splits alike."""

    text: str
    spans: list[Span]
    gold: list[tuple[str, str] | None]

    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


def save(head: str, arrays: dict[str, Any]) -> None:
    np.savez_compressed(word_tables.path(head), **arrays)
    word_tables.table.cache_clear()


def pack_table(table: dict[str, Any]) -> Array:
    return word_tables.pack([f"{key}\t{value}" for key, value in sorted(table.items())])


def align(row: dict[str, Any], language: str) -> Example:
    """A word that the treebank divides ("del", "darlo") takes the labels of its first part."""
    spans = word_spans(row["text"], language)
    parts = [part for part in row["gold"] if part[2] in tagger.TAGS]
    gold: list[tuple[str, str] | None] = []
    place = 0
    for start, end in spans:
        word = row["text"][start:end]
        ahead = [step for step, part in enumerate(parts[place : place + 7]) if part[0].rstrip(".") == word.rstrip(".")]
        following = parts[place : place + 2]
        if ahead[:1] != [0] and _is_fused(word, following, language):
            gold.append((following[0][1].lower(), following[0][2]))
            place += 2
        elif ahead:
            place += ahead[0] + 1
            gold.append((parts[place - 1][1].lower(), parts[place - 1][2]))
        else:
            gold.append(None)
    return Example(*tidy(row["text"], spans, language), gold)


def _is_fused(word: str, parts: Sequence[Sequence[str]], language: str) -> bool:
    tags = [part[2] for part in parts]
    fused = tags in (["ADP", "DET"], ["VERB", "PRON"], ["AUX", "PRON"])
    return language != "en" and fused and fold(word[0]) in (fold(parts[0][0][0]), "n")


def fit_spelling(rows: Iterable[dict[str, Any]]) -> None:
    counts = Counter(form.lower() for row in rows for form, _, pos in row["gold"] if pos != "PROPN" and form.isalpha())
    counts.update(dict.fromkeys(COURSE_WORDS.split(), 30))
    usual: dict[str, str] = {}
    for form, _ in counts.most_common():
        if lexicon.GREEK.match(form) and len(lexicon.STRESS.findall(form)) == (len(lexicon.SYLLABLE.findall(form)) > 1):
            usual.setdefault(lexicon.bare(form), form)
    common = {fold(form): 1 + int(log10(counts[form])) for form in usual.values()}
    save("spelling", {"usual": pack_table(usual), "common": pack_table(common), "endings": pack_table(_endings())})


def _endings() -> dict[str, int]:
    """The accented syllable, counted from the end, for each ending that departs from its shorter ending."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for word in lexicon.dictionary("el"):
        if accent := lexicon.STRESS.search(word):
            back = 1 + len(lexicon.SYLLABLE.findall(word, accent.end()))
            plain = lexicon.bare(word)
            for size in range(1, min(7, len(plain)) + 1):
                counts[plain[-size:]][back] += 1
    endings: dict[str, int] = {}
    for ending in sorted(counts, key=len):
        shorter = next((endings[ending[cut:]] for cut in range(len(ending)) if ending[cut:] in endings), 1)
        back, count = counts[ending].most_common(1)[0]
        if count - counts[ending][shorter] >= 4:
            endings[ending] = back
    return endings


def descend(loss: Callable[[Array], tuple[float, Array]], size: int) -> Array:
    return minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x


def one_hot(rows: Sequence[Sequence[str]], least: int) -> tuple[list[str], csr_matrix]:
    names = sorted(name for name, count in Counter(name for row in rows for name in row).items() if count >= least)
    columns = {name: column for column, name in enumerate(names)}
    cells = [(number, columns[name]) for number, row in enumerate(rows) for name in row if name in columns]
    return names, csr_matrix((np.ones(len(cells), np.float32), np.array(cells).T), (len(rows), len(names)))


def fit_lemmas(examples: Sequence[Example], language: str) -> dict[str, Array]:
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for example in examples:
        for word, gold in zip(example.words(), example.gold, strict=True):
            form, source = spell(word, language, False)
            if gold and source == language and any(map(str.isalpha, gold[0])) and gold[1] != "PROPN":
                seen[form, gold[1]][gold[0]] += 1
    truth = {key: counts.most_common(1)[0][0] for key, counts in seen.items()}
    edits = Counter((pos, *lemmas.change(form, lemma)) for (form, pos), lemma in truth.items())
    changes: dict[str, str] = defaultdict(str)
    for (pos, cut, added), count in sorted(edits.items()):
        if count >= 2 and pos in lemmas.INFLECTED and (cut or added):
            changes[f"{pos} {cut}"] += f" -{added}"
    weights = _fit_ranking(truth, language, changes)
    listed = {
        f"{pos} {form}": lemma
        for (form, pos), lemma in truth.items()
        if lemma != lemmas.choose(form, pos, language, changes, weights)
        # A lemma seen once that the dictionary lacks is as likely the treebank's slip.
        and (seen[form, pos][lemma] > 1 or lemma in lexicon.dictionary(language) or language == "el")
    }
    return {
        f"{language}_listed": pack_table(listed),
        f"{language}_changes": pack_table(changes),
        f"{language}_features": word_tables.pack(list(weights)),
        f"{language}_weights": np.array(list(weights.values()), np.float16),
    }


def _fit_ranking(truth: dict[tuple[str, str], str], language: str, changes: dict[str, str]) -> dict[str, float]:
    """A conditional logit over each word's candidates."""
    rows: list[list[str]] = []
    starts, right = [], []
    for (form, pos), lemma in truth.items():
        options = lemmas.candidates(form, pos, language, changes) if pos in lemmas.INFLECTED else {}
        if lemma in options and len(options) > 1:
            starts.append(len(rows))
            right.append(len(rows) + list(options).index(lemma))
            rows += options.values()
    names, matrix = one_hot(rows, 2)
    sizes = np.diff([*starts, len(rows)])

    def loss(weights: Array) -> tuple[float, Array]:
        odds = np.exp(matrix @ weights)
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        value = -np.log(chances[right]).sum() + LEMMA_PENALTY * weights @ weights / 2
        chances[right] -= 1
        return value, matrix.T @ chances + LEMMA_PENALTY * weights

    fitted = descend(loss, len(names)).astype(np.float16)
    return {name: float(weight) for name, weight in zip(names, fitted, strict=True) if abs(weight) > 0.02}


def encode(examples: Sequence[Example]) -> list[runtime.States]:
    encoded = runtime.load().encode([example.text for example in examples], [example.spans for example in examples])
    return [result.states for result in encoded]


def _feature_rows(example: Example, language: str) -> Iterator[list[str]]:
    words = [tagger.features(word, language) for word in example.words()]
    for place, (own, _, _) in enumerate(words):
        if example.gold[place]:
            before = words[place - 1][1] if place else []
            yield [*own, *before, *(words[place + 1][2] if place + 1 < len(words) else [])]


def fit_tagger(examples: dict[str, list[Example]]) -> dict[str, Array]:
    """Softmax regression. A language's weights on the states are the shared weights plus a departure of its own."""
    states, targets, names, sparse = {}, {}, {}, {}
    for language, sentences in examples.items():
        labels = [gold for example in sentences for gold in example.gold]
        states[language] = np.vstack(encode(sentences))[[gold is not None for gold in labels]]
        targets[language] = np.array([tagger.TAGS.index(gold[1]) for gold in labels if gold])
        rows = [row for example in sentences for row in _feature_rows(example, language)]
        names[language], sparse[language] = one_hot(rows, 2)
    mean = np.mean([part.mean(axis=0) for part in states.values()], axis=0)
    scale = STATE_SCALE / np.mean([part.std(axis=0) for part in states.values()], axis=0)
    dense = {
        language: np.pad((part - mean) * scale, ((0, 0), (0, 1)), constant_values=1)
        for language, part in states.items()
    }
    del states
    height, width = runtime.STATE_SIZE + 1, len(tagger.TAGS)
    sizes = [height] * (1 + len(examples)) + [len(names[language]) for language in examples]
    penalties = [SHARED_PENALTY * STATE_SCALE**2, *[OWN_PENALTY * STATE_SCALE**2] * len(examples)]
    penalty = np.repeat(penalties + [FEATURE_PENALTY] * len(examples), sizes)[:, None]
    shared, *blocks = (slice(*bounds) for bounds in pairwise(np.cumsum([0, *sizes])))
    places = dict(zip(examples, zip(blocks[: len(examples)], blocks[len(examples) :], strict=True), strict=True))

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, width).astype(np.float32)
        gradient = penalty * weights
        value = (gradient * weights).sum() / 2
        for language, (own, lexical) in places.items():
            scores = dense[language] @ (weights[shared] + weights[own]) + sparse[language] @ weights[lexical]
            logs, right = log_softmax(scores, axis=1), (np.arange(len(scores)), targets[language])
            value -= logs[right].sum(dtype=np.float64)
            errors = np.exp(logs)
            errors[right] -= 1
            step = (errors.T @ dense[language]).T
            gradient[shared] += step
            gradient[own] += step
            gradient[lexical] += sparse[language].T @ errors
        return value, gradient.ravel()

    weights = descend(loss, sum(sizes) * width).reshape(-1, width)

    def head(language: str, on_states: Array, features: list[str], on_features: Array) -> dict[str, Array]:
        raw = on_states[:-1] * scale[:, None]
        kept = np.abs(on_features).max(axis=1, initial=0) > 0.05
        return {
            f"{language}_dense": raw.astype(np.float16),
            f"{language}_bias": (on_states[-1] - mean @ raw).astype(np.float32),
            f"{language}_features": word_tables.pack([name for name, keep in zip(features, kept, strict=True) if keep]),
            f"{language}_sparse": (np.rint(on_features[kept] * 64) / 64).astype(np.float16),
        }

    arrays = head(tagger.SHARED, weights[shared], [], weights[:0])
    for language, (own, lexical) in places.items():
        arrays |= head(language, weights[shared] + weights[own], names[language], weights[lexical])
    return arrays


def rows(data: Path, language: str) -> list[dict[str, Any]]:
    return json_rows(data / f"train/words-{language}.jsonl")


def _aligned(data: Path) -> dict[str, list[Example]]:
    return {language: [align(row, language) for row in rows(data, language)] for language in LANGUAGES}


def fit_tables(data: Path) -> None:
    """What needs no encoder. The encoder is tuned on text that these respell."""
    fit_spelling(rows(data, "el"))
    save("lemmas", {k: v for language, own in _aligned(data).items() for k, v in fit_lemmas(own, language).items()})


def fit_tags(data: Path) -> None:
    save("tagger", fit_tagger(_aligned(data)))
