import io

import openpyxl

from apps.accounts import audit
from apps.accounts.models import AuditEntry
from apps.privacy import dossier
from apps.reports.models import Action, Complaint, Reply
from apps.surveys.catalogue import teaching
from apps.surveys.models import Answer, Tutor
from tests import factories as f
from tests.reports.scenes import approve, teacher


def workbook(unit, tutor):
    content = f.client(unit.user).post(f.url("privacy_tutor"), {"tutor": tutor.pk}).content
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))}


def unkeyed(action, subject, **detail):
    """An entry as it was stored before entries had keys."""
    return AuditEntry.objects.create(actor="ada", action=action, subject=str(subject), detail=detail)


def test_the_log_follows_a_tutor_through_a_new_spelling_and_leaves_out_a_namesake(unit):
    tutor, namesake = teacher("Helen Quimbey"), f.tutor("Helen Quimby")
    teaching.assign(unit, class_group=f.class_group(code="EARLY"), tutor=tutor)
    tutor.name = "Helen Quimby"
    tutor.save()
    teaching.assign_many(unit, [(f.class_group(code="LATE"), tutor), (f.class_group(code="OTHER"), namesake)])
    audit.record(tutor.user, "export.history")
    audit.record(tutor.user, "teaching.assign", namesake.teachings.get())
    workbook(unit, namesake)
    rows = workbook(unit, tutor)["Audit log"][1:]
    assert [(row[2], row[3] and row[3].rpartition(" ")[2]) for row in rows] == [
        ("Assigned a tutor", None),
        ("Exported their history", ""),
        ("Assigned a tutor", "LATE"),
        ("Assigned a tutor", "EARLY"),
    ]


def test_what_the_admin_pages_log_is_tied_to_the_tutor(unit):
    tutor = f.tutor("Helen Quimbey")
    f.client(unit.user).post(f.url("admin:surveys_tutor_change", tutor.pk), {"name": "Helen Quimby"})
    assert AuditEntry.objects.get(action="admin.change").about == tutor.pk


def test_entries_without_a_key_are_handed_over_only_if_they_cannot_be_anothers(unit):
    tutor = teacher("Helen Quimby")
    group, dropped = f.class_group(None, tutor), f.class_group()
    sure = {
        unkeyed("admin.add", "Tutor: Helen Quimbey", key=str(tutor.pk)),
        unkeyed("role.grant", tutor.user.username),
        unkeyed("teaching.link", "Helen Quimbey", account=tutor.user.username),
    }
    by_name = {unkeyed("teaching.assign", f"{name}: {group}") for name in ("Helen Quimbey", "Helen Quimby")}
    unkeyed("teaching.remove", f"Helen Quimby: {dropped}")
    unkeyed("teaching.assign", f"H. Quimby-Smythe: {group}")
    unkeyed("teaching.assign", f"{f.tutor('Bob Vantongeren')}: {group}")
    found = dossier.log_entries(tutor)
    assert (set(found.about), found.doubtful) == (sure | by_name, 2)

    for name in ("Helen Quimby", "Helen Quimbey"):
        gone = Tutor.objects.create(name=name)
        unkeyed("admin.delete", f"Tutor: {gone}", key=str(gone.pk))
        gone.delete()
    found = dossier.log_entries(tutor)
    assert (set(found.about), found.doubtful) == (sure, 4)
    assert 4 in [row[1] for row in workbook(unit, tutor)["Tutor"] if row[0].startswith("Older log entries")]


def test_a_tutor_gets_their_own_words_and_only_a_count_of_what_others_wrote(unit):
    tutor, group = teacher("Helen Quimby"), f.class_group()
    f.respond(group, [{4: "The pelican slides were good."}])
    Answer.objects.update(tutor=tutor)
    Reply.objects.create(class_group=group, tutor=tutor, text="I no longer teach this.")
    Complaint.objects.create(answer=Answer.objects.get(), user=tutor.user, note="It is unfair.")
    Complaint.objects.create(answer=Answer.objects.get(), user=unit.user, note="It is not about Quimby.")
    Action.objects.create(module=group.offering.module, year=group.offering.term.year, owner="H Quimby", due=f.day(9))
    book = workbook(unit, tutor)
    assert {row[1] for row in book["What they wrote"][1:]} == {"I no longer teach this.", "It is unfair."}
    counted = {row[1:3] for row in book["Tutor"] if row[0].startswith("Texts by others")}
    assert counted == {(1, "Actions"), (1, "Notes on reported comments")}
    assert "pelican" not in str(book) and "not about" not in str(book)


def test_a_sentence_that_may_mean_a_namesake_is_only_counted(unit):
    tutor, namesake = teacher("Helen Quimby"), f.tutor("Arthur Quimby")
    other = f.class_group(None, f.tutor("Bob Vantongeren"))
    f.respond(other, [{4: "Dr Quimby juggled oranges."}, {4: "Dr Helen Quimby gave a guest talk."}, *[{1: 3}] * 3])
    f.respond(own := f.class_group(None, namesake), [{4: "Dr Quimby fed the walrus."}] * 5)
    approve(other.offering, own.offering, by=unit)
    comments = str(workbook(unit, tutor)["Comments"])
    assert ("guest talk" in comments, "oranges" in comments, "walrus" in comments) == (True, False, False)


def test_namesakes_can_be_told_apart_in_the_list(unit):
    for number in ("417", "982"):
        Tutor.objects.create(name="Helen Quimby", staff_id=number)
    page = f.client(unit.user).get(f.url("privacy")).text
    assert "Helen Quimby · 417" in page and "Helen Quimby · 982" in page
