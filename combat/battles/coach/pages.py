"""The page that offers the lessons, and starts one."""

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from combat.battles.coach.lessons import LESSONS
from combat.battles.coach.tips import PLAYER
from combat.battles.opponent.pages import begin, over_the_rate
from hulldown.core.access import browsing
from hulldown.core.changes import repeatable


@browsing
@require_http_methods(["GET", "HEAD", "POST"])
@repeatable
def lesson(request: HttpRequest, key: str = "sighting") -> HttpResponseBase:
    if not (chosen := LESSONS.get(key)):
        raise Http404("There is no such lesson.")
    if request.method != "POST":
        return render(request, "combat/coach/lesson.html", {"lesson": chosen, "lessons": LESSONS.values()})
    return over_the_rate(request) or begin(request, chosen.setup(), PLAYER, "recruit", lesson=key)
