"""Every kind of order that can be offered, each with drafts to try, likeliest first.

Nothing here decides what is legal. A kind that yields nothing does not apply to the subject. A sentence is
the reason to give when there is nothing to aim it at.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from afvdesign.rules.charts.ids import ShellId
from combat.engine import commands
from combat.engine.model.artillery import Battery
from combat.engine.model.basics import ENEMY, Order, Point
from combat.engine.model.sheets import DISCHARGER, MINE_STRIPS
from combat.engine.player.subjects import Subject
from combat.engine.queries import engagement, geometry
from combat.engine.queries.batteries import meson_gun, observers_of, shells_carried
from combat.engine.queries.defenses import energy_gun
from combat.rules import terrain

Drafts = Iterator[Order | str]
_AHEAD_CM = 6


class Listing(NamedTuple):
    kind: str
    label: str
    drafts: Callable[[Subject], Drafts]
    # It is for the battle as a whole, not for chosen units.
    general: bool
    referee: bool
    # Fields that only its giver can fill in, with values to try its drafts by.
    trial: dict[str, Any]


CATALOGUE: list[Listing] = []


def _lists(
    kind: str, label: str, *, general: bool = False, referee: bool = False, **trial: Any
) -> Callable[[Callable[[Subject], Drafts]], None]:
    return lambda drafts: CATALOGUE.append(Listing(kind, label, drafts, general, referee, trial))


# The battle as a whole.


def _lists_as_it_is(order: Order, label: str, *, referee: bool = False) -> None:
    _lists(order.kind, label, general=True, referee=referee)(lambda subject: iter([order]))


_lists_as_it_is(commands.Answer(), "Answer")
_lists_as_it_is(commands.AnswerUndo(agree=False), "Answer the request to undo")
_lists_as_it_is(commands.EndPhase(), "Next phase")
_lists_as_it_is(commands.RollSighting(), "Roll sighting")
_lists_as_it_is(commands.Undo(), "Undo")
_lists_as_it_is(commands.RequestUndo(), "Ask to undo")
_lists_as_it_is(commands.Redo(), "Redo", referee=True)
_lists_as_it_is(commands.Resume(), "Give the remaining orders", referee=True)


@_lists("correct", "Correct", general=True, referee=True)
def _correct(subject: Subject) -> Drafts:
    yield commands.Correct(subject.known.step)


@_lists("report_fall", "Say who is under the fall of shot", general=True, referee=True)
def _report_fall(subject: Subject) -> Drafts:
    if not subject.setup.map:
        yield commands.ReportFall()


@_lists("register_zone", "Preregister a zone", general=True)
def _register_zone(subject: Subject) -> Drafts:
    for side in subject.asker.sides:
        if any(battery.side == side for battery in subject.setup.batteries.values()):
            yield commands.RegisterZone(side, point=_middle(subject))


@_lists("set_defense", "Orders against shells and missiles", general=True)
def _set_defense(subject: Subject) -> Drafts:
    for side in subject.asker.sides:
        sheets = subject.asker.sheets(subject.setup.forces[side])
        if any(sheet.point_defense or energy_gun(sheet) for sheet in sheets):
            yield commands.SetDefense(side)


@_lists("note", "Write a note", general=True, text="Anything")
def _note(subject: Subject) -> Drafts:
    yield commands.Note("")


@_lists("concede", "Concede", general=True)
def _concede(subject: Subject) -> Drafts:
    yield commands.Concede(subject.asker.sides[0])


@_lists("set_range", "Give a range", general=True, referee=True)
def _set_range(subject: Subject) -> Drafts:
    setup = subject.setup
    if not setup.map:
        yield commands.SetRange(
            setup.unit[setup.forces["a"][0]].platoon, setup.unit[setup.forces["b"][0]].platoon
        )


@_lists("confirm_ranges", "The ranges stand", general=True, referee=True)
def _confirm_ranges(subject: Subject) -> Drafts:
    if not subject.setup.map:
        yield commands.ConfirmRanges()


_lists_as_it_is(commands.SetConditions(), "Light, weather and dice", referee=True)


@_lists("hold_objective", "Say who holds an objective", general=True, referee=True)
def _hold_objective(subject: Subject) -> Drafts:
    if subject.setup.objectives:
        yield commands.HoldObjective(0, subject.known.holders.get(0))


_lists_as_it_is(commands.EndBattle(), "End the battle", referee=True)


def _middle(subject: Subject) -> Point | None:
    table = subject.setup.terrain.map if subject.setup.map else None
    return (table.width / 2, table.height / 2) if table else None


# Movement.


@_lists("deploy", "Place")
def _deploy(subject: Subject) -> Drafts:
    if subject.setup.map and subject.units:
        for unit in subject.units:
            yield commands.Deploy(subject.ids, geometry.place(subject.known.units[unit]))
        side = subject.setup.side_of[subject.units[0]]
        for place in terrain.starting_places(subject.setup.terrain, side, 8):
            yield commands.Deploy(subject.ids, place)


@_lists("move", "Move")
def _move(subject: Subject) -> Drafts:
    if subject.units:
        yield commands.Move(subject.ids)
        # Whatever has lost its lift, or its hull-down position, may still be ordered down.
        yield commands.Move(subject.ids, altitude="grounded", defilade="none")


@_lists("traverse", "Turret and hatches")
def _traverse(subject: Subject) -> Drafts:
    hatches = subject.known.phase.activity != "track" and any(sheet.has_hatches for sheet in subject.sheets)
    if hatches or any(sheet.has_turret or sheet.pod_sensors for sheet in subject.sheets):
        yield commands.Traverse(subject.ids)


@_lists("discharge", "Fire smoke or aerosol")
def _discharge(subject: Subject) -> Drafts:
    if any(sheet.load(DISCHARGER) for sheet in subject.sheets):
        yield commands.Discharge(subject.ids)


@_lists("embark", "Board")
def _embark(subject: Subject) -> Drafts:
    if riders := subject.of_kind("infantry", "towed_gun"):
        yield from (commands.Embark(riders, carrier) for carrier in subject.asker.carriers_for(riders))
        yield "There is no vehicle to board."


@_lists("disembark", "Get out")
def _disembark(subject: Subject) -> Drafts:
    """A carrier's offer is for all that it carries."""
    aboard = [
        rider
        for unit in subject.of_kind("vehicle", "soft_skinned")
        for rider in subject.known.riders_of(unit)
    ]
    troops = subject.of_kind("infantry", "towed_gun")
    riding = [unit for unit in troops if subject.known.units[unit].carrier]
    if riders := tuple(dict.fromkeys(riding + aboard)) or troops:
        yield commands.Disembark(riders)


