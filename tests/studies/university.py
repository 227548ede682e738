"""A small university whose comments have two plain topics, analysed by the real engine."""

import random

from apps.jobs.models import Job
from apps.nlp.analysis import answers
from apps.surveys import models as m
from tests import factories as f
from tests.jobs.worker import drain

EXAM = ["unfair", "confusing", "stressful", "terrible", "awful", "harsh", "horrible", "impossible"]
LAB = ["excellent", "wonderful", "helpful", "enjoyable", "brilliant", "fantastic", "inspiring", "superb"]
ASIDES = ["We met on Tuesdays in the main building.", "Move the room to another floor.", "I worry about the parking."]


def on_exams(chance):
    first, second, third = chance.sample(EXAM, 3)
    return f"The final exam was {first} and {second}, and the grading was {third}."


def on_labs(chance):
    first, second, third = chance.sample(LAB, 3)
    return f"The weekly lab was {first} and {second}, and each experiment was {third}."


def evaluate(offering, classes, *tutors, seed=0, consent=True, extra="", asides=False):
    """Classes of six. The more a class writes of exams, the less it writes of labs and the lower it rates."""
    chance = random.Random(seed)
    for number in range(classes):
        gloomy = number % 5 + 1
        rows = [{3: 2, 4: on_exams(chance) + extra} for _ in range(gloomy)]
        rows += [{3: chance.choice([4, 5]), 4: on_labs(chance) + extra} for _ in range(6 - gloomy)]
        for row in rows[: chance.randrange(6) * asides]:
            row[5] = chance.choice(ASIDES)
        f.respond(f.class_group(offering, *tutors), rows, consent=consent)
    return offering


def ask(audience, texts, term=None):
    """A survey that belongs to no module."""
    survey = m.Survey.objects.create(questionnaire=f.questionnaire(), term=term or f.term(), audience=audience)
    question = survey.questionnaire.questions.get(number=4)
    responses = m.Response.objects.bulk_create(m.Response(survey=survey, consent=True) for _ in texts)
    m.Answer.objects.bulk_create(
        m.Answer(response=response, question=question, text=text)
        for response, text in zip(responses, texts, strict=True)
    )


def analyse():
    """Analyse what waits, without building the reports that would follow."""
    Job.objects.all().delete()
    answers.plan_analysis()
    for job in Job.objects.all():
        answers.analyse(lambda *progress: None, **job.arguments)
    Job.objects.all().delete()


def start(browser, route, **fields):
    """Submit a form, run its job, and return the path of its page."""
    reply = browser.post(f.url(route), {"name": "Trial", **fields})
    assert reply.status_code == 302, reply.context["form"].errors
    drain()
    return reply.url
