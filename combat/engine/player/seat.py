"""A view as plain dicts and lists, for the programs that play a seat."""

from typing import Any

import msgspec

from afvdesign.rules.charts.file import charts_to_json
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View


def seat_json(view: View, version: int) -> dict[str, Any]:
    shown = {
        "version": version,
        "name": view.name,
        "side": view.role,
        "briefing": view.briefing,
        "side_briefing": view.secret_briefings.get(view.role, ""),
        "turn": view.turn,
        "phase": view.phase,
        "acting": view.acting,
        "options": view.options,
        **({} if view.charts.is_printed else {"rules": charts_to_json(view.charts)}),
        "map": msgspec.Raw(view.terrain.map.to_json()) if view.terrain else None,
        "objectives": [
            {"name": each.name, "position": each.position, "radius_m": each.radius_m}
            for each in view.objectives
        ],
        "units": [_unit(view, unit) for unit in view.units.values()],
        "batteries": [
            {"id": each.id, "name": each.name, "shells": each.shells, "offers": _offers(view, each.id)}
            for each in view.batteries
        ],
        "offers": _offers(view),
        "prompt": view.prompt and msgspec.structs.asdict(view.prompt),
        "outcome": view.outcome and {"winner": view.outcome.winner},
    }
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(shown))
    return plain


def _unit(view: View, unit: UnitView) -> dict[str, Any]:
    return {
        "id": unit.id,
        "side": unit.side,
        "label": unit.label,
        "kind": unit.kind,
        "status": unit.state.status,
        "position": unit.state.position,
        "facing": unit.state.facing,
        "turret": unit.state.turret,
        "age": unit.age,
        "may_move": unit.may_move,
        "may_fire": unit.may_fire,
        "targets": view.targets(unit.id) if unit.may_fire else (),
    }


def _offers(view: View, *ids: str) -> list[dict[str, Any]]:
    return [
        {"kind": offer.kind, "label": offer.label, "reason": offer.reason, "order": offer.order}
        for offer in view.offers(*ids).values()
    ]
