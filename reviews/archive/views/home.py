from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hulldown.core.access import browsing
from reviews.archive.listing import missing_last
from reviews.archive.search import search_everything
from reviews.archive.survey import REPLIES, rated_games, survey_lines
from reviews.models.archive import Game, GuideEntry, MagazineReview

LONGEST_QUERY = 200
HITS_SHOWN = 60


@browsing
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    lines = survey_lines()
    named = [line for line in rated_games(lines) if line.name]
    reviews = MagazineReview.objects.select_related("game__publisher", "reviewer")
    context = {
        "replies": REPLIES,
        "best": missing_last(named, lambda line: line.rating, descending=True)[:10],
        "leaders": [line for line in lines if line.rank == 1],
        "featured": reviews.filter(featured=True),
        "game_count": Game.objects.count(),
        "line_count": len(lines),
        "review_count": reviews.count(),
        "guide_count": GuideEntry.objects.count(),
    }
    return render(request, "reviews/archive/index.html", context)


@browsing
@require_safe
def search(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()[:LONGEST_QUERY]
    groups = [
        {"heading": heading, "count": len(hits), "hits": hits[:HITS_SHOWN]}
        for heading, hits in search_everything(query, request.user).items()
    ]
    return render(request, "reviews/archive/search.html", {"query": query, "groups": groups})
