"""A duel modeled in icepool: the independent check on the odds, and the speed to beat.

It shares no rule with `combat.rules`. It reads only the vehicles' figures, and works out every modifier,
the order of shots and the damage for itself.
"""

from fractions import Fraction
from typing import Any, NamedTuple

from icepool import Die, d6

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.fire.duel import Duel, Fighter
from combat.rules.profile import Band, Weapon

TWO_D6 = 2 @ d6
DAMAGE_DICE = {
    "reroll_ones": d6.reroll([1], depth="inf"),
    "one_is_two": d6.map({1: 2}),
    "one_is_harmless": d6,
}


class Fire(NamedTuple):
    firer: Fighter
    target: Fighter
    weapon: Weapon
    band: Band
    shots: int


def icepool_odds(duel: Duel) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that the first wins, that the second does, and that neither does."""
    fires = [_fire(duel.first, duel.second, duel.range_m), _fire(duel.second, duel.first, duel.range_m)]
    shot_dice: dict[tuple[int, ...], Any] = {}
    fired = [0, 0]

    def shot(state: tuple[int, ...], side: int, impulse: int) -> Any:
        """A state is the winner, then for each side's target: layers stripped, landed, disarmed."""
        fire, reply = fires[side], fires[1 - side]
        assert fire is not None
        at = 1 + 3 * side
        stripped, landed, disarmed = state[at : at + 3]
        if state[0] or state[6 - 3 * side]:
            return state
        penalty = max(0, 3 - impulse) if side == 0 and duel.first.lost_sighting else 0
        key = (side, stripped, landed, penalty, fired[side] < (fire.weapon.rounds or 0))
        if key not in shot_dice:
            shot_dice[key] = _shot(fire, duel, *key[1:])

        def after(result: tuple[str, int]) -> tuple[int, ...]:
            outcome, layers = result
            if outcome == "out":
                return (side + 1, 0, 0, 0, 0, 0, 0)
            shot_off = outcome == "secondary" and reply is not None and not reply.weapon.main
            harm = (layers, landed or int(outcome == "landed"), disarmed or int(shot_off))
            return state[:at] + harm + state[at + 3 :]

        return shot_dice[key].map(after, star=False)

    states = Die([(0,) * 7])
    for side, impulse in _order(*[fire.shots if fire else 0 for fire in fires]):
        states = states.map(lambda state, side=side, k=impulse: shot(state, side, k), star=False)
        fired[side] += 1
    winner = states.marginals[0]
    return winner.probability(1), winner.probability(2), winner.probability(0)


def icepool_plain_odds(duel: Duel) -> tuple[Fraction, Fraction, Fraction]:
    """The same for grounded vehicles firing main weapons with no layer stripped for good.

    No shot then changes another's chances, so icepool needs no states and is several times faster.
    """
    fires = [_fire(duel.first, duel.second, duel.range_m), _fire(duel.second, duel.first, duel.range_m)]
    shot_dice: dict[tuple[int, bool], Any] = {}
    winner, fired = Die([0]), [0, 0]
    for side, _ in _order(*[fire.shots if fire else 0 for fire in fires]):
        fire = fires[side]
        assert fire is not None
        can_scrub = fire.weapon.kind == "laser" and fired[side] < (fire.weapon.rounds or 0)
        if (side, can_scrub) not in shot_dice:
            disables = _shot(fire, duel, 0, 0, 0, can_scrub).marginals[0] == "out"
            shot_dice[side, can_scrub] = disables.if_else(side + 1, 0)
        winner = winner.map({0: shot_dice[side, can_scrub]})
        fired[side] += 1
    return winner.probability(1), winner.probability(2), winner.probability(0)


