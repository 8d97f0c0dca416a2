"""The values that an order's fields can take, in the game's words. An empty menu does not apply."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from afvdesign.rules.charts.ids import ShellId
from combat.engine import commands
from combat.engine.model.artillery import Battery
from combat.engine.model.basics import ENEMY, SIDES, Order
from combat.engine.model.sheets import MINE_STRIPS, Sheet, sensor_name
from combat.engine.player.subjects import Asker
from combat.engine.queries.batteries import observers_of, shells_carried
from combat.engine.queries.defenses import energy_gun
from combat.rules.artillery.guns import shell_name
from combat.rules.fire.damage import EFFECT_LABELS

Menu = Callable[[Asker, Any], Mapping[Any, str]]

ASPECTS = {"front": "Front", "oblique": "Oblique", "side": "Side", "rear": "Rear", "top": "Top"}
GROUNDS = {"road": "Road", "cross_country": "Country", "rough": "Rough", "mountain": "Mountain"}
ALTITUDES = {"grounded": "Grounded", "noe": "NOE", "high": "Cruising"}
DEFILADES = {"none": "Exposed", "hull": "Hull down", "full": "Full defilade"}
GAITS = {"forward": "Forward", "reverse": "Reverse", "side_vector": "Side-vector"}
POP_UPS = {"none": "No pop-up", "up": "Pop up", "up_and_down": "Pop up and drop"}
HEADINGS = {
    0: "Ahead",
    45: "45° right",
    90: "90° right",
    135: "135° right",
    180: "Astern",
    225: "135° left",
    270: "90° left",
    315: "45° left",
}
HATCHES = {False: "Open", True: "Buttoned up"}
YES_NO = {False: "No", True: "Yes"}
ON_OFF = {True: "On", False: "Off"}
STATUSES = {
    "active": "In action",
    "knocked_out": "Knocked out",
    "destroyed": "Destroyed",
    "withdrawn": "Withdrawn",
    "surrendered": "Surrendered",
    "waiting": "Not yet arrived",
}
MORALES = {each: each.title() for each in ("steady", "broken", "pinned", "withdrawing", "surrendered")}
MASSED_FIRE = {"ask": "Ask me", "best": "At as many as suits", "all": "At every shell", "hold": "Hold fire"}
LASER_DUTIES = {"any": "Shells and missiles", "shells": "Shells", "missiles": "Missiles", "hold": "Hold fire"}


class StandingOrder(NamedTuple):
    label: str
    choices: Mapping[Any, str]
    # Whether a unit with this sheet has any use for it.
    fitted: Callable[[Sheet], object] = lambda sheet: True


_ASK = {"ask": "Ask me"}
STANDING_ORDERS = {
    "return_fire": StandingOrder("When fired at", {True: "Return fire", False: "Hold fire"}),
    "split_reply": StandingOrder(
        "Split return fire when it has first fire",
        {"no": "No", "yes": "Yes", **_ASK},
        lambda sheet: sheet.profile.computer > 1,
    ),
    "fire_on_at_disabled": StandingOrder(
        "At a disabled target", {"no": "Cease fire", "yes": "Fire on", **_ASK}
    ),
    "gear_to_hit": StandingOrder("Gear that its light hits destroy", {"best": "The best", **_ASK}),
    "mine_strips": StandingOrder(
        "Mine strips against each attack",
        {0: "None", 1: "One", 2: "Two", 3: "Three", 99: "All that are left", "ask": "Ask me"},
        lambda sheet: sheet.load(MINE_STRIPS),
    ),
    "aerosol": StandingOrder(
        "Aerosol",
        {"against_lasers": "When a laser aims at it", "never": "Never", **_ASK},
        lambda sheet: sheet.profile.aerosol != "none",
    ),
    "active_ir": StandingOrder(
        "Active IR", {True: "On", False: "Passive only"}, lambda sheet: "active_ir" in sheet.profile.sensors
    ),
    "jamming": StandingOrder("Jammer", ON_OFF, lambda sheet: sheet.profile.jammer),
    "scrubbing": StandingOrder(
        "Autocannon scrubbing", ON_OFF, lambda sheet: any(each.scrub_bands for each in sheet.profile.weapons)
    ),
}


def _always(values: Mapping[Any, str]) -> Menu:
    return lambda asker, order: values


def _for(fitted: Callable[[Sheet], object], values: Mapping[Any, str]) -> Menu:
    """If any of the order's units is so fitted."""
    return lambda asker, order: values if any(map(fitted, asker.sheets(order.units))) else {}


