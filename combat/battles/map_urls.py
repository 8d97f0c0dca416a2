"""The addresses under /maps/ that are about battles."""

from django.urls import URLPattern, URLResolver, include, path

from combat.battles import links
from combat.battles.illustrated import views as illustrated
from combat.battles.opponent import pages as opponent
from combat.battles.pack import views as pack
from combat.battles.play import urls as screen
from combat.battles.players import views as players
from combat.battles.post import instructing, limit_page
from combat.battles.reports import film, replay, reports
from combat.battles.setup import scenario_files, scenarios

_by_seat = [
    *screen.urlpatterns,
    path("reports/", reports.turns, name="reports"),
    path("reports/download/", reports.download_turns, name="download_reports"),
    path("report/", reports.after_battle, name="report"),
    path("report.png", illustrated.for_seat, name="illustrated"),
    path("replay/", replay.replay, name="replay"),
    path("players/", players.for_seat, name="players"),
    path("film/", film.film, name="film"),
    path("pack/", pack.of_seat, name="pack"),
    path("unlock/", links.answer_unlock, name="answer_unlock"),
    path("computer/", opponent.own_seat, name="own_seat"),
    path("instructions/", instructing.instructions, name="instructions"),
    path("again/", opponent.again, name="play_again"),
]
_plotting = [*screen.urlpatterns, path("film/", film.film, name="film")]

urlpatterns: list[URLPattern | URLResolver] = [
    path("play/<slug:token>/", include(_by_seat)),
    path("plot/move/<slug:token>/", include((_plotting, "plot_move"))),
    path("plot/artillery/<slug:token>/", include((_plotting, "plot_artillery"))),
    path("battles/<int:pk>/time-limit/", limit_page.time_limit, name="time_limit"),
    path("battles/<int:pk>/", links.referees_view, name="referee"),
    path("battles/<int:pk>/links/", links.links, name="links"),
    path("battles/<int:pk>/links/<slug:role>/", links.change_seat, name="change_seat"),
    path("battles/<int:pk>/computer/<slug:role>/", opponent.referees_choice, name="stand_in"),
    path("battles/<int:pk>/lock/", links.change_lock, name="change_lock"),
    path("invitations/<slug:token>/", links.invitation, name="invitation"),
    path("battles/<int:pk>/keep/", scenarios.keep, name="keep_scenario"),
    path("battles/<int:pk>/scenario/", scenario_files.of_a_battle, name="export_setup"),
    path("scenarios/import/", scenario_files.import_file, name="import_scenario"),
    path("scenarios/ready/<slug:key>/download/", scenario_files.ready, name="export_ready_scenario"),
    path("scenarios/<int:pk>/download/", scenario_files.saved, name="export_scenario"),
    path("scenarios/<int:pk>/set-up/", scenarios.set_up, name="set_up_scenario"),
    path("scenarios/<int:pk>/play/", opponent.play_saved, name="play_scenario"),
    path("scenarios/<int:pk>/pack/", pack.of_saved_scenario, name="scenario_pack"),
    path("scenarios/<int:pk>/delete/", scenarios.delete, name="delete_scenario"),
]
