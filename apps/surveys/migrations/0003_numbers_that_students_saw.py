"""Number each stored scale as students saw it, and put right the ratings that a later file shifted.

A scale from 0 was stored as points 1 to 11 with no record of that but its labels, and how each value was read.
A file in which somebody chose 0 was read in that way even if its question was on 1 to 10, so 6 became 7 beside the 7s.
"""

from collections import Counter, defaultdict
from datetime import timedelta
from typing import NamedTuple

from django.db import migrations

from apps.surveys.importing.ranges import stated_range
from apps.surveys.importing.scales import split
from apps.surveys.importing.staging import fingerprint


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
    read = {(split(value)[0], point) for value, point in values.items() if type(point) is int}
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
    stated = stated_range(question.text)
    if stated is None or stated.first is None or stated.points > 11:
        return None
    if not offsets:
        return Change(stated.first, points, 1 - stated.first, {}) if values and stated.points == points else None
    # A program that submits points counts them from the lowest, and would not know of a new one below it.
    fits = offsets == {0} and max(read)[0] <= stated.last and not (submitted and (stated.first, stated.last) < (1, points + 1))
    return Change(stated.first, stated.points, 0, {}) if fits and stated != (1, points) else None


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
                own = split(value)[0] if change.numbers else None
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
        if first and not log.filter(action="import.replace", subject=first.name).exists():
            trusted.add(first.pk)
    return trusted


def _rewrite(apps, questionnaire, changes):
    Response, trusted = apps.get_model("surveys", "Response"), _trusted_batches(apps, questionnaire)
    responses = Response.objects.filter(survey__questionnaire=questionnaire)
    keys, touched = list(responses.values_list("pk", flat=True)), set()
    for start in range(0, len(keys), 500):
        changed = []
        for response in Response.objects.filter(pk__in=keys[start : start + 500]).prefetch_related("answers__question"):
            before = dict(response.ratings)
            for key, stored in before.items():
                if stored and (change := changes.get(key.partition("@")[0])):
                    response.ratings[key], doubt = change.point(stored, trusted=response.batch_id in trusted)
                    response.misread |= doubt
            # A misread row keeps its fingerprint, by which the file finds it again.
            if response.ratings != before and response.fingerprint and not response.misread:
                answers = {
                    "@".join(filter(None, (str(one.question.number), one.tutor_id and one.tutor_id.hex))): one.text
                    for one in response.answers.all()
                }
                response.fingerprint = fingerprint(response.ratings, answers)
            if response.ratings != before or response.misread:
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
        earlier = Response.objects.filter(survey__in=own.values("survey"), batch__created_at__lt=batch.created_at)
        if earlier.count() > batch.summary["kept"]:
            earlier = earlier.filter(class_group__in=own.values("class_group"))
        if earlier.count() <= batch.summary["kept"]:
            keys = earlier.values_list("pk", flat=True)
            Holding.objects.bulk_create(
                (Holding(institution_id=batch.institution_id, batch=batch, response_id=pk) for pk in keys), 500
            )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("surveys", "0002_scales_tutors_holdings")]

    operations = [migrations.RunPython(renumber), migrations.RunPython(find_holdings)]
