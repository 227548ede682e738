"""Mail, against a real SMTP server."""

import email.policy
from datetime import timedelta
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from apps.accounts import mail
from apps.accounts.errors import Refusal
from apps.jobs import queue
from apps.jobs.models import Job
from apps.nlp import jobs as nlp_jobs
from apps.nlp.models import Sentence
from apps.operations import doctor
from apps.reports import approval
from apps.reports.models import Report
from config.settings.mail import mail_settings
from tests import certificates
from tests import factories as f
from tests.jobs.worker import drain
from tests.reports.scenes import approve, teacher, work
from tests.servers import free_port

pytestmark = pytest.mark.filterwarnings("ignore:.*(login_data|Requiring AUTH)")
PASSWORD = "$p#s/s?w@o:r%41d+ '\""
LOGIN = f"gnomi%40example.org:{quote(PASSWORD, safe='')}@"
RUDE = "The lecturer is a stupid idiot and I hope he dies."


class Server:
    def __init__(self, settings):
        self.settings, self.port, self.controller = settings, free_port(), None
        self.messages, self.answers, self.last_word = [], {}, "250 OK"

    def start(self, scheme="smtp", *, login=False, host="127.0.0.1"):
        options = {}
        if scheme == "smtp+tls":
            options = {"tls_context": certificates.serving(host), "require_starttls": True}
        elif scheme != "smtp":
            options = {"ssl_context": certificates.serving(host)}
        if login:
            options |= {"authenticator": self.check, "auth_required": True, "auth_require_tls": scheme == "smtp+tls"}
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="mail", **options)
        self.controller.start()

    def use(self, scheme="smtp", login=""):
        self.settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        for name, value in mail_settings(f"{scheme}://{login}127.0.0.1:{self.port}").items():
            setattr(self.settings, name, value)

    def check(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"gnomi@example.org", PASSWORD.encode()), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.answers:
            envelope.rcpt_tos.append(address)
        return self.answers.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return self.last_word

    @property
    def reached(self):
        return sorted(message["To"].partition("@")[0] for message in self.messages)


@pytest.fixture
def smtp(settings, monkeypatch, tmp_path):
    certificates.trust(monkeypatch, tmp_path)
    server = Server(settings)
    server.use()
    yield server
    if server.controller:
        server.controller.stop()


@pytest.mark.parametrize("login", ["", LOGIN])
@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtps", "smtp+ssl"])
def test_a_greek_message_arrives_whole_by_every_scheme(smtp, scheme, login):
    smtp.start(scheme, login=bool(login))
    smtp.use(scheme, login)
    subject = "Αξιολογήσεις μαθημάτων στο Εθνικό και Καποδιστριακό Πανεπιστήμιο Αθηνών, Università"
    mail.send(to="ann@example.org", subject=subject, body="Καλημέρα\n.\nτέλος\n")
    [message] = smtp.messages
    assert (message["Subject"].strip(), message.get_content().split()) == (subject, ["Καλημέρα", ".", "τέλος"])
    assert doctor.mail_server().grade == ("note" if login and scheme == "smtp" else "ok")


@pytest.mark.parametrize(
    ("server", "client", "told"),
    [
        (None, ("smtp",), "server is running"),
        ({"scheme": "smtp+tls", "login": True}, ("smtp+tls", "gnomi:hunter2@"), "535"),
        ({"scheme": "smtp+tls", "login": True}, ("smtp+tls", "gnomi:hunter2é@"), "only ASCII"),
        ({"scheme": "smtp"}, ("smtp+tls", LOGIN), "STARTTLS extension not supported"),
        ({"scheme": "smtp+tls"}, ("smtps",), "smtp+tls:// for STARTTLS"),
        ({"scheme": "smtps", "host": "other.example.org"}, ("smtps",), "certificate's host"),
        ({"scheme": "smtp+tls", "host": "other.example.org"}, ("smtp+tls",), "certificate's host"),
    ],
)
def test_the_log_and_the_doctor_say_why_nothing_is_sent(smtp, caplog, server, client, told):
    if server:
        smtp.start(**server)
    smtp.use(*client)
    with pytest.raises(Refusal, match="did not take the message"):
        mail.notify(to="ann@example.org", subject="News", link="/")
    finding = doctor.mail_server()
    assert finding.grade == "PROBLEM" and told in finding.text and told in caplog.text
    assert "hunter2" not in finding.text + caplog.text and not smtp.messages


def test_an_unknown_authority_is_not_trusted(smtp, monkeypatch):
    smtp.start("smtps")
    smtp.use("smtps")
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "SSL_CERT_FILE" in doctor.mail_server().text


