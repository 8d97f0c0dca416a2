from django.urls import path

from combat.comments import views

app_name = "comments"
urlpatterns = [
    path("<int:pk>/", views.find, name="comment"),
    path("<int:pk>/edit/", views.edit, name="edit"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("<int:pk>/hide/", views.hide, name="hide"),
    path("on/<slug:kind>/<slug:key>/", views.thread, name="thread"),
]
