"""Asking for every route of an institution as one user, and collecting all the text that comes back."""

import html
import io
import re
from copy import deepcopy
from functools import cache
from itertools import product
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import openpyxl
from django.db import transaction
from django.test import Client
from django.urls import Resolver404, resolve, reverse
from django_scopes import scopes_disabled

from apps.accounts import downloads
from apps.accounts.models import AuditEntry
from apps.accounts.routes import routes
from tests import factories as f

LINK = re.compile(r'(?:href|hx-get)="([^"#]+)')
SHAPES = re.compile(r"<(?:svg|g|rect|circle|path|line|text)\b[^>]*>")


def all_routes(slug):
    """Each route's name, with the names of its arguments."""

    def walk(patterns, namespace):
        for entry in patterns:
            if hasattr(entry, "url_patterns"):
                yield from walk(entry.url_patterns, f"{entry.namespace}:" if entry.namespace else namespace)
            else:
                assert entry.name or namespace == "admin:", f"The route {entry.pattern} needs a name to be walked."
                # The admin's nameless routes only redirect to its named ones.
                if entry.name:
                    yield namespace + entry.name, tuple(entry.pattern.regex.groupindex)

    return list(walk(routes(slug).urlpatterns, ""))


def addresses(slug, arguments_for):
    """(route, address) for every route and every value of its arguments."""
    return [
        (name, reverse(name, urlconf=routes(slug), kwargs=dict(zip(arguments, values, strict=True))))
        for name, arguments in all_routes(slug)
        for values in product(*(arguments_for(name, argument) for argument in arguments))
    ]


@cache
def readable(content):
    assert not content.startswith(b"%PDF"), "The walk reads each PDF's HTML, and this one was made another way."
    if not content.startswith(b"PK"):
        # The coordinates of a chart could spell a marker by chance.
        return SHAPES.sub(" ", content.decode(errors="replace"))
    archive = ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" in archive.namelist():
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))])
    return " ".join(readable(archive.read(name)) for name in archive.namelist())


@scopes_disabled()
def exports():
    return AuditEntry.objects.filter(action__startswith="export.").count()


def logged_if_a_file(request, address, *form):
    before = exports()
    response = request(address, *form)
    if (
        "attachment" in response.get("Content-Disposition", "")
        or response.get("Content-Type") in downloads.TYPES.values()
    ):
        assert exports() == before + 1, f"{address} sent a file without apps.accounts.downloads.send, which logs it."
    return response


class Walker:
    def __init__(self, slug, user=None, token=None):
        self.slug = slug
        self.browser = Client(headers={"Authorization": f"Token {token}"} if token else {})
        self.session = (f.client(user) if user else Client()).cookies
        self.reached, self.texts = set(), {}

    def ask(self, address, form):
        """GET it or, if it only takes that, POST to it. Whatever the request changes is rolled back, but for PDFs."""
        browser = self.browser
        browser.cookies = deepcopy(self.session)
        response = logged_if_a_file(browser.get, address)
        if response.status_code == 405:
            with transaction.atomic():
                response = logged_if_a_file(browser.post, address, form)
                transaction.set_rollback(True)
        assert response.status_code != 500, address
        return response

    def walk(self, listed, form, *, once=False):
        """`form` gives what to post to a route. With `once`, a route is left as soon as it has answered.

        One link of each kind of query is followed too.
        """
        waiting, followed = list(listed), set()
        while waiting:
            name, address = waiting.pop(0)
            if address in self.texts or (once and name in self.reached):
                continue
            response = self.ask(address, form(name))
            if response.status_code not in (401, 404) and "/accounts/login/?" not in response.get("Location", ""):
                self.reached.add(name)
            self.texts[address] = text = readable(response.getvalue())
            for link in map(html.unescape, LINK.findall(text) if "html" in response.get("Content-Type", "") else ()):
                path, query = urlsplit(link).path or urlsplit(address).path, urlsplit(link).query
                asked = parse_qs(query)
                kind = query and (self.route_of(path), *asked.get("as", ()), *asked.get("view", ()))
                if kind and kind[0] and not kind[0].startswith("admin:") and kind not in followed:
                    followed.add(kind)
                    waiting.append((kind[0], f"{path}?{query}"))
        return self

    def route_of(self, path):
        try:
            return resolve(path, routes(self.slug)).view_name
        except Resolver404:
            return None

    def found(self, markers):
        """Each marker that any reply held, with the first address that gave it."""
        hits = (
            (name, at) for name, marker in markers.items() for at, text in self.texts.items() if marker.search(text)
        )
        return dict(reversed(list(hits)))
