import pytest

from tests import factories as f
from tests.admin_pages import change


@pytest.mark.parametrize(("responses", "kept"), [(0, []), (5, ["Eve Birch"])])
def test_a_renamed_tutor_keeps_the_name_under_which_students_wrote_of_them(ada, responses, kept):
    group = f.class_group(None, tutor := f.tutor("Eve Birch"))
    f.respond(group, responses)
    change(ada, tutor, name="Eve Stone")
    tutor.refresh_from_db()
    assert tutor.spellings == ["Eve Stone", *kept]
