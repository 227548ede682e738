"""What an invented student has to say, and at what length, given what they experienced."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from .composer import TWO_POINTS, Composer, Stock, Views
from .mentions import mention
from .phrasebook import Phrase, phrasebook
from .voices import type_out

STANCES = {"positive": "praise", "negative": "complaint", "suggestion": "suggestion"}

# The share of answers that say nothing, and the shares of one-part answers that add an aside or name other people.
NON_ANSWERS = 0.09
ASIDES = 0.03
OTHER_PEOPLE = 0.02
# The share of one-part complaints that go on to the local point, while the offering has wordings of it left.
LOCAL = 0.75
# The words that a student sets out to write: a remark, a few sentences, a paragraph or an essay.
LENGTHS = ((1, 13), (14, 36), (40, 80), (110, 200))
# How often each, in 100. Real answers to a question are mostly remarks, and longer when they criticise. Real reviews
# are mostly essays. These are the answers' shares with a heavier tail, so that even a small class has a long comment.
LENGTH_SHARES = {"praise": (55, 32, 11, 2), "complaint": (46, 34, 16, 4), "suggestion": (60, 29, 9, 2)}
# Nobody keeps up these ways of typing for a paragraph.
BRIEF_VOICES = ("capitals", "latin")
# The odds of a comment grow e-fold for each 1 / PULL points of a student's experience. The class's counts double.
PULL = 1.2
# Students write about their tutor, their subject and what has been mended more readily than about the rest.
SALIENCE = {"clarity": 2.2, "support": 1.1, "general": 0.7, "administration": 0.6, "platform": 0.7}
SUBJECT_SALIENCE = 2.5
MENDED_SALIENCE = 4.0
# How far from the usual a student's satisfaction must be for them to sum the module up.
DECIDED = 0.4
TEACHERS_SENTENCES = (2, 2, 3)


@dataclass(frozen=True)
class Respondent:
    """`experience` holds, per aspect, how far above or below the usual things went for this person.

    `quality` holds the same for their class as a whole, and `mended` the aspects that were poor the year before.
    """

    experience: Mapping[str, float]
    quality: Mapping[str, float]
    language: str
    voice: str
    tutor: str
    tutor_is_woman: bool
    mended: Collection[str] = ()


class Commenter:
    """Writes the answers of one offering or one survey. `local` holds its wordings of the university's local point."""

    def __init__(self, rng: Random, subject: str = "", local: Sequence[Phrase] = ()) -> None:
        self.rng, self.subject, self.local, self.stock = rng, subject, list(local), Stock(rng)

    def student_answer(self, student: Respondent, purpose: str) -> str:
        stance = STANCES[purpose]
        parts = [] if self.rng.random() < NON_ANSWERS else self._compose(student, stance)
        if len(parts) <= 1:
            parts += self._local_point(student, stance)
        if not parts:
            return self.rng.choice(phrasebook(student.language)["blank", stance]).text
        # The same seed for each part, since a person keeps to one name for their tutor.
        seed = self.rng.random()
        filled = [
            mention(part, student.language, student.tutor, woman=student.tutor_is_woman, rng=Random(seed))
            for part in parts
        ]
        return type_out(filled, student.voice)

    def teacher_answer(self, language: str, purpose: str) -> str:
        """A few sentences on one matter, or a single remark."""
        stance = STANCES[purpose]
        topics = [topic for topic, kind in phrasebook(language) if topic.startswith("staff") and kind == stance]
        left = {topic: count for topic in topics if (count := len(self.stock.left(language, topic, stance)))}
        if not left:
            return ""
        [topic] = self.rng.choices(list(left), list(left.values()))
        sentences = 1 if topic == "staff" else self.rng.choice(TEACHERS_SENTENCES)
        return " ".join(text for _ in range(sentences) for text in self.stock.one(language, topic, stance))

    def _compose(self, student: Respondent, stance: str) -> list[str]:
        shares = LENGTH_SHARES[stance][: 2 if student.voice in BRIEF_VOICES else None]
        words = self.rng.randint(*self.rng.choices(LENGTHS[: len(shares)], shares)[0])
        parts = Composer(self.stock, student.language, self._views(student, words), stance).compose(words)
        # After a turn to the other side, or a verdict, an afterthought would be out of place.
        if len(parts) == 1:
            if self.rng.random() < OTHER_PEOPLE:
                parts += self.stock.one(student.language, "others", stance)
            elif self.rng.random() < ASIDES:
                parts += self.stock.one(student.language, "aside", "note")
        return parts

    def _local_point(self, student: Respondent, stance: str) -> list[str]:
        can = stance == "complaint" and self.local and self.local[-1].language == student.language
        return [self.local.pop().text] if can and self.rng.random() < LOCAL else []

    def _views(self, student: Respondent, words: int) -> Views:
        satisfaction = student.experience.get("general", 0)
        verdict = "" if abs(satisfaction) < DECIDED else "praise" if satisfaction > 0 else "complaint"
        praise, complaints = self._odds(student, 1), self._odds(student, -1)
        if words >= TWO_POINTS:
            # A remark on the module as a whole would interrupt particulars, which end with a verdict instead.
            praise.pop("general", None)
            complaints.pop("general", None)
        return Views(praise, complaints, student.mended, verdict, self.subject)

    def _odds(self, student: Respondent, sign: int) -> dict[str, float]:
        """Nobody praises what went badly for them, or complains of what went well.

        It takes a stronger feeling to speak against the rest of the class.
        """
        feelings = {topic: sign * value for topic, value in student.experience.items()}
        salience = SALIENCE | dict.fromkeys(student.mended if sign > 0 else (), MENDED_SALIENCE)
        if self.subject:
            feelings[self.subject] = (feelings["relevance"] + feelings["practice"]) / 2
            salience[self.subject] = SUBJECT_SALIENCE
        return {
            topic: salience.get(topic, 1) * math.exp(PULL * (felt + 2 * sign * student.quality.get(topic, 0)))
            for topic, felt in feelings.items()
            if felt > max(0, -sign * student.quality.get(topic, 0))
        }
