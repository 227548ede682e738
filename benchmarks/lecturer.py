"""How many mentions of the lecturer are masked in Ely's course comments, with no roster and with him on it."""

import re
from pathlib import Path

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.annotation import annotate
from apps.nlp.engine.records import Answer, Person
from training.inputs import csv_rows

# The author of the data, who taught the course.
NAME = "Romulo Neves Ely"
# These count as mentions too, but the engine is never told them.
MISSPELT = "Rumulo Romulu Romolo Rumolo Romelu Homulo Romeo Nerves Eli Elys"
MENTION = re.compile(rf"(?<![^\W\d_])(?:{'|'.join(NAME.split() + MISSPELT.split())})(?![^\W\d_])", re.IGNORECASE)


def report(comments: Path) -> None:
    texts = [row["comment_text"] for row in csv_rows(comments) if MENTION.search(row["comment_text"])]
    mentions, analyser = sum(len(MENTION.findall(text)) for text in texts), Analyser(codebook=())
    for title, tutors in (("with no roster", ()), ("on the roster", (Person(NAME, NAME),))):
        replies = annotate(analyser, (Answer(text, tutors=tutors) for text in texts))
        readable = sum(len(MENTION.findall(reply["masked"])) for reply in replies)
        print(f"Ely's lecturer, {title}: {mentions - readable} of {mentions} mentions masked")
