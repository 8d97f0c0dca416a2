from django.urls import path

from combat.forces import views

app_name = "forces"
urlpatterns = [
    path("", views.index, name="index"),
    path("<int:pk>/", views.force_page, name="force"),
    path("<int:pk>/delete/", views.delete, name="delete"),
]
