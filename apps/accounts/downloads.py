"""The one way in which a file, or a result's document over the API, leaves Gnomi. So each of them is logged."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from rest_framework.response import Response

from . import audit
from .access import Access

TYPES = {
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


class File(NamedTuple):
    name: str
    extension: str
    content: bytes | Iterator[bytes]


def file_name(name: str, extension: str) -> str:
    return f"{slugify(name, allow_unicode=True)[:100] or 'report'}.{extension}"


def send(
    access: Access, what: File | dict[str, Any], action: str, subject: object = "", **detail: object
) -> HttpResponseBase:
    """Log it under `action`, which reads "export.thing", and send it. A dictionary goes as the API's JSON."""
    reply = _attachment(what) if isinstance(what, File) else Response(what)
    audit.record(access.user, action, subject, format=what.extension if isinstance(what, File) else "json", **detail)
    return reply


def _attachment(file: File) -> HttpResponseBase:
    reply = HttpResponse if isinstance(file.content, bytes) else StreamingHttpResponse
    headers = {"Content-Disposition": content_disposition_header(True, file_name(file.name, file.extension))}
    return reply(file.content, content_type=TYPES[file.extension], headers=headers)