def _order(a: int, b: int) -> list[tuple[int, int]]:
    n = max(min(a, b), min(a, 2), 1)
    return [
        (side, k)
        for k in range(1, n + 1)
        for side, r in enumerate((a, b))
        for _ in range(int(k <= r) if r < n else r * k // n - r * (k - 1) // n)
    ]


def _band(bands: tuple[Band, ...], range_m: float) -> Band | None:
    return next((band for band in bands if range_m <= band.max_m), None)


def _fire(firer: Fighter, target: Fighter, range_m: float) -> Fire | None:
    profile, stance = firer.profile, firer.stance
    for weapon in profile.weapons:
        shots = max(1, weapon.rof // 2) if stance.pop_up == "up_and_down" else weapon.rof
        if weapon.rounds is not None and weapon.kind != "laser":
            shots = min(shots, weapon.rounds // weapon.rounds_per_shot)
        band = _band(weapon.bands, range_m)
        if not (band and shots and (weapon.key == firer.weapon if firer.weapon else weapon.main)):
            continue
        bears = profile.turreted or firer.aspect == "front"
        elevates = profile.anti_aircraft or target.stance.altitude != "high"
        settled = not stance.speed_kph and stance.altitude == "grounded" and stance.pop_up == "none"
        if (not weapon.main or (bears and elevates)) and (settled or weapon.kind != "meson"):
            return Fire(firer, target, weapon, band, shots)
    return None


def _aiming(fire: Fire, options: RulesOptions) -> int:
    own, enemy, posture = fire.firer.profile, fire.target.profile, fire.target.stance
    blind = enemy.painted or posture.aerosol == "prismatic"
    blind = blind or (posture.aerosol == "monochromatic" and own.tech_level < 10)
    aloft = posture.altitude != "grounded" or posture.pop_up != "none"
    lasers = [dm for key, dm in (("tactical_ladar", 3), ("laser_designator", 1)) if key in own.sensors]
    radars = [dm for key, dm in (("tactical_radar", 3), ("doppler_radar", 2)) if key in own.sensors]
    lasers, radars = [0] if blind else [0, *lasers], [0, *radars] if aloft else [0]
    sensors = {
        "all": sum(lasers + radars),
        "best": max(lasers + radars),
        "laser_plus_radar": max(lasers) + max(radars),
    }[options.aiming_sensors]
    gap = abs(fire.firer.stance.speed_kph - posture.speed_kph)
    in_view = min(
        posture.moved_in_view_m // 100, {"uncapped": 999, "capped": 3, "off": 0}[options.moved_in_view]
    )
    if enemy.suspension == "anti_gravity" and posture.altitude != "high":
        in_view = 0
    return (
        own.computer
        + 2 * own.battle_display
        + sensors
        - ((gap > 50) + (gap > 100) + (gap > 150))
        + (-1 if posture.altitude == "noe" else in_view)
        - 2 * posture.hull_down
        - {"none": 0, "up": 2, "up_and_down": 3}[posture.pop_up]
    )


def _shot(fire: Fire, duel: Duel, stripped: int, landed: int, penalty: int, can_scrub: int) -> Any:
    """A die of (outcome, layers stripped) for one shot."""
    options, weapon, enemy, posture = duel.options, fire.weapon, fire.target.profile, fire.target.stance
    aiming = _aiming(fire, options)
    dm = weapon.direct_fire_dm - penalty
    if weapon.kind == "missile" and enemy.jammer and posture.jamming:
        dm -= 3 - (weapon.tech_level > 9) - (weapon.tech_level > 12)
    if weapon.kind in ("gun", "missile") and posture.mine_strips and enemy.computer >= 4:
        dm -= posture.mine_strips + enemy.computer - 4

    def hits(band: Band, more: int) -> Any:
        needs = band.needs - band.automatic_dm - aiming - more
        return (max(needs, 3) if options.natural_two == "misses" else needs) <= TWO_D6

    laser = weapon.kind == "laser"
    proof = laser and (enemy.painted or posture.aerosol == "prismatic")
    halved = laser and posture.aerosol == "monochromatic" and weapon.tech_level < 10
    flying = enemy.suspension == "anti_gravity" and (
        posture.altitude != "grounded" or posture.pop_up != "none"
    )

    def heavy(die: int) -> Any:
        if die == 1:
            return "fine"
        if die not in (3, 4) or options.disabled_by == "any_heavy":
            return "out"
        if flying and not landed:
            return (TWO_D6 - 2 * (posture.altitude == "high") >= 7).if_else("landed", "out")
        return "fine"

    damage_die = DAMAGE_DICE[options.damage_die]
    light_damage, heavy_damage = (damage_die == 2).if_else("secondary", "fine"), damage_die.map(heavy)

    def chart(total: int) -> Any:
        return "fine" if total < 4 else light_damage if total < 8 else heavy_damage if total < 12 else "out"

    def fired(scrubbed: bool) -> Any:
        faces = (enemy.armor.vs_laser if laser else enemy.armor.normal)[stripped + scrubbed]
        margin = fire.band.penetration // (2 if halved else 1) - getattr(faces, fire.target.aspect)
        effect = ((TWO_D6 if options.effect_roll == "2d6" else d6) + margin).map(chart)
        struck = "out" if weapon.kind == "meson" else "fine" if proof else effect
        kept = stripped + (scrubbed and options.scrubbing == "strips")
        return hits(fire.band, dm).if_else(struck, "fine").map(lambda outcome: (outcome, kept))

    scrub_band = _band(weapon.scrub_bands, duel.range_m)
    if scrub_band and can_scrub and not proof and stripped < len(enemy.armor.normal) - 1:
        return hits(scrub_band, 0).map(fired)
    return fired(False)
