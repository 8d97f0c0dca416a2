"""All that is settled before a battle: the forces, the ground, the weather and the rules in force."""

from collections import defaultdict
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import DEFAULT_OPTIONS, RulesOptions
from combat.engine.model.artillery import ArtillerySetup, Battery
from combat.engine.model.basics import (
    ROLES,
    SIDES,
    Count,
    Degrees,
    Id,
    Metres,
    Name,
    Point,
    Rating,
    Role,
    RollKind,
    Side,
    Text,
    Value,
)
from combat.engine.model.rule_sets import charts_of
from combat.engine.model.sheets import UNHARMED, Harm, Sheet, Spent
from combat.rules.artillery.guns import Gun
from combat.rules.morale import Echelon
from combat.rules.movement import Defilade
from combat.rules.terrain import Terrain, terrain_of

Mode = Literal["table", "map"]
# In a set piece Side A attacks. A surprised side takes a round of fire before the first turn.
Situation = Literal["set_piece", "firefight", "a_surprised", "b_surprised"]
SITUATIONS: dict[Situation, str] = {
    "set_piece": "Side A attacks, Side B defends",
    "firefight": "Firefight: both sides move on",
    "a_surprised": "Side A is surprised",
    "b_surprised": "Side B is surprised",
}
Turn = Annotated[int, Meta(ge=1, le=10_000)]


class StandingOrders(Value, frozen=True):
    """A unit's standing orders, which answer choices so that play need not stop for them."""

    # Strips to fire against each attack that they can spoil, or "ask".
    mine_strips: Annotated[int, Meta(ge=0, le=99)] | Literal["ask"] = 1
    aerosol: Literal["against_lasers", "never", "ask"] = "against_lasers"
    # Which of the target's fittings this unit's light hits destroy.
    gear_to_hit: Literal["best", "ask"] = "best"
    fire_on_at_disabled: Literal["no", "yes", "ask"] = "no"
    return_fire: bool = True
    # Share its shots among several attackers, when it has first fire against them.
    split_reply: Literal["no", "yes", "ask"] = "no"
    active_ir: bool = True
    jamming: bool = True
    scrubbing: bool = True


STANDARD_ORDERS = StandingOrders()


class FormationSpec(Value, frozen=True):
    """A platoon, which holds units, or a higher formation, which holds other formations."""

    id: Id
    name: Name
    side: Side
    echelon: Echelon = "platoon"
    parent: Id | None = None
    # A platoon's efficiency rating. A higher formation's is worked out from its parts.
    rating: Rating = 7
    # This platoon is its parent's headquarters section.
    headquarters: bool = False
    arrives_turn: Turn = 1
    # For a battalion or brigade: stay in the field past the preservation level.
    fights_on: bool = False


class UnitSpec(Value, frozen=True):
    id: Id
    label: Name
    platoon: Id
    # A key of `Setup.sheets`.
    sheet: Id
    # Where it starts on a map, or how it starts at the table.
    position: Point | None = None
    facing: Degrees | None = None
    cover: bool = False
    defilade: Defilade = "none"
    orders: StandingOrders = STANDARD_ORDERS
    # What it brings from earlier battles, and a name for it that means something outside this one.
    harm: Harm = UNHARMED
    spent: Spent = ()
    reference: Name = ""
    # The vehicle that it starts aboard.
    carrier: Id | None = None
    # The label that was typed, if `label` is a disguise. Only its own side and the referee read this one.
    own_label: Name = ""

    @property
    def undisguised(self) -> "UnitSpec":
        return replace(self, label=self.own_label, own_label="") if self.own_label else self


class Objective(Value, frozen=True):
    """When time runs out, the side that holds more objectives wins."""

    name: Name
    position: Point | None = None
    radius_m: Metres = 250


