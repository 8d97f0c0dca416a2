"""Units, formations and the phase bar, as a view shows them."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from combat.engine.events.movement import ALTITUDES, DEFILADES, POP_UPS, SCREEN_NAMES, clock_face
from combat.engine.model.basics import ENEMY, TURN, Phase, Point, Role, Side, Value
from combat.engine.model.sheets import Screen, Sheet, Size, Store, UnitKind, spent_of
from combat.engine.model.state import State, UnitState
from combat.engine.queries import geometry, ratings
from combat.engine.queries.batteries import has_artillery_phases
from combat.engine.queries.engagement import Gunsight, worn_profile
from combat.engine.queries.move_plans import speeds_over_ground, usual_speed
from combat.engine.queries.readiness import acting, cannot_move
from combat.rules.morale import Echelon, Morale
from combat.rules.profile import Aspect, Profile
from combat.rules.terrain import Eye, Going

_BAR = tuple(phase for phase in TURN if phase.activity != "track")


class UnitView(Value, frozen=True):
    """A unit's card. For an enemy under hidden movement, `state` holds only what can be seen."""

    id: str
    label: str
    side: Side
    kind: UnitKind
    size: Size
    suspension: str
    state: UnitState
    # None for an enemy whose sheet is closed; the rest is empty for any enemy under hidden movement.
    sheet: Sheet | None = None
    # For a last known position, the turns since it was seen.
    age: int | None = None
    platoon: str | None = None
    morale: Morale | None = None
    # Whether this role can give it such an order now. To move it needs a speed, and to fire a target.
    may_deploy: bool = False
    may_move: bool = False
    may_fire: bool = False

    @property
    def profile(self) -> Profile | None:
        """With only the weapons, rounds, sensors and armor that it has left."""
        return worn_profile(self.sheet, self.state.harm, self.state.spent) if self.sheet else None

    @property
    def eye(self) -> Eye:
        """On a map: where it sees from, and is seen."""
        return geometry.eye(self.state)

    @property
    def speeds(self) -> dict[Going, float]:
        """In kph as it is now, with 0 where it cannot go."""
        return speeds_over_ground(self.sheet, self.state) if self.sheet else {}

    @property
    def damage(self) -> list[str]:
        return self.state.harm.phrases(self.sheet)

    @property
    def stores(self) -> list[tuple[Store, int]]:
        """Each kind of ammunition, with how much is left."""
        stores = self.sheet.stores if self.sheet else ()
        return [(store, store.load - spent_of(self.state.spent, store.key)) for store in stores]

    @property
    def posture(self) -> list[str]:
        own = self.state
        phrases = (
            f"{own.travel.speed_kph} kph" if own.travel.speed_kph else "",
            "in cover" if own.cover else "",
            DEFILADES[own.defilade],
            ALTITUDES[own.altitude],
            POP_UPS[own.pop_up],
            "buttoned up" if own.buttoned else "",
            f"turret {clock_face(own.turret)}" if own.turret else "",
            f"in {SCREEN_NAMES[own.screen]}" if own.screen != "none" else "",
            "in smoke" if own.in_smoke and own.screen == "none" else "",
            "riding" if own.carrier else "",
        )
        return [phrase for phrase in phrases if phrase]


class FormationView(Value, frozen=True):
    id: str
    name: str
    side: Side
    echelon: Echelon
    parent: str | None
    headquarters: bool
    rating: int
    # "Efficiency rating 9, under Company HQ"
    basis: str
    morale: Morale
    detached: bool
    arrives_turn: int
    units: tuple[str, ...]
    modifier: int
    failed_rallies: int


class PhaseView(Value, frozen=True):
    phase: Phase
    label: str
    standing: Literal["done", "current", "skipped", "ahead"]


class CloudView(Value, frozen=True):
    screen: Screen
    position: Point
    radius_m: int
    turns_left: int


class ObjectiveView(Value, frozen=True):
    name: str
    position: Point | None
    radius_m: int
    holder: Side | None


