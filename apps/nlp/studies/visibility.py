"""Who may see a study or an analysis. Every answer comes from the gate."""

from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from apps.accounts.access import Access
from apps.accounts.models import Role
from apps.nlp.models.studies import DriverAnalysis, Result
from apps.surveys import gate
from apps.surveys.models import Cell

R = TypeVar("R", bound=Result)


class Sight:
    """One user's view, read once for any number of results."""

    def __init__(self, access: Access) -> None:
        self.access = access

    def knows(self, result: Result) -> bool:
        """Whether the result exists for this user.

        A cell leaves the gate when it is cut again or withdrawn. Members of the unit who do not teach its offering
        still know of the result then, so that they can run it again and keep their coding.
        """
        if self.access.has(Role.UNIT):
            return all(result.cells[cell] in self._managed for cell in self._lost(result))
        return (
            isinstance(result, DriverAnalysis)
            and result.audience == gate.Audience.DIRECTOR
            and result.programme_id in self._programmes
            and not self._lost(result)
        )

    def known(self, results: Iterable[R]) -> list[R]:
        return [result for result in results if self.knows(result)]

    def withdrawn(self, result: Result) -> bool:
        """Whether it rests on a withdrawn cell, and so may show nothing."""
        return not self._withdrawn.isdisjoint(result.cells)

    def outdated(self, result: Result) -> bool:
        return bool(self._lost(result))

    def _lost(self, result: Result) -> set[str]:
        return result.cells.keys() - self._cells

    @cached_property
    def _cells(self) -> set[str]:
        return _keys(gate.cells(self.access, gate.Audience.DIRECTOR, comments=True).values_list("pk", flat=True))

    @cached_property
    def _withdrawn(self) -> set[str]:
        return _keys(Cell.objects.exclude(withdrawn_at=None).values_list("pk", flat=True))

    @cached_property
    def _managed(self) -> set[str]:
        return _keys(gate.managed_offerings(self.access).values_list("pk", flat=True))

    @cached_property
    def _programmes(self) -> set[object]:
        return set(gate.directed_programmes(self.access).values_list("pk", flat=True))


def _keys(keys: Iterable[object]) -> set[str]:
    return set(map(str, keys))
