from django.urls import include, path

from combat.maps import atlas, hindsight, play, scenarios, seats

_by_seat = [
    path("poll/", seats.poll, name="poll"),
    path("", play.page, name="play"),
    path("parts/", play.parts, name="parts"),
    path("order/", play.order, name="order"),
    path("preview/", play.preview, name="preview_order"),
    path("measure/", play.measure, name="measure_battle"),
    path("reports/", hindsight.reports, name="reports"),
    path("reports/download/", hindsight.download_reports, name="download_reports"),
    path("report/", hindsight.after_battle, name="report"),
    path("replay/", hindsight.replay, name="replay"),
    path("replay/frame/", hindsight.frame, name="frame"),
]

app_name = "maps"
urlpatterns = [
    path("play/<slug:token>/", include(_by_seat)),
    path("", atlas.index, name="index"),
    path("new/", atlas.new, name="new"),
    path("new/preview/", atlas.preview, name="preview"),
    path("import/", atlas.import_map, name="import"),
    path("battles/<int:pk>/", seats.umpire, name="umpire"),
    path("battles/<int:pk>/links/", seats.links, name="links"),
    path("battles/<int:pk>/links/<slug:role>/", seats.change_seat, name="change_seat"),
    path("battles/<int:pk>/objectives/", scenarios.objectives, name="objectives"),
    path("battles/<int:pk>/measure/", scenarios.measure, name="measure_draft"),
    path("battles/<int:pk>/keep/", scenarios.keep, name="keep_scenario"),
    path("scenarios/<int:pk>/set-up/", scenarios.set_up, name="set_up_scenario"),
    path("scenarios/<int:pk>/delete/", scenarios.delete, name="delete_scenario"),
    path("<slug:key>/", atlas.show, name="map"),
    path("<slug:key>/save/", atlas.save, name="save"),
    path("<slug:key>/measure/", atlas.measure, name="measure"),
    path("<slug:key>/download/", atlas.export, name="export"),
    path("<slug:key>/copy/", atlas.copy, name="copy"),
    path("<slug:key>/share/", atlas.share, name="share"),
    path("<slug:key>/delete/", atlas.delete, name="delete"),
]
