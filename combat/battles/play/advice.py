"""Advise me: its panel, its buttons, and what they do."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from combat.battles.drawing.overlays import draw_plans
from combat.battles.play import buttons, counsel
from combat.battles.play.buttons import Button, giving, opening
from combat.battles.play.by_post import is_awaited
from combat.battles.play.forms import form_for
from combat.battles.play.forms.fields import Measure
from combat.battles.play.panel import Group, Panel
from combat.battles.play.selection import Asked, Selection, named, units_of, whole_number_in
from combat.battles.seats import Sitting
from combat.battles.storage import consent, store
from combat.computer.advice import Advice
from combat.engine.commands import Command, Concede, DeclareFire, Deploy, EndPhase, Fire, Move, Traverse
from combat.engine.log import codec
from combat.engine.model.basics import ENEMY, Refused, Side
from combat.engine.player.view import View

# The panel's name, and that of its buttons which are not one order.
ADVICE = "advice"
_MOST_SHOWN = 8
_TERMS = "The computer says what it would do, knowing only what the player who asks knows."


class _Row(NamedTuple):
    why: str
    buttons: list[Button]


def _side_of(sitting: Sitting) -> Side | None:
    """Advice is for a player, in a battle that is being fought on a map."""
    role = sitting.role
    return role if (role == "a" or role == "b") and sitting.view.on_map and not sitting.view.outcome else None


def _is_allowed(sitting: Sitting) -> bool:
    return sitting.against_computer or consent.is_agreed(sitting.battle)


def _asking(label: str, wish: str) -> Button:
    return Button(label, order=wish, name=ADVICE)


def offer_in(shown: Panel, sitting: Sitting, asked: Asked) -> None:
    """At rest the footer has Undo, and a phone has no room there for more."""
    if asked.panel or not (_side_of(sitting) and _is_allowed(sitting) and is_awaited(sitting.view)):
        return
    button = opening("Advise me", ADVICE, asked.pick)
    if not shown.at_rest:
        shown.footer = [button]
    elif shown.groups:
        first, *others = shown.groups
        shown.groups = [first._replace(buttons=[button, *first.buttons]), *others]


def among_the_tools(sitting: Sitting) -> Iterator[Button]:
    if _side_of(sitting):
        yield opening("Advise me", ADVICE)


def request_to_answer(sitting: Sitting) -> tuple[str, list[Button], list[str]] | None:
    side = _side_of(sitting)
    if side is None or sitting.battle.agreed_to_advice != ENEMY[side] or sitting.against_computer:
        return None
    text = f"{sitting.view.side_names[ENEMY[side]]} asks that you may both use Advise me:"
    return text, [_asking("Agree", "agree"), _asking("Refuse", "withdraw")], [_TERMS]


def panel(sitting: Sitting, selection: Selection, about: str, measure: Measure) -> Panel:
    """`about` is the place of the one order to fill in. Raises Refused if no advice is to be had."""
    side, view = _side_of(sitting), sitting.view
    if side is None:
        raise Refused("Advice is for the two players of a battle on a map, while it lasts.")
    if not _is_allowed(sitting):
        return _seeking_consent(sitting, side)
    ending = [] if sitting.against_computer else [_asking("Withdraw your agreement", "withdraw")]
    if not is_awaited(view):
        return Panel("Advise me", "There is nothing for you to do yet.", groups=[Group(ending)])
    picked = _picked(selection)
    plan = counsel.plan_for(sitting, picked)
    advice = _in_order(view, plan, picked)
    if 0 <= (place := whole_number_in(about)) < len(advice) and _has_a_form(advice[place]):
        back = Group([opening("All the advice", ADVICE, selection.ids)])
        form = form_for(view, advice[place].order, measure)
        return Panel(advice=advice[place].why, form=form, groups=[back], context={"advised": ADVICE})
    notes = [
        _part_only(view, plan),
        _left_alone(view, plan, picked) if advice else "It has no order for these.",
    ]
    to_give = sum(map(_is_routine, advice))
    every = (
        [_asking(f"Give all {to_give} orders" if to_give > 2 else "Give both orders", "follow")]
        if to_give > 1
        else []
    )
    rows = [_row(view, each, selection, place) for place, each in enumerate(advice[:_MOST_SHOWN])]
    return Panel(
        "The veteran’s advice",
        " ".join(filter(None, notes)),
        "advice",
        context={"rows": rows, "left_out": len(advice[_MOST_SHOWN:])},
        groups=[Group(ending)],
        footer=every,
        drawing="".join(_drawn(view, each) for each in advice),
    )


def carry_out(sitting: Sitting, wish: str, asked: Asked, version: int) -> None:
    """Raises Stale or Refused. Of several orders, those before the one that is refused stand."""
    if (side := _side_of(sitting)) is None:
        raise Refused("Advice is for the two players of a battle on a map, while it lasts.")
    if wish == "withdraw":
        return consent.withdraw(sitting.battle, side)
    if version != sitting.version:
        raise store.Stale
    if wish == "agree":
        return consent.agree(sitting.battle, side)
    if wish != "follow" or not _is_allowed(sitting):
        raise Refused("Both players must agree to Advise me first.")
    plan = counsel.plan_for(sitting, _picked(Selection(sitting.view, asked.pick)))
    for each in filter(_is_routine, plan.advice):
        version = sitting.version
        # An order may no longer fit, as when a unit has been put in the way.
        with suppress(Refused):
            sitting.play(each.order, version=version)
            counsel.note_given(sitting, version, each.order)
        if sitting.view.waiting:
            break


def goes_on(sitting: Sitting, given: Command) -> bool:
    """Whether the panel stays after an order. What comes of fire is read first."""
    return (
        isinstance(given, Deploy | Move | Traverse) and not sitting.view.waiting and bool(_side_of(sitting))
    )


def _seeking_consent(sitting: Sitting, side: Side) -> Panel:
    other, agreed = sitting.view.side_names[ENEMY[side]], sitting.battle.agreed_to_advice
    if agreed == side:
        return Panel(
            f"Waiting for {other} to agree", _TERMS, groups=[Group([_asking("Never mind", "withdraw")])]
        )
    ask = [] if agreed else [_asking(f"Ask {other}", "agree")]
    return Panel("Advise me", f"{_TERMS} Against a person, you must both agree to it.", groups=[Group(ask)])


def _picked(selection: Selection) -> list[str]:
    return [unit.id for unit in selection.units if unit.side == selection.view.role]


def _subjects(view: View, advice: Advice) -> set[str]:
    """The seat's own units that an order is for."""
    order = advice.order
    given = [codec.to_data(each) for each in (order.attacks if isinstance(order, DeclareFire) else [order])]
    keys = [
        each[name]
        for each in given
        for name in ("unit", "firer", "carrier", "battery", "mission")
        if name in each
    ]
    keys += [key for each in given for key in each.get("units", ())]
    return {unit.id for unit in units_of(view, keys)}


