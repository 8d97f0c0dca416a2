"""The match-up page: two designs at every range and aspect."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from combat.odds import plots
from combat.odds.duel_form import SIDES, DuelForm
from combat.odds.telling import shot_ratio, volley_figures
from combat.rules.fire import damage
from combat.rules.fire.duel import Duel, volleys
from combat.rules.odds import exact as odds
from combat.rules.odds import matchup
from hulldown.core.access import public
from hulldown.core.links import shareable_url
from hulldown.core.live import live_page


@public
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    form = DuelForm(request)
    return duel_page(request, "matchup", form, lambda duel: _findings(duel, form) | _links(request, form))


def duel_page(
    request: HttpRequest, page: str, form: DuelForm, work_out: Callable[[Duel], dict[str, Any]]
) -> HttpResponse:
    """A live update also carries each side's list of weapons."""
    is_update = request.headers.get("HX-Request")
    links = [f"{side}_design" for side in SIDES]
    if not is_update and any(form.data.get(link) != request.GET.get(link) for link in links):
        # The address carries a private design, which the form has put out of sight.
        return redirect(f"{request.path}?{form.query()}")
    template = f"combat/odds/{page}.html"
    response = live_page(request, form, template, lambda: work_out(form.duel) if form.duel else {}, tab=page)
    if is_update:
        for side in SIDES:
            weapons = form[f"{side}_weapon"]
            response.write(weapons.as_widget(attrs={"class": "select form-select", "hx-swap-oob": "morph"}))
    return response


def _links(request: HttpRequest, form: DuelForm) -> dict[str, Any]:
    here = shareable_url(request, reverse("odds:index"))
    return {
        "share_url": f"{here}?{form.shared_query(with_private=False)}",
        "private": list(dict.fromkeys(form.designs[side].name for side in form.private_sides)),
        "private_url": f"{here}?{form.shared_query(with_private=True)}" if form.private_sides else "",
    }


def _findings(duel: Duel, form: DuelForm) -> dict[str, Any]:
    first, second, _, options, charts = duel
    names = first.profile.name, second.profile.name
    fire = volleys(duel)
    dangers = matchup.danger(first, second, options, charts), matchup.danger(second, first, options, charts)
    turned = odds.duel_odds(duel._replace(first=second, second=first))

    def range_charts(shown: Duel) -> dict[str, str]:
        return {
            name: plots.range_chart(matchup.odds_by_range(shown, second_fires_first=bool(side)), names)
            for side, name in enumerate(names)
        }

    shots = [odds.shot_odds(volley, options) for volley in fire]
    return {
        "duel": duel,
        "names": names,
        "conclusion": matchup.conclusion(names[0], dangers[0], names[1], dangers[1]),
        "orders": {names[0]: odds.exchange_odds(*fire, options), names[1]: turned.turned()},
        "fire": [
            volley_figures(name, volley, house)
            | {"shot": shot, "effects": {damage.EFFECT_LABELS[key]: c for key, c in shot.effects.items()}}
            for name, volley, house, shot in zip(names, fire, form.house_armor, shots, strict=True)
        ],
        "shot_ratio": shot_ratio(*fire),
        "by_aspect": {
            aspect: range_charts(duel._replace(second=second._replace(aspect=aspect)))
            for aspect in matchup.GROUND_ASPECTS
            if matchup.stretches(first, second)
        },
        "dangers": [
            {
                "firer": firer,
                "target": target,
                "plot": plots.danger_plot(danger, options, firer, target),
                "reaches": {aspect: matchup.reach(row) for aspect, row in danger.items()},
            }
            for danger, firer, target in zip(dangers, names, names[::-1], strict=True)
        ],
    }
