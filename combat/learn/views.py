from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from combat.learn import illustrations
from combat.learn.charts import charts_by_title
from combat.learn.entries import chapters, entries
from combat.learn.figures import figures
from hulldown.core.access import public
from hulldown.core.rulings import sections


@public
@require_safe
def how_to_play(request: HttpRequest) -> HttpResponse:
    return render(request, "combat/learn/how_to_play.html", {"rule": figures(), **illustrations.every_one()})


@public
@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    charts = charts_by_title()
    rulings = {ruling.key: ruling for section in sections() for ruling in section.rulings}
    filled = {
        entry.key: (entry, [charts[title] for title in entry.charts], [rulings[key] for key in entry.rulings])
        for entry in entries().values()
    }
    shown = [(chapter, [filled[entry.key] for entry in chapter.entries]) for chapter in chapters()]
    return render(request, "combat/learn/rules.html", {"chapters": shown})


@public
@require_safe
@cache_control(private=True, max_age=600)
def terms(request: HttpRequest) -> HttpResponse:
    return render(request, "combat/learn/terms.html", {"entries": entries().values()})