class Setup(Value, frozen=True, dict=True):
    name: Name
    a_name: Name
    b_name: Name
    sheets: dict[Id, Sheet]
    formations: tuple[FormationSpec, ...]
    units: tuple[UnitSpec, ...]
    # For everybody.
    briefing: Text = ""
    # `BattleMap.to_json()`. Without a map the battle is at the table, where the referee gives the ranges.
    map: str = ""
    # On a map: each side sees only what it has sighted, and the enemy's sheets only if they are open.
    hidden: bool = False
    open_sheets: bool = False
    # Neither side knows what the other has brought, so play goes on as if either might have guns.
    secret_forces: bool = False
    everyone_sees: bool = False
    situation: Situation = "firefight"
    night: bool = False
    poor_weather: bool = False
    opening_range_m: Metres = 1500
    turn_limit: Turn | None = None
    objectives: tuple[Objective, ...] = ()
    options: RulesOptions = DEFAULT_OPTIONS
    # The kinds of roll made with real dice at the start; the app rolls the others.
    real_dice: tuple[RollKind, ...] = ()
    artillery: ArtillerySetup = ArtillerySetup()
    # The attackers, or both sides in a firefight, begin off the table and come on at their own edge.
    move_on: bool = False
    # Secret in every mode: a side reads only its own, and the referee all three.
    side_briefings: dict[Side, Text] = {}
    referee_briefing: Text = ""
    # The whole of its house rules, from `rules_text`, so that no later edit to them reaches it.
    rules: Annotated[str, Meta(max_length=250_000)] = ""

    @cached_property
    def charts(self) -> Charts:
        return charts_of(self.rules)

    @property
    def mode(self) -> Mode:
        return "map" if self.map else "table"

    @property
    def secret_sheets(self) -> bool:
        return self.hidden and not self.open_sheets

    @cached_property
    def has_secrets(self) -> bool:
        """Whether roles can differ in what they know. Fire missions are secret even in an open battle."""
        return self.hidden or bool(self.batteries) or self.artillery != ArtillerySetup()

    @property
    def secret_briefings(self) -> dict[Role, str]:
        """Those that have been written, by whose they are."""
        written = {"referee": self.referee_briefing} | {side: self.side_briefings.get(side) for side in SIDES}
        return {role: text for role in ROLES if (text := written.get(role))}

    def as_briefed(self, role: Role) -> "Setup":
        """Without the briefings that this role may not read."""
        return self._briefed.get(role, self)

    @cached_property
    def _briefed(self) -> dict[Role, "Setup"]:
        """Kept, because each copy indexes itself afresh."""
        return {
            role: replace(
                self,
                side_briefings={side: text for side, text in self.side_briefings.items() if side == role},
                referee_briefing="",
            )
            for role in ROLES
            if role != "referee" and self.secret_briefings
        }

    @property
    def ambusher(self) -> Side | None:
        return "b" if self.situation == "a_surprised" else "a" if self.situation == "b_surprised" else None

    @property
    def defender(self) -> Side | None:
        """The side that begins in position."""
        return "b" if self.situation == "set_piece" else self.ambusher

    def moves_on(self, side: Side) -> bool:
        return self.move_on and self.ambusher is None and side != self.defender

    def side_name(self, side: Side) -> str:
        return self.a_name if side == "a" else self.b_name

    @cached_property
    def terrain(self) -> Terrain:
        """For a battle on a map only."""
        return terrain_of(self.map)

    @cached_property
    def unit(self) -> dict[str, UnitSpec]:
        return {unit.id: unit for unit in self.units}

    @cached_property
    def formation(self) -> dict[str, FormationSpec]:
        return {formation.id: formation for formation in self.formations}

    @cached_property
    def sheet_of(self) -> dict[str, Sheet]:
        return {unit.id: self.sheets[unit.sheet] for unit in self.units}

    @cached_property
    def side_of(self) -> dict[str, Side]:
        """The side of every unit and formation."""
        sides = {formation.id: formation.side for formation in self.formations}
        return sides | {unit.id: sides[unit.platoon] for unit in self.units}

    @cached_property
    def name_of(self) -> dict[str, str]:
        """What every unit and formation is called."""
        return {item.id: item.name for item in self.formations} | {unit.id: unit.label for unit in self.units}

    @cached_property
    def with_own_labels(self) -> "Setup":
        """As the referee reads it, and as it is set up again."""
        if not any(unit.own_label for unit in self.units):
            return self
        return replace(self, units=tuple(unit.undisguised for unit in self.units))

    @cached_property
    def disguises(self) -> dict[str, UnitSpec]:
        """The units that have a label of their own, by the one that the enemy knows."""
        return {unit.label: unit for unit in self.units if unit.own_label}

    @cached_property
    def forces(self) -> dict[Side, tuple[str, ...]]:
        return {
            side: tuple(unit.id for unit in self.units if self.side_of[unit.id] == side) for side in SIDES
        }

    @cached_property
    def parts(self) -> dict[str, tuple[FormationSpec, ...]]:
        """The formations directly under each."""
        parts: dict[str | None, list[FormationSpec]] = defaultdict(list)
        for part in self.formations:
            parts[part.parent].append(part)
        return {whole.id: tuple(parts[whole.id]) for whole in self.formations}

    @cached_property
    def members(self) -> dict[str, tuple[str, ...]]:
        """All the units under each formation."""
        members: dict[str, list[str]] = {formation.id: [] for formation in self.formations}
        for unit in self.units:
            for formation in self.chain(unit.platoon):
                members[formation.id].append(unit.id)
        return {key: tuple(units) for key, units in members.items()}

    @cached_property
    def batteries(self) -> dict[str, Battery]:
        """On the table and off it."""
        platoons: dict[str, dict[tuple[Gun, int], list[str]]] = {}
        for unit in self.units:
            sheet = self.sheets[unit.sheet]
            if sheet.gun:
                kinds = platoons.setdefault(unit.platoon, {})
                kinds.setdefault((sheet.gun, sheet.profile.tech_level), []).append(unit.id)
        found = []
        for platoon, kinds in platoons.items():
            # A platoon with two kinds of piece is two batteries, and the second goes by its first gun.
            for index, ((gun, _), units) in enumerate(kinds.items()):
                key, name = (units[0] if index else platoon), self.name_of[platoon]
                name += f" ({gun.name})" * (len(kinds) > 1)
                found.append(
                    Battery(key, name, self.side_of[key], self.sheet_of[units[0]], gun, tuple(units))
                )
        found += [
            Battery(spec.id, spec.name, spec.side, spec.sheet, spec.sheet.gun, off_table=spec)
            for spec in self.artillery.batteries
            if spec.sheet.gun
        ]
        return {battery.id: battery for battery in found}

    def chain(self, formation_id: str) -> list[FormationSpec]:
        """A formation and those above it, lowest first."""
        chain = [self.formation[formation_id]]
        while parent := chain[-1].parent:
            chain.append(self.formation[parent])
        return chain

    def strength(self, formation_id: str) -> dict[str, Count]:
        """What each unit counts for: one a vehicle, or its men if the formation has any infantry."""
        members = self.members[formation_id]
        by_men = any(self.sheet_of[unit].kind == "infantry" for unit in members)
        return {unit: self.sheet_of[unit].crew if by_men else 1 for unit in members}
