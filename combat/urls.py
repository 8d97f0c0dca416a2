from django.urls import include, path

from combat.battles.map_urls import urlpatterns as battles_on_maps
from combat.maps.urls import urlpatterns as saved_maps

urlpatterns = [
    path("maps/", include(([*battles_on_maps, *saved_maps], "maps"))),
    path("battles/", include("combat.battles.urls")),
    path("challenges/", include("combat.challenges.urls")),
    path("forces/", include("combat.forces.urls")),
    path("odds/", include("combat.odds.urls")),
    path("house-rules/", include("combat.house_rules.urls")),
    path("units/", include("combat.rosters.pages.urls")),
    path("comments/", include("combat.comments.urls")),
    path("aids/", include("combat.aids.urls")),
    path("", include("combat.learn.urls")),
]
