"""Combines the shortlisted parts, and keeps each design that wins more often than every cheaper one."""

from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from afvdesign.rules.design import Design
from afvdesign.rules.hull import Footprint, smallest_hull
from combat.rules import odds
from combat.rules.duel import Volley
from combat.rules.search.brief import EVERYTHING, Brief, Findings, Point, Space
from combat.rules.search.parts import Choice, Workshop, strength

Progress = Callable[[int], object]


class _Candidate(NamedTuple):
    cost: int
    tons: int
    # The volleys to and from each rival, as `_Judge` numbers them.
    fire_out: tuple[int, ...]
    fire_in: tuple[int, ...]
    bare: Design
    parts: tuple[Choice, Choice, Choice]


class _Judge:
    """Scores designs as whole numbers over one denominator, working out each distinct exchange once."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.numbers: dict[tuple[Any, ...], int] = {}
        self.volleys: list[Volley] = []
        self.scores: dict[tuple[int, int], int] = {}
        self.scale = 1

    def number(self, volley: Volley) -> int:
        key = (volley.shots, min(volley.scrub_rounds, volley.shots), *strength(volley, self.brief.options))
        if key not in self.numbers:
            self.numbers[key] = len(self.volleys)
            self.volleys.append(volley)
        return self.numbers[key]

    def fix_scale(self) -> None:
        """Every exchange's denominator divides this one."""
        self.scale = odds.SHOT_WAYS ** (2 * max([volley.shots for volley in self.volleys], default=0))

    def score(self, candidate: _Candidate) -> int:
        total = 0
        for pair in zip(candidate.fire_out, candidate.fire_in, strict=True):
            score = self.scores.get(pair)
            if score is None:
                score = self.scores[pair] = self._exchange(self.volleys[pair[0]], self.volleys[pair[1]])
            total += score
        return total

    def chance(self, score: int) -> Fraction:
        orders = 2 if self.brief.first_fire == "either" else 1
        return Fraction(score, self.scale * orders * len(self.brief.rivals))

    def _exchange(self, own: Volley, theirs: Volley) -> int:
        score = 0
        if self.brief.first_fire != "theirs":
            result = odds.exchange_odds(own, theirs, self.brief.options)
            score += result.first_ways * (self.scale // result.total)
        if self.brief.first_fire != "mine":
            result = odds.exchange_odds(theirs, own, self.brief.options)
            score += result.second_ways * (self.scale // result.total)
        return score


def find_front(
    brief: Brief, space: Space = EVERYTHING, progress: Progress = lambda percent: None
) -> Findings:
    """Every design of the space that meets the brief, can win, and wins more often than any as cheap."""
    judge, combinations = _Judge(brief), 0
    candidates: list[_Candidate] = []
    for done, configuration in enumerate(space.configurations):
        progress(80 * done // len(space.configurations))
        workshop = Workshop(brief, space, configuration)
        drives, attacks, defences = workshop.drives(), workshop.attacks(), workshop.defences()
        combinations += drives.considered * attacks.considered * defences.considered
        candidates += _affordable(workshop.bare, drives.kept, attacks.kept, defences.kept, judge)
    progress(80)
    judge.fix_scale()
    candidates.sort(key=lambda candidate: candidate[:2])
    front: list[tuple[_Candidate, int]] = []
    best = 0
    for candidate in candidates:
        if (score := judge.score(candidate)) > best:
            if front and front[-1][0].cost == candidate.cost:
                front.pop()
            front.append((candidate, score))
            best = score
    points = [
        Point(design=_built(found), cost=found.cost, chance=judge.chance(score)) for found, score in front
    ]
    return Findings(front=tuple(points), combinations=combinations)


def _affordable(
    bare: Design, drives: list[Choice], attacks: list[Choice], defences: list[Choice], judge: _Judge
) -> list[_Candidate]:
    """Each pairing of attack and defence on its cheapest drive, if any carries it within the budget."""
    budget = inf if judge.brief.budget is None else judge.brief.budget
    fire_in = [tuple(map(judge.number, defence.volleys)) for defence in defences]
    candidates = []
    for attack in attacks:
        if attack.size.fixed_cost > budget:
            continue
        fire_out = tuple(map(judge.number, attack.volleys))
        armed = [(*map(sum, zip(attack.size, drive.size, strict=True)), drive) for drive in drives]
        for defence, incoming in zip(defences, fire_in, strict=True):
            more_percent, more_grams, more_per_ton, more_cost = defence.size
            cheapest = None
            for percent, grams, per_ton, fixed_cost, drive in armed:
                size = Footprint(
                    percent + more_percent, grams + more_grams, per_ton + more_per_ton, fixed_cost + more_cost
                )
                tons = smallest_hull(size.percent, size.fixed_grams, most=drive.most_tons)
                if tons and (cost := size.cost_at(tons)) <= budget and (not cheapest or cost < cheapest[0]):
                    cheapest = (cost, tons, drive)
            if cheapest:
                cost, tons, drive = cheapest
                candidates.append(_Candidate(cost, tons, fire_out, incoming, bare, (drive, attack, defence)))
    return candidates


def _built(candidate: _Candidate) -> Design:
    drive, attack, defence = candidate.parts
    fields = drive.fields | attack.fields | defence.fields
    name = f"TL{candidate.bare.tech_level} design at Cr{candidate.cost:,}"
    return candidate.bare.but(name=name, tons=candidate.tons, **fields)
