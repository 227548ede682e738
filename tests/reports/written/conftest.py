from functools import cache

import pytest

from apps.nlp.engine.writer import clauses
from apps.reports.written import request
from tests import factories as f
from tests.nlp.engine.writer.stand_in import StandIn
from tests.reports.scenes import GOOD, talkative, teacher
from tests.reports.written.checking import COMPLAINTS

# The stand-in repeats the same few sentences in every test, and none has a name that is not masked already.
READ, MASK = cache(clauses.read), cache(request._mask)


@pytest.fixture
def model(institution, settings, monkeypatch):
    monkeypatch.setattr(clauses, "read", READ)
    monkeypatch.setattr(request, "_mask", MASK)
    with StandIn() as server:
        settings.LANGUAGE_MODELS = {"local": {"url": server.endpoint.url, "model": "stand-in", "retries": 0}}
        institution.language_model = "local"
        institution.save()
        yield server


@pytest.fixture
def group(model):
    made = f.class_group(None, teacher("Helen Quimby"))
    f.respond(made, [*talkative(7), *({4: good, 5: text} for good, text in zip(GOOD[4:], COMPLAINTS, strict=True))])
    return made