def _at_the_table(values: Mapping[Any, str]) -> Menu:
    return lambda asker, order: {} if asker.known.setup.map else values


def _named(asker: Asker, items: Iterable[str]) -> dict[str, str]:
    return {item: asker.known.setup.name_of[item] for item in items}


def _with_ranges(asker: Asker, ranges: Mapping[str, int]) -> dict[str, str]:
    return {unit: f"{name}, {ranges[unit]:,} m" for unit, name in _named(asker, ranges).items()}


def _own_sides(asker: Asker, order: Order) -> dict[str, str]:
    return {side: asker.known.setup.side_name(side) for side in asker.sides}


def _either_side(asker: Asker, order: Order) -> dict[str | None, str]:
    return {None: "Neither", **{side: asker.known.setup.side_name(side) for side in SIDES}}


def _gaits(asker: Asker, order: commands.Move) -> dict[str, str]:
    hovers = any(sheet.hovers for sheet in asker.sheets(order.units))
    return {gait: label for gait, label in GAITS.items() if hovers or gait != "side_vector"}


def _defilades(asker: Asker, order: commands.Move | commands.Deploy) -> dict[str, str]:
    turreted = any(sheet.profile.turreted for sheet in asker.sheets(order.units))
    return {each: label for each, label in DEFILADES.items() if turreted or each != "hull"}


def _hatches(asker: Asker, order: Order) -> Mapping[Any, str]:
    tracking = asker.known.phase.activity == "track"
    return {} if tracking else _for(lambda sheet: sheet.has_hatches, HATCHES)(asker, order)


def _sighted(asker: Asker, order: commands.Fire) -> dict[str, str]:
    if not asker.has_unit(order.firer):
        return {}
    if order.force and asker.role == "referee":
        return _any_enemy(asker, order.firer)
    return _with_ranges(asker, asker.sighted_by(order.firer))


def _any_enemy(asker: Asker, unit: str) -> dict[str, str]:
    enemies = asker.enemies_of(asker.known.setup.side_of[unit])
    return _with_ranges(asker, asker.nearest_first(unit, enemies))


def _weapons(asker: Asker, order: commands.Fire) -> dict[str, str]:
    return {each.key: each.name for sheet in asker.sheets([order.firer]) for each in sheet.profile.weapons}


def _aspects(asker: Asker, order: Order) -> Mapping[Any, str]:
    return ASPECTS if asker.role == "referee" or not asker.known.setup.map else {}


def _soft_targets(asker: Asker, order: Any) -> dict[str, str]:
    return _with_ranges(asker, asker.soft_targets_of(order.unit)) if asker.has_unit(order.unit) else {}


def _meson_targets(asker: Asker, order: commands.FireMeson) -> dict[str, str]:
    return _any_enemy(asker, order.unit) if asker.has_unit(order.unit) else {}


def _of_battery(menu: Callable[[Asker, Battery], Mapping[Any, str]]) -> Menu:
    def of_own(asker: Asker, order: Any) -> Mapping[Any, str]:
        key = order.mission if isinstance(order, commands.FireForEffect) else order.battery
        battery = asker.known.setup.batteries.get(key)
        return menu(asker, battery) if battery and battery.side in asker.sides else {}

    return of_own


@_of_battery
def _shells(asker: Asker, battery: Battery) -> dict[ShellId, str]:
    return {
        shell: f"{shell_name(shell)} ({left:,})"
        for shell, left in shells_carried(asker.known, battery).items()
    }


@_of_battery
def _enemies(asker: Asker, battery: Battery) -> dict[str, str]:
    return _named(asker, asker.enemies_of(battery.side))


@_of_battery
def _observers(asker: Asker, battery: Battery) -> dict[str, str]:
    return _named(asker, (each.unit for each in observers_of(asker.known.setup, battery.id)))


@_of_battery
def _heard(asker: Asker, battery: Battery) -> dict[str, str]:
    return {key: asker.known.battery_name(key, asker.role) for key in asker.heard_by(battery.side)}


def _defense(fitted: Callable[[Sheet], object], values: Mapping[Any, str]) -> Menu:
    return lambda asker, order: (
        values if any(map(fitted, asker.sheets(asker.known.setup.forces[order.side]))) else {}
    )


