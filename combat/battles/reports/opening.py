"""The pictures that open the report: the map with every route, the losses by turn, and the vehicles."""

from functools import lru_cache
from typing import NamedTuple

from django.urls import reverse
from markupsafe import Markup

from combat.battles.drawing.key import draw_key
from combat.battles.drawing.pieces import draw_pieces, draw_routes
from combat.battles.drawing.silhouettes import draw_symbols, silhouette_of
from combat.battles.setup.pictures import picture_of
from combat.battles.storage import positions
from combat.engine.log.course import Course, course_of
from combat.engine.model.basics import SIDES, Side
from combat.engine.player.report import Report, fates_of, kinds_of
from combat.maps.drawing import board_context
from combat.models.battles import Battle, Seat

_MOST_KINDS_DRAWN = 12


class Losses(NamedTuple):
    turn: int
    # For each side, each unit's label and silhouette.
    sides: list[tuple[Side, list[tuple[str, Markup]]]]


def opening_of(battle: Battle, found: Report, seat: Seat | None) -> dict[str, object]:
    """It tells everything, so it is only for those who may read the report."""
    view, course = positions.position_of(battle).view("referee"), course_so_far(battle)
    turns: dict[int, dict[Side, list[tuple[str, Markup]]]] = {}
    for key, turn in course.lost_in.items():
        unit = view.units[key]
        of_turn = turns.setdefault(turn, {side: [] for side in SIDES})
        of_turn[unit.side].append((unit.label, silhouette_of(unit).on_a_card))
    context: dict[str, object] = {
        "losses": [Losses(turn, list(turns[turn].items())) for turn in sorted(turns)],
        "drawn": [
            (
                side,
                [
                    (each, picture_of(each[0].sheet), fates_of(each))
                    for each in kinds_of(side)[:_MOST_KINDS_DRAWN]
                ],
            )
            for side in found.sides
        ],
    }
    if not battle.on_map:
        return context | {"symbols": draw_symbols(view)}
    measure_url = ruler_for(battle, seat)
    pieces = draw_routes(course.routes) + draw_pieces(view)
    return (
        context | board_context(view.map_json, measure_url) | {"pieces": pieces, "counters_key": draw_key()}
    )


def ruler_for(battle: Battle, seat: Seat | None) -> str:
    """Without a seat, the reader has come with their account."""
    if seat:
        return reverse("maps:measure_battle", args=[seat.token])
    return reverse("battles:measure_report", args=[battle.pk])


def course_so_far(battle: Battle) -> Course:
    return _course(battle, battle.stamp)


@lru_cache(maxsize=8)
def _course(battle: Battle, stamp: str) -> Course:
    """`stamp` only keys the cache."""
    return course_of(positions.history_of(battle), positions.position_of(battle).state.step)
