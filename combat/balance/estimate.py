"""A first guess at how two forces compare, from the odds of one shot. It ignores ground and morale."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.balance.kinds import commonest_first, loaded_weapons
from combat.engine.model.sheets import Sheet
from combat.rules.fire.duel import Fighter, aim
from combat.rules.odds.exact import shot_odds
from combat.rules.profile import Aspect, Profile, Stance, Weapon

# Where fire is taken to be exchanged: the range, the aspect that both show, and its share of exchanges.
_MEETINGS: tuple[tuple[int, Aspect, float], ...] = (
    (500, "front", 0.15),
    (1000, "front", 0.3),
    (2000, "front", 0.2),
    (1000, "oblique", 0.2),
    (1000, "side", 0.15),
)
# Lanchester's laws give 1 for a run of duels and 2 for massed fire. Here every attack draws its own reply.
_WORTH_OF_NUMBERS = 1.5
# So that a force which cannot be harmed is not infinitely strong.
_LEAST_RISK = 0.003
_SUREST_SHOT = 0.99
_MOST_KINDS = 6
_WORTH_IF_NOT_AN_AFV = 0.4


class Trade(NamedTuple):
    """The chances, in one exchange, of knocking the enemy out and of being knocked out."""

    gain: float
    risk: float

    @property
    def ratio(self) -> float:
        return (self.gain + _LEAST_RISK) / (self.risk + _LEAST_RISK)


def trade(own: Profile, enemy: Sequence[Sheet], options: RulesOptions, charts: Charts) -> Trade:
    """Against a unit picked at random from the enemy, which has a sheet for each of its units."""
    kinds = commonest_first(enemy)[:_MOST_KINDS]
    return mean(
        [(_trade(own, sheet.profile, options, charts), count * _worth(sheet)) for sheet, count in kinds]
    )


def mean(weighted: Sequence[tuple[Trade, float]]) -> Trade:
    total = sum(weight for _, weight in weighted)
    return Trade(
        sum(each.gain * weight for each, weight in weighted) / total,
        sum(each.risk * weight for each, weight in weighted) / total,
    )


def advantage(vehicles: Sequence[Trade], enemy: Sequence[Sheet]) -> float:
    """How many times as strong as the enemy these vehicles are, given each one's `trade` against it."""
    numbers = len(vehicles) / sum(map(_worth, enemy))
    return math.pow(numbers, _WORTH_OF_NUMBERS) * mean([(each, 1) for each in vehicles]).ratio


def _worth(sheet: Sheet) -> float:
    return 1 if sheet.kind == "vehicle" else _WORTH_IF_NOT_AN_AFV


@lru_cache(maxsize=4096)
def _trade(own: Profile, enemy: Profile, options: RulesOptions, charts: Charts) -> Trade:
    meetings = []
    for range_m, aspect, share in _MEETINGS:
        ours, theirs = (
            _deadliness(a, b, range_m, aspect, options, charts) for a, b in ((own, enemy), (enemy, own))
        )
        # The two sides' shots are interleaved, so the first to tell is in proportion to their rates.
        decided = -math.expm1(-ours - theirs) / (ours + theirs) if ours + theirs else 0
        meetings.append((Trade(ours * decided, theirs * decided), share))
    return mean(meetings)


def _deadliness(
    firer: Profile, target: Profile, range_m: int, aspect: Aspect, options: RulesOptions, charts: Charts
) -> float:
    """A phase's fire with the best weapon leaves the target fighting with a chance of e to the minus this."""
    volleys = (
        aim(
            Fighter(firer, weapon=weapon.key),
            Fighter(target, aspect, _on_guard(target, weapon)),
            range_m,
            options,
            charts,
        )
        for weapon in loaded_weapons(firer)
    )
    chances = ((each.shots, min(float(shot_odds(each, options).disables), _SUREST_SHOT)) for each in volleys)
    return max((-shots * math.log1p(-chance) for shots, chance in chances), default=0)


def _on_guard(target: Profile, weapon: Weapon) -> Stance:
    """As the usual standing orders have it: aerosol against a laser, and one mine strip."""
    is_screened = weapon.kind == "laser" and target.aerosol_rounds
    return Stance(aerosol=target.aerosol if is_screened else "none", mine_strips=min(target.mine_strips, 1))
