"""Comments that agree with what an invented student experienced."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from config.demo import wording
from config.demo.phrasebook import phrasebook

STANCES = {"positive": "praise", "negative": "complaint", "suggestion": "suggestion"}
NON_ANSWERS = 0.09
ASIDES = 0.03
OTHER_PEOPLE = 0.012
# The odds of a comment grow e-fold for each 1 / PULL points of a student's experience. The class's counts double.
PULL = 1.2
# Students write about their tutor and their subject more readily than about the rest.
SALIENCE = {"clarity": 1.5, "support": 1.3, "general": 0.7, "administration": 0.6, "platform": 0.7}
SUBJECT_SALIENCE = 2.5


@dataclass(frozen=True)
class Respondent:
    """`experience` holds, per aspect, how far above or below the usual things went for this person.

    `quality` holds the same for their class as a whole.
    """

    experience: Mapping[str, float]
    quality: Mapping[str, float]
    language: str
    voice: str
    tutor: str
    tutor_is_woman: bool


@dataclass
class Commenter:
    """Writes the answers of one offering or one survey, and uses no sentence twice except a non-answer."""

    rng: Random
    subject: str = ""
    used: set[str] = field(default_factory=set)

    def student_answer(self, student: Respondent, purpose: str) -> str:
        stance = STANCES[purpose]
        weights = self._weights(student, stance)
        if not weights or self.rng.random() < NON_ANSWERS:
            return self.rng.choice(phrasebook(student.language)["blank", stance])
        sentences = []
        for _ in range(self.rng.choices((1, 2, 3), (50, 35, 15))[0]):
            topics = [topic for topic in weights if self._unused(student.language, topic, stance)]
            if topics:
                topic = self.rng.choices(topics, [weights[topic] for topic in topics])[0]
                sentences += self._take(student.language, topic, stance)
                weights[topic] /= 2
        if self.rng.random() < OTHER_PEOPLE:
            sentences += self._take(student.language, "others", stance)
        elif sentences and self.rng.random() < ASIDES:
            sentences += self._take(student.language, "aside", "note")
        filled = [
            wording.mention(sentence, student.language, student.tutor, woman=student.tutor_is_woman, rng=self.rng)
            for sentence in sentences[-3:]
        ]
        return wording.type_out(filled, student.voice)

    def teacher_answer(self, language: str, purpose: str) -> str:
        return " ".join(self._take(language, "staff", STANCES[purpose]))

    def _weights(self, student: Respondent, stance: str) -> dict[str, float]:
        """Nobody praises what went badly for them, or complains of what went well."""
        sign = 1 if stance == "praise" else -1
        feelings = {topic: sign * value for topic, value in student.experience.items()}
        salience = SALIENCE
        if self.subject:
            feelings[self.subject] = (feelings["relevance"] + feelings["practice"]) / 2
            salience = SALIENCE | {self.subject: SUBJECT_SALIENCE}
        return {
            topic: salience.get(topic, 1) * math.exp(PULL * (felt + 2 * sign * student.quality.get(topic, 0)))
            for topic, felt in feelings.items()
            if felt > 0
        }

    def _unused(self, language: str, topic: str, stance: str) -> list[str]:
        return [sentence for sentence in phrasebook(language).get((topic, stance), ()) if sentence not in self.used]

    def _take(self, language: str, topic: str, stance: str) -> list[str]:
        """One sentence, or none once they have all been used."""
        unused = self._unused(language, topic, stance)
        taken = self.rng.sample(unused, min(1, len(unused)))
        self.used.update(taken)
        return taken
