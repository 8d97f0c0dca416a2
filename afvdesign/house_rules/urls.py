from django.urls import path

from afvdesign.house_rules.views import browse, default, designs, draft, start

app_name = "house_rules"
urlpatterns = [
    path("", browse.index, name="index"),
    path("new/", start.new, name="new"),
    path("import/", start.import_file, name="import"),
    path("our-own/<slug:ruling>/", start.use_our_own, name="our_own"),
    path("default/", default.choose, name="default"),
    path("switch/", designs.switch, name="switch"),
    path("move/<int:pk>/", designs.move_vehicle, name="move"),
    path("<int:pk>/", browse.show, name="show"),
    path("<int:pk>/put-away/", default.put_away, name="put_away"),
    path("<int:pk>/revisions/<int:number>/", browse.revision, name="revision"),
    path("<int:pk>/revisions/<int:number>/file/", browse.download, name="download"),
    path("<int:pk>/revisions/<int:number>/restore/", draft.restore, name="restore"),
    path("<int:pk>/draft/", draft.overview, name="draft"),
    path("<int:pk>/draft/<slug:key>/", draft.chart, name="chart"),
    path("<int:pk>/add-weapon/", draft.add_weapon, name="add_weapon"),
    path("<int:pk>/remove-weapon/", draft.remove_weapon, name="remove_weapon"),
    path("<int:pk>/discard/", draft.discard, name="discard"),
    path("<int:pk>/save/", draft.save, name="save"),
]
