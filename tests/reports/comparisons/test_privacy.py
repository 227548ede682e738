import re

import pytest

from apps.accounts.models import Role
from apps.nlp.engine.text import digest
from apps.reports.comparisons.kinds import KINDS
from apps.reports.models import Reply
from apps.surveys import models as m
from apps.surveys import release
from tests import factories as f
from tests.reports.comparisons import history_scenes

ROWS = history_scenes.rated([4, 5, 3, 4, 4, 5], q4="negative|Workload|There was too much work")


def everything(user, module):
    """Every comparison's page and spreadsheet."""
    client, found = f.client(user), {}
    for key, kind in KINDS.items():
        query = {"of": module.pk} if key == "history" else {}
        page = client.get(f.url(kind.route), query)
        assert page.status_code == 200
        numbers = history_scenes.sheets(client.get(f.url(kind.route), query | {"as": "xlsx"}))
        found[key] = (re.sub(r"\w{64}", "", page.text), numbers)
    return found


@pytest.mark.slow
def test_responses_that_are_not_released_change_nothing_that_a_director_sees(institution):
    module = history_scenes.taught("A", 2022, ROWS).module
    history_scenes.taught("B", 2023, ROWS)
    unapproved, early, small = (f.offering(code, in_term=f.term(2023)) for code in "ACD")
    m.Offering.objects.filter(pk=early.pk).update(reexams_end=f.day(0))
    tutor = f.tutor("Marker Tutor")
    sizes = {f.class_group(offering, tutor): size for offering, size in ((unapproved, 30), (early, 30), (small, 4))}
    history_scenes.analyse()
    reader = history_scenes.director()
    before = everything(reader, module)

    for group, size in sizes.items():
        f.respond(group, history_scenes.rated([1] * size, q4="negative|Workload|MARKER sentence"))
        Reply.objects.create(class_group=group, tutor=tutor, text="MARKER reply")
    history_scenes.analyse()
    release.approve(history_scenes.unit(), offering=early)

    assert everything(reader, module) == before
    assert "Marker" not in str(before)
    assert "MARKER sentence" in f.client(f.member(Role.UNIT)).get(f.url("aspect_sentences")).text


def test_pooled_classes_are_not_broken_down_and_the_rest_is_counted_as_left_out(institution):
    offering = history_scenes.taught(
        "A", 2023, ROWS, history_scenes.rated([1, 1, 1]), history_scenes.rated([5, 5, 5]), tutor=f.tutor("Ann Ash")
    )
    f.respond(offering.classes.first(), history_scenes.rated([1, 1]))

    found = history_scenes.document(history_scenes.director(), "classes")

    rows = [(row["class"], row["tutors"], row["responses"]) for row in found["rows"]]
    assert rows == [("G0", ["Ann Ash"], 6), (None, [], 6)]
    assert found["coverage"][0]["coverage"].left_out == 2


def test_only_cleared_sentences_of_open_cells_are_listed_and_in_hash_order(institution):
    texts = [f"Sentence number {number}" for number in range(6)]
    hidden = ["withheld MARKER", "flagged MARKER", "dropped MARKER"]
    history_scenes.taught("A", 2023, [{3: 3, 4: f"negative|Workload|{text}"} for text in texts + hidden])
    history_scenes.taught(
        "B", 2023, history_scenes.rated([3] * 6, q4="negative|Workload|Archived MARKER"), comments=False
    )
    history_scenes.analyse()
    reader = history_scenes.director()

    listed = history_scenes.document(reader, "sentences", aspect="Workload")["sentences"]

    assert [one.text for one in listed] == sorted(texts, key=digest)
    assert history_scenes.document(reader, "aspects")["commenters"] == [6]


def test_what_a_user_does_not_direct_answers_404(institution):
    own, other = (
        history_scenes.taught("A", 2023, ROWS),
        history_scenes.taught("B", 2023, ROWS, programmes=[f.programme("OTHER")]),
    )
    director, coordinator = f.client(history_scenes.director()), f.client(history_scenes.director(own.module))
    url = f.url("heat_map")
    for key in (other.module.pk, f.programme("OTHER").pk, f.programme().school.pk, "nonsense"):
        assert director.get(url, {"of": key}).status_code == 404
    assert coordinator.get(url, {"of": f.programme().pk}).status_code == 404
    assert "Module B" not in director.get(f.url("side_by_side"), {"module": other.module.pk}).text
    assert director.get(f.url("overview")).status_code == 404
    assert f.client(f.member(Role.TUTOR, Role.ADMIN)).get(url).status_code == 404


def test_the_unit_waits_for_what_it_teaches_and_its_pack_holds_only_what_is_released(institution):
    member = f.member(Role.UNIT)
    history_scenes.taught("A", 2023, history_scenes.rated([5] * 5))
    history_scenes.taught("B", 2023, history_scenes.rated([3] * 5), approve=False)
    history_scenes.taught("C", 2023, history_scenes.rated([1] * 5), approve=False, tutor=f.tutor("Una Unit", member))

    found = history_scenes.document(member, "attention")

    assert (found["totals"][0]["estimate"].value, found["holds_unreleased"]) == (4, True)
    assert history_scenes.by_code(found["missing"])["C"]["coverage"].status == "pending"
    for kind, query in (("pack", {}), ("attention", {"released": 1})):
        assert history_scenes.document(member, kind, **query)["totals"][0]["estimate"].value == 5
