"""Every route, as every kind of user, before and after release: each finds exactly the markers that are theirs."""

import re
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.accounts.access import access_for
from apps.accounts.models import ApiToken, Institution, Role, within
from apps.accounts.tokens import issue_token
from apps.jobs.models import Job
from apps.nlp.analysis import trial
from apps.nlp.models import Decision, LibraryPoint, Referral, Sentence
from apps.nlp.review import referrals
from apps.nlp.review.decisions import correct, decide, decide_spans
from apps.reports import pdf
from apps.reports.comparisons.kinds import KINDS
from apps.reports.models import Action, Complaint, Report
from apps.studies.models import AudienceModel, DriverAnalysis, FrozenModel, Phrase, TopicStudy
from apps.surveys import dimensions
from apps.surveys import models as m
from apps.surveys.importing import uploads
from config.admin import site
from tests import factories as f
from tests.posts import all_forms
from tests.reports.scenes import approve, ask, teacher, work
from tests.studies import university
from tests.walker import Walker, addresses, all_routes

# Ratings are on a long scale here, so that each class's mean is a figure that appears nowhere else.
MARKERS = {
    name: re.compile(pattern.lower())
    for name, pattern in {
        "ann's class": "pelican",
        "ann's rating": r"\b71[.,]1[67]",
        "said of bob": "walrus",
        "bob's rating": r"\b83[.,]1[34]",
        "tiny class": "otter",
        "tiny rating": r"\b91[.,]3[34]",
        "other programme": "giraffe",
        "other rating": r"\b66[.,]1[12]",
        "unreleased": "penguin",
        "unreleased rating": r"\b77[.,]2[89]",
        "bob's choice": "heron",
        "a choice of two": "ibis",
        "an unreleased choice": "lemur",
        "a group's option": "narwhal",
        "withheld": "sardine",
        "a name": "Oakhurst",
        "a name in uma's class": "Fairweather",
        "an upload": "flamingo",
    }.items()
}
POINT = "feedback_good"
ANN, BOB, OTHER = (
    {"ann's class", "ann's rating"},
    {"said of bob", "bob's rating", "bob's choice"},
    {"other programme", "other rating"},
)
# Whoever keeps the questionnaires reads their options there, but for a group's.
OPTIONS = {"bob's choice", "a choice of two", "an unreleased choice"}
FOR_THE_UNIT = ANN | BOB | OPTIONS | {"tiny class", "tiny rating", "a group's option", "withheld", "a name"}
BEFORE = {"admin": OPTIONS, "uma": FOR_THE_UNIT}
AFTER = {"admin": OPTIONS, "ann": ANN, "director": ANN | BOB, "uma": FOR_THE_UNIT | OTHER}
# These answer 404 to everyone until the operator sets them up. tests/accounts and tests/operations do that.
NOT_SET_UP = {"oidc_authentication_init", "oidc_authentication_callback", "metrics"}
SHUT_TO_ALL = {
    "admin:surveys_match_add",
    *(f"admin:{model}_add" for model in ("accounts_apitoken", "accounts_institution", "nlp_ruleset")),
    *(f"admin:{model}_delete" for model in ("accounts_apitoken", "accounts_institution", "nlp_ruleset")),
    *(f"admin:{model}_delete" for model in ("accounts_membership", "surveys_teaching")),
}
# A wrong password, a group that was never sealed, pages that can only be read, and a language model's text, of which
# there is none here. They are posted, and their refusals read, all the same.
NEVER_ACCEPTED = {
    ("login", "form"),
    ("admin:accounts_apitoken_change", "form"),
    ("admin:surveys_match_change", "form"),
    ("admin:surveys_teaching_change", "form"),
    ("release_change_offering", "withdraw small"),
    ("report_writings", "accept"),
    # Each form is rolled back, so there is never a move to undo.
    ("review_move", "undo"),
}


