"""The gate, asked directly. Each test compares whole sets, so a cell too many fails it as a cell too few does."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from apps.accounts.access import access_for
from apps.accounts.models import Role, within
from apps.surveys import cells, gate, release
from apps.surveys import models as m
from apps.surveys.gate import Audience
from tests import factories as f
from tests.reports.scenes import teacher

pytestmark = pytest.mark.postgresql

SHARED = {"ann's", "bob's", "pooled"}


class Scene:
    """Ann and Bob teach one offering, where Pam's two small classes are pooled. Olga teaches in another programme."""

    def __init__(self, unit):
        self.unit = unit
        self.shared, self.other = f.offering("SHARED"), f.offering("OTHER", programmes=[f.programme("Q")])
        self.ann, self.bob, self.pam, self.olga = map(teacher, ("Ann", "Bob", "Pam", "Olga"))
        self.director = f.member(Role.DIRECTOR, directs=f.programme())
        self.anns, self.bobs = evaluated(self.shared, "ann's", self.ann), evaluated(self.shared, "bob's", self.bob)
        for code in ("pam's first", "pam's second"):
            evaluated(self.shared, code, self.pam, size=3)
        evaluated(self.other, "olga's", self.olga)

    def approve(self, **options):
        for offering in (self.shared, self.other):
            release.approve(self.unit, offering=offering, **options)

    def outside(self, **options):
        """What the owner of a class, a colleague and their director see, and what counts as released."""
        readers = {"owner": self.ann.user, "colleague": self.bob.user, "director": self.director}
        public = self.shared.cells.filter(gate.released(**options))
        found = {name: seen(user, **options) for name, user in readers.items()} | {"released": named(public)}
        return {name: value for name, value in found.items() if value}


def opened(shared=SHARED):
    """What `Scene.outside` gives when these cells of the shared offering are open."""
    return {
        "owner": {"colleagues": shared} | ({"tutor": {"ann's"}} if "ann's" in shared else {}),
        "colleague": {"colleagues": shared, "tutor": {"bob's"}},
        "director": {"director": shared},
        "released": shared,
    }


@pytest.fixture
def drafts(unit):
    return Scene(unit)


@pytest.fixture
def scene(drafts):
    drafts.approve()
    return drafts


def evaluated(offering, code, *tutors, size=5):
    group = f.class_group(offering, *tutors, code=code)
    f.respond(group, [{1: 4, 4: code}] * size)
    return group


def named(found):
    names = [
        " ".join([cell.class_group.code if cell.class_group else cell.kind, *(tutor.name for tutor in cell.rated)])
        for cell in found
    ]
    assert len(names) == len(set(names)), "A cell came twice."
    return set(names)


def seen(user, **options):
    """The cells that a user sees, under each audience that gives any."""
    found = {audience.value: named(gate.cells(access_for(user), audience, **options)) for audience in Audience}
    return {audience: names for audience, names in found.items() if names}


def as_anyone(names):
    return dict.fromkeys(Audience.values, names)


def codes(rows):
    return sorted(row.code for row in rows)


def test_each_reader_sees_exactly_their_cells_under_each_audience(scene):
    assert scene.outside() == scene.outside(comments=True) == opened()
    assert seen(scene.pam.user) == {"colleagues": SHARED}
    assert seen(scene.olga.user) == {"colleagues": {"olga's"}, "tutor": {"olga's"}}
    assert seen(f.member(Role.DIRECTOR, directs=f.programme("Q"))) == {"director": {"olga's"}}
    assert seen(scene.unit.user) == as_anyone(SHARED | {"olga's"})
    for roles in ([], [Role.ADMIN], [Role.TUTOR], [Role.DIRECTOR]):
        assert seen(f.member(*roles)) == {}
    assert not gate.cells(access_for(scene.ann.user), "anyone")


def test_a_class_or_a_post_counts_only_with_its_role_and_two_roles_do_not_mix(scene):
    m.Directorship.objects.create(user=scene.ann.user, module=scene.other.module)
    assert seen(scene.ann.user) == opened()["owner"]
    scene.ann.user.memberships.create(role=Role.DIRECTOR)
    assert seen(scene.ann.user) == opened()["owner"] | {"director": {"olga's"}}
    scene.ann.user.memberships.filter(role=Role.TUTOR).update(active=False)
    assert seen(scene.ann.user) == {"director": {"olga's"}}


