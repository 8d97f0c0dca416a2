"""Exact chances for an exchange of fire. Everything is whole numbers of ways until it is asked for."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby
from math import gcd
from typing import Any, Literal, NamedTuple

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.dice import Throw
from combat.rules.fire import damage, gunnery
from combat.rules.fire.damage import Effect, Strike
from combat.rules.fire.duel import Duel, Shot, every_exchange, volleys
from combat.rules.fire.shots import Barrel, Volley, fire_shot, scrubs_for_good
from combat.rules.profile import Altitude, Profile

# The ways that a hit can go: effect roll, damage die (of five or six faces), landing.
_EFFECT_WAYS, _DAMAGE_WAYS, _LANDING_WAYS = 36, 30, 36
HIT_WAYS = _EFFECT_WAYS * _DAMAGE_WAYS * _LANDING_WAYS
# The ways that a shot can go: scrubbing roll, roll to hit, and all of the above.
SHOT_WAYS = 36 * 36 * HIT_WAYS

# Past this margin of penetration over armor, either way, every effect roll gives the same result.
DECISIVE_MARGIN = 12

# Half of all sides cannot win, and a fraction is slow to make.
_NEVER = Fraction(0)

_Outcome = Literal["disabled", "landed", "secondary_lost", "unchanged"]
_Rows = dict[int | Effect, dict[_Outcome, int]]


class Odds(NamedTuple):
    """Who disables whom, as ways out of `total`."""

    first_ways: int
    second_ways: int
    total: int

    @property
    def first_wins(self) -> Fraction:
        return Fraction(self.first_ways, self.total) if self.first_ways else _NEVER

    @property
    def second_wins(self) -> Fraction:
        return Fraction(self.second_ways, self.total) if self.second_ways else _NEVER

    @property
    def neither(self) -> Fraction:
        return Fraction(self.total - self.first_ways - self.second_ways, self.total)

    def turned(self) -> "Odds":
        """The same odds from the other side."""
        return Odds(self.second_ways, self.first_ways, self.total)


@dataclass(frozen=True)
class ShotOdds:
    """A volley's first shot. `effects` are chances for the shot, so they add up to `hit`."""

    hit: Fraction
    effects: dict[Effect, Fraction]
    disables: Fraction


def duel_odds(duel: Duel) -> Odds:
    first, second = volleys(duel)
    return exchange_odds(first, second, duel.options)


def exchange_odds(
    first: Volley, second: Volley, options: RulesOptions, steady: tuple[int | None, int | None] | None = None
) -> Odds:
    """`steady` is the two volleys' `steady_ways`, for a caller that keeps them."""
    if first.shots and second.shots and second.can_be_shot_off:
        return _changing_odds(first, second, options)
    first_ways, second_ways = steady or (steady_ways(first, options), steady_ways(second, options))
    if first_ways is None or second_ways is None:
        return _changing_odds(first, second, options)
    return steady_odds(first.shots, first_ways, second.shots, second_ways)


def steady_ways(volley: Volley, options: RulesOptions) -> int | None:
    """Ways in SHOT_WAYS that each shot disables, or None if one shot can change the chances of another."""
    if not volley.shots:
        return 0
    several, altitude = volley.shots > 1, volley.target_altitude
    if several and volley.lost_sighting:
        return None
    if several and volley.scrub and (scrubs_for_good(options) or volley.scrub_rounds < volley.shots):
        return None
    disabling = 0
    for shot, ways in _next_shot(volley, options):
        if not (hits := ways * shot.throw.ways):
            continue
        outcomes = _hit_outcomes(shot.strike, altitude, options)
        if several and "landed" in outcomes:
            return None
        disabling += hits * outcomes.get("disabled", 0)
    return disabling


def disabling_ways(strike: Strike, options: RulesOptions) -> int:
    """Ways in HIT_WAYS that a hit disables a target on the ground."""
    return _hit_outcomes(strike, "grounded", options).get("disabled", 0)


def steady_odds(first_shots: int, first_ways: int, second_shots: int, second_ways: int) -> Odds:
    """The odds when each of a side's shots has the same ways, in SHOT_WAYS, to disable."""
    if not (first_ways or second_ways):
        return Odds(0, 0, 1)
    misses = (_in_lowest_terms(SHOT_WAYS - first_ways), _in_lowest_terms(SHOT_WAYS - second_ways))
    first_wins, undecided, total = 0, 1, 1
    for side, shots in _runs_of_shots(first_shots, second_shots):
        fail, every = misses[side]
        fail, every = fail**shots, every**shots
        first_wins = first_wins * every + (0 if side else undecided * (every - fail))
        undecided, total = undecided * fail, total * every
    return Odds(first_wins, total - first_wins - undecided, total)


