"""The league table."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from afvdesign.models import Revision, Vehicle
from afvdesign.rules import charts
from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.charts.units import MCR
from combat.odds import plots, waiting
from combat.odds.forms import ASPECT_CHOICES, LabForm, choice_field, range_field
from combat.rules.armory import profile_of, why_too_big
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
_LEVELS = [(level, f"TL{level}") for level in charts.TECH_LEVELS]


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

    @property
    def points_per_mcr(self) -> float:
        return float(100 * self.wins * MCR / self.vehicle.cost)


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
    if asked["legal_only"]:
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


def _play(
    revisions: list[int],
    range_m: int,
    aspect: Aspect,
    options: dict[str, Any],
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> dict[str, Any]:
    """As JSON, best first. Each cell of `heat` is a place in `chances`, of which there are far fewer."""
    stored = Revision.objects.select_related("vehicle").in_bulk(revisions)
    found = [stored[pk] for pk in revisions if pk in stored]
    entered = [revision for revision in found if not why_too_big(revision.design)]
    profiles = [profile_of(revision.design) for revision in entered]
    played = play_league(profiles, range_m, aspect, RulesOptions(**options), progress)
    averages = [(played.average_win(n), played.average_loss(n)) for n in range(len(entered))]
    ranks = sorted(
        range(len(entered)), key=lambda n: (-averages[n][0], averages[n][1], entered[n].vehicle.cost)
    )
    places: dict[int, int] = {}
    heat = [[places.setdefault(played.ways[row][column], len(places)) for column in ranks] for row in ranks]
    return {
        "standings": [(entered[n].vehicle_id, *map(str, averages[n])) for n in ranks],
        "heat": heat,
        "chances": [
            (plots.shade(ways, played.total), format_percent(Fraction(ways, played.total)).removesuffix("%"))
            for ways in places
        ],
        "left_out": [(each.design.name, reason) for each in found if (reason := why_too_big(each.design))],
    }


def _progress_or_table(form: LeagueForm, job: Job) -> dict[str, Any]:
    return _table(form, job.result) if job.state == Job.State.DONE and job.result else {"job": job}


def _table(form: LeagueForm, played: dict[str, Any]) -> dict[str, Any]:
    vehicles = Vehicle.objects.in_bulk([pk for pk, _, _ in played["standings"]])
    standings = [
        Standing(vehicles[pk], Fraction(won), Fraction(lost)) for pk, won, lost in played["standings"]
    ]
    asked, linked = form.cleaned_data, len(standings) <= MAX_LINKED
    query = {"range_m": asked["range_m"], "first_aspect": asked["aspect"], "second_aspect": asked["aspect"]}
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
        "standings": standings,
        "by_value": sorted(standings, key=lambda standing: -standing.points_per_mcr),
        "heat": [
            (own, SafeString("".join(cell(own, *pair) for pair in zip(ranked, places, strict=True))))
            for own, places in zip(ranked, played["heat"], strict=True)
        ],
        "linked": linked,
        "left_out": played["left_out"],
    }
