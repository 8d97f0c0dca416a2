"""The preview of a move: its cost and, on a map, its routes, its reach and its dangers."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from combat.battles.drawing.overlays import draw_dangers, draw_plans, draw_reach
from combat.battles.play.dangers import Dangers, dangers_of
from combat.battles.play.forms.fields import Measure, length, typed_length
from combat.battles.play.selection import named
from combat.engine.commands import Command, Move
from combat.engine.model.basics import Point, Refused
from combat.engine.player import menus
from combat.engine.player.routing import Routed
from combat.engine.player.view import View
from combat.engine.queries.geometry import place
from combat.engine.queries.move_plans import Plan
from hulldown.core.svg import points

_MOST_BRACKETED = 24
_OPEN = "in the open"


def routed(view: View, order: Command, goal: Point | None) -> Command:
    """The order as it is to be given. One that cannot be routed is left for the engine to refuse."""
    if goal and isinstance(order, Move):
        with suppress(Refused):
            return view.routed(order, goal).order
    return order


def preview(view: View, order: Move, goal: Point | None, measure: Measure) -> tuple[dict[str, object], str]:
    """What the words need, and the drawing. Raises Refused."""
    order, short = view.routed(order, goal) if goal else Routed(order)
    plans = view.preview_move(order)
    slowest = max(plans, key=lambda plan: (bool(plan.problem), plan.used, plan.allowance_mp > 0))
    problem = (
        f"{view.name_of(slowest.unit)} {slowest.problem}." if slowest.problem and not order.force else ""
    )
    context: dict[str, object] = {
        "problem": problem,
        "cost": f"{round(slowest.cost_mp, 2):g}",
        "allowance": f"{round(slowest.allowance_mp, 2):g}",
    }
    if not view.on_map:
        if farthest := view.full_move_m(order):
            label = f"Full move: {length(farthest, measure)}"
            context["fill"] = {
                "field": "distance_m",
                "value": typed_length(farthest, measure),
                "label": label,
            }
        return context, ""
    if problem and not goal and (shorter := view.as_far_as(order)) and shorter.path:
        context["fill"] = {"field": "path", "value": points(shorter.path), "label": "As far as it can"}
    travels = any(plan.metres for plan in plans)
    changes = travels or any(plan.turned for plan in plans) or _changes_posture(order)
    dangers = dangers_of(view, order, [plan.unit for plan in plans]) if changes and not problem else Dangers()
    context |= {
        "course": _course(view, plans, short, measure) if travels else _no_course(bool(short)),
        "may_step_back": bool(order.path) and not goal,
        "dangers": dangers,
    }
    return context, draw_reach(view.reach(order)) + _draw_dangers(view, plans, dangers) + draw_plans(plans)


def _changes_posture(order: Move) -> bool:
    asked = (order.altitude, order.defilade, order.turret, order.pod, order.buttoned)
    return order.pop_up != "none" or any(each is not None for each in asked)


def _no_course(tried: bool) -> str:
    return (
        "There is no way to get any nearer." if tried else "Tap where to go: the shaded ground is in reach."
    )


def _course(view: View, plans: Sequence[Plan], short: Sequence[str], measure: Measure) -> str:
    endings = list(dict.fromkeys(map(_ending, plans)))
    ending = f"ending {endings[0]}" if len(endings) == 1 else "some ending " + min(endings, key=_OPEN.__eq__)
    least, most = (length(pick(plan.metres for plan in plans), measure) for pick in (min, max))
    course = f"{most if least == most else f'Up to {most}'}, {ending}."
    if len(short) == len(plans):
        return f"As far as {'it' if len(plans) == 1 else 'they'} can: {course[0].lower()}{course[1:]}"
    return f"{course} {named(view, short)} will fall short." if short else course


def _ending(plan: Plan) -> str:
    if plan.defilade != "none":
        return menus.DEFILADES[plan.defilade].lower()
    return "in cover" if plan.cover else _OPEN


def _draw_dangers(view: View, plans: Sequence[Plan], dangers: Dangers) -> str:
    ends = {plan.unit: plan.path[-1] if plan.path else place(view.units[plan.unit].state) for plan in plans}
    return draw_dangers(
        ((place(each.enemy.state), ends[each.encounter.unit], each.harm) for each in dangers.threats),
        (place(unit.state) for unit in islice(dangers.sighted, _MOST_BRACKETED)),
    )