def _platoons(other: str) -> Menu:
    """Those that oppose the one in the order's other field."""

    def opposing(asker: Asker, order: commands.SetRange) -> dict[str, str]:
        setup = asker.known.setup
        side = setup.side_of.get(getattr(order, other))
        return _named(asker, (setup.unit[unit].platoon for unit in setup.forces[ENEMY[side]])) if side else {}

    return opposing


def _fittings(listed: Callable[[Sheet], Mapping[str, str]]) -> Menu:
    """Those that all of the order's units have."""

    def shared(asker: Asker, order: commands.OverrideUnit) -> dict[str, str]:
        menus = [listed(sheet) for sheet in asker.sheets(order.units)]
        return {key: name for each in menus[:1] for key, name in each.items() if all(key in m for m in menus)}

    return shared


_TURRET: dict[str, Menu] = {
    "turret": _for(lambda sheet: sheet.has_turret, HEADINGS),
    "pod": _for(lambda sheet: sheet.pod_sensors, HEADINGS),
    "buttoned": _hatches,
}
_MENUS: dict[type[Order], dict[str, Menu]] = {
    commands.Answer: {
        "choice": lambda asker, order: {
            each.key: each.label for each in (asker.prompt.options if asker.prompt else ())
        }
    },
    commands.AnswerUndo: {"agree": _always(YES_NO)},
    commands.EndPhase: {"side": _own_sides},
    commands.RollSighting: {"side": _own_sides},
    commands.Concede: {"side": _own_sides},
    commands.Deploy: {"defilade": _defilades, "buttoned": _hatches},
    commands.Move: {
        "gait": _gaits,
        "ground": _at_the_table(GROUNDS),
        "altitude": _for(lambda sheet: sheet.grav, ALTITUDES),
        "top_speed": _for(lambda sheet: sheet.grav, YES_NO),
        "sprint": _for(lambda sheet: sheet.grav, YES_NO),
        "pop_up": _for(lambda sheet: sheet.hovers, POP_UPS),
        "defilade": _defilades,
        "cover": _at_the_table(YES_NO),
        **_TURRET,
    },
    commands.Traverse: _TURRET,
    commands.Embark: {"carrier": lambda asker, order: _named(asker, asker.carriers_for(order.units))},
    commands.Fire: {"target": _sighted, "weapon": _weapons, "aspect": _aspects, "firer_aspect": _aspects},
    commands.FireSmallArms: {"target": _soft_targets},
    commands.SweepLaser: {"target": _soft_targets},
    commands.FireStrips: {"target": _soft_targets},
    commands.FireMeson: {"target": _meson_targets},
    commands.SetOrders: {key: _for(each.fitted, each.choices) for key, each in STANDING_ORDERS.items()},
    commands.RegisterZone: {"side": _own_sides},
    commands.CallFire: {"shell": _shells, "target": _enemies, "observer": _observers},
    commands.FireForEffect: {"shell": _shells},
    commands.CounterBattery: {"target": _heard, "shell": _shells},
    commands.SetDefense: {
        "side": _own_sides,
        "massed": _defense(energy_gun, MASSED_FIRE),
        "lasers": _defense(lambda sheet: sheet.point_defense, LASER_DUTIES),
    },
    commands.SetRange: {
        "first": _platoons("second"),
        "second": _platoons("first"),
        "first_aspect": _always(ASPECTS),
        "second_aspect": _always(ASPECTS),
        "blocked": _always(YES_NO),
        "smoke": _always(YES_NO),
    },
    commands.SetConditions: dict.fromkeys(("night", "poor_weather", "everyone_sees"), _always(YES_NO)),
    commands.HoldObjective: {
        "objective": lambda asker, order: dict(enumerate(each.name for each in asker.known.setup.objectives)),
        "side": _either_side,
    },
    commands.EndBattle: {"winner": _either_side},
    commands.OverrideUnit: {
        "status": _always(STATUSES),
        "lose_weapon": _fittings(lambda sheet: sheet.weapon_names),
        "lose_sensor": _fittings(lambda sheet: {each: sensor_name(each) for each in sheet.profile.sensors}),
        "store": _fittings(lambda sheet: {store.key: store.name for store in sheet.stores}),
    },
    commands.OverrideFormation: {"morale": _always(MORALES)},
    commands.Inflict: {"aspect": _always(ASPECTS), "effect": _always(EFFECT_LABELS)},
}


def menus_of(order: Order) -> dict[str, Menu]:
    return _MENUS.get(type(order), {})
