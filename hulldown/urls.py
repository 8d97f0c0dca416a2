from django.urls import include, path

from hulldown import api, views
from hulldown.club import views as club_views

urlpatterns = [
    path("ping", views.ping, name="ping"),
    # Addresses are tried in order. The JSON routes cost others one try, and battles' polls are the commonest.
    path("api/v1/", api.urls),
    path("", include("combat.urls")),
    path("", include("afvdesign.urls")),
    path("", include("reviews.urls")),
    path("club/alerts/", include("hulldown.alerts.urls")),
    path("club/", include("hulldown.members.urls")),
    path("jobs/<slug:token>/", views.job, name="job"),
    path("rulings/", views.rulings, name="rulings"),
    path("", club_views.home, name="home"),
    path("", include("hulldown.club.urls")),
]

handler400 = "hulldown.errors.bad_request"
handler403 = "hulldown.errors.forbidden"
handler404 = "hulldown.errors.not_found"
handler500 = "hulldown.errors.server_error"
