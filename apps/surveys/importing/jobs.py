"""Importing as background work, on the machine that holds the upload."""

from datetime import timedelta

from apps.jobs.registry import Progress, handler, scheduled
from apps.surveys.models.uploads import Upload

from . import uploads


@handler(uploads.CHECK)
def check(progress: Progress, *, upload: str) -> None:
    if found := Upload.objects.filter(pk=upload).first():
        uploads.check(found, progress)


@handler(uploads.STORE)
def store(progress: Progress, *, upload: str, dry_run: bool = False, final: bool = False) -> None:
    if found := Upload.objects.filter(pk=upload).first():
        uploads.store(found, progress, dry_run=dry_run, final=final)


scheduled("import.delete_abandoned", every=timedelta(minutes=10), local=True)(uploads.delete_abandoned)
