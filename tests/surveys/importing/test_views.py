import logging
import re
import stat
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone

from apps.accounts.models import within
from apps.jobs import runner, workers
from apps.jobs.models import Job
from apps.surveys import models as m
from apps.surveys.importing import decisions_form, uploads
from apps.surveys.models.uploads import Upload
from tests import factories as make
from tests.surveys.importing import exports
from tests.surveys.importing.exports import Row
from tests.surveys.importing.steps import attached

TABLE = "Email,Clear aims,Comments\na@example.org,4,The labs were lively\nb@example.org,2,\n"
PLACE = {"module": "M1", "term": "2024-2025"}


@pytest.fixture
def client(institution):
    return make.client(make.member("unit"))


def send(client, *files, to=None):
    return client.post(to or make.url("imports"), {"files": list(files)}, follow=True)


def submit(client, page, changes=(), **fields):
    """Post the page's form as it stands, with `changes` keyed by their paths in the mapping."""
    form, version = page.context["form"], re.search(r'name="version" value="(\w+)"', page.text)[1]
    data = {
        field.html_name: field.value() for field in form if field.value() is not None and field.value() is not False
    }
    data |= {name: dict(changes)[path] for name, path in getattr(form, "paths", {}).items() if path in changes}
    return client.post(page.request["PATH_INFO"], data | {"version": version} | fields, follow=True)


def run_imports():
    """Only the imports' own jobs, since analysis is not what is tested here."""
    while job := Job.objects.filter(state="queued", kind__startswith="import.").first():
        Job.objects.filter(state="queued").exclude(pk=job.pk).delete()
        runner.run_next()


def finish(client, page):
    page = submit(client, page, **{"import": ""})
    run_imports()
    return client.get(page.request["PATH_INFO"])


def test_an_upload_goes_through_its_columns_and_dry_run_and_is_then_deleted(client):
    columns = send(client, attached(TABLE))
    folder = Upload.objects.get().folder
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert "The labs were lively" in columns.text and "a@example.org" not in columns.text
    dry_run = submit(client, columns, enrolment=8, **PLACE)
    assert "25%" in dry_run.text and "3.00" in dry_run.text and not m.Response.objects.exists()
    assert "Rows added: 2" in finish(client, dry_run).text
    assert (m.Response.objects.count(), folder.exists()) == (2, False)


def test_a_changed_role_shows_its_scale_before_it_counts_as_confirmed(client):
    columns = send(client, attached("Code,Comments\nX,The labs were lively\nY,Too long for me\nX,\n"))
    columns = submit(client, columns, {("columns", "Code"): "rating"}, **PLACE)
    assert "Say which point each one is" in columns.text
    assert "not been confirmed" in client.get(make.url("import_check", Upload.objects.get().pk)).text
    meanings = {("questions", "Code", "values", "X"): "5", ("questions", "Code", "values", "Y"): "n/a"}
    finish(client, submit(client, columns, meanings))
    assert sorted(r.ratings["1"] for r in m.Response.objects.all()) == [0, 5, 5]


def test_each_of_many_files_can_have_its_own_module_and_unknown_ones_are_resolved_together(client):
    known = make.offering("PHY101").module
    columns = send(client, attached(TABLE, "one.csv"), attached(TABLE.replace("4,", "5,"), "two.csv"))
    modules = {("files", "one.csv", "module"): "PHY1O1", ("files", "two.csv", "module"): "Drawing"}
    dry_run = submit(client, columns, modules, term="2024-2025")
    assert 'name="import"' not in dry_run.text and str(known) in dry_run.text
    finish(client, submit(client, dry_run, u0="new", u1=str(known.pk)))
    assert sorted(m.Cell.objects.values_list("offering__module__code", "size")) == [("Drawing", 2), ("PHY101", 2)]


