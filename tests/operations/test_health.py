from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from apps.jobs import queue, runner, workers
from apps.jobs.models import Job, Tick
from apps.operations import health
from tests.servers import Redis

pytestmark = [pytest.mark.postgresql, pytest.mark.django_db]


def failing(client):
    reply = client.get("/readyz")
    names = {line.partition(":")[0] for line in reply.text.splitlines() if line.endswith("failing")}
    assert reply.status_code == (503 if names else 200)
    return names


def test_it_is_ready_while_a_worker_keeps_time_or_is_busy(client, institution):
    assert failing(client) == {"worker", "importer"}
    workers.tick()
    assert failing(client) == set()
    long_ago = timezone.now() - timedelta(hours=1)
    Tick.objects.update(at=long_ago)
    assert failing(client) == {"worker", "importer"}
    runner.claim(nodes=[""])
    assert failing(client) == set()
    Job.objects.update(heartbeat_at=long_ago)
    assert failing(client) == {"worker", "importer"}


def test_with_a_broker_it_needs_redis_and_a_celery_worker(client, settings):
    with Redis() as server:
        settings.CELERY_BROKER_URL = server.url
        workers.tick(shared=False)
        assert failing(client) == {"worker"}
        workers.tick(local=False)
        assert failing(client) == set()
        server.stop()
        assert failing(client) == {"broker"}


def test_it_is_not_ready_before_its_migrations(client):
    workers.tick()
    health._pending.cache_clear()
    MigrationRecorder(connection).migration_qs.filter(app="sessions").delete()
    assert failing(client) == {"migrations"}
    assert client.get("/healthz").status_code == 200


def test_without_a_database_both_checks_answer_503(client):
    def gone(*_):
        raise OperationalError

    with connection.execute_wrapper(gone):
        assert "database" in failing(client)
        assert client.get("/healthz").status_code == 503


def test_metrics_need_the_token_and_name_no_institution(client, settings, institution):
    def get(authorization):
        return client.get("/metrics", headers={"Authorization": authorization})

    assert get("Bearer ").status_code == 404
    settings.METRICS_TOKEN = "secret"
    assert [get(header).status_code for header in ("", "Bearer ", "Bearer wrong", "Bearer σ")] == [404] * 4
    queue.enqueue("analyse", items=["one"])
    Job.objects.update(created_at=timezone.now() - timedelta(days=1))
    text = get("Bearer secret").text
    samples = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    assert int(samples.pop("gnomi_queue_age_seconds")) >= 86_400
    assert samples == {
        'gnomi_ready{check="database"}': "1",
        'gnomi_ready{check="migrations"}': "1",
        'gnomi_ready{check="worker"}': "0",
        'gnomi_ready{check="importer"}': "0",
        'gnomi_jobs{kind="analyse",state="queued"}': "1",
        "gnomi_jobs_retrying": "0",
    }
