from django.urls import path

from ..views import account, audit_log, reopening

urlpatterns = [
    path("account/", account.account, name="account"),
    path("account/tokens/<uuid:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("audit/", audit_log.audit_log, name="audit"),
    path("restored/", reopening.restored, name="restored"),
]
