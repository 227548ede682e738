"""Number each stored scale as students saw it, and put right the ratings that a later file shifted.

A scale from 0 was stored as points 1 to 11 with no record of that but its labels, and how each value was read.
A file in which somebody chose 0 was read in that way even if its question was on 1 to 10, so 6 became 7 beside the 7s.
"""

import re
from collections import Counter, defaultdict
from datetime import timedelta
from typing import NamedTuple

from django.db import migrations
from django.db.models import Count

NUMBER = re.compile(r"[(\[]?([-+]?\d{1,4})(?:[.,]0*)?(?:\s*[-–—:=.)\]( ].*)?|\D+[-–—:= (\[](\d{1,2})[)\]]?")
LINK = r"\s*(?:[-–—]|to|έως(?: το)?|ως|al?)\s*"
RANGE = re.compile(
    rf"[(\[]\s*([01]){LINK}(\d{{1,2}})\s*[)\]]|\b(?:from|of|από(?: το)?|del?|da)\s+([01]){LINK}(5|7|10)\b", re.I
)


def _number(value):
    match = NUMBER.fullmatch(value)
    return int(match[1] or match[2]) if match else None


class Change(NamedTuple):
    """A question's scale as it is, with the numbers that each of its stored points may stand for.

    `plain` is how far a point lies above its number where no file was misread.
    """

    first: int
    points: int
    plain: int
    numbers: dict

    def point(self, stored, *, trusted):
        """The point that a stored one is, and whether that is in doubt."""
        found = set() if trusted else self.numbers.get(stored, set())
        number = min(found) if len(found) == 1 else stored - self.plain
        return number - self.first + 1, len(found) > 1


def _change(question, values, submitted):
    read = {(_number(value), point) for value, point in values.items() if type(point) is int}
    read = {(number, point) for number, point in read if number is not None}
    offsets, labels, points = {point - number for number, point in read}, question.labels, question.points
    from_zero = any(label == str(place) for place, label in enumerate(labels))
    if offsets == {0, 1} and (from_zero or (0, 1) in read):
        top = max(number for number, _ in read)
        plain = int(top < points and (from_zero or points == 11 or (bool(labels) and all(labels))))
        numbers = defaultdict(set)
        for number, point in read:
            numbers[point].add(number)
        return Change(0, points + 1 - plain, plain, numbers)
    if offsets == {1} or (not offsets and (from_zero or (points == 11 and not values))):
        return Change(0, points, 1, {})
    if not (match := RANGE.search(question.text)):
        return None
    first, last = (int(number) for number in match.groups() if number)
    length = last - first + 1
    if not offsets:
        return Change(0, points, 1, {}) if values and (first, length) == (0, points) else None
    fits = offsets == {0} and max(read)[0] <= last and 3 <= length <= 11 and (first, length) != (1, points)
    # A program that submits points counts them from the lowest, and would not know that the scale had changed.
    return Change(first, length, 0, {}) if fits and not (submitted and (first < 1 or last < points)) else None


def _restate(question, change, saved):
    number, labels = str(question.number), [""] * change.points
    for stored, label in enumerate(question.labels, 1):
        point = change.point(stored, trusted=True)[0]
        if point <= change.points and label != str(point + change.first - 1):
            labels[point - 1] = label
    if saved:
        former = {change.point(stored, trusted=True)[0]: stored for stored in range(1, question.points + 1)}
        values = saved.values.get(number, {})
        for value, stored in values.items():
            if type(stored) is int:
                own = _number(value) if change.numbers else None
                values[value] = change.point(stored, trusted=True)[0] if own is None else own - change.first + 1
                former[values[value]] = stored
        saved.misread[number] = {str(point): stored for point, stored in former.items()}
        saved.save(update_fields=["values", "misread"])
    question.first, question.points, question.labels = change.first, change.points, labels if any(labels) else []
    question.save(update_fields=["first", "points", "labels"])


def _trusted_batches(apps, questionnaire):
    """Submissions gave their points outright, and the import that made the questionnaire made its scales."""
    batches = apps.get_model("surveys", "Batch").objects.filter(institution=questionnaire.institution_id)
    trusted = set(batches.filter(reference__startswith="api:").values_list("pk", flat=True))
    if made := questionnaire.confirmed_at:
        first = batches.filter(created_at__range=(made - timedelta(seconds=5), made)).order_by("created_at").last()
        log = apps.get_model("accounts", "AuditEntry").objects.filter(institution=questionnaire.institution_id)
        replacements = log.filter(action="import.replace").values_list("subject", "detail")
        if first and (first.name, first.summary) not in list(replacements):
            trusted.add(first.pk)
    return trusted


