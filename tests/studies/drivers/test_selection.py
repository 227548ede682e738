from apps.studies.drivers.selection import _modules
from apps.surveys.models import Cell
from tests import factories as f


def test_a_module_that_was_renamed_or_split_is_still_one_module(institution):
    offerings = {code: f.offering(code) for code in "ABCDE"}
    for new, old in ("BD", "CB", "ED"):
        offerings[new].module.succeeds.add(offerings[old].module)
    assert _modules([Cell(offering=offering) for offering in offerings.values()]) == ["A", "B", "B", "B", "B"]
