from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from afvdesign.house_rules.choosing import default_charts
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.link import charts_from_token
from combat.learn import illustrations
from combat.learn.addresses import charts_asked_for, rules_url
from combat.learn.charts import charts_by_title
from combat.learn.entries import chapters, entries
from combat.learn.figures import figures
from hulldown.core.access import public
from hulldown.core.files import FileRefused
from hulldown.core.rulings import sections
from hulldown.core.trouble import trouble


@public
@require_safe
def how_to_play(request: HttpRequest) -> HttpResponse:
    return render(
        request,
        "combat/learn/how_to_play.html",
        {"rule": figures(PRINTED), "club_rules": default_charts(request), **illustrations.every_one()},
    )


@public
@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    try:
        charts = charts_asked_for(request)
    except FileRefused as refusal:
        return trouble(request, 400, "This link cannot be opened", str(refusal))
    tables = charts_by_title(charts)
    rulings = {ruling.key: ruling for section in sections() for ruling in section.rulings}
    filled = {
        entry.key: (entry, [tables[title] for title in entry.charts], [rulings[key] for key in entry.rulings])
        for entry in entries(charts).values()
    }
    shown = [(chapter, [filled[entry.key] for entry in chapter.entries]) for chapter in chapters(charts)]
    return render(
        request,
        "combat/learn/rules.html",
        {"chapters": shown, "shown": charts, "club_rules": default_charts(request)},
    )


@public
@require_safe
@cache_control(private=True, max_age=600)
def terms(request: HttpRequest) -> HttpResponse:
    try:
        charts = charts_from_token(request.GET.get("rules", ""))
    except FileRefused as refusal:
        return trouble(request, 400, "This link cannot be opened", str(refusal))
    rules = reverse("learn:rules") if charts == default_charts(request) else rules_url(charts)
    return render(request, "combat/learn/terms.html", {"entries": entries(charts).values(), "rules": rules})
