from django.urls import include, path

urlpatterns = [
    path("battles/", include("combat.battles.urls")),
    path("artillery/", include("combat.artillery.urls")),
    path("maps/", include("combat.maps.urls")),
    path("odds/", include("combat.odds.urls")),
    path("units/", include("combat.rosters.urls")),
    path("aids/", include("combat.aids.urls")),
]
