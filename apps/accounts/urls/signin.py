from django.contrib.auth import views as auth
from django.urls import path

from ..views import account

urlpatterns = [
    path("", account.start, name="start"),
    path("accounts/login/", auth.LoginView.as_view(), name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
]
