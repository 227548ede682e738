import pytest

from tests import factories as f
from tests.nlp.engine.writer.stand_in import StandIn
from tests.reports.scenes import talkative, teacher
from tests.reports.written.checking import COMPLAINTS


@pytest.fixture
def model(institution, settings):
    with StandIn() as server:
        settings.LANGUAGE_MODELS = {"local": {"url": server.endpoint.url, "model": "stand-in", "retries": 0}}
        institution.language_model = "local"
        institution.save()
        yield server


@pytest.fixture
def group(model):
    made = f.class_group(None, teacher("Helen Quimby"))
    rude = "The lecturer is a stupid idiot and I hope he dies."
    asking = [{5: text} for text in COMPLAINTS]
    f.respond(made, [*talkative(), {4: "The video lectures by Dr Quimby were clear."}, {5: rude}, *asking])
    return made
