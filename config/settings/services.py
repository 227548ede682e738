"""The database, the broker, mail, language-model endpoints and logs."""

from datetime import timedelta

from .environment import DATA_DIR, SITE_HOST, env

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL") | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "gnomi.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        # secure_delete overwrites erased text, which would otherwise stay readable in the file.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON;"
        "PRAGMA cache_size=-65536",
    }

CELERY_BROKER_URL = env.str("REDIS_URL", "")
JOB_STALE_AFTER = timedelta(seconds=env.float("GNOMI_JOB_STALE_SECONDS", 120))
JOB_TICK = JOB_STALE_AFTER / 8
JOB_RETRY = JOB_STALE_AFTER / 24

EMAIL_URL = env.str("EMAIL_URL", "")
if EMAIL_URL:
    vars().update(env.email("EMAIL_URL"))
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = env.str("GNOMI_FROM_EMAIL", f"gnomi@{SITE_HOST}")

# {"name": {"url": ..., "model": ..., "key": ..., "context_tokens": ...}}; an institution picks one or none.
LANGUAGE_MODELS = env.json("GNOMI_LANGUAGE_MODELS", {})

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "config.logs.Formatter", "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "apps": {"level": env.str("GNOMI_LOG_LEVEL", "WARNING")},
        "django": {"handlers": [], "level": "ERROR"},
        "weasyprint": {"level": "ERROR"},
    },
}
