from django.urls import path

from hulldown.alerts import views

app_name = "alerts"
urlpatterns = [
    path("", views.choose, name="choose"),
    path("address/", views.address, name="address"),
    path("confirm/<str:token>/", views.confirm, name="confirm"),
]
