from django.urls import path

from combat.maps import atlas, editor, files

urlpatterns = [
    path("", atlas.index, name="index"),
    path("new/", atlas.new, name="new"),
    path("import/", files.import_map, name="import"),
    path("<slug:key>/", atlas.show, name="map"),
    path("<slug:key>/save/", editor.save, name="save"),
    path("<slug:key>/measure/", atlas.measure, name="measure"),
    path("<slug:key>/download/", files.export, name="export"),
    path("<slug:key>/picture.png", files.export_picture, name="picture"),
    path("<slug:key>/copy/", atlas.copy, name="copy"),
    path("<slug:key>/share/", atlas.share, name="share"),
    path("<slug:key>/delete/", atlas.delete, name="delete"),
]
