from django.test import Client

from apps.accounts.models import ApiToken, Membership, within
from apps.accounts.tokens import issue_token, owner_of
from tests import factories as f


def test_the_start_page_leads_to_the_only_institution_and_lists_several(institution):
    user = f.member("tutor")
    assert Client().get("/").url == "/accounts/login/?next=/"
    assert f.client(user).get("/").url == "/north/"
    f.institution("west")
    with within(f.institution("south")):
        Membership.objects.create(user=user, role="unit")
    assert [url for _, url in f.client(user).get("/").context["institutions"]] == ["/north/", "/south/"]


def test_someone_with_no_role_is_told_so(institution):
    assert "no role in any institution" in f.client(f.member()).get("/").text


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(institution):
    user = f.member("tutor")
    client = f.client(user)
    token = client.post("/north/account/", {"name": "Dashboard"}).context["new_token"]
    assert owner_of(token) == user
    assert token not in client.get("/north/account/").text
    assert token not in str(list(ApiToken.objects.values()))
    client.post(f.url("revoke_token", ApiToken.objects.get().pk))
    assert owner_of(token) is None


def test_nobody_revokes_a_colleagues_token_from_their_account(institution):
    token = issue_token(user=f.member("tutor"), name="Theirs")
    assert f.client(f.member("unit")).post(f.url("revoke_token", ApiToken.objects.get().pk)).status_code == 404
    assert owner_of(token)
