from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from apps.studies.models import AudienceModel, Coding, Phrase, TopicStudy
from apps.studies.topics import categories
from apps.surveys.models import Answer
from tests import factories as f


def test_named_categories_get_keys_and_a_chosen_number_of_topics_is_remembered(institution):
    f.respond(f.class_group(), [{4: "Fine."}] * 3)
    stored = {"categories": ["Exams", "Labs"], "topics": [{}, {}], "tuning": {"proposed": 13}}
    model = AudienceModel.objects.create(study=TopicStudy.objects.create(), **stored)
    for position, (answer, names) in enumerate(zip(Answer.objects.all(), (["Labs"], [], None), strict=True)):
        Coding.objects.create(model=model, answer=answer, position=position, topic=0, categories=names)
    Phrase.objects.create(model=model, text="final exam", size=2, answers=2, fits=["Exams"])

    migration = import_module("apps.nlp.migrations.0009_keys_for_topics_and_categories")
    migration.give_keys(apps, SimpleNamespace(connection=connection, execute=connection.cursor().execute))

    model.refresh_from_db()
    keys = {name: key for key, name in categories.names(model).items()}
    assert [row.categories for row in Coding.objects.order_by("position")] == [[keys["Labs"]], [], None]
    assert Phrase.objects.get().fits == [keys["Exams"]]
    assert (model.chosen_topics, len({topic["key"] for topic in model.topics})) == (2, 2)
