"""What the leak walk posts: for each route that takes a POST, a filled form for each thing that it can be asked.

No form spells a marker that a page could repeat, or that page would seem to leak.
"""

from functools import partial

from apps.accounts.access import access_for
from apps.nlp.models import CodebookEntry, Sentence
from apps.nlp.sentences import used
from apps.studies.models import AudienceModel
from apps.studies.topics import categories
from apps.surveys import models as m
from apps.surveys.importing import uploads
from config.admin import site
from tests import admin_pages
from tests import factories as f
from tests.surveys.importing.steps import attached
from tests.walker import Json

NEW_PASSWORD = dict.fromkeys(["new_password1", "new_password2"], "another long password")
SURVEY = "Module,Term,Overall,Comments\nM9,2024-2025,4,The reading was long.\n"


class Several(dict):
    """A route's forms, by their labels."""


def actions(*names, **fields):
    return Several({name: {"action": name} | fields for name in names})


def all_forms(world):
    """{route: {label: form}}. A form that goes out of date is a function."""
    table = accounts() | imports(world) | review(world) | reports(world) | studies() | privacy(world) | admin(world)
    return {route: forms if isinstance(forms, Several) else {"form": forms} for route, forms in table.items()}


def accounts():
    return {
        "login": {"username": "nobody", "password": "not the password"},
        "logout": {},
        "password_change": {"old_password": f.PASSWORD} | NEW_PASSWORD,
        "password_reset": {"email": "nobody@example.org"},
        "password_reset_confirm": NEW_PASSWORD,
        "set_language": {"language": "el"},
        "account": {"name": "A script"},
        "revoke_token": {},
        "restored": {"repeated": "on"},
    }


def imports(world):
    upload, browser = m.uploads.Upload.objects.get(), f.client(world.unit.user)

    def as_shown(route, **fields):
        form = browser.get(f.url(route, upload.pk)).context["form"]
        return admin_pages.as_shown(form) | {"version": uploads.review(upload)["version"]} | fields

    place = {"term": world.shared.term.name, "module": world.shared.module.code}
    place |= {"class_code": world.shared.classes.first().code, "questionnaire": str(f.questionnaire().pk)}
    return {
        "imports": {"files": attached(SURVEY)},
        "import_columns": partial(as_shown, "import_columns"),
        "import_check": partial(as_shown, "import_check", **{"import": "yes"}),
        "import_discard": {},
        "batch_replace": {"files": attached(SURVEY)},
        "batch_undo": {"rows": 0},
        "api_imports": {"files": attached(SURVEY), "dry_run": True},
        "api_responses": Json(place, reference="one", responses=[{"ratings": {"2": 4}, "answers": {"4": "The labs"}}]),
    }


def review(world):
    ticked = list(Sentence.objects.filter(masked__regex="pelican|giraffe|penguin").values_list("pk", flat=True))
    unmatched = list(used().filter(points=[]).values_list("pk", flat=True)[:2])
    return {
        "review_decide": actions("clear", "withhold:abusive", "mask:0:3", repeats="on"),
        "review_labels": {"sentiment": "negative", "suggestion": "on"},
        "review_rest": {},
        "review_mild": {"sentence": ticked},
        "review_refer": {"office": "Student welfare", "note": "Please look.", "withhold": "on"},
        "referral_outcome": Several(record={"outcome": "They spoke to the tutor."}, delete={"action": "delete"}),
        "review_move": actions("take_out", "move", "undo", into="The workload is too heavy"),
        "review_lacking": Several(
            new={"label": "The lift is slow", "stance": "change", "sentence": unmatched},
            known={"label": "The workload is too heavy", "stance": "change", "sentence": ticked},
        ),
        "review_step": actions("undo", "alias", tutor=world.uma.pk),
        "review_rerun": {},
        "vocabulary": {"language": "en", "kind": "lemma", "text": "slides", "lemma": "slide"},
        "seeds": {"aspect": CodebookEntry.objects.order_by("name")[0].pk, "word": "slides"},
        "learning": actions("refit", "forget"),
    }


