"""The first page for each reader: the situation, the orders, the objectives and the artillery."""

from collections.abc import Iterator
from typing import NamedTuple

from afvdesign.rules.charts.figures import HOUSE_MARK
from combat.battles.pack.charts import on_the_table
from combat.battles.pack.rosters import Boxes, gun_in_words, shell_boxes
from combat.engine.model.basics import SIDES, Point
from combat.engine.model.setup import SITUATIONS
from combat.engine.player.cards import FormationView
from combat.engine.player.view import View
from combat.rules.marks import rules_name
from hulldown.core.text import counted

# Formations. A paragraph cannot run over a page.
_IN_A_PARAGRAPH = 12


class Passage(NamedTuple):
    title: str
    lines: list[str]


class Guns(NamedTuple):
    name: str
    facts: str
    # For a battery off the table, which is on no roster.
    shells: list[Boxes]


def passages(view: View) -> list[Passage]:
    found = (
        Passage("Situation", [*_lines(view.briefing), " ".join(_conditions(view))]),
        Passage(
            "Notes for the referee" if view.role == "referee" else "Your orders",
            _lines(view.secret_briefings.get(view.role, "")),
        ),
        Passage("Objectives", list(_objectives(view))),
        Passage("Forces", list(_forces(view))),
        Passage("Registered zones", list(_registered(view))),
    )
    return [each for each in found if each.lines]


def batteries(view: View) -> Iterator[Guns]:
    for each in view.batteries:
        observers = ", ".join(f"{view.name_of(one.unit)} (skill {one.skill})" for one in each.observers)
        facts = (
            f"{each.guns} × {gun_in_words(each.gun)}",
            f"TL{each.tech_level}, {each.procedure}{', off the table' * each.off_table}",
            observers and f"Directed by {observers}",
            each.mission and f"Mission: {each.mission.text}",
        )
        shells = shell_boxes(each.shells) if each.off_table else []
        yield Guns(each.name, " ".join(f"{fact}." for fact in facts if fact), shells)


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _conditions(view: View) -> Iterator[str]:
    yield f"Side A is {view.side_names['a']}, and Side B is {view.side_names['b']}."
    yield f"{SITUATIONS[view.situation]}."
    if not view.charts.is_printed:
        yield f"Fought under {rules_name(view.charts)}. Its figures are marked “house” or {HOUSE_MARK}."
    weather = ", in poor weather" * view.conditions.poor_weather
    yield f"It is {'night' if view.conditions.night else 'day'}{weather}."
    if view.conditions.everyone_sees:
        yield "There are no sighting rolls."
    if view.ranges:
        yield f"The opening range is {view.ranges.opening_m:,} m ({on_the_table(view.ranges.opening_m)})."
    if view.turn_limit:
        yield f"The battle lasts {counted(view.turn_limit, 'turn')}."
    if view.outcome:
        yield view.outcome.text


def _zone(view: View, name: str, position: Point | None, radius_m: int) -> str:
    place = f" of {position[0]:g}, {position[1]:g}" if position and view.on_map else ""
    return f"{name[:1].upper()}{name[1:]}: within {radius_m:,} m ({on_the_table(radius_m)}){place}."


def _registered(view: View) -> Iterator[str]:
    for each in view.zones:
        whose = f" Registered by {view.side_names[each.side]}." * (view.role == "referee")
        yield _zone(view, each.name, each.position, each.radius_m) + whose


def _objectives(view: View) -> Iterator[str]:
    for each in view.objectives:
        held = f" Held by {view.side_names[each.holder]}." if each.holder else ""
        yield _zone(view, each.name, each.position, each.radius_m) + held
    yield "A side wins when the other is destroyed, withdraws or concedes." + (
        " When time runs out, the side that holds more objectives wins. It holds one if only its own steady "
        "units are that close."
        if view.objectives and view.turn_limit
        else ""
    )


def _forces(view: View) -> Iterator[str]:
    for side in SIDES:
        if view.role in ("referee", side):
            own = [_formation(each) for each in view.formations.values() if each.side == side]
            for first in range(0, len(own), _IN_A_PARAGRAPH):
                yield f"{view.side_names[side]}: {'; '.join(own[first : first + _IN_A_PARAGRAPH])}."


def _formation(each: FormationView) -> str:
    late = f", arrives on turn {each.arrives_turn}" * (each.arrives_turn > 1)
    return f"{each.name} ({counted(len(each.units), 'unit')}, ER {each.rating}{late})"
