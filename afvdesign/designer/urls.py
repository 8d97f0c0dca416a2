from django.urls import path

from afvdesign.designer import views

app_name = "designer"
urlpatterns = [
    path("", views.index, name="index"),
    path("update/", views.update, name="update"),
    path("start/", views.start, name="start"),
    path("open/", views.open_file, name="open"),
    path("sheet/", views.sheet, name="sheet"),
    path("share/", views.share, name="share"),
    path("text/", views.text, name="text"),
    path("card.png", views.card, name="card"),
    path("token.png", views.token, name="token"),
    path("drawing.svg", views.drawing, name="drawing"),
    path("file/", views.file, name="file"),
]
