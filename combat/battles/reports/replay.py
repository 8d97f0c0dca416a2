"""Stepping through a battle on its map."""

from bisect import bisect_right
from functools import lru_cache

import msgspec
from django import forms
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from combat.battles.drawing.key import draw_key
from combat.battles.drawing.pieces import draw_pieces
from combat.battles.drawing.shots import draw_shots
from combat.battles.reports.film import shots_of
from combat.battles.reports.opening import ruler_for
from combat.battles.seats import Sitting, seated, title_of
from combat.battles.storage import history, positions
from combat.battles.storage.access import battle_to_read
from combat.engine.model.basics import ROLES, Role
from combat.engine.model.prompts import Line
from combat.engine.player.view import view
from combat.maps.drawing import board_context
from combat.models.battles import Battle, LogEntry, Seat
from hulldown.core.access import members_only
from hulldown.core.forms import WholeNumberField
from hulldown.core.live import live_reply

_TEMPLATE = "combat/battles/reports/replay.html"


class FrameForm(forms.Form):
    """Each role counts only the steps that it saw, so `step` belongs to the role `counted_by`."""

    seen_by = forms.CharField(required=False, strip=False)
    counted_by = forms.CharField(required=False, strip=False)
    step = WholeNumberField(required=False)


class _Outline(msgspec.Struct):
    """As much of an entry as says whose step it is."""

    jump: bool = False
    pending: msgspec.Raw = msgspec.Raw()
    unseen_by: tuple[Role, ...] = ()


def _viewpoints(sitting: Sitting) -> tuple[Role, ...]:
    """Until the battle is over, everyone but the referee can look back only through their own eyes."""
    return ROLES if sitting.view.outcome or sitting.role == "referee" else (sitting.role,)


@lru_cache(maxsize=8)
def _frames(battle_pk: int, stamp: str, entries: int) -> dict[Role, list[int]]:
    """For each role, the entries that it could tell were made. `stamp` only keys the cache."""
    rows = LogEntry.objects.filter(battle_id=battle_pk, in_effect=True, number__lte=entries)
    frames: dict[Role, list[int]] = {role: [] for role in ROLES}
    for number, data, lines in rows.order_by("number").values_list("number", "data", "lines").iterator(100):
        entry = msgspec.json.decode(data, type=_Outline)
        if entry.jump or entry.pending:
            continue
        for role in set(ROLES).difference(entry.unseen_by):
            # The first release let spectators see steps that they may not, so only their sentences count.
            if role != "spectator" or number == 1 or (lines and history.read_told(lines).lines(role)):
                frames[role].append(number)
    return frames


def address_of(battle: Battle, seat: Seat | None, entry: int) -> str:
    """The step of a finished battle that an entry made, with nothing hidden."""
    step = bisect_right(_frames(battle.pk, battle.stamp, battle.version_referee)["referee"], entry)
    page = reverse("maps:replay", args=[seat.token]) if seat else reverse("battles:replay", args=[battle.pk])
    return f"{page}?seen_by=referee&step={step}"


def _lines(sitting: Sitting, role: Role, number: int, following: int) -> list[Line]:
    """A step's sentences for any role, with only those messages that the seat itself was sent."""
    rows = LogEntry.objects.filter(battle_id=sitting.battle.pk, in_effect=True).exclude(lines="")
    lines: list[Line] = []
    for row in (
        rows.filter(number__gte=number, number__lt=following).order_by("number").only("number", "lines")
    ):
        told = history.read_told(row.lines)
        if row.number == number:
            lines += [line for line in told.lines(role) if line.kind != "noted"]
        lines += [line for line in told.lines(sitting.role) if line.kind == "noted"]
    return lines


def _frame(request: HttpRequest, sitting: Sitting) -> dict[str, object]:
    battle, allowed, form = sitting.battle, _viewpoints(sitting), FrameForm(request.GET)
    form.is_valid()
    asked = form.cleaned_data
    role = next((each for each in allowed if each == (asked.get("seen_by") or sitting.role)), None)
    counted_by = next((each for each in allowed if each == (asked.get("counted_by") or role)), None)
    if role is None or counted_by is None:
        raise PermissionDenied("Other points of view open when the battle is over.")
    frames = _frames(battle.pk, battle.stamp, battle.version_referee)
    counted, own = frames[counted_by] or [1], frames[role] or [1]
    moment = counted[min(max(asked.get("step") or 1, 1), len(counted)) - 1]
    step = max(bisect_right(own, moment), 1)
    number, following = own[step - 1], own[step] if step < len(own) else battle.version_referee + 1
    past = positions.history_of(battle)
    then = view(past.state_after(number), role)
    return {
        "role": role,
        "step": step,
        "steps": len(own),
        "title": f"Turn {then.turn}: {then.title}" if then.turn else then.title,
        "deploying": then.phase.activity == "deployment",
        "pieces": draw_pieces(then),
        "shots": draw_shots(shots_of(past, [past.entry(number)], role)),
        "lines": _lines(sitting, role, number, following),
    }


@seated
@require_safe
def replay(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    return _replay(request, sitting, sitting.seat)


@members_only
@require_safe
@never_cache
def for_member(request: HttpRequest, pk: int) -> HttpResponse:
    """Anybody but the referee reads it as a spectator, and so without the private messages."""
    battle = battle_to_read(request, pk)
    role: Role = "referee" if battle.referee_id == request.user.pk else "spectator"
    return _replay(request, Sitting(Seat(battle=battle, role=role), battle, role), None)


def _replay(request: HttpRequest, sitting: Sitting, seat: Seat | None) -> HttpResponse:
    if not sitting.battle.on_map:
        raise Http404("Only a battle on a map has a replay.")
    frame = _frame(request, sitting)
    context = {"frame": frame}
    if request.headers.get("HX-Request"):
        address = f"{request.path}?seen_by={frame['role']}&step={frame['step']}"
        return live_reply(render_to_string(f"{_TEMPLATE}#frame", context), address=address)
    board = board_context(sitting.map_json, ruler_for(sitting.battle, seat))
    viewpoints = [(role, title_of(role, sitting.view)) for role in _viewpoints(sitting)]
    page = {
        "seat": seat,
        "battle": sitting.battle,
        "view": sitting.view,
        "viewpoints": viewpoints,
        "counters_key": draw_key(),
    }
    return render(request, _TEMPLATE, board | page | context)
