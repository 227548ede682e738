from apps.jobs import queue
from apps.nlp.analysis import staleness
from apps.nlp.models import LibraryPoint, Sentence
from apps.nlp.review import decisions
from apps.reports.documents.redaction import checked
from apps.reports.models import Report
from apps.surveys.gate import Audience
from tests import factories as f
from tests.nlp.engine.points.parking import PARKING
from tests.reports.scenes import approve, talkative, work

OBLIQUE = ["Circling for ages every day.", "Round and round we go, sadly.", "Took me an hour to get in."]


def counts(point):
    """For each audience whose current report lists the point, its label and its students."""
    return {
        report.audience: (theme["label"], theme["students"])
        for report in Report.objects.filter(state=Report.State.ISSUED, scope="module")
        for theme in checked(report).document["change"]
        if theme["point"] == point.pk.hex
    }


def test_a_point_given_by_hand_follows_its_wording_its_staff_flag_and_its_sentences(unit):
    point = LibraryPoint.objects.create(
        label_en=PARKING["label"], stance="change", examples="\n".join(PARKING["examples"])
    )
    group = f.class_group()
    f.respond(group, [row | {5: text} for row, text in zip(talkative(10), [*OBLIQUE, *[""] * 7], strict=True)])
    work()
    for text in OBLIQUE:
        decisions.correct(unit, sentence=Sentence.objects.get(masked=text), labels={"points": [point.pk.hex]})
    queue.enqueue(queue.REFRESH)

    def changed(**fields):
        LibraryPoint.objects.filter(pk=point.pk).update(**fields)
        staleness.rerun(None)
        approve(group.offering, by=unit)
        return counts(point)

    work()
    assert changed(label_en="Renamed")[Audience.COLLEAGUES] == ("Renamed", 3)
    assert changed(about_staff=True).keys() & {Audience.COLLEAGUES, Audience.DIRECTOR} == {Audience.DIRECTOR}
    for text, left in zip(OBLIQUE, [("Renamed", 2), None], strict=False):
        decisions.decide(unit, sentences=[Sentence.objects.get(masked=text)], action="withhold", reason="misfiled")
        assert counts(point).get(Audience.DIRECTOR) == left
