from django.urls import path

from reviews.club import import_views, result_views, review_views, survey_views

app_name = "club_reviews"
urlpatterns = [
    path("", review_views.index, name="index"),
    path("write/", review_views.write, name="write"),
    path("write/count/", review_views.count_words, name="count_words"),
    path("<int:pk>/", review_views.review, name="review"),
    path("<int:pk>/edit/", review_views.edit, name="edit"),
    path("<int:pk>/delete/", review_views.delete, name="delete"),
    path("<int:pk>/hide/", review_views.hide, name="hide"),
    path("reviewers/<int:pk>/", review_views.reviewer, name="reviewer"),
    path("games/add/", review_views.add_game, name="add_game"),
    path("games/<slug:slug>/edit/", review_views.edit_game, name="edit_game"),
    path("games/<slug:slug>/delete/", review_views.delete_game, name="delete_game"),
    path("surveys/", survey_views.surveys, name="surveys"),
    path("surveys/new/", survey_views.new_survey, name="new_survey"),
    path("surveys/<int:pk>/", survey_views.ballot, name="ballot"),
    path("surveys/<int:pk>/answer/", survey_views.answer, name="answer"),
    path("surveys/<int:pk>/build/", survey_views.build, name="build"),
    path("surveys/<int:pk>/open/", survey_views.open_survey, name="open_survey"),
    path("surveys/<int:pk>/close/", survey_views.close_survey, name="close_survey"),
    path("surveys/<int:pk>/delete/", survey_views.delete_survey, name="delete_survey"),
    path("surveys/<int:pk>/results/", result_views.results, name="results"),
    path("surveys/<int:pk>/results/1979/", result_views.then_and_now, name="then_and_now"),
    path("surveys/<int:pk>/results/csv/", result_views.export, name="export"),
    path("ratings/", result_views.results, name="imported"),
    path("ratings/1979/", result_views.then_and_now, name="imported_then_and_now"),
    path("ratings/csv/", result_views.export, name="imported_export"),
    path("ratings/import/", import_views.imports, name="imports"),
    path("ratings/import/<int:pk>/", import_views.preview, name="preview"),
    path("ratings/import/<int:pk>/undo/", import_views.undo, name="undo_import"),
]
