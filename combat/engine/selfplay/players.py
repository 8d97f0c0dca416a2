"""A player that picks at random from its view's offers, with a leaning to close with the enemy and shoot."""

from collections.abc import Iterator
from random import Random
from typing import Any

from msgspec.structs import replace

from combat.engine import commands
from combat.engine.model.basics import Order, Point, Side
from combat.engine.model.prompts import Prompt
from combat.engine.player.cards import UnitView
from combat.engine.player.offers import Offer
from combat.engine.player.view import View
from combat.rules import terrain
from combat.rules.profile import ASPECTS

_TRIES = 6
# The chance of picking from everything on offer, rulings included, and that of varying each field.
_WHIM, _VARIETY = 0.15, 0.15
# How often a kind is let through, where it is not always. These would cut most battles short.
_RELUCTANCE = {
    "concede": 0.02,
    "end_battle": 0.02,
    "end_phase": 0.3,
    "abort_mission": 0.3,
    "orbital_fire": 0.3,
}
# These are tried between orders, where their results are checked.
_GOING_BACK = ("undo", "redo", "request_undo", "correct", "resume")
# What each phase is for, likeliest first.
_BUSINESS = {
    "deployment": ("deploy", "embark", "disembark"),
    "move": ("move", "disembark", "embark", "discharge"),
    "track": ("traverse",),
    "fire": ("fire", "declare_fire", "fire_small_arms", "sweep_laser", "fire_strips"),
    "artillery": ("fire_for_effect", "adjust_fire", "call_fire", "counter_battery", "fire_meson"),
}
# The chance of ending a phase that still has something to do.
_IMPATIENCE = {"deployment": 0.4, "track": 0.5}


def next_order(rng: Random, view: View, side: Side) -> Order:
    """For a side that play is waiting for. The view is that side's, or the referee's."""
    if view.prompt:
        return _answer(rng, view.prompt)
    for offer in _offers(rng, view, side):
        if order := _filled_in(rng, view, offer):
            return order
    end = view.offers()["end_phase"].order
    assert end is not None
    return replace(end, side=side)


