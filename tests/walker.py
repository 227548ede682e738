"""Asking for every route of an institution as one user, and collecting all the text that comes back."""

import html
import io
import re
from copy import deepcopy
from functools import cache
from itertools import product
from urllib.parse import parse_qs, unquote, urljoin, urlsplit
from zipfile import ZipFile

import openpyxl
from django.contrib import messages
from django.db import connection, transaction
from django.test import Client, modify_settings
from django.urls import Resolver404, resolve, reverse

from apps.accounts import downloads
from apps.accounts.models import AuditEntry
from apps.accounts.routes import routes
from tests import factories as f

LINK = re.compile(r'(?:href|hx-get)="([^"#]+)')
SHAPES_AND_TOKENS = re.compile(r"<(?:svg|g|rect|circle|path|line|text)\b[^>]*>|\b[a-zA-Z0-9]{64}\b")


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
        # The coordinates of a chart, or a form's random token, could spell a marker by chance.
        return SHAPES_AND_TOKENS.sub(" ", content.decode(errors="replace"))
    archive = ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" in archive.namelist():
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))])
    return " ".join(readable(archive.read(name)) for name in archive.namelist())


def exports():
    """In SQL, since it is asked before every request."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {AuditEntry._meta.db_table} WHERE action LIKE 'export.%'")
        return cursor.fetchone()[0]


def logged_if_a_file(request, address, *form, **options):
    before = exports()
    response = request(address, *form, **options)
    if (
        "attachment" in response.get("Content-Disposition", "")
        or response.get("Content-Type") in downloads.TYPES.values()
    ):
        assert exports() == before + 1, f"{address} sent a file without apps.accounts.downloads.send, which logs it."
    assert response.status_code != 500, address
    return response


def let_in(response):
    return response.status_code not in (401, 404) and "/accounts/login/?" not in response.get("Location", "")


def is_accepted(response, said):
    """Whether the view went on to do what a form asked."""
    refused = any(message.level == messages.ERROR for message in said) or b"errorlist" in response.getvalue()
    return response.status_code < 400 and let_in(response) and not refused


class Json(dict):
    """A form that is sent as JSON."""


class Walker:
    def __init__(self, slug, user=None, token=None):
        self.slug = slug
        self.browser = Client(headers={"Authorization": f"Token {token}"} if token else {})
        self.session = (f.client(user) if user else Client()).cookies
        self.texts = {}
        # The routes that answered, and each (route, label of a form) that was accepted.
        self.reached, self.accepted = set(), set()

    def walk(self, listed, forms, *, once=False):
        """GET each address, and then POST to it each of the forms that `forms` gives for its route.

        With `once`, a route is left as soon as it has answered, and a form as soon as it has been accepted.
        """
        self.get_all(listed, once)
        for name, address in listed:
            for label, form in forms.get(name, {}).items():
                if not (once and (name, label) in self.accepted):
                    self.post(name, address, label, form)
        return self

    def get_all(self, listed, once):
        """One link of each kind of query is followed too."""
        waiting, followed = list(listed), set()
        while waiting:
            name, address = waiting.pop(0)
            if address in self.texts or (once and name in self.reached):
                continue
            self.browser.cookies = deepcopy(self.session)
            response = logged_if_a_file(self.browser.get, address)
            # A view may turn a GET away before it has looked at who asks, so the POST must get in by itself.
            if let_in(response) and response.status_code != 405:
                self.reached.add(name)
            self.texts[address] = text = readable(response.getvalue())
            for link in map(html.unescape, LINK.findall(text) if "html" in response.get("Content-Type", "") else ()):
                path, query = urlsplit(link).path or urlsplit(address).path, urlsplit(link).query
                asked = parse_qs(query)
                kind = query and (self.route_of(path), *asked.get("as", ()), *asked.get("view", ()))
                if kind and kind[0] and not kind[0].startswith("admin:") and kind not in followed:
                    followed.add(kind)
                    waiting.append((kind[0], f"{path}?{query}"))

    def post(self, name, address, label, form):
        """Read the reply, its messages and the pages that it redirects to, and then roll back what it changed."""
        self.browser.cookies = deepcopy(self.session)
        form = form() if callable(form) else deepcopy(form)
        options = {"content_type": "application/json"} if isinstance(form, Json) else {}
        with transaction.atomic():
            reply = logged_if_a_file(self.browser.post, address, form, **options)
            texts = [readable(reply.getvalue())]
            # A preview carries the form that confirms it.
            if reply.context and "carried" in reply.context:
                reply = logged_if_a_file(self.browser.post, address, reply.context["carried"])
                texts.append(readable(reply.getvalue()))
            said = list(messages.get_messages(reply.wsgi_request))
            texts += map(str, said)
            response, at = reply, address
            while "Location" in response and let_in(response):
                at = urljoin(at, response["Location"])
                response = logged_if_a_file(self.browser.get, at)
                texts += [unquote(at), readable(response.getvalue())]
            transaction.set_rollback(True)
        self.texts[f"POST {label} to {address}"] = " ".join(texts)
        if let_in(reply):
            self.reached.add(name)
        if is_accepted(reply, said):
            self.accepted.add((name, label))
        return reply

    def probe(self, listed):
        """The routes that take a POST: they look at its body, or they allow it and not a GET."""
        found, settled = set(), set()
        # That middleware looks at every body.
        with modify_settings(MIDDLEWARE={"remove": "apps.accounts.submissions.middleware.SubmissionMiddleware"}):
            self.browser.handler.load_middleware()
        for name, address in listed:
            if name not in settled and let_in(reply := self.post(name, address, "nothing", {})):
                settled.add(name)
                if reply.status_code != 405 and (
                    hasattr(reply.wsgi_request, "_post") or self.browser.get(address).status_code == 405
                ):
                    found.add(name)
        return found

    def route_of(self, path):
        try:
            return resolve(path, routes(self.slug)).view_name
        except Resolver404:
            return None

    def found(self, markers):
        """Each marker that any reply held, in any case, with an address that gave it. Markers are in lower case."""
        first = {text.lower(): at for at, text in reversed(self.texts.items())}
        return {name: at for name, marker in markers.items() for text, at in first.items() if marker.search(text)}
