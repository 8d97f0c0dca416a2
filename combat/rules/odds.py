"""Exact chances for an exchange of fire. Everything is whole numbers of ways until it is asked for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import gcd
from typing import Literal, NamedTuple

from combat.rules import damage, gunnery
from combat.rules.damage import Effect, Strike
from combat.rules.duel import Duel, Volley, volleys
from combat.rules.options import RulesOptions
from combat.rules.profile import Altitude, Profile

# The ways that a hit can go: effect roll, damage die (of five or six faces), landing.
_EFFECT_WAYS, _DAMAGE_WAYS, _LANDING_WAYS = 36, 30, 36
HIT_WAYS = _EFFECT_WAYS * _DAMAGE_WAYS * _LANDING_WAYS
# The ways that a shot can go: scrubbing roll, roll to hit, and all of the above.
SHOT_WAYS = 36 * 36 * HIT_WAYS

# Past this margin of penetration over armor, either way, every effect roll gives the same result.
DECISIVE_MARGIN = 12

_Outcome = Literal["disabled", "landed", "secondary_lost", "unchanged"]


class Odds(NamedTuple):
    """Who disables whom, as ways out of `total`."""

    first_ways: int
    second_ways: int
    total: int

    @property
    def first_wins(self) -> Fraction:
        return Fraction(self.first_ways, self.total)

    @property
    def second_wins(self) -> Fraction:
        return Fraction(self.second_ways, self.total)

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


def exchange_odds(first: Volley, second: Volley, options: RulesOptions) -> Odds:
    first_ways, second_ways = steady_ways(first, options), steady_ways(second, options)
    if first_ways is None or second_ways is None:
        return _changing_odds(first, second, options)
    return steady_odds(first.shots, first_ways, second.shots, second_ways)


def steady_ways(volley: Volley, options: RulesOptions) -> int | None:
    """Ways in SHOT_WAYS that each shot disables, or None if one shot can change the chances of another."""
    if not volley.shots:
        return 0
    if volley.lost_sighting or volley.target_altitude != "grounded" or volley.can_be_shot_off:
        return None
    if not volley.scrub:
        return 36 * volley.throw.ways * disabling_ways(volley.strikes[0], options)
    if volley.shots > 1 and (options.scrubbing == "strips" or volley.scrub_rounds < volley.shots):
        return None
    return volley.throw.ways * sum(
        ways * disabling_ways(volley.strikes[lost], options) for lost, ways in _scrub_outcomes(volley, 0, 0)
    )


def disabling_ways(strike: Strike, options: RulesOptions) -> int:
    """Ways in HIT_WAYS that a hit disables a target on the ground."""
    return _hit_outcomes(strike, "grounded", options).get("disabled", 0)


def steady_odds(first_shots: int, first_ways: int, second_shots: int, second_ways: int) -> Odds:
    """The odds when each of a side's shots has the same ways, in SHOT_WAYS, to disable."""
    common = gcd(first_ways, SHOT_WAYS)
    first_all, first_fail = SHOT_WAYS // common, (SHOT_WAYS - first_ways) // common
    common = gcd(second_ways, SHOT_WAYS)
    second_all, second_fail = SHOT_WAYS // common, (SHOT_WAYS - second_ways) // common
    first_wins = second_wins = 0
    undecided = total = 1
    for first_fires, second_fires in gunnery.impulses(first_shots, second_shots):
        all_1, fail_1 = first_all**first_fires, first_fail**first_fires
        all_2, fail_2 = second_all**second_fires, second_fail**second_fires
        first_wins = (first_wins * all_1 + undecided * (all_1 - fail_1)) * all_2
        undecided *= fail_1
        second_wins = second_wins * all_1 * all_2 + undecided * (all_2 - fail_2)
        undecided *= fail_2
        total *= all_1 * all_2
    return Odds(first_wins, second_wins, total)


def shot_odds(volley: Volley, options: RulesOptions) -> ShotOdds:
    """The chances of the volley's first shot, scrubbing included."""
    effects = dict.fromkeys(damage.EFFECT_LABELS, Fraction(0))
    if not volley.shots:
        return ShotOdds(Fraction(0), effects, Fraction(0))
    hit, disables = volley.throw_in(1).chance, Fraction(0)
    for layers_lost, ways in _scrub_outcomes(volley, 0, 0):
        strike, reached = volley.strikes[layers_lost], hit * Fraction(ways, 36)
        for effect, effect_ways in _effect_ways(strike, options).items():
            effects[effect] += reached * Fraction(effect_ways, _EFFECT_WAYS)
        outcomes = _hit_outcomes(strike, volley.target_altitude, options)
        disables += reached * Fraction(outcomes.get("disabled", 0), HIT_WAYS)
    return ShotOdds(hit, effects, disables)


def as_seen(target: Profile) -> Profile:
    """The target without the defences that sighting does not reveal, so that odds leak nothing."""
    return replace(target, painted=False, jammer=False, computer=0, mine_strips=0)


