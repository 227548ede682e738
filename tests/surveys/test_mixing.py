import pytest
from django.db import connection
from scipy.stats import kendalltau

from apps.surveys import models as m
from apps.surveys.responses.incoming import Place
from apps.surveys.responses.submission import submit
from tests import factories as make
from tests.reports.scenes import work

pytestmark = pytest.mark.postgresql

PHYSICAL = {
    "responses": "SELECT a.text FROM surveys_response x JOIN surveys_answer a ON a.response_id = x.id",
    "answers": "SELECT x.text FROM surveys_answer x",
    "sentences": "SELECT x.masked FROM nlp_sentence x",
}


def order_of(query):
    with connection.cursor() as cursor:
        cursor.execute(f"{query} ORDER BY x.{'rowid' if connection.vendor == 'sqlite' else 'ctid'}")
        return [int(text.split()[3]) for (text,) in cursor.fetchall()]


@pytest.mark.django_db(transaction=True)
def test_responses_sent_one_at_a_time_do_not_lie_in_their_order_of_arrival(institution):
    unit, form = make.access("unit"), make.questionnaire()
    make.class_group(make.offering("M1"), code="A")
    place = Place(module="M1", term="2024-2025", group="A")
    for n in range(20):
        row = {"ratings": {"1": n % 5 + 1}, "answers": {"4": f"The lab number {n} was useful."}}
        submit(unit, reference=str(n), questionnaire=form, place=place, audience="students", responses=[row])
        work()
    for table, query in PHYSICAL.items():
        order = order_of(query)
        assert sorted(order) == list(range(20)), table
        # By chance, less than once in a million runs.
        assert kendalltau(order, range(20)).statistic < 0.75, table
    assert m.Cell.objects.get().histogram == {"1": {str(point): 4 for point in range(1, 6)}}