def reports(world):
    dated = {"day": "2020-01-01", "offering": world.waiting.pk}
    action = {"subject": world.shared.module.pk, "year": world.shared.term.year.pk, "text": "Act", "owner": "Us"}
    action |= {"due": f.day(9)}
    complained_of = Sentence.objects.filter(answer__complaints__isnull=False).values_list("pk", flat=True)
    cells = {"small": world.shared.cells.get(size=3), "whole": world.shared.cells.get(size=6)}
    return {
        "release_change_term": Several(
            actions("date", "approve", "approve_ready", "rerun", "archive", **dated),
            search={"show": "", "q": "module", "offering": world.waiting.pk},
            undate={"action": "date", "day": ""},
        ),
        "release_change_offering": Several(
            actions("date", "approve", "rerun", "withdraw", **dated)
            | {f"withdraw {name}": {"action": "withdraw_cell", "cell": cell.pk} for name, cell in cells.items()}
        ),
        "settle_complaint": actions("withhold", "keep", "take_out", sentence=list(complained_of)),
        "report_writings": actions("accept", section="unknown", **{"text-unknown": "Students liked it."}),
        "report_complain": {"reason": "abusive", "note": "Please look."},
        "report_dispute": {},
        "report_reply": {"text": "Thank you."},
        "add_action": action,
        "change_action": Several(save=action, delete={"delete": "yes"}),
        "change_job": actions("retry", "cancel"),
        "rerun_stale": {},
    }


def studies():
    model = AudienceModel.objects.get()
    fields = {"name": "Again", "topics": 2, "topic": model.topics[0]["key"], "label": "Papers"}
    asked = Json(fields, audience="students", topic=1, id="aside", key=fields["topic"])
    answer = categories.sample(model)[0].answer_id
    drivers = {"name": "Again", "programme": str(f.programme().pk)}
    return {
        "new_study": {"name": "Again"},
        "study_act": actions("cancel", "run", "delete"),
        "study_change": actions("topics", "label", "aspect", "freeze", "place", "discard", aside="aside", **fields),
        "study_labelling": actions(
            "draw",
            "add",
            "rename",
            "remove",
            "judge",
            "label",
            percent=5,
            frequent=5,
            category=model.categories[0]["key"],
            **fields,
        ),
        "study_coding": {"answer": answer, f"new:{answer}": "Exams"},
        "discard_frozen": {},
        "new_drivers": drivers,
        "drivers_act": actions("cancel", "run", "delete"),
        "api_study-list": Json(name="Again"),
        "api_drivers-list": Json(drivers),
        **{f"api_study-{what}": asked for what in ("topics", "label", "aside", "freeze")},
        **{f"api_{kind}-{what}": Json() for kind in ("study", "drivers") for what in ("cancel", "run")},
    }


def privacy(world):
    return {
        "privacy_retention": Several(preview={"months": 1}, confirm={"months": 1, "confirmed": "yes"}),
        "privacy_name": {"name": "Oakhurs Fairweathe"},
        "privacy_erase": {"word": "Oakhurst", "as_name": "Fairweather"},
        "privacy_tutor": Several(
            {tutor.name: {"tutor": tutor.pk} for tutor in m.Tutor.objects.filter(user__isnull=False)}
        ),
    }


def admin(world):
    """Each row is saved as it is shown, added again as a new one, deleted, exported, imported and acted on."""
    user = world.users["admin"]
    browser = f.client(user)
    new = {"code": "NEW", "name": "New", "text": "new", "email": "new@example.org", "number": 99, "starts": 2030}
    new |= {
        "term": world.large.term.pk,
        "role": "tutor",
        "audience": "parents",
        "tutor": world.uma.pk,
        "label_en": "New",
    }
    new |= {"module": world.shared.module.pk, "programme": "", "class_group": world.large.classes.first().pk}
    new |= {"name_en": "New", "label_el": "", "label_es": "", "label_it": "", "examples": "One\nTwo\nThree"}
    tried = {"text": "Another typed sentence.", "purpose": "general"}
    table = {"rerun": {}, "roll_over": {"year": world.shared.term.year.pk}}
    table |= {"ready": {"key": "short"}, "surveys_question_discard": {}}
    table |= {"try_sentence": tried, "tried_sentence": tried}
    for model, pages in site._registry.items():
        row, name = world.rows[model], f"{model._meta.app_label}_{model._meta.model_name}"
        shown = admin_pages.as_shown(browser.get(admin_pages.route(model, "change", row.pk)).context["adminform"].form)
        offered = [*pages.actions, "delete_selected"]
        table |= {
            f"{name}_add": shown | new,
            f"{name}_change": shown,
            f"{name}_delete": {"post": "yes"},
            f"{name}_changelist": actions(*offered, _selected_action=row.pk),
        }
        if getattr(pages, "has_sheet", bool)():
            headings, rows = pages.exported(access_for(user), model.objects.filter(pk=row.pk))
            table |= {f"{name}_export": {}, f"{name}_import": {"file": attached(admin_pages.as_csv([headings, *rows]))}}
    return {f"admin:{route}": forms for route, forms in table.items()}