def test_more_unknown_names_than_are_listed_are_added_by_one_tick_but_no_doubtful_one(client, monkeypatch):
    monkeypatch.setattr(decisions_form, "SHOWN", 1)
    known = [make.offering(code).module for code in ("PHY101", "ZOO101")]
    rows = [f"{module},2024-2025,4" for module in ("Art", "Botany", "Civics", "PHY1O1", "ZOO1O1")]
    dry_run = submit(client, send(client, attached("\n".join(["Module,Term,Clear aims (1-5)", *rows]))))
    assert "Also add 3 further names as new" in dry_run.text and dry_run.context["form"].asked[0]["name"] == "PHY1O1"
    dry_run = submit(client, dry_run, u0=str(known[0].pk), add_unlisted="on")
    assert [one["name"] for one in dry_run.context["outcome"]["unknown"]] == ["ZOO1O1"]
    finish(client, submit(client, dry_run, u0=str(known[1].pk)))
    assert sorted(m.Module.objects.values_list("code", flat=True)) == ["Art", "Botany", "Civics", "PHY101", "ZOO101"]


def test_an_overlap_is_asked_about_and_a_batch_can_be_replaced_and_undone(client):
    finish(client, submit(client, send(client, attached(TABLE)), **PLACE))
    first = m.Batch.objects.get()
    dry_run = submit(client, send(client, attached(TABLE.replace(",2,", ",3,"))), **PLACE)
    assert "add, append or replace" in dry_run.text
    finish(client, submit(client, dry_run, overlap="add"))
    corrected = send(client, attached(TABLE.replace(",2,", ",1,")), to=make.url("batch_replace", first.pk))
    finish(client, submit(client, corrected, **PLACE))
    assert sorted(r.ratings["1"] for r in m.Response.objects.all()) == [1, 3, 4]
    assert "1 row was deleted" in client.post(make.url("batch_undo", first.pk), follow=True).text
    assert sorted(r.ratings["1"] for r in m.Response.objects.all()) == [3, 4]
    pages = [client.get(make.url("import_progress", one.pk)).text for one in Upload.objects.order_by("touched_at")]
    assert ["This import was undone" in page for page in pages[:2]] == [True, False]


def test_a_large_upload_is_checked_by_a_job_on_its_own_machine(client, monkeypatch):
    monkeypatch.setattr(uploads, "SMALL", 0)
    waiting = send(client, attached(TABLE))
    assert "Reading the files" in waiting.text and Job.objects.get().node == str(settings.NODE)
    run_imports()
    assert "Check the columns" in client.get(waiting.request["PATH_INFO"]).text


@pytest.mark.parametrize("small", [0, uploads.SMALL])
def test_why_a_file_cannot_be_read_is_said_in_the_language_that_its_reader_has_now(client, monkeypatch, small):
    monkeypatch.setattr(uploads, "SMALL", small)
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "it"
    address = send(client, attached(b"%PDF-1.4", "results.pdf")).request["PATH_INFO"]
    run_imports()
    assert "non è una tabella" in client.get(address).text
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"
    client.get(address)
    run_imports()
    assert "is not a table" in client.get(address).text


def test_a_page_that_is_out_of_date_changes_nothing(client):
    stale = send(client, attached(TABLE))
    submit(client, stale, **PLACE)
    assert "out of date" in submit(client, stale, module="M2").text


def test_a_file_that_cannot_be_read_says_why(client):
    assert "is not a table" in send(client, attached(b"%PDF-1.4", "results.pdf")).text


def test_only_the_unit_imports_and_only_the_uploader_opens_an_upload(client):
    send(client, attached(TABLE))
    upload = Upload.objects.get()
    for role in ("unit", "admin", "director", "tutor"):
        other = make.client(make.member(role))
        assert other.get(make.url("imports")).status_code == (200 if role == "unit" else 404)
        for route in ("import_columns", "import_check", "import_progress"):
            assert other.get(make.url(route, upload.pk)).status_code == 404
        assert other.post(make.url("import_discard", upload.pk)).status_code == 404


