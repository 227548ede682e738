from django.contrib.auth.views import LogoutView
from django.urls import path

from .views import account, audit_log, shut, signin
from .views.signin import with_passwords, with_provider

# These belong to no institution.
public_urlpatterns = [
    path("", account.start, name="start"),
    path("accounts/login/", signin.Login.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", with_passwords(signin.ChangePassword.as_view()), name="password_change"),
    path("accounts/reset/", with_passwords(signin.password_reset), name="password_reset"),
    path(
        "accounts/reset/<uidb64>/<token>/", with_passwords(signin.SetPassword.as_view()), name="password_reset_confirm"
    ),
    path("oidc/start/", with_provider(signin.StartSignOn.as_view()), name="oidc_authentication_init"),
    path("oidc/callback/", with_provider(signin.FinishSignOn.as_view()), name="oidc_authentication_callback"),
]


urlpatterns = [
    path("account/", account.account, name="account"),
    path("account/tokens/<uuid:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("audit/", audit_log.audit_log, name="audit"),
    path("restored/", shut.restored, name="restored"),
]
