"""Turn each accepted or rejected writing into rulings on its statements, and mark the reworded ones in documents.

A statement of an edited writing is taken to be the unit's unless one of the model's stored replies has its words.
"""

import hashlib
import json
import re
from collections import defaultdict
from importlib import import_module

from django.db import migrations

from apps.nlp.engine.text import fold

_report_digest = import_module("apps.reports.migrations.0006_choices_dimensions_wordings")._digest


def _digest(*parts):
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=8).hexdigest()


def _stems(texts):
    return {word[:5] for text in texts for word in re.findall(r"\w{4,}", fold(text))}


def _footing(wording, basis, has):
    words = _stems([wording])
    return {key: _digest(text) for key, text in has.items() if not text or key in basis or words & _stems([text])}


def _hex(key):
    return key.hex if key else ""


def _subject(report):
    return _hex(report.offering_id) or f"{report.audience}:{report.term_id.hex}:{_hex(report.programme_id) or 'all'}"


def _reworded(writing):
    replies = " ".join(writing.replies.values_list("text", flat=True)) if writing.edited else ""
    texts = (statement["text"] for statement in writing.statements) if writing.edited else ()
    return {text for text in texts if f'"{text}"' not in replies and json.dumps(text) not in replies}


def upgrade(apps, schema_editor):
    reports, writings = (apps.get_model("reports", name).objects for name in ("Report", "Writing"))
    reworded = {(w.institution_id, w.subject, w.key): _reworded(w) for w in writings.iterator()}
    sections, points, readers = {}, defaultdict(dict), defaultdict(dict)
    # A module's report comes before its classes', which may share its writings.
    for pk in list(reports.order_by("-scope").values_list("pk", flat=True)):
        report = reports.get(pk=pk)
        document, group = report.document, _hex(report.class_group_id)
        for section in (one for one in document["sections"] if "key" in (one["written"] or ())):
            written = section["written"]
            found = (report.institution_id, _subject(report), written["key"])
            report.writings.append(written["key"])
            name = f"{section['key']}:{group}:{_digest(section['tutor'])}" if group else section["key"]
            sections.setdefault(found, name)
            points[found] |= {one["label"]: one["point"] for one in (*document["keep"], *document["change"])}
            if report.state in ("draft", "issued") and report.audience != "unit" and reworded.get(found):
                has = readers[found].setdefault(f"{report.audience}:{group}:{_hex(report.tutor_id)}", {})
                has |= {key: one["text"] for key, one in zip(report.sources, document["sentences"], strict=True) if one}
                has |= {cell.hex: "" for cell in report.cells.values_list("pk", flat=True)}
            for statement in written.get("statements", ()):
                known = reworded.get(found)
                statement["reworded"] = written["edited"] if known is None else statement["text"] in known
            if found not in reworded:
                # Its writing was deleted unwritten, and the next build asks for it again.
                builds = apps.get_model("reports", "Build").objects
                builds.filter(institution=report.institution_id, subject=_subject(report)).delete()
        if report.writings:
            # So that a report that would be built the same today needs no new approval.
            report.digest = report.digest and _report_digest(report)
            report.save(update_fields=["document", "digest", "writings"])
    for pk in list(writings.values_list("pk", flat=True)):
        writing = writings.get(pk=pk)
        found = (writing.institution_id, writing.subject, writing.key)
        keys = [key for theme in writing.themes for key in theme["sentences"]]
        sentences = apps.get_model("nlp", "Sentence").objects.filter(pk__in=keys, state="clear")
        writing.section = sections.get(found) or _hex(sentences.values_list("answer__question", flat=True).first())
        for theme in writing.themes:
            theme["point"] = points[found].get(theme["label"]) or _digest(theme["label"])
        if writing.state in ("accepted", "rejected"):
            texts = {key.hex: text for key, text in sentences.values_list("pk", "masked")}
            _rule(apps, writing, reworded[found], readers[found], texts)
        writing.save(update_fields=["section", "themes", "statements"])


def _rule(apps, writing, reworded, readers, texts):
    made = {}
    # Those under points come first, and the overall summary's copy of one shares its ruling.
    for statement in sorted(writing.statements, key=lambda one: one["theme"] is None):
        text, cited = statement["text"], sorted(set(statement["sentences"]))
        if (text, *cited) not in made:
            themes = writing.themes if statement["theme"] is None else [writing.themes[statement["theme"]]]
            own = {"said": [_digest(fold(text))]}
            if text in reworded:
                basis = sorted({key for theme in themes for key in theme["sentences"]})
                own = {"wording": text, "cited": cited, "basis": basis, "echoed": sorted(texts)}
                own |= {"texts": _digest([texts.get(key) for key in basis])}
                own |= {"echoes": len(_stems([text]) & _stems(texts.values()))}
                own |= {"readers": {who: _footing(text, basis, has) for who, has in readers.items()}}
            made[text, *cited] = apps.get_model("reports", "Ruling").objects.create(
                institution_id=writing.institution_id,
                subject=re.sub(r"^(unit|director):", "", writing.subject),
                section=writing.section,
                state="accepted" if writing.state == "accepted" else "removed",
                points=sorted({theme["point"] for theme in themes if set(cited) & set(theme["sentences"])}),
                sentences=cited,
                **own,
            )
        # What the model wrote in place of a reworded one was not kept.
        statement |= {"text": "" if text in reworded else text, "ruling": made[text, *cited].pk.hex, "checked": True}


class Migration(migrations.Migration):
    dependencies = [("reports", "0007_rulings"), ("nlp", "0006_own_points_join_the_library")]

    operations = [migrations.RunPython(upgrade)]
