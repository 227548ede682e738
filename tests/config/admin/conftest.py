import pytest

from tests import factories as f


@pytest.fixture
def ada(institution):
    return f.member("admin", name="ada")


@pytest.fixture
def una(institution):
    return f.member("unit", name="una")
