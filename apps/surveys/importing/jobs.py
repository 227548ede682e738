"""Importing as background work, on the machine that holds the upload.

Only the person who brought the files reads what these jobs say, so they run in that person's language.
"""

from datetime import timedelta

from django.utils import translation

from apps.jobs.registry import Progress, handler, scheduled
from apps.surveys.models.uploads import Upload

from . import uploads


@handler(uploads.CHECK)
def check(progress: Progress, *, upload: str, language: str) -> None:
    if found := Upload.objects.filter(pk=upload).first():
        with translation.override(language):
            uploads.check(found, progress)


@handler(uploads.STORE)
def store(progress: Progress, *, upload: str, language: str, dry_run: bool = False, final: bool = False) -> None:
    if found := Upload.objects.filter(pk=upload).first():
        with translation.override(language):
            uploads.store(found, progress, dry_run=dry_run, final=final)


scheduled("import.delete_abandoned", every=timedelta(minutes=10), local=True)(uploads.delete_abandoned)
