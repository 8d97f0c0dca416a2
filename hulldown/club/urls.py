from django.urls import path

from hulldown.club import views

app_name = "club"
urlpatterns = [
    path("news/", views.news, name="news"),
    path("ladder/", views.ladder_page, name="ladder"),
    path("members/", views.members, name="members"),
    path("members/<int:pk>/", views.member, name="member"),
]
