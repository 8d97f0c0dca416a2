"""What a side has not seen makes no difference to anything that it is shown."""

import re
from collections import Counter
from dataclasses import replace as replace_figures
from random import Random

import pytest
from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from combat.engine.battle import Battle
from combat.engine.commands import (
    AbortMission,
    AnswerUndo,
    CallFire,
    Deploy,
    Discharge,
    EndPhase,
    Fire,
    Move,
    Note,
    RequestUndo,
    SetDefense,
    SetOrders,
    Traverse,
    Undo,
)
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.log import submit as log
from combat.engine.model.artillery import ArtillerySetup, OffTableBattery
from combat.engine.model.basics import ENEMY, Refused
from combat.engine.model.disguise import disguised
from combat.engine.model.forces import Forces
from combat.engine.model.setup import Objective, StandingOrders
from combat.engine.model.state import FormationState, Travel
from combat.engine.player.report import report
from combat.engine.player.view import view
from combat.engine.queries.setup_checks import problems
from combat.engine.scenarios import READY
from combat.engine.selfplay.players import next_order
from combat.engine.selfplay.setups import random_setup
from combat.rules.profile import Armor, Faces
from tests.combat.engine.artillery_helpers import gun, squad
from tests.combat.engine.helpers import box, designed, grav, on_map, table, tank, text, unit, until

WOOD = box("woods", 52, 45, 70, 55)


def attempt(work):
    try:
        return work()
    except Refused as refusal:
        return str(refusal)


def previewed(state, side, command):
    seen = view(state, side)
    preview = {Fire: seen.preview_fire, Move: seen.preview_move}.get(type(command))
    return seen.why_not(command), preview and attempt(lambda: preview(command))


def shown(battle, role):
    own = report(battle.state, (role,)) if role != "spectator" else None
    seen = battle.view(role)
    return seen, list(seen.units), battle.versions[role], battle.lines(role), own


def twin(seed, side, lurkers, with_guns):
    """The same fight west of a mountain wall, with the enemy's `lurkers` east of it, never seen.

    Each lurker is a platoon, and comes anywhere in the set-up's lists.
    """
    forces, rng = Forces(), Random(f"{seed} {len(lurkers)}")
    roll_call = [
        (each, each, tank(armor=40), f"{each} {number}", (20 + 6 * number, y))
        for each, y in (("a", 62), ("b", 38))
        for number in range(3)
    ]
    for number, sheet in enumerate(lurkers):
        name, place = f"Lurker {number}", (80 + 3 * number, 10 if side == "a" else 90)
        roll_call.insert(rng.randint(0, len(roll_call)), (ENEMY[side], name, sheet, name, place))
    platoons = {}
    for each, platoon, sheet, label, place in roll_call:
        if platoon not in platoons:
            platoons[platoon] = forces.formation(each, platoon)
        forces.unit(platoons[platoon], sheet, label, position=place)
    batteries = tuple(OffTableBattery(f"far-{each}", "Far", each, gun(13), 1) for each in "ab" * with_guns)
    ground = table(
        box("mountain", 70, 0, 74, 100, height_m=3000),
        box("water", 66, 0, 70, 100),
        box("woods", 24, 47, 30, 53),
    )
    objectives = (Objective("the middle", (26, 50)),)
    fields = {"objectives": objectives, "artillery": ArtillerySetup(batteries)}
    setup = forces.setup("Twins", map=ground, hidden=True, turn_limit=3, **fields)
    return Battle(disguised(setup, seed), SeededDice(seed))


def lurking(battle):
    return [each.id for each in battle.setup.formations if each.name.startswith("Lurker")]


