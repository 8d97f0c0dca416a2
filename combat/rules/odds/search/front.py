"""Combines the shortlisted parts, and keeps each design that wins more often than every cheaper one."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import inf
from typing import NamedTuple

from afvdesign.rules.charts.terms import MAX_TONS
from afvdesign.rules.design import Design
from afvdesign.rules.design.hull import Footprint, tons_needed
from combat.rules.armory import profile_of
from combat.rules.fire.duel import Duel, Fighter
from combat.rules.odds.exact import duel_odds
from combat.rules.odds.judge import Judge
from combat.rules.odds.search.brief import EVERYTHING, Brief, Findings, Point, Space
from combat.rules.odds.search.parts import Choice, Workshop, combined

Progress = Callable[[int], object]


class _Candidate(NamedTuple):
    cost: int
    tons: int
    # The volleys to and from each rival, as the judge numbers them.
    fire_out: tuple[int, ...]
    fire_in: tuple[int, ...]
    bare: Design
    parts: tuple[Choice, Choice, Choice]


def find_front(
    brief: Brief, space: Space = EVERYTHING, progress: Progress = lambda percent: None
) -> Findings:
    """Every design of the space that meets the brief, can win, and wins more often than any as cheap."""
    judge, combinations = Judge(brief.options), 0
    budget = inf if brief.budget is None else brief.budget
    candidates: list[_Candidate] = []
    for done, configuration in enumerate(space.configurations):
        progress(80 * done // len(space.configurations))
        workshop = Workshop(brief, space, configuration)
        drives, attacks, defenses = workshop.drives(), workshop.attacks(), workshop.defenses()
        combinations += drives.considered * attacks.considered * defenses.considered
        candidates += _affordable(workshop.bare, drives.kept, attacks.kept, defenses.kept, judge, budget)
    progress(80)
    judge.close()
    return Findings(front=tuple(_front(candidates, judge, brief)), combinations=combinations)


def chance_of(design: Design, brief: Brief) -> Fraction:
    """The figure by which the search ranks, for any one design."""
    own, chances = Fighter(profile_of(design), brief.aspect), []
    for rival in brief.rivals:
        other = Fighter(profile_of(rival), brief.aspect)
        if brief.first_fire != "theirs":
            chances.append(duel_odds(Duel(own, other, brief.range_m, brief.options, brief.charts)).first_wins)
        if brief.first_fire != "mine":
            chances.append(
                duel_odds(Duel(other, own, brief.range_m, brief.options, brief.charts)).second_wins
            )
    return sum(chances, Fraction(0)) / len(chances)


def _front(candidates: list[_Candidate], judge: Judge, brief: Brief) -> list[Point]:
    firing_first, firing_second = brief.first_fire != "theirs", brief.first_fire != "mine"

    @cache
    def against_one(own: int, theirs: int) -> int:
        ways = judge.wins(own, theirs)[0] if firing_first else 0
        return ways + (judge.wins(theirs, own)[1] if firing_second else 0)

    front: list[tuple[_Candidate, int]] = []
    best = 0
    for candidate in sorted(candidates, key=lambda candidate: candidate[:2]):
        if (ways := sum(map(against_one, candidate.fire_out, candidate.fire_in))) > best:
            if front and front[-1][0].cost == candidate.cost:
                front.pop()
            front.append((candidate, ways))
            best = ways
    total = judge.scale * (firing_first + firing_second) * len(brief.rivals)
    return [
        Point(design=_built(found), cost=found.cost, chance=Fraction(ways, total)) for found, ways in front
    ]


def _affordable(
    bare: Design,
    drives: list[Choice],
    attacks: list[Choice],
    defenses: list[Choice],
    judge: Judge,
    budget: float,
) -> list[_Candidate]:
    """Each pairing of attack and defense on its cheapest drive, if any carries it within the budget."""
    fire_in = [tuple(map(judge.number, defense.volleys)) for defense in defenses]
    candidates = []
    for attack in attacks:
        if attack.size.fixed_cost > budget:
            continue
        fire_out = tuple(map(judge.number, attack.volleys))
        armed = [(combined(attack.size, drive.size), drive) for drive in drives]
        for defense, incoming in zip(defenses, fire_in, strict=True):
            more_percent, more_grams, more_per_ton, more_cost = defense.size
            cheapest = None
            for (percent, grams, per_ton, fixed_cost), drive in armed:
                size = Footprint(
                    percent + more_percent, grams + more_grams, per_ton + more_per_ton, fixed_cost + more_cost
                )
                needed = tons_needed(size.percent, size.fixed_grams)
                tons = 0 if needed is None or needed > MAX_TONS else drive.hulls[needed]
                if tons and (cost := size.cost_at(tons)) <= budget and (not cheapest or cost < cheapest[0]):
                    cheapest = (cost, tons, drive)
            if cheapest:
                cost, tons, drive = cheapest
                candidates.append(_Candidate(cost, tons, fire_out, incoming, bare, (drive, attack, defense)))
    return candidates


def _built(candidate: _Candidate) -> Design:
    drive, attack, defense = candidate.parts
    fields = drive.fields | attack.fields | defense.fields
    name = f"TL{candidate.bare.tech_level} design at Cr{candidate.cost:,}"
    return candidate.bare.but(name=name, tons=candidate.tons, **fields)
