"""Lists and removes the words of stored studies, for data-protection requests."""

import re
from collections.abc import Callable, Iterable

from django.db import transaction

from apps.accounts.models import current_institution
from apps.nlp.engine.text import fold
from apps.nlp.engine.topics.model import TopicModel
from apps.nlp.models import Sentence

from .models import AudienceModel, DriverAnalysis, FrozenModel, Phrase


def vocabulary() -> set[tuple[str, str]]:
    """Every word that a study or a model keeps, with its language. A frozen model outlives the answers behind it."""
    words = set(Phrase.objects.values_list("text", "model__language"))
    for model, field in ((AudienceModel, "weights"), (AudienceModel, "weights_aside"), (FrozenModel, "weights")):
        for weights, language in model.objects.values_list(field, "language").iterator(10):
            if weights:
                words |= {(word, language) for word in TopicModel.from_bytes(bytes(weights)).vocabulary}
    for aside, language in AudienceModel.objects.values_list("labels_aside", "language"):
        words |= {(pair[0], language) for entry in aside for pair in entry["words"]}
    for leading in DriverAnalysis.objects.values_list("words", flat=True):
        words |= {(pair[0], current_institution().language) for pairs in leading.values() for pair in pairs}
    return words


@transaction.atomic
def erase_words(words: Iterable[str]) -> None:
    """Take the words out of the current institution's vocabularies, phrases and models.

    Case and accents do not matter, and each word of a name is erased on its own.
    """
    unwanted = {piece for word in words for piece in _pieces(word)}

    def erased(text: str) -> bool:
        return not unwanted.isdisjoint(_pieces(text))

    for key, text in list(Phrase.objects.values_list("pk", "text")):
        if erased(text):
            Phrase.objects.filter(pk=key).delete()
    for frozen in FrozenModel.objects.select_for_update():
        frozen.weights = _without(frozen.weights, erased)
        frozen.save(update_fields=["weights"])
    for model in AudienceModel.objects.select_for_update():
        model.weights, model.weights_aside = _without(model.weights, erased), _without(model.weights_aside, erased)
        for topic in model.topics:
            for kind in ("words", "bigrams", "trigrams"):
                topic[kind] = [pair for pair in topic[kind] if not erased(pair[0])]
        for entry in model.labels_aside:
            entry["words"] = [pair for pair in entry["words"] if not erased(pair[0])]
        model.save(update_fields=["weights", "weights_aside", "topics", "labels_aside"])
    for analysis in DriverAnalysis.objects.select_for_update():
        analysis.words = {key: [pair for pair in pairs if not erased(pair[0])] for key, pairs in analysis.words.items()}
        analysis.save(update_fields=["words"])


def erase_unused(texts: Iterable[str]) -> None:
    """Of the words in text that was erased, take out those that no sentence has any more."""
    # By their beginnings, since studies keep lemmas.
    heads = {piece[:4] for text in texts for piece in _pieces(text)}
    gone = {piece for word, _language in vocabulary() for piece in _pieces(word) if piece[:4] in heads}
    # Sentences that are not cleared count too: nothing is shown here, and they may yet be cleared.
    for masked, terms in Sentence.objects.values_list("masked", "terms").iterator(5000):
        if not gone:
            break
        gone.difference_update(_pieces(" ".join((masked, *terms))))
    if gone:
        erase_words(gone)


def _without(weights: bytes | memoryview, erased: Callable[[str], bool]) -> bytes:
    model = TopicModel.from_bytes(bytes(weights)) if weights else None
    return model.without(erased).to_bytes() if model and any(map(erased, model.vocabulary)) else bytes(weights)


def _pieces(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))
