"""Every form: sent twice it is done once, and what was typed into it is not lost.

The forms are those of tests/posts.py, which the leak walk keeps complete, and those that any page shows.
"""

import html
import re
from collections import Counter
from copy import deepcopy
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.contrib import messages
from django.db import connection, transaction
from django.test import Client

from apps.accounts.models import Role
from apps.nlp.models import Sentence
from tests import factories as f
from tests.browser import log_in
from tests.reports.scenes import approve
from tests.test_leaks import NEVER_ACCEPTED, SHUT_TO_ALL, World
from tests.walker import is_accepted

TYPED = "Η πρώτη <γραμμή>\nand the second"
PAGE = "http://testserver/north/the-page/?with=query"
DRAFT = "0123456789abcdef"
SAVED = f"saved-{DRAFT}"
# Files, and pages that Django's admin makes alike for every model, of which those of a class stand for all.
PASSED_OVER = re.compile(
    r"pdf|zip|portfolio|spreadsheet|admin:(?!surveys_class_)\w+_(add|changelist|import|delete|history)"
)
FORM_WITH_FIELDS = re.compile(
    r'method="post"(?:(?!</form>).)*<(?:textarea|select|input(?![^>]*"(?:hidden|submit)"))', re.DOTALL
)
TABLES = sorted({model._meta.db_table for model in apps.get_models(include_auto_created=True)})
# Reading a page again is logged again, and the rest is bookkeeping of requests.
UNCOUNTED = {"accounts_auditentry", "accounts_lastsubmission", "django_session"}
# A text that these forms show is a proposal, and nothing that a colleague could have saved.
PROPOSING = {"admin:tried_sentence"}

# Changes every field of every form, and says what each form then holds.
FILL = """(typed) => {
  for (const field of document.querySelectorAll("input, textarea, select")) {
    if (field.form?.getAttribute("method") !== "post" || field.disabled || !field.name) continue;
    if (field.type === "checkbox") field.checked = !field.checked;
    else if (field.type === "radio") field.checked = true;
    else if (field.tagName === "SELECT") field.selectedIndex = field.options.length - 1;
    else if (["text", "textarea", "search", "email"].includes(field.type)) field.value = `${typed} ${field.name}`;
    else if (field.type === "number") field.value = 77;
    else if (field.type === "date") field.value = "2031-02-03";
    else continue;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}"""
HELD = """() => [...document.querySelectorAll("form[method=post]")].map((form) =>
  [...form.elements].filter((field) => field.name && !["hidden", "submit"].includes(field.type))
    .map((field) => [field.name, field.value, field.checked]))"""
# The fields that show a stored text, in forms that do not say what they showed.
UNGUARDED = """() => [...document.querySelectorAll("form[method=post]")]
  .filter((form) => ![...form.elements].some((field) => /^(shown|version$)/.test(field.name)))
  .flatMap((form) => [...form.elements])
  .filter((field) => ["text", "textarea", "date"].includes(field.type) && field.defaultValue)
  .map((field) => field.name)"""


def row_counts():
    counted = [table for table in TABLES if table not in UNCOUNTED]
    with connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(f"(SELECT count(*) FROM {table})" for table in counted))
        return dict(zip(counted, cursor.fetchone(), strict=True))


class Sender:
    """Sends a form as a page would."""

    def __init__(self, browser, address, form):
        self.browser, self.address, self.form = browser, address, form() if callable(form) else form

    def send(self):
        form = deepcopy(self.form) | {"csrfmiddlewaretoken": "of this page", "draft": DRAFT}
        reply = self.browser.post(self.address, form, headers={"Referer": PAGE})
        self.browser.cookies.pop("messages", None)
        return reply

    def send_a_text(self, browser):
        """As a browser without scripts does."""
        body = urlencode(self.form | {"more": TYPED}, doseq=True)
        return browser.post(self.address, body, "application/x-www-form-urlencoded", headers={"Referer": PAGE})


def is_accepted_and_done_once(sender, stale):
    first = sender.send()
    if not is_accepted(first, list(messages.get_messages(first.wsgi_request))):
        assert SAVED not in first.cookies or b"errorlist" in first.getvalue()
        return False
    after_one, second = row_counts(), sender.send()
    assert SAVED in first.cookies
    assert row_counts() == after_one
    assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
    for browser, status in ((Client(), 401), (stale, 403)):
        reply = sender.send_a_text(browser)
        assert reply.status_code == status
        assert html.escape(TYPED) in reply.text and f'"{PAGE}"' in reply.text
    return True


def walk_the_requests(forms, addresses, users):
    """Gives the forms that were accepted."""
    done = set()
    for user in users:
        browser, stale = f.client(user), Client(enforce_csrf_checks=True)
        stale.cookies = deepcopy(browser.cookies)
        for route, address in addresses:
            for label, form in forms.get(route, {}).items():
                if (route, label) not in done and address.startswith("/north/"):
                    with transaction.atomic():
                        print(f"Sending {label} to {route}")
                        if is_accepted_and_done_once(Sender(browser, address, form), stale):
                            done.add((route, label))
                        transaction.set_rollback(True)
    return done


def pages_with_fields(addresses, users):
    """{route: (user, address)}. Each user looks at three pages of a route at most."""
    found = {}
    for user in users:
        browser, asked = f.client(user), Counter()
        for route, address in addresses:
            if route in found or asked[route] > 2 or not address.startswith("/north/") or PASSED_OVER.search(route):
                continue
            reply = browser.get(address)
            if reply.status_code == 200 and b"<main" in reply.getvalue():
                asked[route] += 1
                if FORM_WITH_FIELDS.search(reply.text):
                    found[route] = user, address
    return found


def walk_the_pages(pages, page):
    """Gives the routes that lost what was entered, and those whose forms can undo a colleague's change."""
    losing, unguarded, current = [], {}, None
    for route, (user, address) in pages.items():
        if user != current:
            log_in(page, (current := user).username)
        page.goto(address)
        if (names := page.evaluate(UNGUARDED)) and route not in PROPOSING:
            unguarded[route] = names
        page.evaluate(FILL, TYPED)
        entered = page.evaluate(HELD)
        page.goto(address)
        if page.evaluate(HELD) != entered:
            losing.append(route)
    return losing, unguarded


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("institution")
def test_every_form_is_done_once_and_keeps_what_was_typed(page):
    world = World()
    approve(world.shared, world.other, by=world.unit)
    Sentence.objects.filter(masked__contains="penguin").update(state="flagged", alerts={"distress": 0.9})
    world.unit.user.memberships.create(role=Role.ADMIN)
    users, addresses = [world.unit.user, world.users["ann"]], world.addresses()

    done = {route for route, _label in walk_the_requests(world.forms, addresses, users)}
    within = {route for route, address in addresses if address.startswith("/north/")}
    assert world.forms.keys() & within - done <= SHUT_TO_ALL | {route for route, _label in NEVER_ACCEPTED}

    pages = pages_with_fields(addresses, users)
    assert {"report", "review", "study_coding", "change_action", "admin:surveys_class_change"} <= pages.keys()
    losing, unguarded = walk_the_pages(pages, page)
    assert losing == []
    assert unguarded == {}, "These can undo a colleague's change. See apps/accounts/open_tabs.py."
