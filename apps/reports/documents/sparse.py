"""Keeping back what too few of a cell answered, since it would be one student's answer, or tell who gave it."""

from collections import Counter
from dataclasses import replace

from apps.surveys.cells import FEWEST_ANSWERS, enough_answered

from .material import OTHER, Material


def concealed(material: Material) -> Material:
    """For a reader outside the unit: such ratings are left out, and such comments lose their question."""
    asked = {question.key for question in material.questions}
    comments = [comment for comment in material.comments if comment.question in asked]
    answered = Counter((comment.group, comment.question) for comment in comments)
    comments = [
        one if answered[one.group, one.question] >= FEWEST_ANSWERS else replace(one, question=OTHER.key, tutor="")
        for one in comments
    ]
    return replace(
        material,
        questions=[*material.questions, *([OTHER] if any(one.question == OTHER.key for one in comments) else [])],
        tallies=[
            tally if enough_answered(tally.answers) else replace(tally, answers={}, left_out=True)
            for tally in material.tallies
        ],
        comments=comments,
        concealed=True,
    )