def secret_order(rng, battle):
    """A lurking battery plots missions, and calls each off before it lands."""
    platoon, seen = rng.choice(lurking(battle)), battle.view()
    for battery in seen.batteries:
        if battery.name.startswith("Lurker") and not seen.offer("call_fire", battery.id).reason:
            return CallFire(battery.id, point=(26, 50))
        if battery.name.startswith("Lurker") and battery.mission and seen.phase.activity == "fire":
            return AbortMission(battery.id)
    x, y = unit(battle, battle.setup.members[platoon][0]).position
    place = (rng.uniform(80, 90), y + rng.uniform(-3, 3))
    orders = (
        Deploy((platoon,), (88, y)),
        Move((platoon,), path=(place,), sprint=rng.random() < 0.5),
        Traverse((platoon,), turret=rng.choice((45, 315))),
        SetOrders((platoon,), jamming=rng.random() < 0.5),
        SetDefense(battle.setup.side_of[platoon], pulses=rng.randint(2, 12)),
        Note(f"Wait at {x}"),
    )
    return rng.choice(orders)


def open_order(rng, battle, by):
    """An order for the forces that both battles have."""
    seen, idle = battle.view(by), lurking(battle)
    for battery in seen.batteries:
        if battery.id not in idle and not seen.offer("call_fire", battery.id).reason and rng.random() < 0.8:
            point = (rng.uniform(18, 34), rng.uniform(36, 64))
            return CallFire(battery.id, rng.choice(("icm", "smoke", "anti_tank_bomblet")), point=point)
    idle += [each for platoon in idle for each in battle.setup.members[platoon]]
    while True:
        order = next_order(rng, seen, by)
        if order.kind != "concede" and not any(f'"{item}"' in codec.dump(order) for item in idle):
            return order


@pytest.mark.parametrize("seed", range(6))
def test_two_battles_that_differ_only_in_what_a_side_has_not_seen_look_the_same_to_it(seed):
    rng, side, with_guns = Random(seed), "ab"[seed % 2], seed >= 2
    enemy = ENEMY[side]
    quiet = twin(str(seed), side, [tank()], with_guns)
    busy = twin(str(seed), side, [grav(), grav(), gun(13), squad()], with_guns)
    own, (platoon, *_) = quiet.setup.forces[side][0], set(lurking(busy)) - set(lurking(quiet))
    (lurker,) = busy.setup.members[platoon]
    probes = (Fire(own, lurker), Move((lurker,)), Move((platoon,)), AbortMission(platoon))
    secrets = Counter()
    while not quiet.state.outcome:
        for _ in range(2):
            secret = secret_order(rng, busy)
            if not isinstance(attempt(lambda secret=secret: busy.do(secret, enemy)), str):
                secrets[secret.kind] += 1
                if (
                    rng.random() < 0.2
                    and secret.kind not in ("abort_mission", "note")
                    and not busy.entries[-1].binds
                ):
                    busy.do(Undo(), enemy)
        by = rng.choice(quiet.view().acting)
        command = open_order(rng, quiet, by)
        if quiet.state.undo_request:
            command, by = AnswerUndo(rng.random() < 0.5), enemy
        elif rng.random() < 0.25:
            command, by = rng.choice((Undo(), Undo(), Undo(), RequestUndo(), *probes)), side
        if by == side:
            assert previewed(quiet.state, side, command) == previewed(busy.state, side, command)
        results = [
            attempt(lambda each=each, c=command, by=by: each.do(c, by) and "done") for each in (quiet, busy)
        ]
        assert results[0] == results[1]
        for role in (side, "spectator"):
            assert shown(quiet, role) == shown(busy, role)
    assert quiet.replay(side) == busy.replay(side)
    assert secrets.total() > 20 and secrets["call_fire"] and "engages" in text(quiet, side)
    assert ("is heard firing" in text(quiet, side)) == with_guns