def test_a_missing_login_is_not_blamed_on_the_address(smtp, caplog):
    smtp.start()
    smtp.answers["ann@example.org"] = "530 5.7.0 Authentication required"
    with pytest.raises(Refusal, match="did not take the message"):
        mail.notify(to="ann@example.org", subject="News", link="/")
    assert "user and password" in caplog.text


def test_an_alert_outlasts_a_dead_server_and_a_delay_and_is_told_once(smtp, institution, caplog):
    def minutes_later():
        nlp_jobs.notify_later()
        drain()

    browser = f.client(f.member("unit", name="una"))
    f.member("unit", name="gone")
    f.respond(f.class_group(), [{4: RUDE}])
    drain()
    minutes_later()
    [failed] = Job.objects.filter(state="failed")
    assert "mail server did not take" in failed.error and failed.error in browser.get(f.url("home"), follow=True).text
    smtp.start()
    for answer in ("450 Greylisted", "550 No such user"):
        smtp.answers = {"gone@example.org": "550 No such user", "una@example.org": answer}
        minutes_later()
    assert not smtp.messages and "550 'No such user'" in caplog.text
    del smtp.answers["una@example.org"]
    minutes_later()
    minutes_later()
    assert smtp.reached == ["una"] and not Job.objects.filter(state="failed")
    assert smtp.messages[0].get_content().strip() == "http://127.0.0.1:8000/north/review/"


def test_a_notice_reaches_each_reader_once_whatever_happens_to_the_others(smtp, institution):
    institution.language = "el"
    institution.save()
    group = f.class_group(None, teacher("Helen Quimby"))
    f.respond(group, 6)
    for name in ("dan", "gone", "late"):
        f.member("director", name=name, directs=f.programme())
    smtp.start()
    smtp.answers = {"gone@example.org": "550 No such user", "late@example.org": "452 Mailbox full"}
    approve(group.offering)
    assert len(smtp.reached) == 2 and "dan" in smtp.reached
    smtp.answers.clear()
    for _ in range(2):
        queue.enqueue(queue.REFRESH)
        work()
    assert len(smtp.reached) == 3 and "late" in smtp.reached
    assert all("αξιολόγησ" in message["Subject"].lower() for message in smtp.messages)


def test_notices_wait_for_a_server_that_will_not_relay_and_the_unit_is_told(smtp, institution):
    group = f.class_group()
    f.respond(group, 6)
    f.member("director", name="dan", directs=f.programme())
    work()
    smtp.start()
    smtp.answers = {"dan@example.org": "554 5.7.1 Relay access denied"}
    approval.approve(f.access("unit"), offering=group.offering)
    drain()
    assert "mail server did not take" in Job.objects.get(state="failed").error
    smtp.answers.clear()
    queue.enqueue(queue.REFRESH)
    work()
    assert smtp.reached == ["dan"]


@pytest.mark.parametrize(
    ("answer", "days_open", "again"),
    [("550 5.1.1 User unknown", 1, False), ("550 5.7.1 Refused", 6, True), ("550 5.7.1 Refused", 8, False)],
)
def test_a_notice_is_given_up_for_an_unknown_address_and_after_a_week(smtp, institution, answer, days_open, again):
    group = f.class_group(f.offering(in_term=f.term(ends_in=-30)))
    f.respond(group, 6)
    f.member("director", name="dan", directs=f.programme())
    work()
    smtp.start()
    smtp.last_word = answer
    approval.approve(f.access("unit"), offering=group.offering)
    Report.objects.filter(state="issued").update(issued_at=timezone.now() - timedelta(days=days_open))
    for _ in range(3):
        queue.enqueue(queue.REFRESH)
        drain()
    assert (len(smtp.messages) > 1, Job.objects.filter(state="failed").exists()) == (again, again)
    assert smtp.messages


def test_an_urgent_alert_is_told_at_once_after_a_mild_one_and_a_failure_goes_with_its_alert(smtp, institution):
    def again(row, severity):
        Sentence.objects.filter(pk=row.pk).update(severity=severity, notified_at=None)
        nlp_jobs.notify_later()
        drain()
        return len(smtp.messages)

    f.member("unit")
    smtp.start()
    f.respond(f.class_group(), [{4: RUDE}] * 3)
    work()
    Sentence.objects.update(severity="mild")
    _, second, third = Sentence.objects.all()
    assert [again(second, "mild"), again(second, "urgent"), again(third, "urgent")] == [1, 2, 2]

    Job.objects.create(kind="notify_alerts", state="failed")
    assert again(third, "mild") == 2 and Job.objects.filter(state="failed")
    Sentence.objects.update(state="withheld")
    nlp_jobs.notify_later()
    assert not Job.objects.filter(state="failed")
