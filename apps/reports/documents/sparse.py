"""Keeping back what too few of a cell answered, since it would be one student's answer, or tell who gave it."""

from collections import defaultdict
from dataclasses import replace

from apps.surveys.cells import FEWEST_ANSWERS, enough_answered

from .material import OTHER, Comment, Material


def concealed(material: Material) -> Material:
    """For a reader outside the unit: such ratings are left out, and such comments lose their question."""
    asked = {question.key for question in material.questions}
    groups = defaultdict(list)
    for comment in material.comments:
        if comment.question in asked:
            groups[comment.group, comment.question].append(comment)
    few = {key for key, comments in groups.items() if _too_few(comments)}
    comments = [
        replace(comment, question=OTHER.key, tutor="") if (comment.group, comment.question) in few else comment
        for comment in material.comments
        if comment.question in asked
    ]
    # A question that is left with nothing would tell which one those comments had answered.
    answered = {comment.question for comment in comments}
    questions = [one for one in (*material.questions, OTHER) if one.is_rating or one.key in answered]
    return replace(
        material,
        questions=questions if few else material.questions,
        tallies=[
            tally if enough_answered(tally.answers) else replace(tally, answers={}, left_out=True)
            for tally in material.tallies
        ],
        comments=comments,
    )


def _too_few(comments: list[Comment]) -> bool:
    """ "N/A" is no answer, so it gives no cover to the one student whom the question concerned."""
    said = sum(any(line.used or not line.statement for line in comment.lines) for comment in comments)
    return (said or len(comments)) < FEWEST_ANSWERS
