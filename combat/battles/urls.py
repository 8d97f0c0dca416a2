from django.urls import path

from combat.battles.coach import pages as coach
from combat.battles.fairness import views as fairness
from combat.battles.illustrated import views as illustrated
from combat.battles.opponent import pages as opponent
from combat.battles.pack import views as pack
from combat.battles.play import views as screen
from combat.battles.players import views as players
from combat.battles.post import your_turn
from combat.battles.reports import files, listing, replay, reports
from combat.battles.setup import new
from combat.battles.setup import views as setup_views

app_name = "battles"
urlpatterns = [
    path("", listing.index, name="index"),
    path("new/", new.new, name="new"),
    path("play/", opponent.play, name="play"),
    path("lessons/", coach.lesson, name="lessons"),
    path("lessons/<slug:key>/", coach.lesson, name="lesson"),
    path("surprise/", opponent.surprise_me, name="surprise"),
    path("try/", opponent.try_design, name="try_design"),
    path("import/", files.import_file, name="import"),
    path("scenarios/<slug:key>/", new.scenario, name="scenario"),
    path("<int:pk>/", screen.referees_page, name="battle"),
    path("<int:pk>/play/", your_turn.own_map, name="own_map"),
    path("<int:pk>/report/", reports.for_member, name="report"),
    path("<int:pk>/report/measure/", reports.measure, name="measure_report"),
    path("<int:pk>/replay/", replay.for_member, name="replay"),
    path("<int:pk>/players/", players.for_member, name="players"),
    path("<int:pk>/report.png", illustrated.for_member, name="illustrated"),
    path("<int:pk>/pack/", pack.of_battle, name="pack"),
    path("scenarios/<slug:key>/pack/", pack.of_ready_scenario, name="scenario_pack"),
    path("<int:pk>/download/", files.export, name="export"),
    path("<int:pk>/again/", new.fight_again, name="fight_again"),
    path("<int:pk>/hand-over/", listing.hand_over, name="hand_over"),
    path("<int:pk>/take-back/", listing.take_back, name="take_back"),
    path("<int:pk>/bin/", listing.move_to_bin, name="bin"),
    path("<int:pk>/setup/", setup_views.setup_page, name="setup"),
    path("<int:pk>/setup/settings/", setup_views.save_settings, name="save_settings"),
    path("<int:pk>/setup/preview/", setup_views.preview, name="preview_units"),
    path("<int:pk>/setup/forces/", setup_views.change_forces, name="change_forces"),
    path("<int:pk>/setup/swap/", setup_views.swap_sides, name="swap_sides"),
    path("<int:pk>/setup/rules/", setup_views.choose_rules, name="choose_rules"),
    path("<int:pk>/setup/measure/", setup_views.measure, name="measure_draft"),
    path("<int:pk>/setup/start/", setup_views.start_battle, name="start"),
    path("<int:pk>/fair/", fairness.fairness, name="fairness"),
    path("<int:pk>/fair/try/", fairness.act, name="try_fairness"),
    path("<int:pk>/fair/progress/", fairness.progress, name="fairness_progress"),
    path("<int:pk>/fair/measure/", fairness.measure, name="measure_ground"),
]
