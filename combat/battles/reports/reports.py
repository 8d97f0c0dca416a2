"""The after-battle report, and each seat's report of every turn."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from combat.battles.reports import moments
from combat.battles.reports.opening import opening_of
from combat.battles.seats import Sitting, seated
from combat.battles.storage import history, store
from combat.battles.storage.access import started_battle
from combat.engine.model.basics import Role
from combat.engine.model.prompts import Line
from combat.engine.player import menus
from combat.engine.player.knowledge import known_to
from combat.engine.player.report import report
from combat.models.battles import Battle, Seat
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


def _report_context(battle: Battle, seat: Seat | None = None) -> dict[str, object]:
    found = report(known_to(store.position_of(battle).state, "referee"))
    return {"battle": battle, "report": found, "statuses": menus.STATUSES.items()} | opening_of(
        battle, found, seat
    )


@members_only
@require_safe
@never_cache
def referees_report(request: HttpRequest, pk: int) -> HttpResponse:
    battle = started_battle(request, pk)
    lines = _numbered_log(battle, "referee") if "log" in request.GET else []
    return render(
        request,
        "combat/battles/reports/report.html",
        _report_context(battle) | {"lines": lines, "moments": moments.with_links(battle)},
    )


@seated
@require_safe
def after_battle(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if not sitting.view.outcome:
        return redirect("maps:reports", sitting.seat.token)
    context = _report_context(sitting.battle, sitting.seat) | {
        "seat": sitting.seat,
        "moments": moments.with_links(sitting.battle, sitting.seat),
    }
    return render(request, "combat/battles/reports/seat_report.html", context)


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
