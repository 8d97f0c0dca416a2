"""The library under one set of charts and under another: its prices, legality and league places."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from afvdesign.models import Revision, Vehicle
from afvdesign.rules.charts import Charts
from afvdesign.rules.design.evaluation import Evaluation, evaluate
from combat.rules.armory import profile_of, why_too_big
from combat.rules.odds.league import MAX_LEAGUE, play_league
from hulldown.core.formats import format_percent

LEAGUE_RANGE_M = 1000
MOST_LISTED = 100
_BATCH = 200

Progress = Callable[[int, int, str], object]


class Changed(NamedTuple):
    vehicle: int
    name: str
    cost_before: int
    cost_after: int
    verdict: str
    """How its legality or its weapons change, if they do."""


class Place(NamedTuple):
    vehicle: int
    name: str
    before: int | None
    after: int | None
    """None where those rules lack one of its weapons, which keeps it out of their league."""
    wins_before: str
    wins_after: str


class _Entrant(NamedTuple):
    vehicle: Vehicle
    before: Evaluation | None
    after: Evaluation | None


def work_out(revisions: Sequence[int], before: Charts, after: Charts, progress: Progress) -> dict[str, Any]:
    """As JSON. The league is of the first so many designs."""
    changed, entrants, left_out = [], list[_Entrant](), 0
    for done, revision in enumerate(_in_order(revisions)):
        progress(done, len(revisions), "Working out each design…")
        design = revision.design
        fitted, fits = not design.weapons_not_in(before), not design.weapons_not_in(after)
        if not (fitted or fits):
            left_out += 1
            continue
        old, new = evaluate(design.under(before) if fitted else design), evaluate(design.under(after))
        verdict = _verdict(old, new)
        if verdict or old.cost != new.cost:
            changed.append(Changed(revision.vehicle_id, design.name, old.cost, new.cost, verdict))
        if len(entrants) < MAX_LEAGUE and not why_too_big(design):
            entrants.append(_Entrant(revision.vehicle, old if fitted else None, new if fits else None))
    changed.sort(key=lambda each: (not each.verdict, -abs(each.cost_after - each.cost_before)))
    return {
        "compared": len(revisions) - left_out,
        "left_out": left_out,
        "changed_count": len(changed),
        "changed": changed[:MOST_LISTED],
        "entrants": len(entrants),
        "places": _places(entrants, before, after, progress),
    }


def _in_order(revisions: Sequence[int]) -> Iterator[Revision]:
    for start in range(0, len(revisions), _BATCH):
        wanted = revisions[start : start + _BATCH]
        stored = Revision.objects.select_related("vehicle").in_bulk(wanted)
        yield from (stored[pk] for pk in wanted if pk in stored)


def _verdict(old: Evaluation, new: Evaluation) -> str:
    said = [
        f"Loses a weapon to its printed original: {name}."
        for name in old.design.weapons_not_in(new.design.charts)
    ]
    if old.legal != new.legal:
        said.append("Becomes legal." if new.legal else f"Becomes illegal. {new.problems[0].message}")
    return " ".join(said)


def _places(entrants: list[_Entrant], before: Charts, after: Charts, progress: Progress) -> list[Place]:
    """Those whose place or share of wins moves: first any that join or leave, and then the furthest."""
    if len(entrants) < 2:
        return []
    # The league's page enters them in this order, which settles a tie.
    entrants = sorted(entrants, key=lambda each: (each.vehicle.sort_name, each.vehicle.pk))
    old = _standings({each.vehicle: each.before for each in entrants if each.before}, before, progress)
    new = _standings({each.vehicle: each.after for each in entrants if each.after}, after, progress)
    moved = []
    for vehicle, _, _ in entrants:
        was, now = (places.get(vehicle, (None, "")) for places in (old, new))
        if was != now:
            moved.append(Place(vehicle.pk, vehicle.name, was[0], now[0], was[1], now[1]))
    return sorted(moved, key=lambda place: (-_distance(place), place.after or 0))


def _distance(place: Place) -> int:
    return abs(place.after - place.before) if place.before and place.after else MAX_LEAGUE


def _standings(
    field: dict[Vehicle, Evaluation], charts: Charts, progress: Progress
) -> dict[Vehicle, tuple[int, str]]:
    """Each one's place, and its average chance to win."""
    played = play_league(
        [profile_of(each.design) for each in field.values()],
        LEAGUE_RANGE_M,
        "front",
        charts.options,
        charts,
        lambda done, total: progress(done, total, "Playing the league…"),
    )
    vehicles, order = list(field), played.order([each.cost for each in field.values()])
    return {vehicles[n]: (place, format_percent(played.average_win(n))) for place, n in enumerate(order, 1)}