def test_an_importer_who_teaches_sees_neither_samples_nor_means_of_their_own_offering(institution):
    teacher = make.member("unit", "tutor")
    make.class_group(make.offering("M1"), make.tutor(user=teacher))
    make.offering("M2")
    client = make.client(teacher)
    columns = send(client, attached(TABLE))
    address = columns.request["PATH_INFO"]
    refused = submit(client, columns, **PLACE)
    assert "You teach" in refused.text and "3.00" not in refused.text
    assert "lively" not in columns.text + client.get(address).text
    assert "3.00" in submit(client, client.get(address), module="M2").text


def test_an_abandoned_upload_is_deleted_and_a_fresh_one_is_not(client):
    send(client, attached(TABLE))
    old = Upload.objects.get()
    Upload.objects.update(touched_at=timezone.now() - timedelta(hours=13))
    send(client, attached(TABLE))
    workers.tick(shared=False)
    assert (old.folder.exists(), Upload.objects.get().folder.exists()) == (False, True)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_no_discarded_value_is_left_in_the_database_the_data_folder_or_the_logs(caplog, capfd):
    def everything():
        tables = []
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f'SELECT * FROM "{table}"')
                tables += cursor.fetchall()
        kept = b"".join(path.read_bytes() for path in settings.DATA_DIR.rglob("*") if path.is_file())
        return (repr(tables) + caplog.text + "".join(capfd.readouterr()) + kept.decode("latin-1")).casefold()

    caplog.set_level(logging.DEBUG)
    rows = [Row(5, 3, "Keptmarker is what I think"), Row(3, 5, "Too much reading, though")]
    discarded = [exports.EMAIL, exports.ADDRESS, exports.NAME, exports.TOKEN, exports.MOMENT, "buy now", "half done"]
    with within(make.institution()):
        client = make.client(make.member("unit"))
        for number, layout in enumerate(exports.LAYOUTS):
            columns = send(client, attached(list(layout(rows))))
            if number == 0:
                assert exports.EMAIL in everything()
            columns = submit(client, columns, questionnaire=layout.__name__)
            finish(client, submit(client, columns, module="M1", term=str(2000 + number)))
        send(client, attached(list(exports.qualtrics(rows))))
        client.post(make.url("import_discard", Upload.objects.get(outcome__isnull=True).pk))
        assert m.Response.objects.count() == 2 * len(exports.LAYOUTS)
    left = everything()
    assert "keptmarker" in left
    assert [value for value in discarded if value.casefold() in left] == []


def test_the_columns_page_asks_what_values_mean_once_two_files_disagreed(client):
    def bring(code, numbers, meanings=()):
        columns = send(client, attached("Clear aims\n" + "".join(f"{number}\n" for number in numbers)))
        said = {("questions", "Clear aims", "values", str(number)): str(point) for number, point in meanings}
        finish(client, submit(client, columns, said, **PLACE, **{"class": code}))
        return columns.text, sorted(r.ratings["1"] for r in m.Response.objects.filter(class_group__code=code))

    bring("A", [1, 2, 5])
    assert bring("B", [0, 1, 3], [(0, 1), (1, 2), (3, 4)])[1] == [1, 2, 4]
    page, stored = bring("C", [1, 3, 3], [(1, 1), (3, 3)])
    assert "read in different ways" in page and stored == [1, 3, 3]


ASKED = "The aims were clear,Which did you use?\nAgree,Slides\nAgree,Videos\nDisagree,Slides\nAgree,Videos\n"


def test_a_likely_match_has_to_be_answered_and_is_then_read_as_before(client):
    finish(client, submit(client, send(client, attached(ASKED)), **PLACE))
    reworded = "The aims were clear (This is anonymous.)"
    columns = send(client, attached(ASKED.replace("The aims were clear", reworded).replace("Disagree", "Neutral")))
    place = PLACE | {"module": "M1", "term": "2025-2026"}
    columns = submit(client, columns, **place)
    assert "Say whether this is a question that was asked before" in columns.text
    columns = submit(client, columns, {("questions", reworded, "same_as"): "The aims were clear"}, **place)
    assert "The columns have been read again" in columns.text
    finish(client, submit(client, columns))
    assert (m.Question.objects.count(), m.Response.objects.count()) == (2, 8)