def evaluated(offering, tutors, size, point, extra, *comments):
    rows = [{1: point + (place < extra), 2: 4, 3: 4} for place in range(size)]
    for row, comment in zip(rows, comments, strict=False):
        row.update(comment)
    f.respond(f.class_group(offering, *tutors), rows)


class World:
    def __init__(self):
        f.questionnaire().questions.filter(number=1).update(points=99)
        # A question's options are shown only with its counts, so each stands for the one class that answered it.
        for number, kind, marker in ((7, "ticks", "Heron"), (8, "choice", "Ibis"), (9, "choice", "Lemur")):
            ask(number, kind, f"Choice {number}", [marker, "Neither"], dimension="tutor", about_tutor=True)
        ann, bob = teacher("Ann Quimby"), teacher("Bob Vantongeren")
        director, uma = teacher("Dan Whitlock", Role.DIRECTOR), teacher("Uma Castellane", Role.UNIT)
        m.Directorship.objects.create(user=director.user, programme=f.programme())
        self.shared, self.other, self.waiting = f.offering(), f.offering(programmes=[f.programme("Q")]), f.offering()
        said = [{4: "The pelican slides were good."}, {4: "Mr Oakhurst helped."}, {5: "I own a sardine farm."}]
        evaluated(self.shared, [ann], 6, 71, 1, *said, {8: 1}, {8: 1})
        evaluated(self.shared, [bob], 7, 83, 1, {6: "He talked about a walrus too often."}, *[{7: 1}] * 3)
        evaluated(self.shared, [f.tutor("Cid Marlowe")], 3, 91, 1, {4: "The otter project was fun."})
        evaluated(self.other, [uma], 9, 66, 1, {4: "The giraffe notes were good."}, {4: "Ms Fairweather helped."})
        evaluated(self.waiting, [director, uma], 7, 77, 2, {4: "The penguin quiz was good."}, *[{9: 1}] * 3)
        # Enough classes and text for a topic study and for the drivers of satisfaction.
        self.large = university.evaluate(f.offering(in_term=f.term(2020), programmes=[]), 40, asides=True)
        self.kept = m.Question.objects.create(
            questionnaire=f.questionnaire(), number=20, text="Were you there?", kind="group", labels=["Yes", "Narwhal"]
        )
        m.Response.objects.update(groups={"20": 1})
        dimensions.install()
        m.Dimension.objects.create(key="own", names={"en": "Assessment"})
        Institution.objects.update(logo=b"a logo")
        LibraryPoint.objects.create(
            label_en="Parking is scarce", stance="change", examples="No parking\nFull\nNo space"
        )
        self.unit, self.uma = f.access(Role.UNIT), uma
        self.users = {"ann": ann.user, "director": director.user, "uma": uma.user, "admin": f.member(Role.ADMIN)}
        self.tokens = {name: issue_token(user=user, name="walk") for name, user in self.users.items()}
        with within(f.institution("south")):
            self.users["outsider"] = f.member(*Role)
            self.tokens["outsider"] = issue_token(user=self.users["outsider"], name="walk")
        self.users["nobody"] = self.tokens["nobody"] = None
        work()
        self.add_the_units_work()
        # One row of each of the admin's lists. Keys are random, and would choose another on each run.
        self.rows = {model: min(model.objects.all(), key=str) for model in site._registry}
        self.rows[LibraryPoint] = LibraryPoint.objects.get(shipped="")
        self.forms = all_forms(self)

    def add_the_units_work(self):
        unit, browser = self.unit, f.client(self.unit.user)
        flagged = Sentence.objects.filter(state="flagged").exclude(masked__contains="sardine")
        decide(unit, sentences=flagged, action="clear")
        decide(unit, sentences=Sentence.objects.filter(masked__contains="sardine"), action="withhold", reason="other")
        slides = Sentence.objects.get(masked__contains="pelican")
        decide_spans(access_for(self.users["uma"]), spans=[(slides, 0, 3)], action="mask")
        Complaint.objects.create(answer=m.Answer.objects.get(text__contains="giraffe"), user=self.users["uma"])
        for word in ("walrus", "giraffe", "penguin"):
            said = Sentence.objects.get(masked__contains=word)
            referrals.refer(unit, sentence=said, office="Student welfare", note="", withhold=False)
        # So that each marker also stands under a point, which takes two students.
        for said in Sentence.objects.filter(masked__regex="pelican|walrus|otter|giraffe|penguin|helped"):
            correct(unit, sentence=said, labels={"points": [POINT]})
        content = b"Module,Term,Overall,Comments\nM9,2024-2025,4,The flamingo reading was long.\n"
        uploads.start_check(uploads.receive(unit, [SimpleUploadedFile("late.csv", content)]))
        m.Batch.objects.create(name="earlier.csv")
        m.uploads.Match.objects.create(name="2024-1", term=self.shared.term)
        Action.objects.create(module=self.shared.module, year=self.shared.term.year, text="Act", due=f.day(9))
        trial.request(unit.user, text="A typed sentence.", purpose="general")
        page = university.start(browser, "new_study", most_topics=2)
        browser.post(f"{page}students/change/", {"action": "freeze", "name": "Kept"})
        browser.post(f"{page}students/labelling/", {"action": "draw", "percent": 10, "frequent": 10})
        browser.post(f"{page}students/labelling/", {"action": "add", "name": "Old"})
        model = AudienceModel.objects.get()
        browser.post(f"{page}students/labelling/", {"action": "label", "topic": model.topics[0]["key"], "label": "Old"})
        aside = model.topics[1] | {"id": "aside", "label": "Older"}
        AudienceModel.objects.update(labels_aside=[{name: aside[name] for name in ("id", "key", "label", "words")}])
        university.start(browser, "new_drivers")
        work()

    def arguments(self, route, argument):
        """What to put into a route's argument. A route with an argument that is not listed here fails the test."""
        if argument == "object_id":
            model = apps.get_model(*route.removeprefix("admin:").split("_")[:2])
            return keys([self.rows[model], *[self.kept] * (model is m.Question)])
        marked = Sentence.objects.filter(masked__regex="pelican|walrus|giraffe|penguin|sardine")
        table = {
            r"(api_)?report(_\w+)?:pk": Report.objects.exclude(term=self.large.term),
            r"report_(complain|dispute):ref": [0],
            r"review_(point|move):point": [POINT],
            r"referral_outcome:pk": Referral.objects.all(),
            r"(term_zip|release_term|release_change_term):pk": [self.shared.term],
            r"release_(change_)?offering:pk": m.Offering.objects.all(),
            r"review_(decide|labels|refer|move):pk": marked,
            r"review_step:step": Decision.objects.values_list("step", flat=True),
            r"settle_complaint:pk": Complaint.objects.all(),
            r"(api_import|import_\w+):pk": m.uploads.Upload.objects.all(),
            r"(api_batch|batch_\w+):pk": m.Batch.objects.all(),
            r"(api_)?study([_-]\w+)?:pk": TopicStudy.objects.all(),
            r"study_\w+:audience": ["students"],
            r"study_phrase:key": Phrase.objects.all()[:1],
            r"discard_frozen:pk": FrozenModel.objects.all(),
            r"(api_drivers-\w+|driver_analysis|drivers_\w+):pk": DriverAnalysis.objects.all(),
            r"(api|change)_job:pk": Job.objects.all()[:2],
            r"change_action:pk": Action.objects.all(),
            r"admin:tried_sentence:pk": Job.objects.filter(kind=trial.TRY),
            r"admin:surveys_question_discard:pk": [self.kept],
            r"revoke_token:pk": ApiToken.objects.all(),
            r"password_reset_confirm:\w+": [uuid4().hex],
        }
        found = [values for pattern, values in table.items() if re.fullmatch(pattern, f"{route}:{argument}")]
        assert found, f"The leak test does not know what to put into <{argument}> of the route {route}."
        return keys(found[0])

    def addresses(self):
        """Comparisons take their subject from the query, so each is asked for the modules and for their programme."""
        subjects = [offering.module for offering in (self.shared, self.other, self.waiting)]
        aspect = Sentence.objects.get(masked__contains="penguin").aspects[0]
        compared = [
            (
                route,
                f"{f.url(route)}?{urlencode({'of': subject.pk, 'kind': key, 'aspect': aspect, 'measure': 'tutor-99'})}",
            )
            for key, kind in KINDS.items()
            for route, asked in ((kind.route, [*subjects[1:], f.programme()]), ("api_comparisons", subjects))
            for subject in asked
        ]
        compared += [
            (route, f"{f.url(route)}?{urlencode({'of': subject.pk, 'kind': 'sentences'} | query)}")
            for route in ("aspect_sentences", "api_comparisons")
            for subject in (*subjects, f.programme())
            for query in ({"point": POINT}, {"tone": "mentioned", "q": "e"})
        ]
        queries = {"add_action": {"of": subjects[0].pk}}
        queries["admin:autocomplete"] = {"app_label": "surveys", "model_name": "offering", "field_name": "module"}
        asked = [(route, f"{f.url(route)}?{urlencode(query)}") for route, query in queries.items()]
        plain = addresses("north", self.arguments)
        return [(name, at + f"?point={POINT}" * (name == "report_dispute")) for name, at in plain] + compared + asked

    def walk(self, *, admin):
        listed = [(name, address) for name, address in self.addresses() if admin or not name.startswith("admin:")]
        return {
            name: Walker("north", user, self.tokens[name]).walk(listed, self.forms) for name, user in self.users.items()
        }


