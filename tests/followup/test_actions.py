import pytest

from apps.accounts.models import Role
from apps.reports.models import Action
from tests import factories as f
from tests.admin_pages import as_shown
from tests.reports.comparisons import history_scenes


def test_an_action_stands_beside_the_next_years_results(institution):
    module, client = (
        history_scenes.taught("A", 2022, history_scenes.rated([2] * 8)).module,
        f.client(history_scenes.director()),
    )
    entry = {"subject": module.pk, "year": f.term(2022).year.pk, "text": "Less work", "owner": "Ann", "due": f.day(-1)}
    page = client.post(f.url("add_action"), entry, follow=True).text
    assert all(words in page for words in ("Less work", "Overdue", "No released results"))

    history_scenes.taught("A", 2023, history_scenes.rated([4] * 8))
    url = f.url("change_action", Action.objects.get().pk)
    client.post(url, entry | {"done": "on"})

    page = client.get(f.url("actions")).text
    assert all(words in page for words in ("2.00 → 4.00", "Done"))
    assert f.client(history_scenes.director(f.programme("P2"))).post(url, {"delete": ""}).status_code == 404
    client.post(url, {"delete": ""})
    assert not Action.objects.exists()


def test_an_action_cannot_tell_directors_of_unreleased_results(institution):
    module = history_scenes.taught("A", 2023, 8, approve=False).module
    entry = {"subject": module.pk, "year": f.term(2023).year.pk, "text": "Dreadful", "owner": "Ann", "due": f.day(9)}

    page = f.client(f.member(Role.UNIT)).post(f.url("add_action"), entry).text

    assert "not released yet" in page
    assert "Dreadful" in page
    assert not Action.objects.exists()


def new_action(**changes):
    module = history_scenes.taught("A", 2022, 8).module
    entry = {"subject": module.pk, "year": f.term(2022).year.pk, "text": "Less work", "owner": "Ann", "due": f.day(9)}
    return f.client(history_scenes.director()), entry | changes


@pytest.mark.parametrize("due", ["0202-05-01", "2021-12-31", "2207-01-01"])
def test_a_due_date_with_a_slip_in_its_year_is_refused(institution, due):
    client, entry = new_action(due=due)
    assert "Check the year" in client.post(f.url("add_action"), entry).text
    assert not Action.objects.exists()


def test_an_action_is_recorded_once_though_it_is_saved_again_after_going_back(institution):
    client, entry = new_action()
    assert "chosen=this" in client.post(f"{f.url('add_action')}?chosen=this", entry)["Location"]
    assert "recorded already" in client.post(f.url("add_action"), entry).text
    assert Action.objects.count() == 1


def test_two_tabs_on_an_action_each_save_what_was_changed_in_them(institution):
    client, entry = new_action()
    client.post(f.url("add_action"), entry)
    url = f.url("change_action", Action.objects.get().pk)
    shown = as_shown(client.get(url).context["form"])
    client.post(url, shown | {"done": "on", "due": f.day(20)})
    client.post(url, shown | {"outcome": "It helped"})
    assert list(Action.objects.values_list("done", "due", "outcome")) == [(True, f.day(20), "It helped")]
    assert "changed to “It helped”" in client.post(url, shown | {"outcome": "It failed"}).text
