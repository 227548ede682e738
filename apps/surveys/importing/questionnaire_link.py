"""Finding a file's questionnaire, and reading the file as that one's were last read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from apps.accounts.languages import institutions_language

from .. import models as m
from .. import naming
from ..models.uploads import SavedMapping
from ..text_keys import code_key, words
from . import question_rows
from .binding import Binding, tie
from .columns.questions import ASKED
from .mapping import Mapping
from .question_matches import locate
from .question_offers import among_themselves, languages_of, likely_groups, offers_for
from .reader import Source, Staff, read


def bind(paths: Sequence[Path], names: Sequence[str], mapping: Mapping, *, check_names: bool = True) -> Binding:
    """Read the files as their questionnaire's were last read, with `mapping` laid over that."""
    source = read(paths, mapping, names=names, check_names=False)
    staff = _staff(source)
    if naming.named_in([question.heading for question in source.questions if not question.tutor], staff):
        source = read(paths, mapping, names=names, check_names=False, staff=staff)
    saved = {entry.questionnaire_id: entry for entry in SavedMapping.objects.all()}
    stored: dict[Any, list[m.Question]] = defaultdict(list)
    for question in m.Question.objects.all():
        stored[question.questionnaire_id].append(question)
    forms = list(m.Questionnaire.objects.order_by("-confirmed_at"))
    found = {form.pk: locate(source, stored[form.pk], saved.get(form.pk)) for form in forms}
    fits = {form.pk: _fit(source, found[form.pk], stored[form.pk], saved.get(form.pk)) for form in forms}
    fitting = sorted((form for form in forms if fits[form.pk] > 0.5), key=lambda form: -fits[form.pk])
    if name := mapping.options.get("questionnaire", "").strip()[:200]:
        form = next((form for form in forms if words(form.name) == words(name)), m.Questionnaire(name=name))
    else:
        form = fitting[0] if fitting else _likeliest(source, forms, found, stored, saved)
    memory = saved.get(form.pk) or SavedMapping(questionnaire=form)
    # One that is said to be another question is dropped, like any that the unit has not chosen to keep.
    settled = {
        *memory.columns,
        *(words(name) for name, entry in mapping.questions.items() if entry.get("same_as") == ""),
    }
    groups = [
        key
        for key in likely_groups(source, found.get(form.pk, {}), stored[form.pk], memory.numbers)
        if key not in settled
    ]
    if groups:
        mapping = replace(mapping, columns=dict.fromkeys(groups, "group") | mapping.columns)
        source = read(paths, mapping, names=names, check_names=False, staff=staff)
        found[form.pk] = locate(source, stored[form.pk], memory)
    known = found.get(form.pk, {}) | among_themselves(source, found.get(form.pk, {}))
    languages = languages_of(source, known)
    if stored[form.pk] or known:
        base = _remembered(known, stored[form.pk], memory, languages, confirmed=form.confirmed_at is not None)
        for asked in source.questions:
            # Stored answers under a heading that holds the name are tied to nobody, and later ones must match them.
            if asked.named and (row := known.get(asked.key)) and words(row.text) == words(asked.heading):
                base.questions[asked.key]["tutor"] = ""
        source = read(paths, mapping.over(base), names=names, check_names=False, staff=staff)
    if check_names:
        source.check_names(mapping)
    binding = Binding(source, form, memory, [other for other in fitting if other != form])
    if m.Response.objects.filter(survey__questionnaire=form.pk).exists():
        binding.fixed = {question.number for question in stored[form.pk]}
    tie(binding, stored[form.pk], languages)
    return binding


def _likeliest(
    source: Source,
    forms: list[m.Questionnaire],
    found: dict[Any, dict[str, m.Question]],
    stored: dict[Any, list[m.Question]],
    saved: dict[Any, SavedMapping],
) -> m.Questionnaire:
    """The questionnaire that the file would fit if its likely matches were taken, or else a new one."""

    def fit(form: m.Questionnaire) -> float:
        headings = saved[form.pk].numbers if form.pk in saved else {}
        offers = offers_for(source, found[form.pk], stored[form.pk], headings, drafts=False)
        matches = {key: offer.likely[0] for key, offer in offers.items() if offer.likely and key not in declined}
        return _fit(source, found[form.pk] | matches, stored[form.pk], None)

    declined = {question.key for question in source.questions if question.same_as == ""}
    fits = {form: fit(form) for form in forms}
    best = max(forms, key=fits.__getitem__, default=None)
    return best if best and fits[best] > 0.5 else m.Questionnaire(name=_free_name(forms))


def _staff(source: Source) -> Staff:
    """Those who teach the modules that the files are about."""
    said = [
        name for sheet in source.sheets for name in (*sheet.said("module", "module_name"), sheet.given.get("module"))
    ]
    keys = {code_key(name) for name in said if name}
    modules = [
        one for one in m.Module.objects.all() if keys.intersection(map(code_key, (one.code, one.name, str(one))))
    ]
    tutors = m.Tutor.objects.filter(teachings__class_group__offering__module__in=modules).distinct()
    return {tutor.name: tutor.spellings for tutor in tutors}


def _free_name(forms: list[m.Questionnaire]) -> str:
    taken = {form.name for form in forms}
    with institutions_language():
        return next(name for n in count(len(forms) + 1) if (name := _("Questionnaire %d") % n) not in taken)


def _fit(source: Source, found: dict[str, m.Question], stored: list[m.Question], saved: SavedMapping | None) -> float:
    keys = {question.key for question in source.questions}
    shared = len({question.number for question in found.values()})
    share = shared / max(len(stored), len(keys - found.keys()) + shared, 1)
    whole = shared == len(stored) and any(question.kind != m.Question.Kind.OPEN for question in stored)
    if keys and (whole or keys <= found.keys()):
        return 0.51 + share / 2
    columns = {words(column.name) for column in source.columns}
    unread = saved and not any(sheet.by_answer for sheet in source.sheets) and "question" in saved.columns.values()
    return 0.51 if saved and unread and saved.columns.keys() <= columns else share


def _remembered(
    found: dict[str, m.Question],
    stored: list[m.Question],
    saved: SavedMapping,
    languages: dict[str, str],
    *,
    confirmed: bool,
) -> Mapping:
    by_number = {question.number: question for question in stored}
    known = {key: by_number[n] for key, n in saved.numbers.items() if n in by_number and not found} | found
    questions = {}
    for key, row in known.items():
        language = languages.get(key, "")
        entry = question_rows.settings_from(row, saved.values.get(str(row.number), {}), language)
        first_in_its_language = language and not row.translation(language, "text")
        questions[key] = entry | {"confirmed": confirmed and not first_in_its_language}
    roles = {key: role for key, role in saved.columns.items() if role not in ASKED}
    return Mapping(columns={key: entry["kind"] for key, entry in questions.items()} | roles, questions=questions)
