import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from apps.accounts.models import within
from apps.surveys import models as m
from tests import factories as f

pytestmark = pytest.mark.postgresql

LISTS = ("schools", "programmes", "modules", "terms", "offerings", "classes", "tutors", "questionnaires")


def codes(client, name, **query):
    return {row["code"] for row in client.get(f"/api/v1/north/{name}/", query).json()["results"]}


def test_each_role_lists_only_what_it_concerns(institution):
    tom, dan = f.member("tutor"), f.member("director", directs=f.programme("B"))
    taught, tutor = f.offering("M1", programmes=[f.programme("A")]), f.tutor(user=tom)
    f.class_group(taught, tutor, code="own"), f.class_group(taught, code="colleague")
    directed = f.class_group(f.offering("M2", programmes=[f.programme("B")], in_term=f.term(2020)), code="directed")
    m.Teaching.objects.create(class_group=directed, tutor=tutor, status="proposed")
    with within(f.institution("south")):
        f.class_group(code="elsewhere")

    def seen(user):
        return [codes(f.api_client(user), name) for name in ("programmes", "modules", "classes")]

    assert seen(tom) == [{"A"}, {"M1"}, {"own"}]
    assert seen(dan) == [{"B"}, {"M2"}, {"directed"}]
    assert seen(f.member("admin")) == [{"A", "B"}, {"M1", "M2"}, {"own", "colleague", "directed"}]
    assert f.api_client(dan).get("/api/v1/north/classes/").json()["results"][0]["tutors"] == []
    assert f.api_client(dan).get("/api/v1/north/tutors/").status_code == 404
    assert codes(f.api_client(f.member("unit")), "classes", term=directed.offering.term_id) == {"directed"}
    assert f.api_client(tom).get("/api/v1/north/classes/?term=autumn").status_code == 400


@pytest.mark.parametrize("name", LISTS)
def test_a_list_is_paginated_read_only_and_needs_a_token(institution, name):
    f.respond(f.class_group(None, f.tutor()), 1)
    client, url = f.api_client(f.member("unit")), f"/api/v1/north/{name}/"
    page = client.get(url).json()
    assert (page["count"], page["next"]) == (1, None)
    assert (client.post(url).status_code, Client().get(url).status_code) == (405, 401)


def test_the_schema_describes_the_whole_api_without_a_warning(institution):
    GENERATOR_STATS.reset()
    schema = f.api_client(f.member("tutor")).get("/api/v1/north/schema/").json()
    validate_schema(schema)
    assert {f"/api/v1/north/{name}/" for name in LISTS} <= set(schema["paths"])
    assert not GENERATOR_STATS
    assert Client().get("/api/v1/north/schema/").status_code == 401