def test_teaching_a_module_opens_none_of_its_other_years(scene):
    earlier = f.offering("SHARED", in_term=f.term(2023))
    evaluated(earlier, "earlier", scene.bob)
    release.approve(scene.unit, offering=earlier)
    assert seen(scene.ann.user) == opened()["owner"]
    assert seen(scene.bob.user) == {"colleagues": SHARED | {"earlier"}, "tutor": {"bob's", "earlier"}}


def test_only_the_unit_sees_what_is_not_approved_or_no_longer_is(drafts):
    assert drafts.outside() == {}
    assert seen(drafts.unit.user) == as_anyone(SHARED | {"olga's"})
    drafts.approve()
    release.withdraw(drafts.unit, offering=drafts.shared)
    assert drafts.outside() == {}
    assert seen(drafts.olga.user) == {"colleagues": {"olga's"}, "tutor": {"olga's"}}
    assert seen(drafts.unit.user) == as_anyone(SHARED | {"olga's"})


def test_an_offerings_own_date_overrides_its_terms_and_no_date_means_closed(scene):
    cases = [
        (-1, None, True),
        (0, None, False),
        (1, None, False),
        (None, None, False),
        (None, -1, True),
        (5, -1, True),
        (-5, 0, False),
        (-5, 1, False),
    ]
    for of_term, own, is_open in cases:
        m.Term.objects.update(reexams_end=None if of_term is None else f.day(of_term))
        release.set_offering_date(scene.unit, offering=scene.shared, day=None if own is None else f.day(own))
        assert scene.outside() == (opened() if is_open else {}), (of_term, own)
        assert named(gate.cells(scene.unit, Audience.UNIT)) == SHARED | {"olga's"}
        assert (scene.shared in m.Offering.objects.filter(gate.ended())) == is_open
        assert m.Term.objects.filter(gate.date_passed()).exists() == (of_term is not None and of_term < 0)


@pytest.mark.parametrize("dated", [m.Term, m.Offering])
def test_release_comes_at_midnight_in_the_institutions_time_zone(scene, institution, monkeypatch, dated):
    dated.objects.update(reexams_end=date(2025, 7, 10))
    last_seconds = {"Europe/Athens": (10, 20), "UTC": (10, 23), "America/Los_Angeles": (11, 6)}
    for institution.time_zone, (day, hour) in last_seconds.items():
        last = datetime(2025, 7, day, hour, 59, 59, tzinfo=UTC)
        monkeypatch.setattr(timezone, "now", lambda now=last: now)
        assert scene.outside() == {}, institution.time_zone
        monkeypatch.setattr(timezone, "now", lambda now=last + timedelta(seconds=1): now)
        assert scene.outside() == opened(), institution.time_zone


def test_a_withdrawn_cell_is_gone_for_everyone_even_after_a_new_approval(scene):
    release.withdraw_cell(scene.unit, cell=scene.anns.cells.get())
    scene.approve()
    assert scene.outside() == opened({"bob's", "pooled"})
    assert seen(scene.unit.user) == as_anyone({"bob's", "pooled", "olga's"})


def test_a_remainder_stays_with_the_unit_and_a_late_cell_waits_for_its_own_approval(scene):
    f.respond(scene.anns, 4)
    scene.approve()
    assert scene.outside() == opened()
    evaluated(scene.shared, "late", scene.pam)
    assert scene.outside() == opened()
    assert seen(scene.unit.user) == as_anyone(SHARED | {"olga's", "remainder", "late"})
    scene.approve()
    assert scene.outside() == opened(SHARED | {"late"})


def test_an_archive_opens_its_ratings_and_keeps_its_comments_closed_until_they_are_approved(drafts):
    drafts.approve(comments=False)
    assert (drafts.outside(), drafts.outside(comments=True)) == (opened(), {})
    assert seen(drafts.unit.user, comments=True) == as_anyone(SHARED | {"olga's"})
    drafts.approve()
    assert drafts.outside(comments=True) == opened()


@pytest.mark.parametrize("status", [m.Teaching.Status.PROPOSED, m.Teaching.Status.LEAVING])
def test_teaching_that_is_not_confirmed_opens_nothing_and_still_counts_as_taught(scene, status):
    scene.anns.teachings.update(status=status)
    assert seen(scene.ann.user) == {}
    assert seen(scene.bob.user) == opened()["colleague"]
    assert codes(gate.own_classes(access_for(scene.ann.user))) == []
    assert list(m.Offering.objects.filter(pk__in=gate.taught(scene.ann.user))) == [scene.shared]


