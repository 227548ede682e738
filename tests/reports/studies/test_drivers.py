from io import BytesIO

import pytest
from pypdf import PdfReader

from apps.accounts.models import Role
from apps.jobs.models import Job
from apps.nlp.models import CodebookEntry
from apps.nlp.models.studies import DriverAnalysis
from apps.surveys import release
from tests import factories as f
from tests import studied


@pytest.fixture
def manager(institution):
    return f.access(Role.UNIT)


def test_directors_see_what_was_built_from_their_programmes_released_cells_and_nothing_else(manager):
    released = studied.evaluate(f.offering(), 30, consent=False, asides=True)
    teacher = f.member(Role.UNIT, Role.TUTOR)
    studied.evaluate(f.offering(), 2, f.tutor(user=teacher), seed=1)
    f.respond(f.class_group(released), [{3: 1, 4: "The exam was awful. The exam was long. The exam was late."}] * 3)
    release.approve(manager, offering=released)
    studied.analyse()
    unit, director = f.client(manager.user), f.client(f.member(Role.DIRECTOR, directs=f.programme()))
    colleague = f.client(f.member(Role.DIRECTOR, Role.TUTOR, directs=f.programme("XX")))
    choices = {"programme": f.programme().pk, "reference_topic": "labs"}
    own, internal = studied.start(director, "new_drivers", **choices), studied.start(unit, "new_drivers", **choices)

    result = director.get(own).context["document"]["result"]
    assert (result["classes"], result["responses"], result["responses_left_out"]) == (30, 180, 3)
    assert unit.get(internal).context["document"]["result"]["classes"] == 32
    found = {finding["key"]: (finding["direction"], finding["certainty"]) for finding in result["findings"]}
    assert (found["exam"], found["affect"]) == (("lower", "clear"), ("higher", "clear"))
    printed = " ".join(page.extract_text() for page in PdfReader(BytesIO(director.get(f"{own}pdf/").getvalue())).pages)
    assert "does not show that one causes the other" in " ".join(printed.split())

    readers = (unit, director, f.client(teacher), colleague)
    assert [who.get(own).status_code for who in readers] == [200, 200, 200, 404]
    assert [who.get(internal).status_code for who in readers] == [200, 404, 404, 404]
    assert [len(who.get(f.url("drivers")).context["page"]) for who in readers] == [2, 1, 1, 0]
    assert "programme" in colleague.post(f.url("new_drivers"), {"name": "x", **choices}).context["form"].errors
    release.withdraw(manager, offering=released)
    assert director.get(own).status_code == director.get(f"{own}pdf/").status_code == 404


def test_aspects_can_stand_in_for_the_default_topics(manager):
    studied.evaluate(f.offering(), 30, asides=True)
    studied.analyse()
    marks, bench = (CodebookEntry.objects.create(name=f"On {word}", seeds=word) for word in ("exam", "experiment"))
    unit = f.client(manager.user)
    page = studied.start(unit, "new_drivers", aspects=[marks.pk, bench.pk], reference_topic=marks.pk)
    assert "more about “On experiment”, in place of “On exam”, tend to give higher ratings" in unit.get(page).text


def test_too_few_classes_are_refused_with_the_reason(manager):
    studied.evaluate(f.offering(), 3)
    f.respond(f.class_group(), 6)
    studied.analyse()
    unit = f.client(manager.user)
    page = studied.start(unit, "new_drivers")
    assert DriverAnalysis.objects.get().job.state == Job.State.FAILED
    assert "3 have both ratings and comments, and this analysis needs 30" in unit.get(page).text
    assert "For lack of cleared comments: 1." in unit.get(page).text
