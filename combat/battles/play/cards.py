"""The forces: each side's formations in order of command, with a card for each unit."""

from collections.abc import Iterator
from typing import NamedTuple

from django.template.loader import render_to_string
from msgspec.structs import replace

from combat.battles.drawing.pieces import age_in_words
from combat.battles.drawing.silhouettes import Appearance, appearance_of
from combat.engine.model.basics import Side
from combat.engine.player import menus
from combat.engine.player.cards import FormationView, UnitView
from combat.engine.player.view import View
from combat.rules.marks import is_house_name
from hulldown.core.text import counted


class Store(NamedTuple):
    name: str
    left: str
    percent_left: str
    is_empty: bool

    @property
    def wraps(self) -> bool:
        """A long name is cut short, unless that would hide its mark."""
        return is_house_name(self.name)


class Card(NamedTuple):
    """All that a unit's card shows. Whether it may act changes every phase, so the phase bar carries that."""

    id: str
    label: str
    side: Side
    kind: str
    appearance: Appearance
    status: str
    # Its status in words, unless it is in action.
    fate: str
    warnings: str
    posture: str
    stores: tuple[Store, ...]

    @property
    def drawing(self) -> str:
        return self.appearance.silhouette.on_a_card


def rows_of(view: View, side: Side) -> dict[str, UnitView | FormationView]:
    parts: dict[str | None, list[FormationView]] = {}
    for formation in view.formations.values():
        if formation.side == side:
            parts.setdefault(formation.parent, []).append(formation)

    def under(parent: str | None) -> Iterator[UnitView | FormationView]:
        for formation in parts.get(parent, ()):
            yield formation
            if formation.echelon == "platoon":
                yield from (view.units[key] for key in formation.units)
            yield from under(formation.id)

    # An enemy's formations are secret under hidden movement.
    rows = under(None) if parts else (unit for unit in view.units.values() if unit.side == side)
    return {row.id: _at_rest(row) for row in rows}


def _at_rest(row: UnitView | FormationView) -> UnitView | FormationView:
    """Without what it may do, which no card shows, so that a new phase alone changes no row."""
    if isinstance(row, UnitView) and (row.may_deploy or row.may_move or row.may_fire):
        return replace(row, may_deploy=False, may_move=False, may_fire=False)
    return row


def card_of(row: UnitView | FormationView) -> Card | FormationView:
    if isinstance(row, FormationView):
        return row
    status = row.state.status
    fighting = status == "active"
    loaded = [(store, left) for store, left in row.stores if store.load] if fighting else []
    # The first store, and any other that has been used.
    shown = loaded[:1] + [(store, left) for store, left in loaded[1:] if left < store.load]
    warnings = [f"last {age_in_words(row.age)}"] if row.age is not None else []
    return Card(
        row.id,
        row.label,
        row.side,
        kind_of(row),
        appearance_of(row),
        status,
        "" if fighting else menus.STATUSES[status],
        ", ".join(warnings + (row.damage if fighting or status == "knocked_out" else [])),
        ", ".join(row.posture) if fighting else "",
        tuple(
            Store(each.name, f"{left:,}/{each.load:,}", str(100 * left // each.load), not left)
            for each, left in shown
        ),
    )


def draw_card(card: Card | FormationView) -> str:
    partial = "unit" if isinstance(card, Card) else "formation"
    return render_to_string(f"combat/play/cards.html#{partial}", {partial: card})


def kind_of(unit: UnitView) -> str:
    if unit.kind == "infantry" and unit.sheet:
        return f"{unit.sheet.name}, {counted(unit.sheet.crew - unit.state.harm.crew_killed, 'man', 'men')}"
    if unit.kind == "infantry":
        return "Infantry"
    return unit.sheet.name if unit.sheet else f"{unit.size}, {unit.suspension}".replace("_", " ").capitalize()
