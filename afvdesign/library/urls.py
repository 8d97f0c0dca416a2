from django.urls import path

from afvdesign.library.views import browse, importing, save, selection, sharing, vehicle

app_name = "library"
urlpatterns = [
    path("", browse.index, name="index"),
    path("tags/", browse.tags, name="tags"),
    path("compare/", selection.compare, name="compare"),
    path("print/", selection.print_sheets, name="print"),
    path("export/", selection.export, name="export"),
    path("import/", importing.choose_files, name="import"),
    path("import/<slug:token>/", importing.preview, name="import_preview"),
    path("save/", save.save, name="save"),
    path("bin/", vehicle.bin_page, name="bin"),
    path("<int:pk>/", vehicle.show, name="vehicle"),
    path("<int:pk>/changes/", vehicle.changes, name="changes"),
    path("<int:pk>/share/", sharing.menu, name="share"),
    path("<int:pk>/card.png", sharing.card, name="card"),
    path("<int:pk>/token.png", sharing.token, name="token"),
    path("<int:pk>/drawing.svg", sharing.drawing, name="drawing"),
    path("<int:pk>/details/", save.details, name="details"),
    path("<int:pk>/copy/", save.copy, name="copy"),
    path("<int:pk>/restore/<int:number>/", save.restore, name="restore"),
    path("<int:pk>/delete/", vehicle.delete, name="delete"),
    path("<int:pk>/undelete/", vehicle.undelete, name="undelete"),
]
