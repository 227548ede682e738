"""Which of a language model's statements a report may show."""

from apps.surveys.gate import Audience

from ..models import Report, Writing


def shown_states(audience: str) -> tuple[str, ...]:
    """Outside the unit, nobody reads a model's text until the unit has accepted it."""
    return (Writing.State.ACCEPTED, Writing.State.WRITTEN) if audience == Audience.UNIT else (Writing.State.ACCEPTED,)


def subject_of(report: Report) -> str:
    if report.offering_id:
        return report.offering_id.hex
    return ":".join((report.audience, report.term_id.hex, report.programme_id.hex if report.programme_id else "all"))


def keys_of(report: Report) -> dict[str, str]:
    """The key of each writing that a report carries or waits for, with its question."""
    sections = (section for section in report.document["sections"] if "key" in (section["written"] or ()))
    return {section["written"]["key"]: section["question"] for section in sections}


def statements(report: Report) -> dict[str, set[str]]:
    found = Writing.objects.filter(
        subject=subject_of(report), key__in=keys_of(report), state__in=shown_states(report.audience)
    )
    return {key: {one["text"] for one in own} for key, own in found.values_list("key", "statements")}