def _effect_ways(strike: Strike, options: RulesOptions) -> Counter[Effect]:
    dice = damage.effect_dice(options)
    scale = _EFFECT_WAYS // sum(dice.values())
    effects: Counter[Effect] = Counter()
    for total, ways in dice.items():
        effects[damage.effect_of(strike, total)] += ways * scale
    return effects


def _hit_outcomes(strike: Strike, altitude: Altitude, options: RulesOptions) -> dict[_Outcome, int]:
    margin = max(-DECISIVE_MARGIN, min(DECISIVE_MARGIN, strike.dm))
    return _outcome_table(options)[altitude][strike.fixed or margin]


@lru_cache(maxsize=64)
def _outcome_table(options: RulesOptions) -> dict[Altitude, dict[int | Effect, dict[_Outcome, int]]]:
    """What a hit does at every margin, worked out from the damage rules once for each set of options."""
    strikes: dict[int | Effect, Strike] = {
        margin: Strike(margin, 0) for margin in range(-DECISIVE_MARGIN, DECISIVE_MARGIN + 1)
    }
    strikes.update({effect: Strike(0, 0, effect) for effect in damage.EFFECT_LABELS})
    effect_ways = {key: _effect_ways(strike, options) for key, strike in strikes.items()}
    table: dict[Altitude, dict[int | Effect, dict[_Outcome, int]]] = {"grounded": {}, "noe": {}, "high": {}}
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
    faces = damage.damage_faces(options)
    scale = _DAMAGE_WAYS // len(faces)
    landing = damage.landing_throw(altitude)
    outcomes: Counter[_Outcome] = Counter()
    for die in faces:
        row = damage.damage_of(effect, die, options) if effect in ("light", "heavy") else None
        if damage.disables(effect, row, options):
            outcomes["disabled"] += scale * _LANDING_WAYS
        elif row and row.may_crash and landing:
            outcomes["landed"] += scale * landing.ways
            outcomes["disabled"] += scale * (_LANDING_WAYS - landing.ways)
        elif row and row.key == "secondary_weapon":
            outcomes["secondary_lost"] += scale * _LANDING_WAYS
        else:
            outcomes["unchanged"] += scale * _LANDING_WAYS
    return outcomes


def _scrub_outcomes(volley: Volley, shots_fired: int, stripped: int) -> list[tuple[int, int]]:
    """Ablative layers that the next shot may find gone, each with its ways in 36."""
    scrub = volley.scrub_for(shots_fired, stripped)
    ways = scrub.ways if scrub else 0
    return [(lost, share) for lost, share in ((stripped, 36 - ways), (stripped + 1, ways)) if share]


# What one side's fire has done to the other so far: layers stripped, altitude, and whether it is disarmed.
_Harm = tuple[int, Altitude, bool]


def _after_shot(
    volley: Volley, reply: Volley, harm: _Harm, shots_fired: int, impulse: int, options: RulesOptions
) -> dict[_Harm | None, int]:
    """Where one shot leaves its target, in SHOT_WAYS. None stands for disabled."""
    stripped, altitude, disarmed = harm
    hits = volley.throw_in(impulse).ways
    after: dict[_Harm | None, int] = defaultdict(int)
    for lost, scrub_ways in _scrub_outcomes(volley, shots_fired, stripped):
        kept = lost if options.scrubbing == "strips" else stripped
        after[kept, altitude, disarmed] += scrub_ways * (36 - hits) * HIT_WAYS
        for outcome, ways in _hit_outcomes(volley.strikes[lost], altitude, options).items():
            shot_off = disarmed or (outcome == "secondary_lost" and reply.can_be_shot_off)
            state: _Harm = (kept, "grounded" if outcome == "landed" else altitude, shot_off)
            after[None if outcome == "disabled" else state] += scrub_ways * hits * ways
    return after


def _changing_odds(first: Volley, second: Volley, options: RulesOptions) -> Odds:
    """Follows every state that the two vehicles can be in, shot by shot."""
    sides = (first, second)
    states: dict[tuple[_Harm, _Harm], int] = {
        ((0, first.target_altitude, False), (0, second.target_altitude, False)): 1
    }
    wins, fired, total = [0, 0], [0, 0], 1
    for by, impulse in gunnery.shot_order(first.shots, second.shots):
        side = int(by == "second")
        total *= SHOT_WAYS
        wins = [ways * SHOT_WAYS for ways in wins]
        following: dict[tuple[_Harm, _Harm], int] = defaultdict(int)
        for state, weight in states.items():
            done, suffered = state[side], state[1 - side]
            if suffered[2]:
                following[state] += weight * SHOT_WAYS
                continue
            for harm, ways in _after_shot(
                sides[side], sides[1 - side], done, fired[side], impulse, options
            ).items():
                if harm is None:
                    wins[side] += weight * ways
                elif ways:
                    following[(suffered, harm) if side else (harm, suffered)] += weight * ways
        states = following
        fired[side] += 1
    return Odds(wins[0], wins[1], total)