# Fire.


@_lists("fire", "Fire")
def _fire(subject: Subject) -> Drafts:
    if (unit := subject.unit) and subject.sheets[0].profile.weapons:
        if reason := engagement.cannot_attack(subject.known, unit):
            yield f"{subject.name(unit)} {reason}."
            return
        yield from (commands.Fire(unit, target) for target in subject.asker.sighted_by(unit))
        yield f"{subject.name(unit)} has sighted no target."
        if subject.asker.role == "referee":
            unsighted = subject.asker.enemies_of(subject.setup.side_of[unit])
            yield from (commands.Fire(unit, target) for target in unsighted[:1])


@_lists("declare_fire", "Fire together")
def _declare_fire(subject: Subject) -> Drafts:
    """Each at the nearest that it can, sharing the targets out while there are enough."""
    if len(subject.units) < 2 or not any(sheet.profile.weapons for sheet in subject.sheets):
        return
    known, attacks, taken = subject.known, [], set()
    gunsights = {side: engagement.Gunsight(known, side) for side in subject.asker.sides}
    for unit in subject.units:
        legal = subject.asker.nearest_first(unit, gunsights[subject.setup.side_of[unit]].targets(unit))
        standing = [target for target in legal if known.units[target].active] or list(legal)
        if standing:
            target = next((target for target in standing if target not in taken), standing[0])
            attacks.append(commands.Fire(unit, target))
            taken.add(target)
    if attacks:
        yield commands.DeclareFire(tuple(attacks))
    reasons = [engagement.cannot_attack(known, unit) for unit in subject.units]
    yield f"{subject.name(subject.units[0])} {reasons[0]}." if all(reasons) else "None of them has a target."


def _at_soft_targets(subject: Subject, unit: str, order: Callable[[str, str], Order]) -> Drafts:
    yield from (order(unit, target) for target in subject.asker.soft_targets_of(unit))
    yield "No infantry or unarmored target is in sight."


@_lists("fire_small_arms", "Small arms")
def _fire_small_arms(subject: Subject) -> Drafts:
    if subject.unit and subject.of_kind("infantry"):
        yield from _at_soft_targets(subject, subject.unit, commands.FireSmallArms)


@_lists("sweep_laser", "Sweep with the laser")
def _sweep_laser(subject: Subject) -> Drafts:
    if subject.unit and subject.sheets[0].point_defense:
        yield from _at_soft_targets(subject, subject.unit, commands.SweepLaser)


@_lists("fire_strips", "Fire mine strips")
def _fire_strips(subject: Subject) -> Drafts:
    if subject.unit and subject.sheets[0].load(MINE_STRIPS):
        yield from _at_soft_targets(subject, subject.unit, commands.FireStrips)


@_lists("fire_meson", "Fire the meson gun")
def _fire_meson(subject: Subject) -> Drafts:
    if (unit := subject.unit) and meson_gun(subject.sheets[0]):
        enemies = subject.asker.nearest_first(unit, subject.asker.enemies_of(subject.setup.side_of[unit]))
        yield from (commands.FireMeson(unit, target) for target in enemies)
        if subject.setup.map:
            yield from (commands.FireMeson(unit, point=point) for point in _points_seen_by(subject, [unit]))
        yield "There is no enemy to fire at."


