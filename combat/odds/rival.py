"""The designer's panel: the design in hand against one rival, and the guns that threaten it."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_safe

from afvdesign.library.picker import VehicleField
from afvdesign.rules.design import Design
from afvdesign.rules.design.link import to_token
from combat.models.odds import DesignSearch
from combat.odds import private_designs
from combat.odds.forms import (
    DUEL_OPTIONS,
    DesignLinkField,
    LabForm,
    built_in_id,
    library_is_open,
    range_field,
)
from combat.rules.armory import profile_of, why_too_big
from combat.rules.fire.duel import Duel, Fighter
from combat.rules.odds import exact as odds
from combat.rules.odds import matchup
from combat.rules.odds.footing import all_under
from combat.rules.odds.search.brief import Brief
from combat.rules.odds.search.front import chance_of
from hulldown.core.access import public
from hulldown.core.live import live_reply


class SearchField(forms.UUIDField):
    """The search that a design was opened from, if it is still kept."""

    def clean(self, value: Any) -> DesignSearch | None:
        try:
            return DesignSearch.objects.filter(token=super().clean(value)).first() if value else None
        except forms.ValidationError:
            return None


class RivalForm(LabForm):
    d = DesignLinkField(label="Your design", widget=forms.HiddenInput)
    rival = VehicleField(label="Rival", required=False, empty_label="Choose a rival")
    range_m = range_field()
    search = SearchField(required=False, widget=forms.HiddenInput)
    under_its_design = True

    def clean(self) -> None:
        rival = self.cleaned_data.get("rival")
        for design in (self.cleaned_data.get("d"), rival and rival.design):
            if design and (reason := why_too_big(design)):
                raise forms.ValidationError(f"{design.name}: {reason}.")

    def choose_for_a_start(self) -> None:
        """The rival and range that were chosen before, or else those of the search, or else the example."""
        if "rival" not in self.data:
            if search := self.fields["search"].clean(self.data.get("search")):
                self.data["rival"] = _first_rival(search)
                self.data["range_m"] = str(Brief.model_validate_json(search.brief).range_m)
            else:
                self.data["rival"] = built_in_id(self.request, "m1-abrams")
        try:
            self.fields["rival"].clean(self.data["rival"])
        except forms.ValidationError:
            self.data["rival"] = ""

    @property
    def brief(self) -> Brief | None:
        """The search's, until the user chooses another rival or range."""
        search, rival = self.cleaned_data["search"], self.cleaned_data["rival"]
        if (
            not search
            or not library_is_open(self.request)
            or (rival and str(rival.pk) != _first_rival(search))
        ):
            return None
        brief = Brief.model_validate_json(search.brief)
        return brief if brief.range_m == self.cleaned_data["range_m"] else None


def _first_rival(search: DesignSearch) -> str:
    asked = QueryDict(search.form_query)
    return next((str(asked[name]) for name in sorted(asked) if name.startswith("rival_")), "")


@public
@require_safe
def rival_panel(request: HttpRequest) -> HttpResponse:
    """The whole panel at first. After that its own form asks, and gets only the figures."""
    form, is_update = RivalForm(request, request.GET, auto_id="odds_%s"), "update" in request.GET
    if not is_update:
        form.choose_for_a_start()
    figures = _figures(form) if form.is_valid() else {}
    result = render_to_string("combat/odds/rival.html#result", {"form": form, **figures})
    if is_update:
        return live_reply(result, form)
    return render(request, "combat/odds/rival.html", {"form": form, "result": result})


@public
@require_safe
def from_designer(request: HttpRequest) -> HttpResponse:
    """On to the match-up, without a member's design in hand in the address."""
    query = request.GET.copy()
    try:
        design = DesignLinkField().clean(query.get("first_design"))
    except forms.ValidationError:
        design = None
    if design and request.user.is_authenticated:
        query["first_design"] = private_designs.hold(request, design)
    return redirect(f"{reverse('odds:index')}?{query.urlencode()}")


def _figures(form: RivalForm) -> dict[str, Any]:
    design: Design = form.cleaned_data["d"]
    own, rival, range_m = profile_of(design), form.cleaned_data["rival"], form.cleaned_data["range_m"]
    brief, charts = form.brief, design.charts
    options = brief.options if brief else form.options_under(charts)
    figures = {
        "aspects": matchup.GROUND_ASPECTS,
        "threats": [
            (weapon, weapon.name.replace("/", " / "), reaches)
            for weapon, reaches in matchup.threats(own, options, charts)
        ],
        "rival": rival,
        "brief": brief,
        "searched_chance": brief and chance_of(design, brief),
    }
    if rival is None:
        return figures
    footing = all_under(charts, [rival.design])
    mine, theirs = Fighter(own), Fighter(profile_of(footing.designs[0]))

    def both_orders(shown: Fighter) -> tuple[odds.Odds, odds.Odds]:
        first = odds.duel_odds(Duel(shown, theirs, range_m, options, charts))
        return first, odds.duel_odds(Duel(theirs, shown, range_m, options, charts)).turned()

    to_rival, to_own = (
        matchup.danger(mine, theirs, options, charts),
        matchup.danger(theirs, mine, options, charts),
    )
    query = {"first_design": to_token(design), "second": rival.pk, "range_m": range_m}
    if form.rules_field.has_choice or footing.words:
        query["rules"] = form.rules_field.value_of(charts)
    for key in (option.key for option in DUEL_OPTIONS):
        if getattr(options, key) != getattr(charts.options, key):
            query[key] = getattr(options, key)
    return figures | {
        "footing": footing,
        "names": (design.name, rival.name),
        "rows": {aspect: both_orders(mine._replace(aspect=aspect)) for aspect in matchup.GROUND_ASPECTS},
        "conclusion": matchup.conclusion(design.name, to_rival, rival.name, to_own),
        "matchup_url": f"{reverse('odds:from_designer')}?{urlencode(query)}",
    }
