from django.urls import include, path

urlpatterns = [
    path("design/", include("afvdesign.designer.urls")),
    path("house-rules/", include("afvdesign.house_rules.urls")),
    path("library/", include("afvdesign.library.urls")),
    path("procurement/", include("afvdesign.procurement.urls")),
]
