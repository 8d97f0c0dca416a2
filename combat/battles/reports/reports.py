"""The after-battle report, and each seat's report of every turn."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from combat.battles.players.asker import Asker
from combat.battles.players.views import places_of
from combat.battles.reports import moments
from combat.battles.reports.opening import opening_of
from combat.battles.seats import Sitting, seated
from combat.battles.storage import history, store
from combat.battles.storage.access import battle_to_read
from combat.engine.model.basics import Role
from combat.engine.model.prompts import Line
from combat.engine.player import menus
from combat.engine.player.knowledge import known_to
from combat.engine.player.report import report
from combat.maps import points
from combat.models.battles import Battle
from hulldown.core.access import members_only
from hulldown.core.downloads import attachment

# A report tells what happened, and not what was taken back.
_NOT_REPORTED = ("taken_back", "undo_requested", "undo_declined")


class TurnReport(NamedTuple):
    title: str
    # What happened in each phase in which anything did, as far as the reader knows.
    phases: list[tuple[str, list[Line]]]


def turn_reports(lines: Iterable[Line]) -> list[TurnReport]:
    reports = []
    # A message stays in the log when the turn that it was written in is undone.
    in_order = sorted(lines, key=lambda line: line.turn)
    for turn, of_turn in groupby(in_order, key=lambda line: line.turn):
        told = (line for line in of_turn if line.tone != "heading" or line.kind == "battle_ended")
        phases = [(phase.label, list(each)) for phase, each in groupby(told, key=lambda line: line.phase)]
        reports.append(TurnReport(f"Turn {turn}" if turn else "Before the first turn", phases))
    return reports


def _whole_log(battle: Battle, role: Role) -> list[Line]:
    return [line for _, line in _numbered_log(battle, role)]


def _numbered_log(battle: Battle, role: Role) -> list[tuple[int, Line]]:
    """For the referee, the first line of each step has its number. The others have 0."""
    return [
        (0 if place else passage.step, line)
        for passage in reversed(list(history.passages(battle, role, page=2000)))
        for place, line in enumerate(passage.lines)
        if line.kind not in _NOT_REPORTED
    ]


def _report(
    request: HttpRequest, battle: Battle, sitting: Sitting | None, template: str, **more: object
) -> HttpResponse:
    found = report(known_to(store.position_of(battle).state, "referee"))
    seat, asker = sitting.seat if sitting else None, Asker.of(request, battle, sitting)
    context = {
        "battle": battle,
        "seat": seat,
        "asker": asker,
        "places": places_of(battle),
        "report": found,
        "statuses": menus.STATUSES.items(),
        "moments": moments.with_links(battle, seat, is_referee=asker.is_referee),
    }
    return render(
        request, f"combat/battles/reports/{template}.html", context | opening_of(battle, found, seat) | more
    )


@members_only
@require_safe
@never_cache
def for_member(request: HttpRequest, pk: int) -> HttpResponse:
    """Only the referee's has the log, which holds private notes."""
    battle = battle_to_read(request, pk)
    if battle.referee_id != request.user.pk:
        return _report(request, battle, None, "readers_report")
    return _report(
        request,
        battle,
        None,
        "report",
        lines=_numbered_log(battle, "referee") if "log" in request.GET else [],
    )


@members_only
@require_safe
@never_cache
def measure(request: HttpRequest, pk: int) -> HttpResponse:
    setup = store.position_of(battle_to_read(request, pk)).state.setup
    if not setup.map:
        raise Http404("This battle has no map.")
    return points.measure(request, setup.terrain)


@seated
@require_safe
def after_battle(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if not sitting.view.outcome:
        return redirect("maps:reports", sitting.seat.token)
    return _report(request, sitting.battle, sitting, "seat_report")


@seated
@require_safe
def turns(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    reports = turn_reports(_whole_log(sitting.battle, sitting.role))
    context = {"seat": sitting.seat, "view": sitting.view, "who": sitting.title, "reports": reports}
    return render(request, "combat/battles/reports/turns.html", context)


@seated
@require_safe
def download_turns(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    heading = f"{sitting.view.name} - {sitting.title}"
    rows = [heading]
    for turn in turn_reports(_whole_log(sitting.battle, sitting.role)):
        sentences = [f"{phase}: {' '.join(line.text for line in lines)}" for phase, lines in turn.phases]
        rows += ["", turn.title, *(sentences or ["Nothing to report."])]
    return attachment("\n".join(rows) + "\n", f"{heading}.txt", "text/plain; charset=utf-8")