def test_a_disguise_hides_the_count_in_ids_and_labels():
    plain = READY["combined"].setup(on_map=True, a_name="Red")
    forces = replace(
        plain,
        units=tuple(replace(each, label=f"Red {n}") if n < 4 else each for n, each in enumerate(plain.units)),
    )
    masked = disguised(forces, "seed")
    assert not problems(masked) and not set(masked.name_of) & set(plain.name_of)
    assert all(re.fullmatch(f"(Red|{plain.b_name}) [1-9][0-9]{{2}}", each.label) for each in masked.units)
    assert [each.own_label for each in masked.units[4:]] == [each.label for each in plain.units[4:]]
    assert not set(masked.name_of) & set(disguised(forces, "another seed").name_of)


def scrambled(rng, state, side):
    """The same state, but for everything about the enemy that sighting does not reveal."""
    setup, enemy, seen = state.setup, ENEMY[side], state.seen_by(side)
    sheets, specs, units = dict(setup.sheets), [], dict(state.units)
    known = seen.union(*(state.lost.get(own, ()) for own in setup.forces[side]))
    for spec in setup.units:
        if setup.side_of[spec.id] == enemy:
            sheet, own = setup.sheet_of[spec.id], state.units[spec.id]
            armor = Armor.plain(Faces(*[rng.randrange(90)] * 5))
            figures = replace_figures(
                sheet.profile, armor=armor, painted=True, jammer=True, computer=7, sensors=()
            )
            sheets[f"other-{spec.id}"] = replace(sheet, profile=figures, crew=9, cost=1)
            spec = replace(spec, sheet=f"other-{spec.id}")
            own = replace(
                own, orders=StandingOrders(jamming=False), spent=(), pod=90, buttoned=True, movement_used=0.5
            )
            own = replace(own, harm=replace(own.harm, turret_damaged=True, repair_hours=3))
            own = replace(own, travel=Travel(own.travel.speed_kph, path=((1, 1), (30, rng.randrange(40)))))
            if spec.id not in known:
                own = replace(
                    own, position=(rng.uniform(0, 40), rng.uniform(0, 40)), facing=rng.randrange(360)
                )
            units[spec.id] = own
        specs.append(spec)
    sees = {key: held for key, held in state.sees.items() if setup.side_of[key] == side}
    sees |= {key: frozenset(rng.sample(state.in_field(side), 1)) for key in state.in_field(enemy)}
    shaken = {key: FormationState("broken", 2) for key in state.formations if setup.side_of[key] == enemy}
    other = replace(setup, sheets=sheets, units=tuple(specs))
    return replace(state, attached_setup=other, units=units, sees=sees, formations=state.formations | shaken)


@pytest.mark.parametrize("seed", range(8))
def test_scrambling_the_enemys_secrets_changes_no_view_preview_refusal_or_move(seed):
    rng = Random(seed)
    setup = replace(
        random_setup(rng, "map", PRINTED), hidden=True, open_sheets=False, everyone_sees=False, turn_limit=2
    )
    battle = Battle(setup, SeededDice(str(seed)))
    while not battle.state.outcome:
        asked = battle.view().prompt
        side = asked.side if asked else rng.choice(battle.view().acting)
        command = next_order(rng, battle.view(side), side)
        if battle.state.in_field(side):
            real, other = battle.state, scrambled(rng, battle.state, side)
            assert view(real, side) == view(other, side)
            probe = Fire(rng.choice(setup.forces[side]), rng.choice(setup.forces[ENEMY[side]]))
            for each in (command, probe):
                assert previewed(real, side, each) == previewed(other, side, each)
            if isinstance(command, Move | Traverse | Deploy):

                def outcome(state, command=command, side=side):
                    step = log.submit(state, command, by=side, dice=battle.dice, history=battle)
                    told = [lines.get(side) for lines in step.lines.values()]
                    return view(step.state, side), told, side in step.changed, side in step.entries[0].binds

                assert attempt(lambda real=real: outcome(real)) == attempt(lambda other=other: outcome(other))
        attempt(lambda command=command, side=side: battle.do(command, side))


