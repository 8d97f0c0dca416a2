"""The league table."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from afvdesign.models import Revision, Vehicle
from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.terms import TECH_LEVELS
from afvdesign.rules.charts.units import MCR
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.house import marks_of
from afvdesign.rules.design.link import charts_from_token, rules_token
from combat.odds import plots, waiting
from combat.odds.forms import ASPECT_CHOICES, LabForm, choice_field, range_field
from combat.rules.armory import profile_of, why_too_big
from combat.rules.marks import rules_name
from combat.rules.odds.league import MAX_LEAGUE, play_league
from combat.rules.profile import Aspect
from hulldown.core import jobs
from hulldown.core.access import browsing
from hulldown.core.formats import format_percent
from hulldown.core.models import Job
from hulldown.core.throttle import refusal_if_over

# So small a league is less work than a job would be.
MAX_AT_ONCE = 12
# Above this many designs the heat map's cells are plain figures, or the page would be megabytes of links.
MAX_LINKED = 30
_LEVELS = [(level, f"TL{level}") for level in TECH_LEVELS]


class LeagueForm(LabForm):
    range_m = range_field()
    aspect = choice_field("Each shows its", ASPECT_CHOICES)
    lowest = choice_field("From", _LEVELS)
    highest = choice_field("To", _LEVELS[::-1])
    words = forms.CharField(label="Name, tag or weapon", required=False, max_length=100)
    legal_only = forms.BooleanField(label="Legal designs only", required=False)


@dataclass(frozen=True)
class Standing:
    vehicle: Vehicle
    wins: Fraction
    losses: Fraction
    # Under the league's rules.
    cost: int
    legal: bool
    has_house_price: bool

    @property
    def points_per_mcr(self) -> float:
        return float(100 * self.wins * MCR / max(self.cost, 1))


@browsing
@require_safe
def league(request: HttpRequest) -> HttpResponseBase:
    form = LeagueForm(request, request.GET)
    context: dict[str, Any] = {"form": form, "tab": "league", "limit": MAX_LEAGUE}
    if form.is_valid() and (revisions := _entrants(form)) is not None:
        asked = form.cleaned_data
        terms = {
            "revisions": revisions,
            "range_m": asked["range_m"],
            "aspect": asked["aspect"],
            "options": form.changed_options,
            "rules": rules_token(asked["rules"]),
            "legal_only": asked["legal_only"],
        }
        # The same designs on the same terms are the same league, whoever asks.
        subject = hashlib.sha256(json.dumps(terms).encode()).hexdigest()
        if len(revisions) <= MAX_AT_ONCE:
            context |= _table(form, _play(**terms))
        elif job := waiting.job_about(subject):
            context |= _progress_or_table(form, job)
        elif refusal := refusal_if_over(request, "league", 40):
            return refusal
        elif waiting.is_full():
            form.add_error(None, waiting.TOO_MANY)
        else:
            job = waiting.begin(request, run_league, "Playing a league", subject, **terms)
            context |= _progress_or_table(form, job)
    return render(request, "combat/odds/league.html", context)


def _entrants(form: LeagueForm) -> list[int] | None:
    """The latest revision of each design that matches, or None if there are too many."""
    asked = form.cleaned_data
    levels = sorted([int(asked["lowest"]), int(asked["highest"])])
    visible = Vehicle.objects.visible_to(form.request.user)
    vehicles = visible.matching(asked["words"]).filter(tech_level__range=levels)
    # Under house rules, legality is known only once each design is worked out.
    if asked["legal_only"] and asked["rules"].is_printed:
        vehicles = vehicles.filter(legal=True)
    if (count := vehicles.count()) > MAX_LEAGUE:
        form.add_error(
            None, f"{count:,} designs match, and a league holds {MAX_LEAGUE}. Narrow the TLs or words."
        )
        return None
    latest = Revision.objects.latest_of(vehicles).order_by("vehicle__sort_name", "vehicle_id")
    return list(latest.values_list("pk", flat=True))


@jobs.job(jobs.LONG, run_again=True)
def run_league(running: jobs.Running, subject: str, **terms: Any) -> jobs.Done:
    played = _play(**terms, progress=lambda done, total: running.progress(done, total, "Playing…"))
    return jobs.Done(running.job.back, result=played)


class _Entrant(NamedTuple):
    vehicle_id: int
    design: Design
    cost: int
    legal: bool
    is_reworked: bool = False
    why_left_out: str = ""


def _entrant(revision: Revision, charts: Charts) -> _Entrant:
    """Under the league's one rule set, so that nobody climbs it on rules of their own."""
    design, vehicle = revision.design, revision.vehicle
    as_saved = _Entrant(vehicle.pk, design, vehicle.cost, vehicle.legal)
    if reason := why_too_big(design):
        return as_saved._replace(why_left_out=reason)
    if lacked := design.weapons_not_in(charts):
        return as_saved._replace(why_left_out=f"there is no {lacked[0]} under {rules_name(charts)}")
    if design.charts.same_figures(charts):
        return as_saved
    figures = evaluate(design.under(charts))
    return _Entrant(vehicle.pk, figures.design, figures.cost, figures.legal, is_reworked=True)


