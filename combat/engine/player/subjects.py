"""Who is asking for offers, and which of their units and batteries they are asking about."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from combat.engine.model.basics import ENEMY, SIDES, Role, Side
from combat.engine.model.prompts import Prompt
from combat.engine.model.sheets import Sheet, UnitKind
from combat.engine.model.state import State
from combat.engine.queries import engagement, geometry


class Asker(NamedTuple):
    known: State
    role: Role
    prompt: Prompt | None

    @property
    def sides(self) -> list[Side]:
        """Those that it commands."""
        return [side for side in SIDES if self.role in ("referee", side)]

    def commands(self, item: str) -> bool:
        return self.known.setup.side_of.get(item) in self.sides

    def has_unit(self, item: str) -> bool:
        return item in self.known.units and self.commands(item)

    def units(self, ids: Iterable[str]) -> list[str]:
        """Its own among these, with each formation standing for its members."""
        members = self.known.setup.members
        return list(
            dict.fromkeys(u for item in ids if self.commands(item) for u in members.get(item, (item,)))
        )

    def sheets(self, ids: Iterable[str]) -> list[Sheet]:
        return [self.known.setup.sheet_of[unit] for unit in self.units(ids)]

    def enemies_of(self, side: Side) -> list[str]:
        """All that it knows of in the field, if only by a last known position."""
        return self.known.in_field(ENEMY[side])

    def nearest_first(self, unit: str, enemies: Iterable[str]) -> dict[str, int]:
        """With their ranges. Wrecks come last."""
        known = self.known
        ranges = {enemy: geometry.range_m(known, unit, enemy) for enemy in enemies}
        return dict(sorted(ranges.items(), key=lambda pair: (not known.units[pair[0]].active, pair[1])))

    def sighted_by(self, unit: str) -> dict[str, int]:
        known = self.known
        sighted, enemies = (
            engagement.targets_of(known, unit),
            known.setup.forces[ENEMY[known.setup.side_of[unit]]],
        )
        standing = (
            each for each in enemies if each in sighted and engagement.can_be_shot_at(known.units[each])
        )
        return self.nearest_first(unit, standing)

    def soft_targets_of(self, unit: str) -> dict[str, int]:
        """Infantry, guns and soft-skinned vehicles that its side has sighted."""
        known, side = self.known, self.known.setup.side_of[unit]
        seen, sheets = known.seen_by(side), known.setup.sheet_of
        soft = (each for each in self.enemies_of(side) if each in seen and sheets[each].kind != "vehicle")
        return self.nearest_first(known.units[unit].carrier or unit, soft)

    def heard_by(self, side: Side) -> list[str]:
        """The enemy batteries that have fired."""
        return [key for key in self.known.heard if self.known.setup.batteries[key].side != side]

    def carriers_for(self, riders: Iterable[str]) -> list[str]:
        """Their side's vehicles with seats, or with a tow hook if there is a gun among them."""
        known, units = self.known, self.units(riders)
        sheets = known.setup.sheet_of
        tows = any(sheets[unit].kind == "towed_gun" for unit in units)
        return [
            unit
            for unit in (known.in_field(known.setup.side_of[units[0]]) if units else ())
            if sheets[unit].kind in ("vehicle", "soft_skinned") and (tows or sheets[unit].passengers)
        ]


class Subject:
    def __init__(self, asker: Asker, ids: Sequence[str]) -> None:
        self.asker, self.known, self.setup = asker, asker.known, asker.known.setup
        self.ids = tuple(item for item in ids if asker.commands(item))
        self.units = asker.units(ids)
        self.sheets = asker.sheets(ids)
        # The unit, or the formation, if it is the only one.
        self.unit = self.units[0] if len(self.units) == 1 else None
        self.formation = ids[0] if len(self.ids) == len(ids) == 1 and ids[0] in self.setup.formation else None
        self.batteries = [
            battery
            for battery in self.setup.batteries.values()
            if battery.side in asker.sides and (battery.id in ids or set(self.units) & set(battery.units))
        ]

    def of_kind(self, *kinds: UnitKind) -> tuple[str, ...]:
        return tuple(unit for unit in self.units if self.setup.sheet_of[unit].kind in kinds)

    def name(self, item: str) -> str:
        return self.setup.name_of[item]
