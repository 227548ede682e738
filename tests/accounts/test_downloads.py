"""The leak walk also checks, on every route and for every role, that a file comes with an entry in the log."""

import re

import pytest
from django.conf import settings

from apps.accounts.audit_lines import ACTIONS
from apps.accounts.models import AuditEntry, Role
from apps.accounts.tokens import issue_token
from apps.reports import pdf
from apps.reports.models import Report
from tests import factories as f
from tests.reports.scenes import approve, teacher
from tests.walker import logged_if_a_file

SOURCES = {
    str(path.relative_to(settings.BASE_DIR)): path.read_text()
    for folder in ("apps", "config")
    for path in (settings.BASE_DIR / folder).rglob("*.py")
}


def test_no_code_builds_a_download_another_way():
    ways = re.compile(r"content.disposition|as_attachment|FileResponse|StreamingHttpResponse|Export\w*Mixin", re.I)
    builders = [name for name, source in SOURCES.items() if ways.search(source)]
    assert builders == ["apps/accounts/downloads.py"], "Send files with downloads.send, which logs them."


def test_the_log_has_words_for_every_kind_of_export():
    named = {action for source in SOURCES.values() for action in re.findall(r'"(export\.\w+)"', source)}
    assert named - {"export.thing"} <= ACTIONS.keys()


def test_each_download_is_logged_once_with_who_took_what(institution, monkeypatch):
    monkeypatch.setattr(pdf, "render", lambda template, context: b"%PDF")
    tutor, director = teacher("Helen Quimby"), f.member(Role.DIRECTOR, directs=f.programme())
    group = f.class_group(None, tutor)
    f.respond(group, 6)
    unit = approve(group.offering).user
    own, directors = (Report.objects.get(scope="class", audience=who).pk for who in ("tutor", "director"))
    for user, address, action, form in [
        (tutor.user, f.url("report_pdf", own), "export.pdf", "pdf"),
        (tutor.user, f.url("my_portfolio"), "export.portfolio", "pdf"),
        (tutor.user, f.url("my_history_spreadsheet"), "export.history", "xlsx"),
        (director, f.url("report_spreadsheet", directors), "export.spreadsheet", "xlsx"),
        (director, f.url("programme") + "?as=xlsx", "export.comparison", "xlsx"),
        (director, f.url("programme") + "?as=pdf", "export.comparison", "pdf"),
        (director, f.url("api_comparisons") + "?kind=pack&as=pdf", "export.comparison", "pdf"),
        (director, f.url("api_comparisons"), "export.comparison", "json"),
        (director, f.url("api_report", directors), "export.document", "json"),
        (director, f.url("api_report_pdf", directors), "export.pdf", "pdf"),
        (unit, f.url("term_zip", group.offering.term.pk), "export.term", "zip"),
    ]:
        token = {"Authorization": f"Token {issue_token(user=user, name='script')}"}
        before = list(AuditEntry.objects.values_list("pk", flat=True))
        reply = f.client(user).get(address, headers=token)
        entry = AuditEntry.objects.exclude(pk__in=before).get()
        assert (reply.status_code, entry.actor, entry.action) == (200, user.username, action)
        assert entry.detail["format"] == form
        assert form == "json" or reply["Content-Disposition"].endswith(f'.{form}"')


def test_a_download_that_is_refused_is_not_logged(institution):
    reply = f.client(f.member(Role.TUTOR)).get(f.url("programme") + "?as=xlsx")
    assert (reply.status_code, AuditEntry.objects.count()) == (404, 0)


def test_the_walk_notices_a_file_that_was_not_logged(institution):
    with pytest.raises(AssertionError, match="without"):
        logged_if_a_file(lambda address: {"Content-Disposition": "attachment"}, "/somewhere/")
