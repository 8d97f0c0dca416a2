from django.urls import path

from combat.challenges import rematch, views

app_name = "challenges"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.new, name="new"),
    path("<int:pk>/", views.for_member, name="challenge"),
    path("link/<slug:token>/", views.invitation, name="invitation"),
    path("guest/<slug:token>/", views.for_guest, name="guest"),
    path("rematch/<int:pk>/", rematch.for_member, name="rematch"),
    path("rematch/guest/<slug:token>/", rematch.for_guest, name="guests_rematch"),
]
