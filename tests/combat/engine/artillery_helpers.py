"""Side A has a battery off the table, called `far`, and an observer, a1."""

import pytest

from afvdesign.rules.charts import PRINTED
from combat.engine.model.artillery import ArtillerySetup, Observer, OffTableBattery
from combat.engine.model.basics import Refused
from combat.engine.model.forces import Forces
from combat.engine.model.troop_sheets import infantry_unit, towed_gun
from combat.rules.artillery.guns import standard_gun
from tests.combat.engine.helpers import start, table, tank, until


def gun(tech_level, piece="medium_howitzer", rocket=False, load=20, **keys):
    """The medium howitzer has ROF 2, a burst of 9 m and a range of 11,500 m."""
    return towed_gun(
        standard_gun(piece, tech_level, PRINTED, rocket=rocket),
        tech_level,
        dict.fromkeys(PRINTED.shells, load),
        charts=PRINTED,
        **keys,
    )


def squad(men=9, weapon=None, tech_level=8, **keys):
    return infantry_unit("Squad", tech_level, men, weapon, charts=PRINTED, **keys)


def thin():
    """Side armor 2, so that HE adds 2 to the effect roll."""
    return tank(armor=4)


def add(forces, side, name, units, **fields):
    """A platoon. Each of `units` is a sheet, or a sheet with its place."""
    platoon = forces.formation(side, name, **fields)
    for number, entry in enumerate(units, start=1):
        sheet, place = entry if isinstance(entry, tuple) else (entry, None)
        forces.unit(platoon, sheet, f"{name} {number}", position=place)
    return platoon


def shoot(
    tech_level,
    blues=None,
    *,
    rolls=None,
    ground=None,
    sheet=None,
    guns=2,
    skill=2,
    observer=None,
    observed=True,
    more=None,
    artillery=None,
    phase="a_artillery",
    **fields,
):
    """Turn 1, Side A's artillery phase. With `ground` it is on a map, where the line of fire runs north."""
    forces = Forces()
    on_map = ground is not None
    add(forces, "a", "Eye", [(observer or squad(2), (50, 60) if on_map else None)])
    add(forces, "b", "Blue", blues or [(thin(), (50, 40) if on_map else None)])
    if more:
        more(forces)
    extra = dict(artillery or {})
    batteries = (
        OffTableBattery("far", "Far", "a", sheet or gun(tech_level), guns),
        *extra.pop("batteries", ()),
    )
    observers = (Observer("a1", "far", skill),) * observed + extra.pop("observers", ())
    if on_map:
        fields["map"] = table(*ground)
    return until(
        start(forces, rolls, artillery=ArtillerySetup(batteries, observers, **extra), **fields), phase
    )


def next_turn(battle):
    return until(battle, "a_artillery", battle.state.turn + 1)


def refusal(battle, command, by="referee"):
    before = battle.state
    with pytest.raises(Refused) as refused:
        battle.do(command, by)
    assert battle.state is before
    return str(refused.value)


def logged(battle, kind):
    return [event for entry in battle.in_effect() for event in entry.events if event.kind == kind]


def mission(battle, battery="far"):
    return battle.state.batteries[battery].mission


def status(battle, *units):
    return [battle.state.units[unit].status for unit in units]
