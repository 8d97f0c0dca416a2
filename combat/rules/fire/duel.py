"""One exchange of fire between two vehicles: the figures fixed as it begins, and rolling it out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.rules.dice import TWO_DICE, Throw
from combat.rules.fire import damage, gunnery
from combat.rules.fire.damage import Damage, Effect, Strike
from combat.rules.fire.gunnery import Side
from combat.rules.fire.shots import Shooter, Victim, Volley, fight, land_hit
from combat.rules.profile import HALTED, Altitude, Aspect, Profile, Stance


class Fighter(NamedTuple):
    """One side of a duel, showing `aspect`. `weapon` is a key, or None for its main one."""

    profile: Profile
    aspect: Aspect = "front"
    stance: Stance = HALTED
    weapon: str | None = None
    lost_sighting: bool = False


class Duel(NamedTuple):
    first: Fighter
    second: Fighter
    range_m: float
    options: RulesOptions
    # For the modifiers to hit. Each profile has its own figures already.
    charts: Charts


def impossible_conditions(fighter: Fighter) -> dict[str, str]:
    """Conditions that this vehicle cannot be in, by field name."""
    profile, stance = fighter.profile, fighter.stance
    problems = {}
    if stance.altitude != "grounded" and profile.suspension != "anti_gravity":
        problems["altitude"] = "only grav vehicles fly"
    if stance.pop_up != "none" and profile.suspension not in ("anti_gravity", "air_cushion"):
        problems["pop_up"] = "only grav and air-cushion vehicles pop up"
    if stance.hull_down and not profile.turreted:
        problems["hull_down"] = "a vehicle without a turret cannot be hull down"
    if stance.mine_strips > profile.mine_strips:
        problems["mine_strips"] = f"it carries {profile.mine_strips or 'no'} mine strips"
    if fighter.weapon is not None and profile.weapon(fighter.weapon) is None:
        keys = ", ".join(weapon.key for weapon in profile.weapons) or "none"
        problems["weapon"] = f"it has no such weapon (it has: {keys})"
    return problems


def aim(firer: Fighter, target: Fighter, range_m: float, options: RulesOptions, charts: Charts) -> Volley:
    """Everything about `firer`'s shots at `target` that the dice do not decide."""
    profile, _, stance, weapon_key, lost_sighting = firer
    enemy, aspect, enemy_stance, _, _ = target
    weapon = profile.weapon(weapon_key) if weapon_key else gunnery.default_weapon(profile, range_m)
    if weapon is None:
        return Volley(silent="It has no main weapon that can fire at a vehicle")
    ahead = firer.aspect == "front"
    reason = gunnery.why_cannot_fire(
        profile, weapon, stance, enemy_stance, range_m, rounds_left=weapon.rounds, target_ahead=ahead
    )
    if reason:
        return Volley(weapon, silent=reason)
    throw = gunnery.to_hit(profile, weapon, stance, enemy, enemy_stance, range_m, options, charts)
    assert throw is not None
    strikes: tuple[Strike, ...] = (damage.strike(weapon, range_m, enemy, enemy_stance, aspect),)
    scrub = None
    if weapon.scrub_bands and weapon.rounds:
        scrub = gunnery.to_scrub(profile, weapon, stance, enemy, enemy_stance, range_m, options, charts)
    if scrub:
        strikes += tuple(
            damage.strike(weapon, range_m, enemy, enemy_stance, aspect, layers_lost=lost + 1)
            for lost in range(min(enemy.armor.ablative_layers, weapon.rof))
        )
    return Volley(
        weapon,
        gunnery.shots_available(weapon, stance, weapon.rounds),
        throw,
        strikes,
        damage.flying_altitude(enemy, enemy_stance),
        scrub,
        (weapon.rounds or 0) if scrub else 0,
        gunnery.modifiers_of(charts).lost_sighting if lost_sighting else (),
    )


def volleys(duel: Duel) -> tuple[Volley, Volley]:
    first, second, range_m, options, charts = duel
    if second.lost_sighting:
        # The penalty is the first firer's alone.
        second = Fighter(second.profile, second.aspect, second.stance, second.weapon)
    return aim(first, second, range_m, options, charts), aim(second, first, range_m, options, charts)


RollKind = Literal["scrub", "hit", "effect", "damage", "landing"]


class Roll(NamedTuple):
    """A roll that the exchange needs. `shot` counts both sides' shots from 0; `ways` weighs each total."""

    kind: RollKind
    shot: int
    by: Side
    ways: dict[int, int]
    throw: Throw | None = None
    strike: Strike | None = None
    effect: Effect | None = None

    def thrown(self, rng: Random) -> int:
        return rng.choices(list(self.ways), list(self.ways.values()))[0]


