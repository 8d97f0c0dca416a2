from django.urls import path

from combat.aids import demography, hex_sheet, index, overman, radiation, without_warning

app_name = "aids"
urlpatterns = [
    path("", index.index, name="index"),
    path("radiation/", radiation.radiation, name="radiation"),
    path("demography/", demography.demography, name="demography"),
    path("without-warning/", without_warning.without_warning, name="without_warning"),
    path("hex-sheet/", hex_sheet.hex_sheet, name="hex_sheet"),
    path("overman/", overman.overman, name="overman"),
]
