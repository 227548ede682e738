"""Clearing what belongs to no institution any more."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from apps.accounts import lockout
from apps.accounts.models import Institution
from apps.accounts.submissions import once
from apps.jobs.registry import scheduled


@scheduled("clear_sessions", every=timedelta(days=1))
def clear_sessions() -> None:
    SessionStore.clear_expired()
    lockout.forget_old()


scheduled("clear_submissions", every=timedelta(minutes=10))(once.forget_old)


@scheduled("clear_ownerless_uploads", every=timedelta(minutes=10), local=True)
def clear_ownerless_uploads() -> None:
    """An institution may have been deleted from another machine than the one that holds its uploads.

    Scheduled work runs for each institution, so this needs at least one to remain.
    """
    folders = list(settings.UPLOAD_DIR.glob("*"))
    owners = set(map(str, Institution.objects.values_list("pk", flat=True)))
    for folder in folders:
        if folder.name.isdecimal() and folder.name not in owners:
            shutil.rmtree(folder)
