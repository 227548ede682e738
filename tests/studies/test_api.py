import pytest

from apps.accounts.models import AuditEntry, Role
from tests import factories as f
from tests.jobs.worker import drain
from tests.studies import university

STUDIES, DRIVERS = "/api/v1/north/studies/", "/api/v1/north/drivers/"


def caller(*roles, **options):
    return f.api_client(f.member(*roles, **options))


def post(client, path, data=None):
    return client.post(path, {} if data is None else data, content_type="application/json")


def test_both_analyses_run_over_the_api_for_the_unit_alone(institution):
    university.evaluate(f.offering(), 30, asides=True)
    university.analyse()
    unit, director = caller(Role.UNIT), caller(Role.DIRECTOR, Role.TUTOR, directs=f.programme())
    started = (
        post(unit, STUDIES, {"name": "A", "most_topics": 2}),
        post(unit, DRIVERS, {"name": "B", "reference_topic": "labs"}),
    )
    assert [(reply.status_code, reply.json()["state"]) for reply in started] == [(202, "queued")] * 2
    study, drivers = (f"{root}{reply.json()['id']}/" for root, reply in zip((STUDIES, DRIVERS), started, strict=True))
    assert unit.get(f"{study}pdf/").status_code == 404
    drain()
    post(unit, f"{study}label/", {"audience": "students", "topic": 2, "name": "Second"})
    assert [topic["label"] for topic in unit.get(study).json()["audiences"][0]["topics"]] == ["", "Second"]
    assert post(unit, f"{study}topics/", {"audience": "students", "topics": 9}).status_code == 400
    assert post(unit, f"{study}freeze/", {"audience": "students", "name": "Kept"}).json()["name"] == "Kept"
    assert unit.get(drivers).json()["result"]["classes"] == 30
    assert unit.get(f"{drivers}pdf/").getvalue().startswith(b"%PDF")
    taken = AuditEntry.objects.filter(action__startswith="export.").values_list("action", "subject", "detail__format")
    assert sorted(taken) == [
        ("export.drivers", "B", "json"),
        ("export.drivers", "B", "pdf"),
        ("export.study", "A", "json"),
    ]
    assert [director.get(path).status_code for path in (STUDIES, study, drivers, f"{drivers}pdf/")] == [404] * 4
    assert [len(client.get(DRIVERS).json()["results"]) for client in (unit, director)] == [1, 0]
    assert (director.delete(drivers).status_code, unit.delete(drivers).status_code) == (404, 204)


@pytest.mark.parametrize(
    ("path", "data", "field"),
    [
        (STUDIES, {}, "name"),
        (STUDIES, [], "non_field_errors"),
        (STUDIES, {"name": "A", "most_topics": 500}, "most_topics"),
        (STUDIES, {"name": "A", "years": ["00000000-0000-4000-8000-000000000000"]}, "years"),
        (DRIVERS, {"name": "A", "for_directors": True}, "programme"),
        (DRIVERS, {"name": "A", "reference_topic": "parking"}, "reference_topic"),
    ],
)
def test_a_faulty_request_names_its_field(institution, path, data, field):
    reply = post(caller(Role.UNIT), path, data)
    assert (reply.status_code, list(reply.json())) == (400, [field])
