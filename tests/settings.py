"""The product's settings, with a scratch data folder and a mailbox in memory."""

import atexit
import os
import shutil
import tempfile
from datetime import timedelta

os.environ["GNOMI_DATA"] = tempfile.mkdtemp(prefix="gnomi-test-")
atexit.register(shutil.rmtree, os.environ["GNOMI_DATA"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("GNOMI_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
os.environ["EMAIL_URL"] = "memorymail://"

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

# SQLite uses a file, so that a live server's threads and a worker behave as they do in use.
_on_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3") if _on_sqlite else f"gnomi_test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client would index all the static files.
WHITENOISE_AUTOREFRESH = True
JOB_RETRY = timedelta(0)
