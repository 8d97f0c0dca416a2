from django.contrib.auth.views import LoginView
from django.urls import path

from hulldown.core.access import public

app_name = "members"
urlpatterns = [
    path("sign-in/", public(LoginView.as_view(template_name="hulldown/home.html")), name="sign_in")
]
