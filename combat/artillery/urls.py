from django.urls import URLPattern

app_name = "artillery"
urlpatterns: list[URLPattern] = []
