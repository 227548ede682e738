"""What a load balancer or a monitor asks. No answer names an institution or holds any of its results."""

from collections.abc import Callable
from functools import cache

from django.conf import settings
from django.db import Error, connection
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django_scopes import scopes_disabled

from apps.jobs import broker, schema, workers
from apps.jobs.models import Job


def _database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


# Reading the migrations is slow, so an answer is kept for as long as it is "none".
_pending = cache(schema.pending)


def _migrations() -> bool:
    if waiting := _pending():
        _pending.cache_clear()
    return not waiting


def _passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except Error:
        return False


def readiness() -> dict[str, bool]:
    database = _passes(_database)
    checks: dict[str, Callable[[], bool]] = {
        "migrations": _migrations,
        "worker": workers.seen_lately,
        "importer": lambda: workers.seen_lately(local=True),
    }
    found = {"database": database} | {name: database and _passes(check) for name, check in checks.items()}
    return found | ({"broker": not broker.fault()} if settings.CELERY_BROKER_URL else {})


def _text(lines: list[str], *, status: int = 200, kind: str = "text/plain") -> HttpResponse:
    return HttpResponse("".join(f"{line}\n" for line in lines), status=status, content_type=kind)


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    return _text(["ok"]) if _passes(_database) else _text(["The database does not answer."], status=503)


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    found = readiness()
    lines = [f"{name}: {'ok' if passed else 'failing'}" for name, passed in found.items()]
    return _text(lines, status=200 if all(found.values()) else 503)


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        raise Http404
    found = readiness()
    checks = {f'{{check="{name}"}}': int(passed) for name, passed in found.items()}
    lines = _gauge("gnomi_ready", "Whether a part of the installation works.", checks)
    if found["migrations"]:
        with scopes_disabled():
            lines += _job_gauges()
    return _text(lines, kind="text/plain; version=0.0.4; charset=utf-8")


def _job_gauges() -> list[str]:
    now = timezone.now()
    counted = Job.objects.values_list("kind", "state").annotate(Count("pk")).order_by("kind", "state")
    counts = {f'{{kind="{kind}",state="{state}"}}': number for kind, state, number in counted}
    queued = Job.objects.filter(state=Job.State.QUEUED)
    oldest = queued.aggregate(since=Min("created_at"))["since"] or now
    age, retried = max(0, int((now - oldest).total_seconds())), queued.filter(attempts__gt=0).count()
    return [
        *_gauge("gnomi_jobs", "Jobs on record. Finished ones are kept for 30 days.", counts),
        *_gauge("gnomi_jobs_retrying", "Jobs that wait for another attempt.", {"": retried}),
        *_gauge("gnomi_queue_age_seconds", "How long the oldest waiting job has waited.", {"": age}),
    ]


def _gauge(name: str, meaning: str, values: dict[str, int]) -> list[str]:
    samples = [f"{name}{labels} {value}" for labels, value in values.items()]
    return [f"# HELP {name} {meaning}", f"# TYPE {name} gauge", *samples]


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("readyz", readyz, name="readyz"),
    path("metrics", metrics, name="metrics"),
]
