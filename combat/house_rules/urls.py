from django.urls import path

from combat.house_rules import views

app_name = "rules_effect"
urlpatterns = [
    path("<int:pk>/effect/", views.of_draft, name="draft"),
    path("default/effect/", views.of_default, name="default"),
]
