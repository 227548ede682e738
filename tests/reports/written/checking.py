"""The page for checking written summaries, used as a browser uses it."""

import re
from html import unescape

from apps.accounts.models import Role
from apps.reports.models import Report
from tests import factories as f
from tests.reports.scenes import approve, documents, work

COMPLAINTS = [
    "Deadlines are too tight.",
    "The deadlines are much too strict.",
    "The deadlines are too tight, and I live near a pelican colony.",
    "The workload is far too heavy.",
    "There is too much work in this course.",
    "The workload is too heavy.",
]


class Tab:
    """The page of a subject as it stood when it was opened."""

    def __init__(self, unit, **subject):
        self.browser = f.client(unit.user)
        self.address = f.url("report_writings", Report.objects.get(audience="unit", class_group=None, **subject).pk)
        self.page = self.browser.get(self.address)
        self.sections = self.page.context["sections"]
        self.claims = [claim for section in self.sections for claim in section["claims"]]

    def about(self, words):
        """The first statement under a point whose label has these words."""
        return next(claim for claim in self.claims if words in claim["places"][0].lower())

    def send(self, section, action="accept", **fields):
        """Returns the messages."""
        (form,) = (one for one in self.page.text.split("<form") if f'value="{section["key"]}"' in one)
        hidden = re.findall(r'type="hidden"\s+name="([^"]+)"\s+value="([^"]*)"', form)
        ticked = re.findall(r'type="checkbox"\s+name="([^"]+)"\s+checked', form)
        boxes = {claim["name"]: claim["text"] for claim in section["claims"]}
        data = dict(hidden) | boxes | dict.fromkeys(ticked, "on") | fields | {"action": action}
        sent = {name: value for name, value in data.items() if value is not None}
        back = {"Referer": f"http://testserver{self.address}"}
        page = self.browser.post(self.address, sent, follow=True, headers=back)
        self.ticks = dict(re.findall(r'name="sure-(\w+)"\s+value="(\w+)"', page.text))
        return unescape(" ".join(map(str, page.context["messages"])))

    def change(self, claim, **fields):
        """Set a statement's `text`, `remove` or `sure`, and accept its question."""
        section = next(section for section in self.sections if claim in section["claims"])
        return self.send(section, **{f"{name}-{claim['key']}": value for name, value in fields.items()})

    def accept_all(self):
        for section in self.sections:
            self.send(section)


def released(group):
    """Released with every text accepted."""
    unit = f.access(Role.UNIT)
    work()
    Tab(unit, offering=group.offering).accept_all()
    Tab(unit, scope="programme").accept_all()
    approve(group.offering, by=unit)
    return unit, f.member(Role.DIRECTOR, directs=f.programme())


def written(user, **filters):
    return [section["written"] for section in documents(user, **filters)[0]["sections"]][:2]


def statements(user, **filters):
    sections = (section for document in documents(user, **filters) for section in document["sections"])
    return {one["text"] for section in sections for one in (section["written"] or {}).get("statements", ())}