def _answer(rng: Random, prompt: Prompt) -> commands.Answer:
    if prompt.options:
        return commands.Answer(choice=rng.choice(prompt.options).key)
    total = sum(rng.randint(prompt.lowest // prompt.dice, 6) for _ in range(prompt.dice))
    return commands.Answer(total if rng.random() < 0.8 else None, rest=rng.random() < 0.1)


def _offers(rng: Random, view: View, side: Side) -> Iterator[Offer]:
    """Open ones, drawn one at a time."""
    found = (offer for offer in _drawn(rng, view, side) if offer and not offer.reason)
    return (offer for offer in found if rng.random() < _RELUCTANCE.get(offer.kind, 1))


def _drawn(rng: Random, view: View, side: Side) -> Iterator[Offer | None]:
    activity = view.phase.activity
    own = [unit for unit in view.units.values() if unit.side == side]
    if view.fall and rng.random() < 0.9:
        yield view.offer("report_fall")
    if view.casualties_due and rng.random() < 0.7:
        yield view.offer("enter_casualties", next(iter(view.casualties_due)))
    if rng.random() < _WHIM:
        unit = rng.choice(own)
        chosen = rng.choice(((), (), (unit.id,), (unit.id,), (unit.platoon or unit.id,)))
        offered = view.offers(*chosen).values()
        if offers := [offer for offer in offered if not offer.reason and offer.kind not in _GOING_BACK]:
            yield rng.choice(offers)
    if activity == "sighting":
        yield view.offer("roll_sighting")
    if activity not in _BUSINESS or rng.random() < _IMPATIENCE.get(activity, 0.06) or _is_lull(view):
        return
    subjects = [unit for unit in own if unit.state.active]
    if activity in ("move", "fire"):
        ready = [unit for unit in subjects if unit.may_move or unit.may_fire]
        subjects = ready if rng.random() < 0.85 and ready else subjects
    ids = [unit.platoon or "" if rng.random() < 0.3 else unit.id for unit in subjects]
    if activity == "artillery":
        ids = [battery.id for battery in view.batteries if battery.side == side]
        ids += [unit.id for unit in subjects if unit.sheet and unit.sheet.profile.tech_level == 15]
    for subject in rng.sample(ids, min(len(ids), _TRIES)):
        usual, *others = _BUSINESS[activity]
        kinds = [usual, *rng.sample(others, len(others))]
        if rng.random() < 0.1:
            rng.shuffle(kinds)
        yield from (view.offer(kind, subject) for kind in kinds)


def _is_lull(view: View) -> bool:
    """Massed fire and meson guns need a turn in which they neither move nor fight."""
    return (
        view.turn == 2
        and view.phase.activity in ("move", "fire")
        and any(each.guns for each in view.defenses)
    )


def _filled_in(rng: Random, view: View, offer: Offer) -> Order | None:
    """Each field takes only what the view allows. None if a blank order stays blank."""
    order = offer.order
    assert order is not None
    for change in _free_fields(rng, view, order):
        if not view.why_not(changed := replace(order, **change)):
            order = changed
    fields = view.fields(order)
    varied = [field for field in fields if rng.random() < _VARIETY]
    for field in varied or rng.sample(fields, 1 if offer.blank and fields else 0):
        if legal := [choice.value for choice in view.choices(order, field) if not choice.reason]:
            order = replace(order, **{field: rng.choice(legal)})
    if isinstance(order, commands.Move):
        order = _going_somewhere(rng, view, order)
    return None if offer.blank and view.why_not(order) else order


def _mover(view: View, order: commands.Move | commands.Deploy | commands.Traverse) -> UnitView:
    first = order.units[0]
    return view.units[view.formations[first].units[0] if first in view.formations else first]


def _goal(rng: Random, view: View, unit: UnitView) -> Point:
    enemies = [each for each in view.units.values() if each.side != unit.side and each.state.in_field]
    places = [each.state.position for each in enemies] or [each.position for each in view.objectives]
    return rng.choice(places or [None]) or (0, 0)


def _going_somewhere(rng: Random, view: View, order: commands.Move) -> commands.Move:
    unit = _mover(view, order)
    if (here := unit.state.position) is None:
        going = replace(
            order, distance_m=rng.choice((0, 50, 100, 200, 400)), turn_degrees=rng.choice((0, 0, 45, 90))
        )
    else:
        heading = terrain.bearing(here, _goal(rng, view, unit)) + rng.uniform(-30, 30)
        going = replace(order, path=(terrain.ahead(here, heading, rng.uniform(0, 8)),))
    shorter = view.as_far_as(going)
    return shorter if shorter and not view.why_not(shorter) else order


def _free_fields(rng: Random, view: View, order: Order) -> list[dict[str, Any]]:
    """Numbers, points and words to try, for the fields that have no list of choices."""
    table = view.terrain.map if view.terrain else None
    point = (
        (rng.choice((0, table.width, rng.uniform(0, table.width))), rng.uniform(0, table.height))
        if table
        else None
    )
    in_field = [unit.id for unit in view.units.values() if unit.state.in_field]
    ideas: list[dict[str, Any]] = []
    match order:
        case commands.Deploy(position=(x, y)):
            return [{"position": (x + rng.uniform(-6, 6), y + rng.uniform(-1, 1))}]
        case commands.Traverse() if (
            here := (unit := _mover(view, order)).state.position
        ) and rng.random() < 0.8:
            bearing = terrain.bearing(here, _goal(rng, view, unit)) - unit.state.facing
            return [{"turret": round(bearing / 45) * 45 % 360}]
        case commands.Note():
            return [{"text": "Hold on"}]
        case commands.ReportFall():
            return [{"units": tuple(rng.sample(in_field, min(len(in_field), rng.choice((0, 0, 1, 2)))))}]
        case commands.EnterCasualties():
            return [{"men": rng.randint(0, 3)}]
        case commands.Fire():
            others = [target for target in view.targets(order.firer) if target != order.target]
            ideas = [{"more": (commands.Target(rng.choice(others)),)}] if others else []
            if not table:
                ideas += [{"range_m": rng.choice((400, 900, 1400, 2500)), "aspect": rng.choice(ASPECTS[:4])}]
        case commands.CallFire() | commands.FireMeson() | commands.RegisterZone() if (
            point and rng.random() < 0.5
        ):
            ideas = [{"point": point}]
        case commands.AdjustFire():
            ideas = [{"long_m": -50}]
        case commands.FireForEffect():
            ideas = [{"length_m": rng.choice((100, 400))}, {"degrees": rng.choice((0, 45))}]
        case commands.SetRange():
            return [{"range_m": rng.randrange(200, 3000)}]
        case commands.Inflict() | commands.AirAttack():
            return [{"penetration": rng.randrange(5, 40)}]
        case commands.OverrideUnit():
            ideas = [
                {"cover": True},
                {"repair": True},
                {"sighting_modifier": "buttoned", "sighting_value": 0},
            ]
        case commands.OverrideFormation():
            ideas = [{"check": True}, {"modifier": rng.randint(-2, 2)}, {"failed_rallies": rng.randint(0, 3)}]
    return [idea for idea in ideas if rng.random() < 0.4]