def test_a_user_teaches_their_own_classes_and_the_offerings_of_those(drafts):
    expected = {
        drafts.ann.user: (["ann's"], [drafts.shared]),
        drafts.pam.user: (["pam's first", "pam's second"], [drafts.shared]),
        drafts.olga.user: (["olga's"], [drafts.other]),
        drafts.director: ([], []),
        drafts.unit.user: ([], []),
    }
    for user, (classes, offerings) in expected.items():
        assert codes(gate.own_classes(access_for(user))) == classes
        assert list(m.Offering.objects.filter(pk__in=gate.taught(user))) == offerings


@pytest.mark.parametrize("status", m.Teaching.Status.values)
def test_a_member_of_the_unit_waits_for_the_release_of_all_of_an_offering_that_they_teach(drafts, status):
    uma = drafts.ann.user
    uma.memberships.create(role=Role.UNIT)
    drafts.anns.teachings.update(status=status)
    assert seen(uma) == as_anyone({"olga's"})
    drafts.approve(comments=False)
    f.respond(drafts.anns, 1)
    assert (seen(uma), seen(uma, comments=True)) == (as_anyone(SHARED | {"olga's"}), as_anyone({"olga's"}))
    m.Term.objects.update(reexams_end=f.day(0))
    assert seen(uma) == as_anyone({"olga's"})
    assert list(gate.managed_offerings(access_for(uma))) == [drafts.other]


def test_a_co_tutor_is_not_given_as_a_colleague_the_forms_on_which_the_other_was_rated(drafts):
    cid, dee = teacher("Cid"), teacher("Dee")
    both = f.class_group(drafts.shared, cid, dee, code="both")
    for tutors in ([cid.pk], [dee.pk], []):
        forms = [response.pk for response in f.respond(both, 5)]
        m.Response.objects.filter(pk__in=forms).update(tutors=m.tutors_key(tutors))
    cells.recut(drafts.shared)
    drafts.approve()
    parts = {"both Cid", "both Dee", "both"}
    # A class report names its tutor, and `visible_reports` asks for that as well.
    assert seen(cid.user) == {"colleagues": SHARED | {"both Cid", "both"}, "tutor": parts}
    assert seen(dee.user) == {"colleagues": SHARED | {"both Dee", "both"}, "tutor": parts}
    assert drafts.outside() == opened(SHARED | parts)


def test_a_class_whose_forms_all_name_one_of_its_tutors_is_whole_to_the_other(drafts):
    cid, dee = teacher("Cid"), teacher("Dee")
    evaluated(drafts.shared, "both", cid, dee).responses.update(tutors=m.tutors_key([cid.pk]))
    cells.recut(drafts.shared)
    drafts.approve()
    assert seen(dee.user)["colleagues"] == SHARED | {"both Cid"}


def test_a_post_gives_its_programmes_and_modules_and_each_module_knows_its_posts(institution):
    arts = m.School.objects.create(code="AR", name="Arts")
    history = m.Programme.objects.create(code="HI", name="History", school=arts)
    places = {"A": [f.programme()], "BOTH": [f.programme(), history], "H": [history], "Q": [f.programme("Q")], "X": []}
    modules = {code: f.offering(code, programmes=programmes).module for code, programmes in places.items()}
    expected = {
        f.member(Role.DIRECTOR, directs=f.programme().school): (["PR", "Q"], ["A", "BOTH", "Q"]),
        f.member(Role.DIRECTOR, directs=f.programme()): (["PR"], ["A", "BOTH"]),
        f.member(Role.DIRECTOR, directs=history): (["HI"], ["BOTH", "H"]),
        f.member(Role.DIRECTOR, directs=modules["A"]): ([], ["A"]),
        f.member(Role.DIRECTOR): ([], []),
    }
    for code, module in modules.items():
        holders = {post.user for post in gate.directorships_of(module)}
        assert holders == {user for user, (_, directed) in expected.items() if code in directed}
    expected[f.member(Role.UNIT)] = (["HI", "PR", "Q"], sorted(modules))
    expected[f.member(Role.TUTOR, Role.ADMIN, directs=arts)] = ([], [])
    for user, directed in expected.items():
        access = access_for(user)
        assert (codes(gate.directed_programmes(access)), codes(gate.directed_modules(access))) == directed


