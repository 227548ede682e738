from django.conf import settings
from django.db import migrations
from django.db.models import F, Q
from django.utils import translation
from django.utils.text import capfirst

from apps.nlp.engine.aspects.codebook import wordings
from apps.nlp.engine.points.library import shipped_library


def logged(apps, institution):
    """(action, key, name) for all that the log says of aspects, in order. One that a study made has no key there."""
    about = Q(action="topic_study.aspect")
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            about |= Q(action__startswith="admin.", subject__startswith=capfirst(translation.gettext("aspect")) + ": ")
    log = apps.get_model("accounts", "AuditEntry").objects.filter(about, institution=institution).order_by("at")
    for action, subject, detail in log.values_list("action", "subject", "detail"):
        yield action, detail.get("key"), subject.partition(": ")[2] if detail.get("key") else subject


def earlier_names(apps, institution, names):
    """The present name of each renamed aspect that its points or the audit log tell, and "" for a deleted one."""
    keys, shipped, worded = {}, shipped_library(), wordings()
    points = apps.get_model("nlp", "LibraryPoint").objects.filter(institution=institution, shipped__in=list(shipped))
    owners = {}
    for point, key in points.exclude(aspect=None).values_list("shipped", "aspect"):
        owners.setdefault(shipped[point].aspect, []).append(str(key))
    for aspect, own in owners.items():
        keys |= dict.fromkeys(worded.get(aspect, {}).values(), max(own, key=own.count))
    seen, now, made = set(keys.values()), dict(names), {}
    first_names = {name for own in worded.values() for name in own.values()}
    for action, key, name in logged(apps, institution):
        if not key:
            made[name] = set()
            continue
        # The log gives only the new name. An aspect that first appears in a change may be one that a study made.
        if action == "admin.change" and key not in seen and name not in first_names and name not in made:
            for candidates in made.values():
                candidates.add(key)
        seen.add(key)
        keys[name] = key
        if action == "admin.delete":
            now[key] = ""
    lost = {name: own for name, own in made.items() if name not in keys and name not in names.values()}
    for name, own in lost.items():
        if len(own) == 1 and sum(own <= other for other in lost.values()) == 1:
            [keys[name]] = own
    return {name: now[key] for name, key in keys.items() if key in now}


def join(apps, schema_editor):
    """Sentences and corrections kept the names of aspects that were since renamed or deleted. An unknown name stays."""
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
                if (new := list(dict.fromkeys(filter(None, (now.get(name, name) for name in old))))) != old:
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