@pytest.mark.parametrize(("points", "mean"), [(5, "3.00"), (4, "2.50")])
def test_a_doubtful_scale_has_to_be_checked_or_changed(client, points, mean):
    columns = send(client, attached("Clear\nStrongly agree\nAgree\nDisagree\nStrongly disagree\n"))
    columns = submit(client, columns, **PLACE)
    assert "Check this, and then tick the box" in columns.text
    answers = {("questions", "Clear", "checked"): "on", ("questions", "Clear", "points"): points}
    page = submit(client, columns, answers, **PLACE)
    assert mean in (submit(client, page) if points == 4 else page).text


def test_ticking_that_zero_is_a_point_settles_it(client):
    columns = send(client, attached("Useful\n0\n7\n5\n"))
    finish(client, submit(client, columns, {("questions", "Useful", "checked"): "on"}, **PLACE))
    assert m.Question.objects.values_list("first", "points").get() == (0, 8)


def test_the_unit_keeps_a_group_and_makes_an_option_of_a_typed_answer(client):
    table = "Gender,Which did you use?\n" + "Woman,Slides\nMan,Videos\n" * 2 + "Man,the old exam papers online\n"
    columns = send(client, attached(table))
    assert "About the student, not the course" in columns.text
    typed = ("questions", "Which did you use?", "values", "the old exam papers online")
    columns = submit(client, columns, {("columns", "Gender"): "group", typed: typed[-1]}, **PLACE)
    dry_run = submit(client, columns)
    assert "Man: 3 · Woman: 2" in dry_run.text and "the old exam papers online: 1" in dry_run.text
    finish(client, dry_run)
    assert sorted(one.groups["1"] for one in m.Response.objects.all()) == [1, 1, 1, 2, 2]


def test_the_importer_can_name_the_encoding(client):
    columns = send(client, attached("Σαφής,Σχόλια\n4,Άριστο μάθημα με πολλές ασκήσεις\n".encode("iso8859_7")))
    assert "Άριστο μάθημα" in submit(client, columns, encoding="iso8859_7").text


def test_options_in_another_language_are_proposed_for_checking(client):
    finish(client, submit(client, send(client, attached(ASKED)), **PLACE))
    asked = {"Los objetivos estaban claros": "The aims were clear", "¿Cuál usaste?": "Which did you use?"}
    columns = send(client, attached(",".join(asked) + "\n" + "De acuerdo,Diapositivas\nEn desacuerdo,Vídeos\n" * 2))
    matches = {("questions", name, "same_as"): text for name, text in asked.items()}
    columns = submit(client, columns, matches, module="M1", term="2025-2026")
    finish(client, submit(client, columns, {("questions", "¿Cuál usaste?", "checked"): "on"}))
    used = m.Question.objects.get(number=2)
    assert (used.labels, used.translation("es", "labels")) == (["Slides", "Videos"], ["Diapositivas", "Vídeos"])


def test_no_change_on_the_page_of_columns_is_a_dead_end(client):
    finish(client, submit(client, send(client, attached(ASKED)), **PLACE))
    columns = submit(client, send(client, attached(ASKED)), {("columns", "The aims were clear"): "choice"}, **PLACE)
    assert "with other settings" in submit(client, columns).text
    many = "Word\n" + "".join(f"Word {a}{b}\n" * 3 for a in "abcdefgh" for b in "abcdefgh")
    columns = submit(client, send(client, attached(many)), {("columns", "Word"): "choice"}, **PLACE)
    assert "more than 50 different options" in columns.text and "form" in columns.context


def test_rows_that_name_no_class_take_the_one_that_is_given(client):
    columns = send(client, attached("Class,Clear\nA,4\nB,3\n,5\n"))
    finish(client, submit(client, columns, **PLACE, **{"class": "A"}))
    assert sorted(m.Response.objects.values_list("class_group__code", flat=True)) == ["A", "A", "B"]