def test_a_director_sees_the_modules_that_theirs_succeeds_and_not_those_that_succeed_it(unit):
    offerings = {code: f.offering(code, programmes=[]) for code in ("first", "second", "third", "apart")}
    first, second, third, apart = (offering.module for offering in offerings.values())
    second.succeeds.add(first)
    third.succeeds.add(second)
    for code, offering in offerings.items():
        evaluated(offering, code)
        release.approve(unit, offering=offering)
    old, new = (f.member(Role.DIRECTOR, directs=module) for module in (first, third))

    def holders(module):
        return {post.user for post in gate.directorships_of(module)}

    assert (seen(old), seen(new)) == ({"director": {"first"}}, {"director": {"first", "second", "third"}})
    assert list(map(holders, (first, second, third, apart))) == [{old, new}, {new}, {new}, set()]
    assert gate.predecessors() == {second.pk: {first.pk}, third.pk: {second.pk}}
    assert gate.lineage([second.pk, apart.pk], gate.predecessors()) == {first.pk, second.pk, apart.pk}
    # The admin refuses a loop, but the gate must end even on one.
    first.succeeds.add(third)
    assert codes(gate.directed_modules(access_for(old))) == ["first", "second", "third"]
    assert holders(third) == {old, new}


def test_only_the_unit_manages_offerings_and_reads_unmasked_text_and_never_where_it_teaches(scene):
    survey = m.Survey.objects.get()
    response = m.Response.objects.create(survey=survey)
    response.answers.create(question=survey.questionnaire.questions.get(number=4), text="of no class")
    scene.bob.user.memberships.create(role=Role.UNIT)
    scene.bobs.teachings.update(status=m.Teaching.Status.PROPOSED)
    elsewhere = {"olga's", "of no class"}
    expected = {
        scene.unit.user: ({scene.shared, scene.other}, elsewhere | {"ann's", "bob's", "pam's first", "pam's second"}),
        scene.bob.user: ({scene.other}, elsewhere),
        **dict.fromkeys([scene.ann.user, scene.director, f.member(Role.ADMIN)], (set(), set())),
    }
    for user, (offerings, texts) in expected.items():
        assert set(gate.managed_offerings(access_for(user))) == offerings
        assert {answer.text for answer in gate.unmasked_answers(access_for(user))} == texts


def test_a_shut_institution_shows_its_readers_nothing_and_the_unit_only_what_it_does_not_teach(scene, institution):
    scene.pam.user.memberships.create(role=Role.UNIT)
    institution.restored_from = timezone.now()
    for user in (scene.ann.user, scene.director):
        assert seen(user) == {}
        assert not any(gate.cells(access_for(user).once_open, audience) for audience in Audience)
    assert seen(scene.pam.user) == as_anyone({"olga's"})
    assert seen(scene.unit.user) == as_anyone(SHARED | {"olga's"})


def test_no_role_class_or_post_reaches_into_another_institution(scene):
    with within(f.institution("south")):
        outsider = teacher("Sam", Role.DIRECTOR, Role.UNIT).user
        offering = f.offering("SOUTH", programmes=[f.programme("S")])
        evaluated(offering, "south's", f.tutor("Ann", scene.ann.user))
        post = m.Directorship.objects.create(user=scene.director, programme=f.programme("S"))
        release.approve(access := access_for(outsider), offering=offering)
        assert seen(outsider) == as_anyone({"south's"})
        assert [seen(user) for user in (scene.ann.user, scene.director, scene.unit.user)] == [{}, {}, {}]
        assert (codes(gate.directed_programmes(access)), codes(gate.directed_modules(access))) == (["S"], ["SOUTH"])
        assert list(gate.managed_offerings(access)) == [offering]
        assert {answer.text for answer in gate.unmasked_answers(access)} == {"south's"}
        assert (list(gate.directorships_of(offering.module)), list(gate.directorships_of(scene.shared.module))) == (
            [post],
            [],
        )
    assert seen(outsider) == {}
    assert scene.outside() == opened()
    assert codes(gate.own_classes(access_for(scene.ann.user))) == ["ann's"]
