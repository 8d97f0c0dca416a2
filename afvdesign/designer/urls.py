from django.urls import path

from afvdesign.designer import views

app_name = "designer"
urlpatterns = [
    path("", views.index, name="index"),
    path("update/", views.update, name="update"),
    path("start/", views.start, name="start"),
    path("open/", views.open_file, name="open"),
    path("sheet/", views.sheet, name="sheet"),
    path("text/", views.text, name="text"),
    path("file/", views.file, name="file"),
]