@_lists("enter_casualties", "Enter casualties")
def _enter_casualties(subject: Subject) -> Drafts:
    if (unit := subject.unit) and not subject.of_kind("vehicle"):
        if subject.asker.role == "referee" or unit in subject.known.casualties_due:
            yield commands.EnterCasualties(unit)
        yield f"No casualties are due for {subject.name(unit)}."


@_lists("set_orders", "Standing orders")
def _set_orders(subject: Subject) -> Drafts:
    if subject.units:
        yield commands.SetOrders(subject.ids)


# Indirect fire.


def _loaded(subject: Subject, battery: Battery) -> list[ShellId]:
    """With none left, any kind will do to be told so."""
    return [shell for shell, left in shells_carried(subject.known, battery).items() if left] or [
        "high_explosive"
    ]


def _points_seen_by(subject: Subject, units: list[str]) -> Iterator[Point | None]:
    """Some ground to aim at: the middle of the map, and what lies before each of these units."""
    yield _middle(subject)
    for own in (subject.known.units[unit] for unit in units if subject.setup.map):
        for cm in (_AHEAD_CM, 1):
            yield subject.setup.terrain.map.clamp(
                terrain.ahead(geometry.place(own), own.facing + own.turret, cm)
            )


@_lists("call_fire", "Call fire")
def _call_fire(subject: Subject) -> Drafts:
    for battery in subject.batteries:
        observers = [each.unit for each in observers_of(subject.setup, battery.id)]
        seen = subject.known.seen_by(battery.side)
        targets = sorted(subject.asker.enemies_of(battery.side), key=lambda unit: unit not in seen)
        for shell in _loaded(subject, battery):
            yield from (commands.CallFire(battery.id, shell, target) for target in targets)
            for point in _points_seen_by(subject, [*observers, *battery.units[:1]]):
                yield commands.CallFire(battery.id, shell, point=point)


@_lists("adjust_fire", "Adjust")
def _adjust_fire(subject: Subject) -> Drafts:
    yield from (commands.AdjustFire(battery.id) for battery in subject.batteries)


@_lists("fire_for_effect", "Fire for effect")
def _fire_for_effect(subject: Subject) -> Drafts:
    for battery in subject.batteries:
        yield from (
            commands.FireForEffect(battery.id, shell=each) for each in (None, *_loaded(subject, battery))
        )


@_lists("abort_mission", "Call off the mission")
def _abort_mission(subject: Subject) -> Drafts:
    yield from (commands.AbortMission(battery.id) for battery in subject.batteries)


@_lists("counter_battery", "Counter-battery fire")
def _counter_battery(subject: Subject) -> Drafts:
    for battery in subject.batteries:
        for target in subject.asker.heard_by(battery.side):
            yield from (
                commands.CounterBattery(battery.id, target, shell) for shell in _loaded(subject, battery)
            )
        yield "No enemy battery has fired."


# The referee's rulings.


@_lists("override_unit", "Overrule", referee=True)
def _override_unit(subject: Subject) -> Drafts:
    if subject.units:
        yield commands.OverrideUnit(subject.ids)


@_lists("override_formation", "Morale", referee=True)
def _override_formation(subject: Subject) -> Drafts:
    if subject.units:
        yield commands.OverrideFormation(subject.formation or subject.setup.unit[subject.units[0]].platoon)


@_lists("override_contact", "Say who sees whom", referee=True)
def _override_contact(subject: Subject) -> Drafts:
    for unit in subject.units[:1]:
        for enemy in subject.setup.forces[ENEMY[subject.setup.side_of[unit]]]:
            sees = enemy in subject.known.sees.get(unit, ())
            yield commands.OverrideContact(subject.ids, (enemy,), sighted=not sees)


@_lists("inflict", "Score a hit", referee=True, effect="destroyed")
def _inflict(subject: Subject) -> Drafts:
    if subject.unit:
        yield commands.Inflict(subject.unit)


@_lists("orbital_fire", "Fire from orbit", referee=True)
def _orbital_fire(subject: Subject) -> Drafts:
    if subject.unit:
        yield commands.OrbitalFire(subject.unit, needs=8)


@_lists("air_attack", "Attack from the air", referee=True)
def _air_attack(subject: Subject) -> Drafts:
    if subject.unit:
        yield commands.AirAttack(subject.unit, penetration=0)


@_lists("set_top_cover", "Top cover", referee=True)
def _set_top_cover(subject: Subject) -> Drafts:
    if subject.units:
        yield commands.SetTopCover(subject.ids, covered=subject.units[0] not in subject.known.top_cover)
