"""From raw answers to themes and quotes, for `gnomi summarise`."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

from apps.nlp.engine import json_lines
from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import Answer, EngineError, Sentence, Statement, showable
from apps.nlp.engine.summaries.summarise import summarise

MOST_ANSWERS = 200_000
BATCH = 1000


def statement(sentence: Sentence, author: int) -> Statement:
    labels = sentence.labels
    return Statement(
        sentence.masked,
        author,
        sentence.language,
        tuple(sentence.terms),
        tuple(sentence.forms),
        sentence.reading.vector,
        labels.sentiment,
        labels.positive,
        labels.suggestion,
        tuple(sentence.aspects),
        tuple(sentence.points),
    )


def statements(analyser: Analyser, answers: Sequence[Answer]) -> list[Statement]:
    """Each answer's position is its author. Nobody reviews a file, so what would wait for review is left out."""
    return [
        statement(sentence, author)
        for start in range(0, len(answers), BATCH)
        for author, sentences in enumerate(analyser.analyse(answers[start : start + BATCH]), start)
        for sentence, shown in zip(sentences, showable(sentences), strict=True)
        if shown and not sentence.dropped
    ]


def summarise_lines(
    analyser: Analyser, stream: IO[bytes], *, method: str, quotes: int, per_cluster: int
) -> Iterator[dict[str, Any]]:
    for number, data in json_lines.objects(stream):
        texts = data.get("answers")
        if not isinstance(texts, list) or len(texts) > MOST_ANSWERS:
            raise EngineError(f'Line {number}: "answers" must be a list of at most {MOST_ANSWERS:,} strings.')
        purpose, language = json_lines.purpose(data, number), json_lines.language(data, number)
        tutors = json_lines.tutors(data, number)
        answers = [Answer(json_lines.text(text, number, "each answer"), purpose, language, tutors) for text in texts]
        found = statements(analyser, answers)
        summary = summarise(
            found, method=method, count=quotes, per_cluster=per_cluster, language=language, points=analyser.library
        )
        yield {
            "quotes": [{"answer": found[quote].author, "text": found[quote].text} for quote in summary.quotes],
            "themes": [
                {
                    "label": theme.label,
                    "answers": sorted({found[member].author for member in theme.members}),
                    "students": theme.students,
                    "sentiment": theme.sentiment,
                    "stance": theme.stance,
                    "point": theme.point or None,
                }
                for theme in summary.themes
            ],
        }
