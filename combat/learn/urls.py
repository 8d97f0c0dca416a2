from django.urls import path

from combat.learn import design_views, views

app_name = "learn"
urlpatterns = [
    path("how-to-play/", views.how_to_play, name="how_to_play"),
    path("rules/", views.rules, name="rules"),
    path("rules/terms/", views.terms, name="terms"),
    path("rules/parts/", design_views.parts, name="parts"),
    path("first-design/", design_views.first_design, name="first_design"),
]