def _play(
    revisions: list[int],
    range_m: int,
    aspect: Aspect,
    options: dict[str, Any],
    rules: str = "",
    legal_only: bool = False,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> dict[str, Any]:
    """As JSON, best first. Each cell of `heat` is a place in `chances`, of which there are far fewer."""
    stored = Revision.objects.select_related("vehicle").in_bulk(revisions)
    found = [stored[pk] for pk in revisions if pk in stored]
    charts = charts_from_token(rules)
    entrants = [_entrant(revision, charts) for revision in found]
    entered = [each for each in entrants if not each.why_left_out and (each.legal or not legal_only)]
    profiles = [profile_of(each.design) for each in entered]
    played = play_league(profiles, range_m, aspect, replace(charts.options, **options), charts, progress)
    averages = [(played.average_win(n), played.average_loss(n)) for n in range(len(entered))]
    ranks = played.order([each.cost for each in entered])
    places: dict[int, int] = {}
    heat = [[places.setdefault(played.ways[row][column], len(places)) for column in ranks] for row in ranks]
    return {
        "standings": [(entered[n].vehicle_id, *map(str, averages[n])) for n in ranks],
        "reworked": {str(each.vehicle_id): (each.cost, each.legal) for each in entered if each.is_reworked},
        "house_priced": [
            each.vehicle_id for each in entered if each.design.rules and marks_of(evaluate(each.design)).cost
        ],
        "heat": heat,
        "chances": [
            (plots.shade(ways, played.total), format_percent(Fraction(ways, played.total)).removesuffix("%"))
            for ways in places
        ],
        "left_out": [(each.design.name, each.why_left_out) for each in entrants if each.why_left_out],
    }


def _progress_or_table(form: LeagueForm, job: Job) -> dict[str, Any]:
    return _table(form, job.result) if job.state == Job.State.DONE and job.result else {"job": job}


def _table(form: LeagueForm, played: dict[str, Any]) -> dict[str, Any]:
    vehicles = Vehicle.objects.in_bulk([pk for pk, _, _ in played["standings"]])
    reworked, house_priced = played.get("reworked", {}), set(played.get("house_priced", ()))

    def standing(vehicle: Vehicle, won: str, lost: str) -> Standing:
        cost, legal = reworked.get(str(vehicle.pk), (vehicle.cost, vehicle.legal))
        return Standing(vehicle, Fraction(won), Fraction(lost), cost, legal, vehicle.pk in house_priced)

    standings = [standing(vehicles[pk], won, lost) for pk, won, lost in played["standings"]]
    asked, linked = form.cleaned_data, len(standings) <= MAX_LINKED
    query = {"range_m": asked["range_m"], "first_aspect": asked["aspect"], "second_aspect": asked["aspect"]}
    if form.rules_field.has_choice or reworked:
        query["rules"] = form.data["rules"]
    matchup = f"{reverse('odds:index')}?{urlencode(form.changed_options | query)}"
    # Up to 22,500 cells, so each different one is written once.
    plain = [format_html('<td class="shade-{}">{}</td>', *chance) for chance in played["chances"]]

    def cell(own: Vehicle, other: Vehicle, place: int) -> str:
        if own is other:
            return '<td class="itself">·</td>'
        if not linked:
            return plain[place]
        shade, figure = played["chances"][place]
        address = f"{matchup}&first={own.pk}&second={other.pk}"
        return format_html(
            '<td class="shade-{}"><a href="{}" title="Against {}">{}</a></td>',
            shade,
            address,
            other.name,
            figure,
        )

    ranked = [standing.vehicle for standing in standings]
    return {
        "played": True,
        "rules": rules_name(asked["rules"]) if reworked or not asked["rules"].is_printed else "",
        "reworked": len(reworked),
        "has_house_prices": bool(house_priced),
        "standings": standings,
        "by_value": sorted(standings, key=lambda standing: -standing.points_per_mcr),
        "heat": [
            (own, SafeString("".join(cell(own, *pair) for pair in zip(ranked, places, strict=True))))
            for own, places in zip(ranked, played["heat"], strict=True)
        ],
        "linked": linked,
        "left_out": played["left_out"],
    }
