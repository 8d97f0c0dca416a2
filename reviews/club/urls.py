from django.urls import URLPattern

app_name = "club_reviews"
urlpatterns: list[URLPattern] = []