class RangeView(Value, frozen=True):
    """From `first` to `second`. Each aspect is the one that it shows to the other."""

    first: str
    second: str
    metres: int
    first_aspect: Aspect
    second_aspect: Aspect
    blocked: bool
    smoke: bool
    # One of them has moved since it was given or confirmed.
    stale: bool


def own_cards(known: State, side: Side, role: Role, *, waiting: bool) -> Iterator[UnitView]:
    """For a side whose forces this role knows in full."""
    setup, referee = known.setup, role == "referee"
    commands = role in ("referee", side) and not (waiting or known.outcome)
    deploys = commands and known.phase is Phase.DEPLOYMENT and (referee or side not in known.done)
    activity = known.phase.activity if commands and side in acting(known) else ""
    gunsight = Gunsight(known, side)
    for unit in setup.forces[side]:
        own, sheet, spec = known.units[unit], setup.sheet_of[unit], setup.unit[unit]
        yield UnitView(
            unit,
            spec.label,
            side,
            sheet.kind,
            sheet.size,
            sheet.profile.suspension,
            own,
            sheet,
            platoon=spec.platoon,
            morale=known.formations[spec.platoon].morale,
            may_deploy=deploys and own.carrier is None,
            may_move=activity == "move"
            and not cannot_move(known, unit, referee=referee)
            and usual_speed(sheet, own) > 0,
            may_fire=activity == "fire" and any(gunsight.targets(unit)),
        )


def enemy_cards(known: State, side: Side) -> Iterator[UnitView]:
    """Under hidden movement: those that are sighted, and last known positions."""
    setup, seen = known.setup, known.seen_by(ENEMY[side])
    for unit in setup.forces[side]:
        looks, age = known.units[unit], None
        if unit not in seen and (last := known.last_known.get(unit)):
            looks, age = last.state, known.turn - last.turn
        elif not looks.on_table:
            continue
        sheet = setup.sheet_of[unit]
        shape = (sheet.kind, sheet.size, sheet.profile.suspension)
        yield UnitView(
            unit, setup.name_of[unit], side, *shape, looks, sheet if setup.open_sheets else None, age
        )


def formation_cards(state: State, sides: tuple[Side, ...]) -> dict[str, FormationView]:
    setup = state.setup
    return {
        spec.id: FormationView(
            spec.id,
            spec.name,
            spec.side,
            spec.echelon,
            spec.parent,
            spec.headquarters,
            *ratings.rating_of(state, spec.id),
            state.formations[spec.id].morale,
            state.formations[spec.id].detached,
            spec.arrives_turn,
            setup.members[spec.id],
            state.formations[spec.id].modifier,
            state.formations[spec.id].failed_rallies,
        )
        for spec in setup.formations
        if spec.side in sides
    }


def phase_bar(state: State) -> tuple[PhaseView, ...]:
    """The article's seven phases, with deployment, a free round or tracking only while it lasts."""
    return _bar_for(state.phase, state.skipped, has_artillery_phases(state.setup))


@cache
def _bar_for(current: Phase, skipped: tuple[Phase, ...], artillery: bool) -> tuple[PhaseView, ...]:
    bar, passed = [], False
    for phase in Phase:
        if phase is current:
            bar.append(PhaseView(phase, phase.label, "current"))
            passed = True
        elif phase in skipped or (phase.activity == "artillery" and not artillery):
            bar += [PhaseView(phase, phase.label, "skipped")] * (phase in _BAR)
        elif phase in _BAR:
            bar.append(PhaseView(phase, phase.label, "ahead" if passed else "done"))
    return tuple(bar)


def range_card(known: State, first: str, second: str) -> RangeView:
    a, b = geometry.in_side_order(known, first, second)
    kept = geometry.table_range(known, a, b) if a in known.units else known.ranges.of_platoons(a, b)
    aspects = (kept.a_aspect, kept.b_aspect) if a == first else (kept.b_aspect, kept.a_aspect)
    stale = known.ranges.is_stale(kept, a, b)
    return RangeView(first, second, kept.range_m, *aspects, kept.blocked, kept.smoke, stale)