def _rewrite(apps, questionnaire, changes):
    Response, trusted = apps.get_model("surveys", "Response"), _trusted_batches(apps, questionnaire)
    responses = Response.objects.filter(survey__questionnaire=questionnaire)
    keys, touched = list(responses.values_list("pk", flat=True)), set()
    for start in range(0, len(keys), 500):
        changed = []
        for response in Response.objects.filter(pk__in=keys[start : start + 500]):
            before = dict(response.ratings)
            for key, stored in before.items():
                if stored and (change := changes.get(key.partition("@")[0])):
                    response.ratings[key], doubt = change.point(stored, trusted=response.batch_id in trusted)
                    response.misread |= doubt
            if response.ratings != before or response.misread:
                # It cannot be worked out again where text has been erased, so it is marked as that of the former points.
                response.fingerprint = response.fingerprint and f"~{response.fingerprint[1:]}"
                changed.append(response)
                touched.add(response.cell_id)
        Response.objects.bulk_update(changed, ["ratings", "fingerprint", "misread"])
    for cell in touched - {None}:
        histogram = defaultdict(Counter)
        for ratings in Response.objects.filter(cell=cell).values_list("ratings", flat=True):
            for key, point in ratings.items():
                histogram[key][str(point)] += 1
        apps.get_model("surveys", "Cell").objects.filter(pk=cell).update(histogram=histogram)


def renumber(apps, schema_editor):
    for questionnaire in apps.get_model("surveys", "Questionnaire").objects.all():
        saved = apps.get_model("surveys", "SavedMapping").objects.filter(questionnaire=questionnaire).first()
        responses = apps.get_model("surveys", "Response").objects.filter(survey__questionnaire=questionnaire)
        submitted = responses.filter(batch__reference__startswith="api:").exists()
        moved = {}
        for question in questionnaire.questions.filter(kind="rating"):
            values = saved.values.get(str(question.number), {}) if saved else {}
            if change := _change(question, values, submitted):
                _restate(question, change, saved)
                if change.numbers or change.plain + change.first != 1:
                    moved[str(question.number)] = change
        if moved:
            _rewrite(apps, questionnaire, moved)


def find_holdings(apps, schema_editor):
    """An import recorded how many stored rows its file held, which tells which they were where it was all of them."""
    Batch, Holding, Response = (apps.get_model("surveys", name) for name in ("Batch", "Holding", "Response"))
    for batch in Batch.objects.filter(undone_at=None, summary__kept__gt=0):
        own = Response.objects.filter(batch=batch)
        # After a replacement, its own unchanged rows are among those that it kept.
        kept = batch.summary["kept"] - max(own.count() - batch.summary["added"], 0)
        earlier = Response.objects.filter(survey__in=own.values("survey"), batch__created_at__lt=batch.created_at)
        beside = earlier.filter(class_group__in=own.values("class_group"))
        earlier = earlier if beside.exists() and earlier.count() == kept else beside
        if earlier.count() <= kept:
            keys = earlier.values_list("pk", flat=True)
            Holding.objects.bulk_create(
                (Holding(institution_id=batch.institution_id, batch=batch, response_id=pk) for pk in keys), 500
            )


def find_lost_tutors(apps, schema_editor):
    """Where a file had a column of tutors and a class has several, it was not kept whom each row was about."""
    mappings = apps.get_model("surveys", "SavedMapping").objects.all()
    forms = [one.questionnaire_id for one in mappings if {"tutor", "tutor_surname"} & set(one.columns.values())]
    shared = apps.get_model("surveys", "Class").objects.annotate(staff=Count("teachings")).filter(staff__gt=1)
    apps.get_model("surveys", "Response").objects.filter(
        survey__questionnaire__in=forms, class_group__in=shared.values("pk"), batch__reference=""
    ).update(tutor_lost=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("surveys", "0002_scales_tutors_holdings")]

    operations = [migrations.RunPython(step) for step in (renumber, find_holdings, find_lost_tutors)]
