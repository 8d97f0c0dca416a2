"""The computer gives the same orders in two battles that differ only in what it has not seen."""

from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from combat.balance.playout import steps
from combat.computer.levels import LEVELS
from combat.computer.player import advise
from combat.engine.battle import Battle
from combat.engine.commands import EndPhase
from combat.engine.dice import SeededDice
from combat.engine.log.submit import view_with_past
from combat.engine.model.artillery import Mission, Zone
from combat.engine.model.basics import ENEMY
from combat.engine.model.forces import Forces
from combat.engine.model.setup import Objective, UnitSpec
from combat.engine.model.sheets import Harm
from combat.engine.model.state import Travel, UnitState
from combat.engine.queries.readiness import acting
from combat.engine.scenarios.ready import READY
from combat.engine.selfplay import guns_and_troops
from combat.engine.selfplay.setups import random_setup
from tests.combat.engine.artillery_helpers import add, gun, squad
from tests.combat.engine.helpers import box, grav, table, tank


def setup_for(name):
    if name in READY:
        return READY[name].setup(on_map=True, turn_limit=7)
    rng = Random(name)
    return replace(
        guns_and_troops.equip(random_setup(rng, "map", PRINTED), rng), hidden=True, everyone_sees=False
    )


@cache
def moments(name):
    """States from all through a real battle, with every kind of phase among them."""
    rng, by_activity = Random(name), {}
    for state in steps(setup_for(name), name):
        if not state.outcome:
            by_activity.setdefault(state.phase.activity, []).append(state)
    return [state for states in by_activity.values() for state in rng.sample(states, min(len(states), 4))]


def anywhere(state, rng):
    ground = state.setup.terrain.map
    return round(rng.uniform(1, ground.width - 1), 1), round(rng.uniform(1, ground.height - 1), 1)


def out_of_sight(state, side):
    seen = state.seen_by(side)
    return [unit for unit in state.setup.forces[ENEMY[side]] if unit not in seen]


def never_seen(state, side):
    targets = {now.mission.target for now in state.batteries.values() if now.mission}
    targets |= {order.target for order in state.declared}
    return [unit for unit in out_of_sight(state, side) if unit not in {*state.last_known, *targets}]


def move(state, side, rng):
    for unit in out_of_sight(state, side):
        travel = Travel(rng.choice((0, 30)))
        state.change(unit, position=anywhere(state, rng), facing=rng.randrange(360), travel=travel)


def reinforce(state, side, rng):
    like = state.setup.unit[state.setup.forces[ENEMY[side]][0]]
    extra = [UnitSpec(f"extra{n}", f"Extra {n}", like.platoon, like.sheet) for n in range(3)]
    state.attached_setup = replace(state.setup, units=(*extra, *state.setup.units))
    state.units = {spec.id: UnitState(position=anywhere(state, rng)) for spec in extra} | state.units


def remove(state, side, rng):
    """Guns that have been heard, and units that others depend on, are destroyed instead."""
    setup = state.setup
    needed = {own.carrier for own in state.units.values()} | {each.unit for each in setup.artillery.observers}
    for unit in never_seen(state, side):
        if unit in needed or setup.sheet_of[unit].gun:
            state.change(unit, status="destroyed")
        else:
            del state.units[unit]
            state.sees.pop(unit, None)
    state.attached_setup = replace(setup, units=tuple(spec for spec in setup.units if spec.id in state.units))


def re_equip(state, side, rng):
    """With closed sheets, even a vehicle in plain sight keeps its armor, weapons and stores secret."""
    setup, sheets, units = state.setup, dict(state.setup.sheets), []
    unknown = never_seen(state, side)
    for spec in setup.units:
        sheet = setup.sheet_of[spec.id]
        if spec.id in unknown and not sheet.gun:
            sheet = rng.choice((grav(), squad(), tank(armor=90)))
        elif (
            setup.side_of[spec.id] != side
            and sheet.kind == "vehicle"
            and not (setup.open_sheets or sheet.gun)
        ):
            sheet = replace(sheet, profile=tank(armor=3, suspension=sheet.profile.suspension).profile)
            state.change(spec.id, spent=(("main", 1),))
        sheets[f"own-{spec.id}"] = sheet
        units.append(replace(spec, sheet=f"own-{spec.id}"))
    state.attached_setup = replace(setup, sheets=sheets, units=tuple(units))


def change_its_mind(state, side, rng):
    """The enemy's morale, damage, sightings, zones and missions."""
    setup, enemy = state.setup, ENEMY[side]
    for unit in setup.forces[enemy]:
        state.sees[unit] = frozenset(rng.sample(setup.forces[side], rng.randint(0, 2)))
        state.change_formation(setup.unit[unit].platoon, morale=rng.choice(("steady", "broken")))
    for unit in out_of_sight(state, side):
        state.change(unit, harm=Harm(immobilized=True))
    state.zones = (*state.zones, Zone(enemy, "Secret", anywhere(state, rng)))
    for battery in setup.batteries.values():
        if battery.side == enemy:
            mission = Mission(battery.id, "map", "icm", 1, state.turn, point=anywhere(state, rng))
            state.change_battery(battery.id, mission=mission, silenced=rng.random() < 0.5)


CHANGES = (move, reinforce, remove, re_equip, change_its_mind)


def advice_in(state, side, level, seed):
    return advise(view_with_past(state, side, SeededDice(seed), lambda: None), level)


def differences(name, changes):
    rng = Random(name)
    for state in moments(name):
        side, level = rng.choice(acting(state)), rng.choice(("veteran", *LEVELS))
        before = advice_in(state, side, level, "one seed")
        assert before
        for change in changes:
            change(twin := state.copy(), side, rng)
            if advice_in(twin, side, level, "another") != before:
                yield f"{change.__name__}, for {side} in {state.phase} of turn {state.turn}"


@pytest.mark.parametrize("name", ["combined", "river", "guns 1", "guns 2"])
def test_what_it_has_not_seen_changes_none_of_its_orders(name):
    assert list(differences(name, CHANGES)) == []


@pytest.mark.parametrize("change", [move, reinforce, remove, re_equip])
def test_a_view_that_leaked_would_be_caught(change, monkeypatch):
    moments("combined")
    leaky = lambda state, role: replace(state, attached_setup=replace(state.setup, open_sheets=True))  # noqa: E731
    monkeypatch.setattr("combat.engine.player.view.known_to", leaky)
    assert any(differences("combined", [change]))


def orders_against(enemies, seed):
    """Four turns' worth, while the enemy sits behind a belt of woods."""
    forces = Forces()
    add(forces, "a", "Red", [tank(), tank(), squad(), gun(13)])
    add(forces, "b", "Blue", enemies)
    fields = {"hidden": True, "turn_limit": 4, "objectives": (Objective("the farm", (50, 72)),)}
    setup = forces.setup("Test", map=table(box("woods", 0, 22, 100, 32)), **fields)
    battle, given = Battle(setup, SeededDice(seed)), []
    while not battle.state.outcome:
        side = acting(battle.state)[0]
        for order in [each.order for each in advise(battle.view("a"))] if side == "a" else [EndPhase()]:
            battle.do(order, side)
            given.append(order)
    return given


def test_it_plays_the_same_battle_whatever_waits_unseen_and_whatever_the_dice():
    given = orders_against([(tank(), (10, 10))], "one seed")
    assert any(order.kind == "move" for order in given)
    assert given == orders_against([(grav(), (80, 5)), (squad(), (50, 15)), (gun(8), (30, 5))], "another")
