"""Orders that are written ahead of their phase, and the reasons to hold them back."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from combat.engine.commands import (
    AbortMission,
    AdjustFire,
    CallFire,
    Command,
    CounterBattery,
    Discharge,
    Disembark,
    Embark,
    EndPhase,
    FireForEffect,
    FireMeson,
    Move,
    Route,
    Traverse,
)
from combat.engine.player.terms import Phase, Refused
from combat.engine.player.view import View
from combat.instructions import news
from hulldown.core.formats import format_distance

_WORDS: dict[str, dict[type, str]] = {
    "move": {
        Move: "move",
        Traverse: "turret and hatches",
        Discharge: "smoke or aerosol",
        Embark: "board",
        Disembark: "get out",
    },
    "artillery": {
        CallFire: "call fire",
        AdjustFire: "adjust fire",
        FireForEffect: "fire for effect",
        CounterBattery: "counter-battery fire",
        AbortMission: "call off the mission",
        FireMeson: "fire the meson gun",
    },
}
ACTIVITIES = tuple(_WORDS)


class Plotted(Struct, frozen=True, omit_defaults=True):
    order: Command
    # "Red 1 and Red 2: move up to 400 m."
    text: str
    # For a move: the known enemies that could have seen where it ends.
    watchers: tuple[str, ...] = ()


class Plot(Struct, frozen=True, omit_defaults=True):
    """For one phase. With no orders, the side is to stand fast."""

    turn: int
    phase: Phase
    orders: tuple[Plotted, ...] = ()
    # How things stood when the player last added to it.
    in_sight: tuple[str, ...] = ()
    conditions: dict[str, str] = {}

    def is_for(self, view: View) -> bool:
        return (self.turn, self.phase) == (view.turn, view.phase)


def with_order(plot: Plot | None, ahead: View, order: Command) -> Plot:
    """In place of any earlier one of its kind for the same units. Raises Refused."""
    words = _WORDS[ahead.phase.activity]
    earlier = plot.orders if plot and plot.is_for(ahead) else ()
    if type(order) not in words and order != EndPhase():
        raise Refused("That cannot be plotted ahead. Go back to the battle to order it.")
    if isinstance(order, EndPhase):
        orders = earlier
    elif reason := ahead.why_not(order):
        raise Refused(reason)
    else:
        order = _unit_by_unit(ahead, order) if isinstance(order, Move) else order
        kept = (left for each in earlier if (left := _without(ahead, each, order)))
        orders = (*kept, _plotted(ahead, order))
    return Plot(ahead.turn, ahead.phase, orders, news.in_sight(ahead), news.conditions(ahead))


def changes(plot: Plot, view: View) -> list[str]:
    """What has happened since a move was plotted that its player could not have reckoned with."""
    if plot.phase.activity != "move":
        return []
    found = [*news.sightings(view, plot.in_sight), *news.attacks(view, plot.conditions)]
    return found or [reason for each in plot.orders for reason in _exposures(view, each)]


def obstacles(plot: Plot, view: View) -> list[str]:
    return [reason for each in plot.orders if (reason := view.why_not(each.order))]


def still_possible(view: View, plotted: Plotted) -> Plotted | None:
    """The loss of one unit does not keep the rest of its platoon from moving."""
    order = plotted.order
    if not view.why_not(order):
        return plotted
    if not isinstance(order, Move):
        return None
    able = _only(order, [unit for unit in order.units if not view.why_not(_only(order, [unit]))])
    return _plotted(view, able) if able.units and not view.why_not(able) else None


def _exposures(view: View, plotted: Plotted) -> Iterator[str]:
    if new := [key for key in _watchers(view, plotted.order) if key not in plotted.watchers]:
        movers = news.listed(view, _subjects(plotted.order))
        yield f"{news.listed(view, new)} could now see where {movers} would stop."


def _watchers(view: View, order: Command) -> tuple[str, ...]:
    with suppress(Refused):
        if isinstance(order, Move):
            return tuple(dict.fromkeys(each.enemy for each in view.exposure(order) if each.may_be_seen))
    return ()


def _plotted(view: View, order: Command) -> Plotted:
    words = _WORDS[view.phase.activity][type(order)]
    if isinstance(order, Move):
        lengths = {plan.metres for plan in view.preview_move(order)}
        far = f"{'up to ' * (len(lengths) > 1)}{format_distance(max(lengths))}"
        words = f"move {far}" if max(lengths) else "stay in place"
    elif target := getattr(order, "target", None):
        words += f" on {view.name_of(target)}"
    return Plotted(order, f"{news.listed(view, _subjects(order))}: {words}.", _watchers(view, order))


def _subjects(order: Command) -> tuple[str, ...]:
    one = (getattr(order, name) for name in ("unit", "battery", "mission") if hasattr(order, name))
    return (*getattr(order, "units", ()), *one)


def _unit_by_unit(view: View, order: Move) -> Move:
    """With a route for each, so that any of them can be taken out of it."""
    plans = view.preview_move(order)
    routes = tuple(Route(plan.unit, plan.path[1:]) for plan in plans if len(plan.path) > 1)
    return replace(order, units=tuple(plan.unit for plan in plans), path=(), routes=routes)


def _only(order: Move, units: list[str]) -> Move:
    routes = tuple(route for route in order.routes if route.unit in units)
    return replace(order, units=tuple(units), routes=routes)


def _without(view: View, earlier: Plotted, new: Command) -> Plotted | None:
    """What is left of an earlier order. A battery is given only one."""
    order, taken = earlier.order, _subjects(new)
    others = [key for key in _subjects(order) if key not in taken]
    rivals = type(order) is type(new) or view.phase.activity == "artillery"
    if not rivals or len(others) == len(_subjects(order)):
        return earlier
    if not isinstance(order, Move) or not others:
        return None
    with suppress(Refused):
        return _plotted(view, _only(order, others))
    return None
