"""Settings, all from the environment. docs/operating/deployment.md lists the variables."""

from pathlib import Path

import django_stubs_ext
from django.utils.functional import lazy

from config.data_folder import generated

from .environment import DATA_DIR, PORT, SITE_URL, env  # noqa: F401
from .services import *  # noqa: F403
from .signin import *  # noqa: F403

django_stubs_ext.monkeypatch()

BASE_DIR = Path(__file__).resolve().parents[2]
DEBUG = env.bool("GNOMI_DEBUG", False)
# Lazy, so that the commands on files write nothing to the data folder.
SECRET_KEY = env.str("GNOMI_SECRET_KEY", "") or lazy(generated, str)(DATA_DIR / "secret")
# Names this data folder, so that a job which needs a file in it runs here.
NODE = lazy(generated, str)(DATA_DIR / "node")
UPLOAD_DIR = DATA_DIR / "uploads"

INSTALLED_APPS = [
    "apps.accounts",
    "apps.jobs",
    "apps.surveys",
    "apps.nlp",
    "apps.reports",
    "apps.studies",
    "apps.followup",
    "apps.privacy",
    "apps.operations",
    "apps.demo",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "import_export",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "apps.accounts.middleware.InstitutionMiddleware",
    "apps.accounts.submissions.middleware.SubmissionMiddleware",
    "axes.middleware.AxesMiddleware",
]

MESSAGE_STORAGE = "apps.accounts.submissions.middleware.Messages"

ROOT_URLCONF = "config.urls"
TENANT_URLCONF = "config.tenant_urls"
WSGI_APPLICATION = "config.wsgi.application"
CELERY_APPLICATION = "config.celery.app"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Bulk actions post one field for each offering or column.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000
# Of a request, its files apart. The API's manual promises this.
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {"navigation": "config.navigation"},
            "builtins": ["django.templatetags.i18n", "config.markup"],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
# Served from where they are installed, so there is no collection step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = DEBUG

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("el", "Ελληνικά"), ("es", "Español"), ("it", "Italiano")]
LOCALE_PATHS = [BASE_DIR / "config" / "locale"]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.accounts.api.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["apps.accounts.api.HasRole"],
    "DEFAULT_PARSER_CLASSES": [
        "apps.accounts.parsers.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "apps.accounts.api.exception_handler",
    "PAGE_SIZE": 100,
}
SPECTACULAR_SETTINGS = {"TITLE": "Gnomi", "VERSION": "1", "SERVE_INCLUDE_SCHEMA": False}

# The modules that register job handlers and scheduled work. Only workers import them.
JOB_MODULES = [
    "apps.surveys.importing.jobs",
    "apps.nlp.jobs",
    "apps.nlp.analysis.trial",
    "apps.reports.jobs",
    "apps.studies.jobs",
    "apps.privacy.jobs",
    "apps.operations.jobs",
    "apps.operations.invitations",
    "config.pipeline",
]
# What an import compares wordings by, in any language. It is named here because surveys may not import nlp.
LIKENESS = "apps.nlp.engine.encoder.likeness.likeness"
READABLE_ERRORS = ["apps.accounts.errors.Refusal", "apps.nlp.engine.records.EngineError"]
