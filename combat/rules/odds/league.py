"""Every vehicle against every other, each firing first in turn."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.rules.fire.duel import Fighter, aim
from combat.rules.fire.shots import Volley
from combat.rules.odds.exact import DECISIVE_MARGIN
from combat.rules.odds.judge import Judge
from combat.rules.profile import Aspect, Profile

MAX_LEAGUE = 150


class League(NamedTuple):
    """`ways[i][j]` out of `total` is the chance that i beats j when either is as likely to fire first."""

    ways: list[list[int]]
    total: int

    def chance(self, winner: int, loser: int) -> Fraction:
        return Fraction(self.ways[winner][loser], self.total)

    def average_win(self, entrant: int) -> Fraction:
        """Against all the others."""
        return self._average(self.ways[entrant], entrant)

    def average_loss(self, entrant: int) -> Fraction:
        return self._average([row[entrant] for row in self.ways], entrant)

    def order(self, costs: Sequence[int]) -> list[int]:
        """The entrants, best first: by wins, then by fewest losses, then the cheapest."""
        return sorted(range(len(costs)), key=lambda n: (-self.average_win(n), self.average_loss(n), costs[n]))

    def _average(self, ways: list[int], own: int) -> Fraction:
        return Fraction(sum(ways) - ways[own], self.total * max(len(ways) - 1, 1))


def play_league(
    profiles: Sequence[Profile],
    range_m: int,
    aspect: Aspect,
    options: RulesOptions,
    charts: Charts,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> League:
    """All are halted in the open, and each shows `aspect` to its opponent."""
    judge = Judge(options)
    fire = _all_fire([Fighter(profile, aspect) for profile in profiles], range_m, judge, charts)
    judge.close()
    scores: dict[tuple[int, int], int] = {}

    def score(own: int, theirs: int) -> int:
        ways = scores[own, theirs] = judge.wins(own, theirs)[0] + judge.wins(theirs, own)[1]
        return ways

    ways = list[list[int]]()
    for outgoing, incoming in zip(fire, zip(*fire, strict=True), strict=True):
        progress(len(ways), len(fire))
        pairs = zip(outgoing, incoming, strict=True)
        ways.append([scores[pair] if pair in scores else score(*pair) for pair in pairs])
    return League(ways, 2 * judge.scale)


def _all_fire(fighters: list[Fighter], range_m: int, judge: Judge, charts: Charts) -> list[list[int]]:
    """The judge's number for each vehicle's volley at each other.

    Targets with the same paint and jammer draw the same throw and penetration, so one of each kind is aimed
    at, and the rest differ from it only by their armor.
    """
    kinds = [(target.profile.painted, target.profile.jammer) for target in fighters]
    samples = dict(zip(kinds, fighters, strict=True))
    armors = {
        laser: [target.profile.armor.at(target.aspect, laser=laser) for target in fighters]
        for laser in (False, True)
    }
    by_margin: dict[tuple[int, int, str | None], dict[int, int]] = {}

    def figures(volley: Volley) -> tuple[int, dict[int, int]]:
        strike = volley.strikes[0]
        return strike.penetration, by_margin.setdefault((volley.shots, volley.throw.ways, strike.fixed), {})

    def volley_at(firer: Fighter, target: Fighter) -> Volley:
        return aim(firer, target, range_m, judge.options, charts)

    fire = []
    for firer in fighters:
        volleys = {kind: volley_at(firer, sample) for kind, sample in samples.items()}
        any_volley = volleys[kinds[0]]
        if not any_volley.shots or not any_volley.weapon:
            fire.append([judge.number(any_volley)] * len(fighters))
            continue
        laser = any_volley.weapon.kind == "laser"
        known = {kind: figures(volley) for kind, volley in volleys.items()}
        row = []
        for target, kind, armor in zip(fighters, kinds, armors[laser], strict=True):
            if laser and target.profile.armor.ablative_layers:
                row.append(judge.number(volley_at(firer, target)))
                continue
            penetration, numbers = known[kind]
            margin = penetration - armor
            if not -DECISIVE_MARGIN < margin < DECISIVE_MARGIN:
                margin = DECISIVE_MARGIN if margin > 0 else -DECISIVE_MARGIN
            if margin not in numbers:
                numbers[margin] = judge.number(volley_at(firer, target))
            row.append(numbers[margin])
        fire.append(row)
    return fire