def test_secret_deployments_do_not_collide_and_each_can_be_undone():
    battle = on_map(reds=(None,), blues=(None,), hidden=True)
    start = unit(battle, "a1").position
    assert battle.do(Deploy(("a1",), (10, 90)), "a").changed == {"referee", "a"}
    assert battle.do(Deploy(("b1",), (10, 10)), "b").changed == {"referee", "b"}
    assert battle.do(Undo(), "a").changed == {"referee", "a"}
    assert (unit(battle, "a1").position, unit(battle, "b1").position) == (start, (10, 10))
    assert "Red" not in text(battle, "b") and "Blue" not in text(battle, "a")
    assert text(battle, "a") == "Deployment.\nUndone by Red: Red 1 deploys at 10, 90."


def test_sighting_shows_the_outside_and_the_sheet_only_if_it_is_open():
    for open_sheets in (False, True):
        battle = until(on_map(hidden=True, open_sheets=open_sheets), "a_move")
        card = battle.view("a").units["b1"]
        assert (card.state.position, card.state.facing, card.suspension) == ((50, 40), 180, "tracks")
        assert (card.sheet is not None, card.morale, list(battle.view("a").formations)) == (
            open_sheets,
            None,
            ["a-1"],
        )


def test_an_enemy_that_slips_out_of_view_leaves_a_last_known_position_that_ages():
    battle = until(on_map(WOOD, red=grav(), hidden=True), "a_move")
    battle.do(Move(("a1",), path=((65, 60),)), "a")
    card = battle.view("b").units["a1"]
    # Past the wood's corner at (52, 55), the line from (50, 40) meets y = 60 at x = 52.67.
    assert card.age == 0 and 52.2 < card.state.position[0] < 52.7 and card.state.travel.speed_kph == 0
    assert "a1" not in battle.view("spectator").units
    assert until(battle, "a_move", 3).view("b").units["a1"].age == 2
    assert "750" not in text(battle, "b") and "750" in text(battle, "a")


def test_no_phase_is_skipped_on_a_secret():
    battle, stops = until(on_map(box("woods", 0, 45, 100, 55), hidden=True), "a_move"), []
    while battle.state.turn == 1:
        stops.append(battle.state.phase)
        battle.do(EndPhase(), battle.view().acting[0])
    assert stops == ["a_move", "b_track", "b_fire", "b_move", "a_track", "a_fire"]


def test_each_side_reads_an_exchange_from_its_own_point_of_view():
    rolls = {"b1/a1/main/1/hit": 12, "effect": 2, "damage": 5}
    battle = until(on_map(blue=tank(computer=1), hidden=True, rolls=rolls, real_dice=("hit",)), "b_fire")
    battle.do(Fire("b1", "a1"), "b")
    red, blue, watcher = (text(battle, role) for role in ("a", "b", "spectator"))
    assert "Main turret damaged" in red and "Mk 1" not in red and "penetration" not in red
    assert "Mk 1 computer" in blue and "damage" not in blue and "armor" not in blue
    assert "Blue 1 fires at Red 1 and hits." in watcher and "needs" not in watcher
    assert "penetration 40 against armor 36" in text(battle)
    assert battle.view("a").step == 0


def test_a_cloud_is_seen_by_all_but_not_who_made_it_and_it_hinders_sighting():
    smoker = designed(discharger={"type": "smoke", "rounds": 1})
    battle = until(on_map(red=smoker, hidden=True, rolls={"b1/a1/sight": 3}), "a_move")
    battle.do(Discharge(("a1",)), "a")
    assert "A cloud of smoke appears at 50, 60." in text(battle, "b") and "Red 1" not in text(battle, "b")
    battle.dice.rolls["b1/a1/sight"] = 5
    assert "a1" not in until(battle, "a_move", 4).view("b").units
    assert battle.view("b").clouds[0].turns_left == 1
    assert "a1" in until(battle, "a_move", 6).view("b").units and not battle.view("b").clouds
