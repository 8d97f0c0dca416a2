"""A battle's exchange and the duel resolver, given the same dice, and the odds that each shows."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from afvdesign.rules.charts import PRINTED
from combat.engine.commands import Discharge, Fire, OverrideUnit, SetOrders
from combat.engine.model.forces import sheet_from_design
from combat.rules.fire.duel import Duel, Fighter, resolve, volleys
from combat.rules.fire.gunnery import shot_order
from combat.rules.odds.exact import duel_odds
from combat.rules.odds.matchup import GROUND_ASPECTS
from combat.rules.profile import Stance
from tests.combat.engine.helpers import events, fight, until
from tests.support.random_duels import RANGES_M, random_design, random_options

SIDES = {"b1": "first", "a1": "second"}


def total(seed, by, shot, kind, lowest, highest):
    return Random(f"{seed} {by} {shot} {kind}").randint(lowest, highest)


def engine_dice(seed):
    def dice(key, count, lowest_face=1):
        *_, shot, kind = key.split("/")
        if kind not in ("scrub", "hit", "effect", "damage", "landing"):
            return count * lowest_face
        return total(
            seed, "first" if "b1/a1" in key else "second", int(shot), kind, count * lowest_face, count * 6
        )

    return dice


def duel_dice(seed, duel):
    order = [by for by, _ in shot_order(*[volley.shots for volley in volleys(duel)])]

    def dice(roll):
        shot = order[: roll.shot + 1].count(roll.by)
        return total(seed, roll.by, shot, roll.kind, min(roll.ways), max(roll.ways))

    return dice


def random_stance(rng, profile):
    grav, hovers = (
        profile.suspension in kinds for kinds in (["anti_gravity"], ["anti_gravity", "air_cushion"])
    )
    altitude = rng.choice(("grounded", "noe", "noe", "high")) if grav else "grounded"
    pop_up = rng.choice(("none", "up", "up_and_down")) if hovers and altitude != "high" else "none"
    return Stance(
        speed_kph=rng.choice((0, 0, 30, 60, 120, 200)),
        altitude=altitude,
        pop_up=pop_up,
        hull_down=profile.turreted and pop_up == "none" and altitude != "high" and rng.random() < 0.3,
        # Flight at nap of the earth is never in view, wherever it ends.
        moved_in_view_m=0 if grav and altitude != "high" else rng.choice((0, 0, 150, 600)),
        aerosol=profile.aerosol if profile.aerosol_rounds and rng.random() < 0.5 else "none",
        mine_strips=rng.randint(0, profile.mine_strips),
        jamming=rng.random() < 0.7,
    )


def take_up(battle, unit, stance):
    battle.do(SetOrders((unit,), mine_strips=stance.mine_strips, aerosol="never", jamming=stance.jamming))
    battle.do(
        OverrideUnit(
            (unit,),
            altitude=stance.altitude,
            pop_up=stance.pop_up,
            defilade="hull" if stance.hull_down else "none",
            speed_kph=stance.speed_kph,
            in_view_m=stance.moved_in_view_m,
        )
    )
    if stance.aerosol != "none":
        battle.do(Discharge((unit,)))


@pytest.mark.parametrize("weapon", [None, "laser_autocannon", "gun_missile_launcher"])
def test_a_battle_and_a_duel_agree_shot_for_shot(weapon):
    seen = Counter()
    for seed in range(60):
        rng = Random(seed)
        sheets = [sheet_from_design(random_design(rng, weapon)) for _ in range(2)]
        first, second = (
            Fighter(sheet.profile, rng.choice(GROUND_ASPECTS[:2]), random_stance(rng, sheet.profile))
            for sheet in sheets
        )
        duel = Duel(
            first, second, rng.choice(RANGES_M), replace(random_options(rng), declaring="as_you_go"), PRINTED
        )
        battle = until(fight(sheets[1], sheets[0], options=duel.options), "b_fire")
        take_up(battle, "b1", first.stance)
        take_up(battle, "a1", second.stance)
        replies = volleys(duel)[1]
        order = Fire(
            "b1", "a1", range_m=duel.range_m, aspect=second.aspect, firer_aspect=first.aspect, first="firer",
            reply=bool(replies.shots),
        )  # fmt: skip
        if not volleys(duel)[0].shots:
            continue
        shown = battle.view().preview_fire(order).odds
        assert (shown.first_wins, shown.second_wins) == (
            duel_odds(duel).first_wins,
            duel_odds(duel).second_wins,
        )

        battle.dice = engine_dice(seed)
        step = battle.do(order)
        exchange = resolve(*volleys(duel), duel.options, duel_dice(seed, duel))
        fired = [(SIDES[shot.firer], shot.throw.needs) for shot in events(step, "shot_fired")]
        assert fired == [(shot.by, shot.throw.needs) for shot in exchange.shots], seed
        harm = [hit.effect for hit in events(step, "struck") if hit.effect != "no_effect"]
        assert harm == [shot.result for shot in exchange.shots if shot.result not in ("miss", "no_effect")], (
            seed
        )
        standing = {side for unit, side in SIDES.items() if battle.state.units[unit].active}
        assert standing == ({exchange.winner} if exchange.winner else {"first", "second"}), seed
        seen.update([exchange.winner, *harm])
        seen.update(modifier.key for shot in exchange.shots for modifier in shot.throw.modifiers)
        seen.update("landing" for shot in exchange.shots if shot.landed is not None)
    assert {
        "first",
        "second",
        None,
        "destroyed",
        "speed",
        "noe",
        "pop_up",
        "hull_down",
        "moved_in_view",
    } <= set(seen)
