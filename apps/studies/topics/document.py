"""A topic study as the one document that its page, its PDF and the API all show."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from apps.nlp.engine.topics.category_matches import proportions
from apps.nlp.engine.topics.corpus import LEAST, SOUND, shortfalls
from apps.nlp.engine.topics.likeness import shared_topics
from apps.nlp.engine.topics.search import ANSWERS_A_TOPIC
from apps.reports.documents.material import Document
from apps.surveys import text_keys
from apps.surveys.models import AcademicYear, Question, Survey

from .. import evidence
from ..models import AudienceModel, Phrase, TopicStudy
from ..visibility import Sight, standing
from . import categories

TYPICAL = 4
TITLE_WORDS, ASIDE_WORDS = 3, 6
KINDS = ("words", "bigrams", "trigrams")


def study_document(sight: Sight, study: TopicStudy) -> Document:
    state = standing(sight, study)
    models = sorted(
        study.audiences.defer(*AudienceModel.HEAVY),
        key=lambda model: Survey.Audience.values.index(model.audience),
    )
    audiences = [audience_document(model) for model in models if state["ready"]]
    chosen = {
        "surveys": Survey.objects.select_related("questionnaire", "term"),
        "questions": Question.objects.all(),
        "years": AcademicYear.objects.all(),
    }
    return {
        **state,
        "selection": {name: [*map(str, rows.filter(pk__in=study.options[name]))] for name, rows in chosen.items()},
        "frozen_model": study.frozen.name if study.frozen else None,
        "audiences": audiences,
        "comparison": _comparison([entry for entry in audiences if entry["topics"]]),
    }


def audience_document(model: AudienceModel) -> Document:
    """A word or phrase appears only while a cleared answer still holds it."""
    rows = list(model.phrases.defer("examples", "sampled"))
    attested = evidence.attested((row.text, row.witnesses) for row in rows)
    shown = {row.text: row for row in rows if row.text in attested}
    leading = sorted((row for row in shown.values() if row.tf_idf), key=lambda row: (-(row.tf_idf or 0), row.text))
    keys = [key for topic in model.topics for key in topic["typical"]]
    texts = dict(zip(keys, evidence.texts(keys), strict=True))
    years = [name for name in AcademicYear.objects.values_list("name", flat=True) if name in model.years]
    topics = [_topic(model, number, shown, texts, years) for number in range(len(model.topics))]
    return {
        "audience": model.audience,
        "name": model.get_audience_display(),
        "language": model.language,
        "counts": model.counts,
        "too_little": _too_little(model),
        "explore": {
            kind: [_phrase(row, answers=row.answers, tf_idf=row.tf_idf) for row in leading if row.size == size]
            for size, kind in enumerate(KINDS, 1)
        },
        "curve": [{"topics": trial["settings"]["topics"], "coherence": trial["coherence"]} for trial in model.curve],
        "tuning": model.tuning,
        "coherence": sum(topic["coherence"] for topic in topics) / len(topics) if topics else None,
        "chosen_topics": model.chosen_topics or None,
        "answers_needed": model.chosen_topics * ANSWERS_A_TOPIC or None,
        "topics": topics,
        "labels_aside": [
            {
                "id": entry["id"],
                "label": entry["label"],
                "words": [word for word, _weight in entry["words"] if word in shown][:ASIDE_WORDS],
            }
            for entry in model.labels_aside
        ],
        "years": [{"name": name, "answers": sum(model.years[name])} for name in years],
        "labelling": _labelling(model, shown, topics) if model.sample_percent and topics else None,
    }


def _too_little(model: AudienceModel) -> list[str]:
    """Each limit that the text misses: for topics to be found at all or, if there are some, to be sound."""
    sizes = {name: model.counts[name] for name in ("answers", "terms", "vocabulary")}
    wordings = {
        "answers": _("Different answers: %(found)d, and it takes %(least)d."),
        "terms": _("Usable words in all: %(found)d, and it takes %(least)d."),
        "vocabulary": _("Different usable words: %(found)d, and it takes %(least)d."),
    }
    missed = shortfalls(sizes, SOUND if model.topics else LEAST)
    return [wordings[one.what] % one._asdict() for one in missed]


def _phrase(row: Phrase, **figures: object) -> Document:
    return {"id": str(row.pk), "text": row.text, **figures}


def _topic(
    model: AudienceModel, index: int, shown: Mapping[str, Phrase], texts: Mapping[str, str], years: Sequence[str]
) -> Document:
    topic = model.topics[index]
    lists = {
        kind: [_phrase(shown[text], **{figure: value}) for text, value in topic[kind] if text in shown]
        for kind, figure in zip(KINDS, ("weight", "answers", "answers"), strict=True)
    }
    words = ", ".join(word["text"] for word in lists["words"][:TITLE_WORDS])
    typical = {text_keys.words(texts[key]): texts[key] for key in topic["typical"] if texts[key]}
    return {
        "number": index + 1,
        "key": topic["key"],
        "label": model.labels[index],
        "title": model.labels[index] or words or _("Unlabelled"),
        **{name: topic[name] for name in ("share", "answers", "coherence", "point")},
        **lists,
        "typical": [*typical.values()][:TYPICAL],
        "years": [model.years[name][index] / sum(model.years[name]) for name in years],
    }


def _labelling(model: AudienceModel, shown: Mapping[str, Phrase], topics: Sequence[Document]) -> Document:
    found, names = categories.triangulate(model, shown), categories.names(model)
    rows = []
    for index, (topic, match) in enumerate(zip(topics, found.matches, strict=True)):
        labelled = categories.called(model, topic["label"])
        compared = labelled["key"] if labelled else match.proposal or ""
        shares = proportions(index, compared, found.coded)
        rows.append(
            {
                **{name: topic[name] for name in ("number", "key", "title", "label")},
                "phrases": [
                    _phrase(shown[text], fits=sorted(names[key] for key in fits), fit_keys=sorted(fits))
                    for text, fits in match.fits.items()
                ],
                "scores": [match.scores[key] for key in names],
                "proposal": names.get(match.proposal or ""),
                "compared": names.get(compared),
                **dict(zip(("in_topic", "in_category", "in_both"), shares, strict=True)),
            }
        )
    return {
        "sample_percent": model.sample_percent,
        "frequent_percent": model.frequent_percent,
        "sample": categories.sample(model).count(),
        "coded": len(found.coded),
        "coded_elsewhere": model.codings.filter(categories__isnull=False).count() - len(found.coded),
        "categories": [*names.values()],
        "topics": rows,
    }


def _comparison(audiences: Sequence[Document]) -> Document | None:
    if len(audiences) < 2:
        return None
    weights = [[{w["text"]: w["weight"] for w in topic["words"]} for topic in entry["topics"]] for entry in audiences]
    groups = []
    for group in map(dict, shared_topics(weights)):
        topics = [entry["topics"][group[a]] if a in group else None for a, entry in enumerate(audiences)]
        brief = [topic and {name: topic[name] for name in ("number", "title", "share")} for topic in topics]
        groups.append({"shared": len(group) > 1, "topics": brief})
    return {"audiences": [entry["name"] for entry in audiences], "groups": groups}
