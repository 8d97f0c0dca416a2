from django.urls import path

from reviews.archive.views import games, home, publishers, reviews, survey

app_name = "archive"
urlpatterns = [
    path("", home.index, name="index"),
    path("search/", home.search, name="search"),
    path("games/", games.game_list, name="games"),
    path("games/<slug:slug>/", games.game_page, name="game"),
    path("publishers/", publishers.publisher_list, name="publishers"),
    path("publishers.csv", publishers.guide_csv, name="guide_csv"),
    path("publishers/<slug:slug>/", publishers.publisher_page, name="publisher"),
    path("magazines/", reviews.review_list, name="reviews"),
    path("magazines.csv", reviews.reviews_csv, name="reviews_csv"),
    path("reviewers/", reviews.reviewer_list, name="reviewers"),
    path("reviewers/<slug:slug>/", reviews.reviewer_page, name="reviewer"),
    path("1979/", survey.all_tables, name="survey"),
    path("1979.csv", survey.survey_csv, name="survey_csv"),
    path("1979/overlooked/", survey.overlooked, name="overlooked"),
    path("1979/publishers/", survey.publishers_compared, name="compared"),
    path("1979/readers/", survey.readers, name="readers"),
    path("1979/readers.csv", survey.readers_csv, name="readers_csv"),
    path("1979/tables/<slug:slug>/", survey.one_table, name="table"),
    path("1979/tables/<slug:slug>/<int:rank>/supply/", survey.supply, name="supply"),
]
