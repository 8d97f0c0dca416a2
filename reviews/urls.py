from django.urls import include, path

urlpatterns = [
    path("reviews/club/", include("reviews.club.urls")),
    path("reviews/", include("reviews.archive.urls")),
]
