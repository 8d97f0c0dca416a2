"""What `hulldown selfplay --artillery` adds to a battle."""

from functools import lru_cache
from random import Random

from msgspec.structs import replace

from afvdesign.rules.charts import Charts
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.starters import Role as Job
from afvdesign.rules.design.starters import starter
from combat.engine.model import troop_sheets as sheets
from combat.engine.model.artillery import ArtillerySetup, Observer, OffTableBattery, Support
from combat.engine.model.basics import SIDES, Side
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.setup import FormationSpec, Setup, UnitSpec
from combat.engine.model.sheets import Sheet
from combat.engine.model.state import State
from combat.engine.queries.batteries import guns_left, shells_carried
from combat.engine.queries.troops import why_no_room
from combat.engine.selfplay.setups import newest_like
from combat.rules.artillery import guns


@lru_cache(maxsize=256)
def _vehicle(job: Job, tech_level: int, charts: Charts) -> Sheet:
    return sheet_from_design(starter(job, tech_level).under(charts))


@lru_cache(maxsize=256)
def _towed(piece: str, tech_level: int, charts: Charts) -> Sheet:
    rocket = piece == "medium_howitzer" and tech_level == 10
    gun = guns.standard_gun(newest_like(piece, charts), tech_level, charts, rocket=rocket)
    load = {shell: 5 for shell in charts.shells if not guns.why_not_shell(gun, tech_level, shell, charts)}
    return sheets.towed_gun(gun, tech_level, load, charts=charts, laser_com=True)


@lru_cache(maxsize=8)
def _meson_carrier(charts: Charts) -> Sheet:
    return sheet_from_design(example("meson-carrier").under(charts))


def equip(setup: Setup, rng: Random) -> Setup:
    formations, units, kept = list(setup.formations), list(setup.units), dict(setup.sheets)
    batteries, observers, charts = [], [], setup.charts

    def platoon(side: Side, name: str, sheet: Sheet, count: int, carrier: str | None = None) -> str:
        key = f"{side}-{name}"
        kept[key] = sheet
        formations.append(FormationSpec(key, f"{side.upper()} {name}", side, rating=rng.randint(5, 10)))
        units.extend(
            UnitSpec(f"{key}{n}", f"{side.upper()} {name} {n}", key, key, carrier=carrier)
            for n in range(1, count + 1)
        )
        return key

    for side in SIDES:
        level = rng.choice((6, 7, 8, 8, 9, 10, 11, 12, 13, 15))
        piece = rng.choice(("medium_howitzer", "medium_howitzer", "heavy_mortar"))
        on_table = platoon(
            side, "guns", rng.choice((_towed(piece, level, charts), _vehicle("artillery", level, charts))), 2
        )
        far = rng.choice((_towed("medium_howitzer", level, charts), _vehicle("artillery", level, charts)))
        batteries.append(OffTableBattery(f"{side}-far", f"{side.upper()} far battery", side, far, 3))
        carrier = rng.choice(
            (
                _vehicle("apc", max(level, 7), charts),
                sheets.soft_skinned("Truck", level, charts=charts, seats=9),
            )
        )
        ride = platoon(side, "carrier", carrier, 1)
        squad = sheets.infantry_unit(
            "Squad", 8, 9, "tac_missile", charts=charts, rounds=3, battle_armor=level > 11
        )
        platoon(side, "riders", squad, 1, f"{ride}1")
        party = platoon(side, "party", sheets.infantry_unit("Party", level, 3, charts=charts), 1)
        eyes = [f"{party}1", setup.forces[side][0]]
        if level >= 11:
            eyes += [platoon(side, "director", _vehicle("director", level, charts), 1) + "1"]
            platoon(side, "energy", replace(_vehicle("tank", level, charts), laser_com=True), 2)
        if level >= 9 and rng.random() < 0.5:
            platoon(side, "laser", _vehicle("point_defense", level, charts), 1)
        if level == 15:
            platoon(side, "meson", _meson_carrier(charts), 1)
        for unit in eyes if level < 13 else eyes[2:] * rng.randint(0, 1):
            observers += [Observer(unit, battery, rng.randint(1, 4)) for battery in (on_table, f"{side}-far")]
    support = {side: Support(ranging_vehicles=rng.choice((0, 2, 2))) for side in SIDES}
    return replace(
        setup,
        sheets=kept,
        formations=tuple(formations),
        units=tuple(units),
        opening_range_m=rng.choice((400, setup.opening_range_m)),
        artillery=ArtillerySetup(tuple(batteries), tuple(observers), (), support),
    )


def check(state: State) -> None:
    """Raise if one of artillery's own invariants is broken."""
    setup = state.setup
    faults = ["a fall of shot waits on a map"] * bool(setup.map and state.falls)
    for battery in setup.batteries.values():
        mission = state.battery(battery.id).mission
        if guns_left(state, battery) < 0 or min(shells_carried(state, battery).values(), default=0) < 0:
            faults.append(f"{battery.name} has less than nothing")
        if mission and mission.doctrine != "ranging" and state.turn > mission.called_turn + 1:
            faults.append(f"the mission of {battery.name} never landed")
    for carrier in {own.carrier for own in state.units.values() if own.carrier and own.active}:
        aboard = state.riders_of(carrier)
        if reason := why_no_room(
            setup.sheet_of[carrier], [(setup.sheet_of[u], state.men_in(u)) for u in aboard]
        ):
            faults.append(f"{setup.name_of[carrier]} {reason}")
    if faults:
        raise AssertionError(faults[0])