@lru_cache(maxsize=1024)
def _in_lowest_terms(ways: int) -> tuple[int, int]:
    common = gcd(ways, SHOT_WAYS)
    return ways // common, SHOT_WAYS // common


@lru_cache(maxsize=1024)
def _runs_of_shots(first_shots: int, second_shots: int) -> list[tuple[int, int]]:
    """The order of fire as (0 or 1 for the side, how many shots it fires in a row)."""
    sides = (int(by == "second") for by, _ in gunnery.shot_order(first_shots, second_shots))
    return [(side, len(list(run))) for side, run in groupby(sides)]


def shot_odds(volley: Volley, options: RulesOptions) -> ShotOdds:
    """The chances of the volley's first shot, scrubbing included."""
    effects = dict.fromkeys(damage.EFFECT_LABELS, Fraction(0))
    if not volley.shots:
        return ShotOdds(Fraction(0), effects, Fraction(0))
    hit = disables = Fraction(0)
    for shot, ways in _next_shot(volley, options):
        strike, reached = shot.strike, shot.throw.chance * Fraction(ways, 36)
        hit += reached
        for effect, effect_ways in _effect_ways(strike, options).items():
            effects[effect] += reached * Fraction(effect_ways, _EFFECT_WAYS)
        outcomes = _hit_outcomes(strike, volley.target_altitude, options)
        disables += reached * Fraction(outcomes.get("disabled", 0), HIT_WAYS)
    return ShotOdds(hit, effects, disables)


def as_seen(target: Profile) -> Profile:
    """The target without the defenses that sighting does not reveal, so that odds leak nothing."""
    return replace(target, painted=False, jammer=False, computer=0, mine_strips=0)


def _effect_ways(strike: Strike, options: RulesOptions) -> Counter[Effect]:
    dice = damage.effect_dice(options)
    scale = _EFFECT_WAYS // sum(dice.values())
    effects: Counter[Effect] = Counter()
    for total, ways in dice.items():
        effects[damage.effect_of(strike, total)] += ways * scale
    return effects


def _hit_outcomes(strike: Strike, altitude: Altitude, options: RulesOptions) -> dict[_Outcome, int]:
    margin = strike.penetration - strike.armor
    if not -DECISIVE_MARGIN < margin < DECISIVE_MARGIN:
        margin = DECISIVE_MARGIN if margin > 0 else -DECISIVE_MARGIN
    table = _outcome_table(options.effect_roll, options.damage_die, options.disabled_by)
    return table[altitude][strike.fixed or margin]


@cache
def _outcome_table(effect_roll: Any, damage_die: Any, disabled_by: Any) -> dict[Altitude, _Rows]:
    """What a hit does at every margin, worked out from the damage rules under the options that they read."""
    options = RulesOptions(effect_roll=effect_roll, damage_die=damage_die, disabled_by=disabled_by)
    strikes: dict[int | Effect, Strike] = {
        margin: Strike(margin, 0) for margin in range(-DECISIVE_MARGIN, DECISIVE_MARGIN + 1)
    }
    strikes.update({effect: Strike(0, 0, effect) for effect in damage.EFFECT_LABELS})
    effect_ways = {key: _effect_ways(strike, options) for key, strike in strikes.items()}
    table: dict[Altitude, _Rows] = {"grounded": {}, "noe": {}, "high": {}}
    for altitude, rows in table.items():
        sequels = {effect: _sequels(effect, altitude, options) for effect in damage.EFFECT_LABELS}
        for key, effects in effect_ways.items():
            row = rows[key] = {}
            for effect, ways in effects.items():
                for outcome, sequel_ways in sequels[effect].items():
                    row[outcome] = row.get(outcome, 0) + ways * sequel_ways
    return table


def _sequels(effect: Effect, altitude: Altitude, options: RulesOptions) -> Counter[_Outcome]:
    """How the damage die and any landing roll can go after this effect."""
    sure_hit = Volley(shots=1, throw=Throw(2), strikes=(Strike(0, 0, effect),), target_altitude=altitude)
    outcomes: Counter[_Outcome] = Counter()
    for exchange, chance in every_exchange(sure_hit, Volley(), options):
        outcomes[_outcome_of(exchange.shots[0])] += int(chance * _DAMAGE_WAYS * _LANDING_WAYS)
    return outcomes


def _outcome_of(shot: Shot) -> _Outcome:
    if shot.disabled or shot.landed:
        return "disabled" if shot.disabled else "landed"
    return "secondary_lost" if shot.takes_a_secondary else "unchanged"


