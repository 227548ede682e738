from django.db import migrations
from django.db.models import F

from apps.nlp.engine.aspects.codebook import wordings
from apps.nlp.engine.points.library import shipped_library


def earlier_names(apps, institution, names):
    """The present name of each aspect that was renamed, as far as its points and the audit log tell."""
    found, shipped, worded = {}, shipped_library(), wordings()
    points = apps.get_model("nlp", "LibraryPoint").objects.filter(institution=institution, shipped__in=list(shipped))
    owners = {}
    for point, name in points.exclude(aspect=None).values_list("shipped", "aspect__name"):
        owners.setdefault(shipped[point].aspect, []).append(name)
    for aspect, own in owners.items():
        found |= dict.fromkeys(worded.get(aspect, {}).values(), max(own, key=own.count))
    log = apps.get_model("accounts", "AuditEntry").objects.filter(institution=institution, action__startswith="admin.")
    for subject, detail in log.order_by("at").values_list("subject", "detail").iterator():
        if detail.get("key") in names:
            found[subject.partition(": ")[2]] = names[detail["key"]]
    return found


def join(apps, schema_editor):
    """Sentences and corrections kept the names of aspects that were since renamed or deleted."""
    for institution in apps.get_model("accounts", "Institution").objects.values_list("pk", flat=True):
        entries = apps.get_model("nlp", "CodebookEntry").objects.filter(institution=institution)
        names = {str(key): name for key, name in entries.values_list("pk", "name")}
        if not names:
            continue
        now = earlier_names(apps, institution, names) | {name: name for name in names.values()}
        for model, field, where in (("Correction", "value", {"field": "aspects"}), ("Sentence", "aspects", {})):
            rows = apps.get_model("nlp", model).objects.filter(institution=institution, **where)
            changed = {}
            for key, old in rows.values_list("pk", field).iterator(5000):
                if (new := list(dict.fromkeys(now[name] for name in old if name in now))) != old:
                    changed.setdefault(tuple(new), []).append(key)
            for new, keys in changed.items():
                for start in range(0, len(keys), 5000):
                    own = rows.filter(pk__in=keys[start : start + 5000])
                    offerings = own.values("answer__response__class_group__offering")
                    apps.get_model("surveys", "Offering").objects.filter(pk__in=offerings).update(
                        revision=F("revision") + 1
                    )
                    own.update(**{field: list(new)})


class Migration(migrations.Migration):
    dependencies = [("nlp", "0006_own_points_join_the_library")]

    operations = [migrations.RunPython(join)]