@dataclass
class Shot:
    """What became of one shot. A roll that could not matter is absent from `rolls`."""

    by: Side
    throw: Throw
    rolls: dict[RollKind, int] = field(default_factory=dict)
    result: Effect | Literal["miss"] = "miss"
    scrubbed: bool | None = None
    strike: Strike | None = None
    damage: Damage | None = None
    landed: bool | None = None
    weapon_shot_off: bool = False
    disabled: bool = False

    @property
    def takes_a_secondary(self) -> bool:
        return self.damage is not None and self.damage.key == "secondary_weapon"


@dataclass
class Exchange:
    """The shots so far. `waiting` is the roll at which the dice ran out, if they did."""

    shots: list[Shot] = field(default_factory=list)
    winner: Side | None = None
    waiting: Roll | None = None


class _OutOfDice(Exception):
    pass


Dice = Callable[[Roll], int | None]


class _Duelist(Shooter, Victim):
    """One side's fire, and the other side as that fire finds it."""

    def __init__(
        self, by: Side, volley: Volley, options: RulesOptions, dice: Dice, exchange: Exchange
    ) -> None:
        super().__init__(volley.shots)
        self.by, self.volley, self.options, self.dice, self.exchange = by, volley, options, dice, exchange
        self.shot = Shot(by, volley.throw)
        self.target_altitude = volley.target_altitude
        self.enemy: _Duelist | None = None
        self.disarmed = False

    def _roll(self, request: Roll) -> int:
        total = self.dice(request)
        if total is None:
            self.exchange.waiting = request
            raise _OutOfDice
        self.shot.rolls[request.kind] = total
        return total

    def _request(self, kind: RollKind, ways: dict[int, int]) -> Roll:
        return Roll(kind, len(self.exchange.shots), self.by, ways)

    def _passes(self, kind: RollKind, throw: Throw) -> bool:
        if not throw.is_rolled:
            return throw.automatic
        return throw.succeeds(self._roll(self._request(kind, TWO_DICE)._replace(throw=throw)))

    def aim(self, impulse: int) -> Volley | None:
        if self.disarmed or self.exchange.winner:
            return None
        self.shot = Shot(self.by, self.volley.throw_in(impulse))
        return self.volley

    def scrubs(self, throw: Throw) -> bool:
        self.shot.scrubbed = self._passes("scrub", throw)
        return self.shot.scrubbed

    def shoot(self, throw: Throw, strike: Strike) -> None:
        shot, enemy = self.shot, self.enemy
        if self._passes("hit", throw):
            shot.strike = strike
            shot.disabled = land_hit(strike, self.options, self) != "fights_on"
        self.exchange.shots.append(shot)
        if shot.disabled:
            self.exchange.winner = self.by
        elif shot.takes_a_secondary and enemy and enemy.volley.can_be_shot_off:
            shot.weapon_shot_off = enemy.disarmed = True

    def roll_effect(self, strike: Strike) -> int:
        return self._roll(self._request("effect", damage.effect_dice(self.options))._replace(strike=strike))

    def struck(self, effect: Effect, roll: int | None) -> None:
        self.shot.result = effect

    def roll_damage(self, effect: Effect) -> int:
        faces = dict.fromkeys(damage.damage_faces(self.options), 1)
        return self._roll(self._request("damage", faces)._replace(effect=effect))

    def damaged(self, row: Damage | None, die: int) -> None:
        self.shot.damage = row

    def altitude(self) -> Altitude:
        return self.target_altitude

    def lands(self, throw: Throw) -> bool:
        self.shot.landed, self.target_altitude = self._passes("landing", throw), "grounded"
        return self.shot.landed


def resolve(first: Volley, second: Volley, options: RulesOptions, dice: Dice) -> Exchange:
    """Fire shot by shot until one side is disabled or both have done. `dice` gives None to pause."""
    exchange = Exchange()
    one = _Duelist("first", first, options, dice, exchange)
    other = _Duelist("second", second, options, dice, exchange)
    one.enemy, other.enemy = other, one
    with suppress(_OutOfDice):
        fight(options, one, other)
    return exchange


def every_exchange(
    first: Volley, second: Volley, options: RulesOptions
) -> Iterator[tuple[Exchange, Fraction]]:
    """Each way that the dice can go, with its chance. It suits a shot or two, as the ways multiply."""
    scripts: list[tuple[tuple[int, ...], Fraction]] = [((), Fraction(1))]
    while scripts:
        script, chance = scripts.pop()
        exchange = resolve(first, second, options, _scripted(script))
        if exchange.waiting is None:
            yield exchange, chance
            continue
        ways = exchange.waiting.ways
        scripts += [((*script, total), chance * ways[total] / sum(ways.values())) for total in ways]


def _scripted(totals: tuple[int, ...]) -> Dice:
    rest = iter(totals)
    return lambda roll: next(rest, None)