class _TrialShot(Barrel):
    """A shot whose scrubbing goes as it is told to, and which stops short of the roll to hit."""

    throw: Throw
    strike: Strike
    scrub_ways = 0

    def __init__(self, fired: int, layers_stripped: int, scrubbed: bool) -> None:
        self.fired, self.layers_stripped, self.scrubbed = fired, layers_stripped, scrubbed

    def scrubs(self, throw: Throw) -> bool:
        self.scrub_ways = throw.ways
        return self.scrubbed

    def shoot(self, throw: Throw, strike: Strike) -> None:
        self.throw, self.strike = throw, strike


def _next_shot(
    volley: Volley, options: RulesOptions, fired: int = 0, stripped: int = 0, impulse: int = 1
) -> list[tuple[_TrialShot, int]]:
    """How it can stand when it is thrown to hit, each with its ways in 36."""
    plain = _TrialShot(fired, stripped, False)
    fire_shot(volley, impulse, options, plain)
    if not (ways := plain.scrub_ways):
        return [(plain, 36)]
    scrubbed = _TrialShot(fired, stripped, True)
    fire_shot(volley, impulse, options, scrubbed)
    return [(plain, 36 - ways), (scrubbed, ways)] if ways < 36 else [(scrubbed, 36)]


# What one side's fire has done to the other so far: layers stripped, altitude, and whether it is disarmed.
_Harm = tuple[int, Altitude, bool]


def _after_shot(
    volley: Volley, harm: _Harm, shots_fired: int, impulse: int, disarms: bool, options: RulesOptions
) -> tuple[int, list[tuple[_Harm, int]]]:
    """The ways in SHOT_WAYS that one shot disables its target, and that it leaves it in each other state."""
    stripped, altitude, disarmed = harm
    disabled, after = 0, []
    for shot, scrub_ways in _next_shot(volley, options, shots_fired, stripped, impulse):
        kept, share = shot.layers_stripped, scrub_ways * shot.throw.ways
        outcomes = _hit_outcomes(shot.strike, altitude, options)
        out, landed = share * outcomes.get("disabled", 0), share * outcomes.get("landed", 0)
        shot_off = share * outcomes.get("secondary_lost", 0) if disarms else 0
        disabled += out
        after.append(((kept, altitude, disarmed), scrub_ways * 36 * HIT_WAYS - out - landed - shot_off))
        if landed:
            after.append(((kept, "grounded", disarmed), landed))
        if shot_off:
            after.append(((kept, altitude, True), shot_off))
    return disabled, after


def _changing_odds(first: Volley, second: Volley, options: RulesOptions) -> Odds:
    """Follows the harm done to each vehicle, shot by shot.

    The two are independent, so each side has its own tally of the ways that its target is still fighting.
    The exception is a secondary weapon's one burst in reply, which the first firer may shoot off.
    """
    sides = (first, second)
    tallies: list[dict[_Harm, int]] = [{(0, volley.target_altitude, False): 1} for volley in sides]
    standing, wins, fired, total = [1, 1], [0, 0], [0, 0], 1
    known: dict[tuple[int, _Harm, int, bool], tuple[int, list[tuple[_Harm, int]]]] = {}
    fragile = second.can_be_shot_off
    for by, impulse in gunnery.shot_order(first.shots, second.shots):
        side = 1 if by == "second" else 0
        volley, disabled = sides[side], 0
        stage, loaded = min(impulse, len(volley.lost_sighting) + 1), fired[side] < volley.scrub_rounds
        following: dict[_Harm, int] = {}
        for harm, weight in tallies[side].items():
            key = (side, harm, stage, loaded)
            if key not in known:
                known[key] = _after_shot(volley, harm, fired[side], impulse, fragile and not side, options)
            out, after = known[key]
            disabled += weight * out
            for state, ways in after:
                following[state] = following.get(state, 0) + weight * ways
        total, wins = total * SHOT_WAYS, [wins[0] * SHOT_WAYS, wins[1] * SHOT_WAYS]
        fired[side] += 1
        if side and fragile:
            wins[1] += disabled * sum(weight for harm, weight in tallies[0].items() if not harm[2])
            tallies[0] = {
                harm: weight * (SHOT_WAYS if harm[2] else SHOT_WAYS - disabled)
                for harm, weight in tallies[0].items()
            }
        else:
            wins[side] += disabled * standing[1 - side]
            tallies[side], standing[side] = following, standing[side] * SHOT_WAYS - disabled
            if not standing[side]:
                break
    return Odds(wins[0], wins[1], total)