def _is_routine(advice: Advice) -> bool:
    """Ending the phase, or the battle, is left to the player's own tap."""
    return not isinstance(advice.order, EndPhase | Concede)


def _has_a_form(advice: Advice) -> bool:
    return isinstance(advice.order, Move | Fire | DeclareFire)


def _in_order(view: View, plan: counsel.Plan, picked: list[str]) -> list[Advice]:
    """What can be ordered now, for the picked units first. Ending the phase waits until nothing is left."""
    legal = [each for each in plan.advice if not view.why_not(each.order)]
    if plan.only:
        legal = [each for each in legal if _is_routine(each)]
    orders = [each for each in legal if not isinstance(each.order, EndPhase)]
    return sorted(orders, key=lambda each: _subjects(view, each).isdisjoint(picked)) or legal


def _row(view: View, advice: Advice, selection: Selection, place: int) -> _Row:
    if isinstance(advice.order, EndPhase):
        return _Row(advice.why, list(filter(None, [buttons.ending_the_phase(view)])))
    if isinstance(advice.order, Concede):
        return _Row(advice.why, list(buttons.conceding(view)))
    show = [opening("Show", ADVICE, selection.ids, about=place)] if _has_a_form(advice) else []
    return _Row(advice.why, [*show, giving("Do it", advice.order)])


def _left_alone(view: View, plan: counsel.Plan, picked: list[str]) -> str:
    if not picked or not all(_subjects(view, each).isdisjoint(picked) for each in plan.advice):
        return ""
    return f"It has no order for {named(view, picked)} just now."


def _part_only(view: View, plan: counsel.Plan) -> str:
    if not plan.only:
        return ""
    platoons = [
        *dict.fromkeys(unit.platoon for unit in view.units.values() if unit.id in plan.only and unit.platoon)
    ]
    return f"A force this large is advised in parts. This is for {named(view, platoons)}; pick the next."


def _drawn(view: View, advice: Advice) -> str:
    return draw_plans(view.preview_move(advice.order)) if isinstance(advice.order, Move) else ""
