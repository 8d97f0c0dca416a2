"""Standing orders, and the referee's power to overrule anything."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from combat.engine.actions import deployment, hits, losses, morale
from combat.engine.actions.play import Play, handles
from combat.engine.actions.sighting import cut_contacts
from combat.engine.commands import (
    HoldObjective,
    Inflict,
    OverrideFormation,
    OverrideUnit,
    SetConditions,
    SetOrders,
)
from combat.engine.dice import REPEATABLE
from combat.engine.events.fire import UnitLost
from combat.engine.events.referee import (
    ConditionsChanged,
    FormationOverridden,
    ObjectiveHeld,
    OrdersChanged,
    UnitOverridden,
)
from combat.engine.model.basics import NO_CHANGE, ROLL_KINDS, Refused
from combat.engine.model.real_dice import why_not_real_dice
from combat.engine.model.setup import StandingOrders
from combat.engine.model.sheets import UNHARMED, Harm, Status, with_spent
from combat.engine.model.state import HALTED, Conditions, UnitState
from combat.engine.model.words import listed
from combat.rules.fire.damage import Strike
from combat.rules.sighting import ROUGH_GOING

_POSTURE = (
    "position",
    "facing",
    "cover",
    "defilade",
    "altitude",
    "pop_up",
    "buttoned",
    "in_smoke",
    "bunched",
)
_HARM = ("immobilized", "speed_halved", "turret_damaged", "crew_killed")
_OF_EACH_PLATOON = ("morale", "failed_rallies", "detached")
_OF_THE_FORMATION = ("rating", "modifier")


def _given(order: Struct, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(order, name)) is not None}


def _in_words(changes: dict[str, Any]) -> str:
    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, tuple):
            return ", ".join(f"{part:g}" for part in value)
        return f"{value:g}" if isinstance(value, float) else str(value).replace("_", " ")

    return "; ".join(f"{name.replace('_', ' ')} {shown(value)}" for name, value in changes.items())


def _differences(order: Struct, names: tuple[str, ...], old: Struct) -> dict[str, Any]:
    return {name: value for name, value in _given(order, names).items() if value != getattr(old, name)}


def _require_a_change(play: Play) -> None:
    if not play.events:
        raise Refused(NO_CHANGE)


@handles(SetOrders)
def set_orders(play: Play, order: SetOrders) -> None:
    for unit in play.units(order.units):
        orders = play.state.units[unit].orders
        if changes := _differences(order, StandingOrders.__struct_fields__, orders):
            play.emit(OrdersChanged(unit, replace(orders, **changes), _in_words(changes)))
    _require_a_change(play)


@handles(SetConditions)
def set_conditions(play: Play, order: SetConditions) -> None:
    play.require_referee("change the conditions")
    changes = _given(order, Conditions.__struct_fields__)
    if order.real_dice is not None:
        if reason := why_not_real_dice(play.setup, order.real_dice):
            raise Refused(reason)
        changes["real_dice"] = tuple(kind for kind in ROLL_KINDS if kind in order.real_dice)
    conditions = replace(play.state.conditions, **changes)
    if conditions != play.state.conditions:
        play.emit(ConditionsChanged(conditions))
    _require_a_change(play)


@handles(OverrideUnit)
def override_unit(play: Play, order: OverrideUnit) -> None:
    play.require_referee("overrule a unit's state")
    if order.position and not (play.setup.map and play.setup.terrain.map.holds(order.position)):
        raise Refused("That place is not on the map.")
    units, before = play.units(order.units), play.state.copy()
    for unit in units:
        was = play.state.units[unit]
        now, words = _overridden(play, unit, order)
        if order.status and order.status != was.status:
            words["status"] = order.status
            if order.status in ("active", "waiting"):
                now = replace(now, status=order.status, harm=_fit_to_fight(play, unit, now.harm))
        if now != was or "status" in words:
            play.emit(UnitOverridden(unit, now, _in_words(words), order.reason))
        if order.status and order.status != now.status:
            _put_out(play, unit, order.status, order.crew_killed)
        elif now.carrier and now.active and not play.state.units[now.carrier].still_to_fight:
            losses.bail_out(play, unit, now.carrier)
        if order.position or not was.on_table:
            deployment.make_room_for(play, unit)
    _require_a_change(play)
    cut_contacts(play, [unit for unit in units if play.state.units[unit].on_table], before)


def _put_out(play: Play, unit: str, status: Status, crew_killed: int | None) -> None:
    """A destroyed unit loses everybody aboard, unless the referee has counted its dead."""
    own = play.state.units[unit]
    if status == "knocked_out":
        losses.knock_out(play, unit, own.harm)
    elif status == "destroyed" and crew_killed is None:
        losses.destroy(play, unit, tech_level=own.harm.killer_tech_level)
    else:
        for rider in play.state.riders_of(unit):
            _put_out(play, rider, status, None)
        play.emit(UnitLost(unit, status, own.harm, calls_for_check=own.active and status == "destroyed"))


def _fit_to_fight(play: Play, unit: str, harm: Harm) -> Harm:
    """A unit put back in action gets a crew and power, and keeps its other damage."""
    killed = harm.crew_killed if harm.crew_killed < play.setup.sheet_of[unit].crew else 0
    return replace(harm, crew_killed=killed, power_lost=False, killer_tech_level=0)


def _overridden(play: Play, unit: str, order: OverrideUnit) -> tuple[UnitState, dict[str, Any]]:
    was, sheet, name = play.state.units[unit], play.setup.sheet_of[unit], play.name(unit)
    words = _differences(order, _POSTURE, was)
    now = replace(was, **words)
    for mount, degrees in _given(order, ("turret", "pod")).items():
        words[mount] = round(degrees / 45) * 45 % 360
        now = replace(now, **{mount: words[mount]})
    if key := order.sighting_modifier:
        values, value = dict(was.sighting_modifiers), order.sighting_value
        values.pop(key, None)
        values |= {} if value is None else {key: value}
        now = replace(now, sighting_modifiers=tuple(sorted(values.items())))
        words[f"sighting modifier ({key})"] = "as on the chart" if value is None else f"{value:+}"
    elif order.sighting_value is not None:
        raise Refused("Say which sighting modifier has that value.")
    travel = _differences(order, ("speed_kph", "in_view_m"), was.travel)
    harm: Harm = UNHARMED if order.repair else was.harm
    damage = _differences(order, _HARM, harm)
    harm = replace(harm, **damage)
    words |= travel | ({"repaired": True} if order.repair else {}) | damage
    if harm.crew_killed > sheet.crew:
        raise Refused(f"{name} has a crew of only {sheet.crew}.")
    if order.lose_weapon and order.lose_weapon not in harm.weapons_lost:
        if order.lose_weapon not in sheet.weapon_names:
            raise Refused(f"{name} has no such weapon.")
        harm = replace(harm, weapons_lost=(*harm.weapons_lost, order.lose_weapon))
        words["loses"] = sheet.weapon_names[order.lose_weapon]
    if order.lose_sensor and order.lose_sensor not in harm.sensors_lost:
        if order.lose_sensor not in sheet.profile.sensors:
            raise Refused(f"{name} has no such sensor.")
        harm = replace(harm, sensors_lost=(*harm.sensors_lost, order.lose_sensor))
        words["loses sensor"] = order.lose_sensor
    spent = was.spent
    if order.left is not None:
        store = next((store for store in sheet.stores if store.key == order.store), None)
        if store is None:
            raise Refused(f"{name} carries only {listed(store.name for store in sheet.stores)}.")
        if order.left > store.load:
            raise Refused(f"{name} has room for only {store.load:,} of {store.name}.")
        spent, words[f"{store.name} left"] = (
            with_spent(spent, store.key, store.load - order.left),
            order.left,
        )
    if damage.get("immobilized"):
        now = replace(now, travel=HALTED, altitude="grounded", pop_up="none")
    if now.position and sheet.grav and (order.position or order.altitude):
        now = replace(now, over_rough=play.setup.terrain.ground(now.position).going in ROUGH_GOING)
    return replace(now, travel=replace(now.travel, **travel), harm=harm, spent=spent), words


@handles(OverrideFormation)
def override_formation(play: Play, order: OverrideFormation) -> None:
    play.require_referee("overrule morale")
    setup, formation = play.setup, order.formation
    if formation not in setup.formation:
        raise Refused("There is no such formation.")
    platoons = dict.fromkeys(setup.unit[unit].platoon for unit in setup.members[formation])
    for each in {formation: None} | platoons:
        was = play.state.formations[each]
        names = _OF_EACH_PLATOON * (each in platoons) + _OF_THE_FORMATION * (each == formation)
        changes = _differences(order, names, was)
        now = replace(was, **changes)
        if "morale" in changes:
            now = replace(now, failed_rallies=order.failed_rallies or 0, written_off=False, must_check=False)
        if order.restore_rating and each == formation and now.rating is not None:
            now, changes["rating"] = replace(now, rating=None), "as the rules give it"
        if changes:
            play.emit(FormationOverridden(each, now, _in_words(changes), order.reason))
    if order.morale == "surrendered":
        for unit in setup.members[formation]:
            losses.leave_field(play, unit, "surrendered")
    if order.check:
        morale.check(play, formation, f"ordered{REPEATABLE}/check")
    _require_a_change(play)


@handles(Inflict)
def inflict(play: Play, order: Inflict) -> None:
    play.require_referee("score a hit directly")
    unit = play.own_unit(order.unit)
    if play.state.units[unit].status not in ("active", "knocked_out"):
        raise Refused(f"{play.name(unit)} is not there to be hit.")
    if order.effect is None and order.penetration is None:
        raise Refused("Give a penetration to roll for, or the result itself.")
    if play.setup.sheet_of[unit].kind == "infantry" and order.effect != "destroyed":
        raise Refused(f"{play.name(unit)} is infantry: enter its casualties instead.")
    strike = hits.strike_at(play, unit, order.aspect, order.penetration or 0)
    if order.effect:
        strike = Strike(strike.penetration, strike.armor, order.effect)
    hit = hits.Hit(unit, order.aspect, strike, f"referee/{unit}/{play.state.units[unit].referee_hits}")
    hits.resolve_hit(play, hit, by_referee=True, die=order.damage_die, note=order.reason)


@handles(HoldObjective)
def hold_objective(play: Play, order: HoldObjective) -> None:
    play.require_referee("say who holds an objective")
    if order.objective >= len(play.setup.objectives):
        raise Refused("There is no such objective.")
    play.emit(ObjectiveHeld(order.objective, order.side))
