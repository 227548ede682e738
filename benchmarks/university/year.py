"""A generated year of the size of SETSum's data: 298,000 evaluations of 5,600 courses, with 100,000 comments."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from faker import Faker

from apps.nlp.engine.words.splitter import split

EVALUATIONS, COURSES, COMMENTS, TUTORS, PROGRAMMES = 298_000, 5_600, 100_000, 2_500, 60
RATINGS = [
    "Overall, I rate this course highly",
    "The course materials were useful",
    "The assignments helped me learn",
    "The course was well organised",
    "The workload was reasonable",
    "The instructor explained clearly",
    "The instructor was available",
    "The instructor gave useful feedback",
]
OPEN = ["Comments on the course", "Comments on the instructor"]


def real_answers(path: Path, column: str) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        texts = [row[column] for row in csv.DictReader(file)]
    return [own for text in texts if (own := [text[start:end] for start, end in split(text)])]


def comments(answers: list[list[str]], dice: random.Random) -> Iterator[list[str]]:
    """Real answers' shapes, with each sentence spliced from two real ones. No sentence occurs twice."""
    pool, seen = [sentence.split() for answer in answers for sentence in answer], set()

    def spliced(words: list[str]) -> str:
        while True:
            other = dice.choice(pool)
            text = " ".join(words[: (len(words) + 1) // 2] + other[len(other) // 2 :])
            if text not in seen:
                seen.add(text)
                return text
            words = dice.choice(pool)

    while True:
        yield [spliced(sentence.split()) for sentence in dice.choice(answers)]


def write(path: Path, answers: list[list[str]], scale: float) -> list[str]:
    """Write the survey file, and return its sentences."""
    dice, names = random.Random(0), Faker()
    names.seed_instance(0)
    tutors = [f"{names.first_name()} {names.last_name()}" for _ in range(round(TUTORS * scale))]
    courses = range(round(COURSES * scale))
    sizes = [dice.lognormvariate(0, 0.7) for _ in courses]
    said, sentences = comments(answers, dice), []
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Programme", "Module", "Term", "Tutor", *RATINGS, *OPEN])
        for course in dice.choices(courses, sizes, k=round(EVALUATIONS * scale)):
            texts = [next(said) if dice.random() < COMMENTS / EVALUATIONS / len(OPEN) else [] for _ in OPEN]
            sentences += [sentence for text in texts for sentence in text]
            place = [f"P{course % max(round(PROGRAMMES * scale), 1)}", f"M{course:04}", "2024-25"]
            ratings = dice.choices(range(1, 6), [1, 2, 4, 8, 7], k=len(RATINGS))
            writer.writerow([*place, tutors[course % len(tutors)], *ratings, *map("\n".join, texts)])
    return sentences
