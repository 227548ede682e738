import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.messages import get_messages
from django.db import connection

from apps.accounts.models import LastSubmission
from apps.accounts.submissions import once
from apps.surveys import models as m
from tests import admin_pages as pages
from tests import factories as f

# Two tutors may share a name, so only the middleware can tell a repeat.
FORM = {"name": "Eve Birch", "csrfmiddlewaretoken": "of one page"}


def test_a_form_from_another_page_or_after_another_form_or_a_pause_is_done_anew(ada, monkeypatch):
    client, address = f.client(ada), pages.route(m.Tutor, "add")
    client.post(address, FORM)
    again = client.post(address, FORM)
    assert m.Tutor.objects.count() == 1
    assert "done once" in str(list(get_messages(again.wsgi_request))[-1])

    client.post(address, FORM | {"csrfmiddlewaretoken": "of another page"})
    monkeypatch.setattr(once, "REPEATED_WITHIN", -once.REPEATED_WITHIN)
    client.post(address, FORM)
    client.post(address, FORM)
    assert m.Tutor.objects.count() == 4
    once.forget_old()
    assert not LastSubmission.objects.exists()


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_of_forms_that_arrive_together_one_is_done_and_the_others_follow_it(ada):
    clients, address, together = [f.client(ada) for _ in range(4)], pages.route(m.Tutor, "add"), threading.Barrier(4)

    def send(client):
        together.wait()
        try:
            return client.post(address, FORM)["Location"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, clients)) == {pages.route(m.Tutor, "changelist")}
    assert m.Tutor.objects.count() == 1
