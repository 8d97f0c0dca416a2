from django.urls import path

from combat.learn import views

app_name = "learn"
urlpatterns = [
    path("how-to-play/", views.how_to_play, name="how_to_play"),
    path("rules/", views.rules, name="rules"),
    path("rules/terms/", views.terms, name="terms"),
]