def keys(rows):
    return [getattr(row, "pk", row) for row in rows]


def check(walkers, expected):
    for name, walker in walkers.items():
        found, allowed = walker.found(MARKERS), expected.get(name, set())
        assert {marker: at for marker, at in found.items() if marker not in allowed} == {}, f"leaked to {name}"
        assert allowed - found.keys() == set(), f"{name} never found these, so the walk proves too little"


@pytest.mark.slow
@pytest.mark.postgresql_only
@pytest.mark.usefixtures("institution")
def test_every_route_gives_each_user_only_their_own_markers(monkeypatch):
    # A PDF holds what its HTML holds, and laying out some hundreds of them would take minutes.
    monkeypatch.setattr(pdf, "render", lambda template, context: pdf.standalone(template, context).encode())
    world = World()
    # The admin is walked once: after the release there is still an unreleased offering for it to give away.
    before = world.walk(admin=False)
    check(before, BEFORE)
    approve(world.shared, world.other, by=world.unit)
    walkers = world.walk(admin=True)
    check(walkers, AFTER)

    # Whoever holds every role shows that the markers can be found, and that every route was really entered.
    everyone = world.unit.user
    for role in (Role.TUTOR, Role.DIRECTOR, Role.ADMIN):
        everyone.memberships.create(role=role)
    assert access_for(everyone).roles == set(Role)
    insider = Walker("north", everyone, issue_token(user=everyone, name="walk"))
    listed, forms = world.addresses(), world.forms
    insider.accepted.update(*(walker.accepted for walker in (*before.values(), *walkers.values())))
    insider.walk(listed, forms, once=True)
    unlisted = insider.probe([(name, address) for name, address in listed if name not in forms])
    assert unlisted == set(), "These routes take a POST. Say in tests/posts.py what to send them."
    assert "an upload" in insider.found(MARKERS)
    reached = insider.reached.union(*(walker.reached for walker in walkers.values()))
    assert sorted({name for name, _ in all_routes("north")} - reached) == sorted(NOT_SET_UP | SHUT_TO_ALL)
    posted = {(name, label) for name in forms.keys() - SHUT_TO_ALL for label in forms[name]}
    assert sorted(posted - insider.accepted) == sorted(NEVER_ACCEPTED)
