from django.urls import include, path

from afvdesign.house_rules.views import picking

urlpatterns = [
    path("design/", include("afvdesign.designer.urls")),
    path("house-rules/", include("afvdesign.house_rules.urls")),
    # Its prices depend on house rules, which stand on the library.
    path("library/search/", picking.search, name="find_vehicles"),
    path("library/", include("afvdesign.library.urls")),
    path("procurement/", include("afvdesign.procurement.urls")),
]
