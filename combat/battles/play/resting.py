"""The dock when nothing is picked: what the phase, a roll or the end of the battle calls for."""

from collections.abc import Iterator
from itertools import islice

from combat.battles.play import buttons
from combat.battles.play.buttons import Button, giving, opening
from combat.battles.play.forms import form_for
from combat.battles.play.forms.fields import Measure, length
from combat.battles.play.panel import Group, Panel
from combat.battles.seats import Sitting
from combat.engine.commands import Answer, ConfirmRanges, ReportFall, RollSighting, Undo
from combat.engine.model.basics import SIDES
from combat.engine.player.batteries import BatteryView
from combat.engine.player.cards import RangeView, UnitView
from combat.engine.player.view import View

_RANGES_OFFERED = 4
_PLATOONS_OFFERED = 6
_HIGHEST_ON_THE_KEYPAD = 12
_MISSION_ORDERS = ("call_fire", "fire_for_effect", "adjust_fire", "counter_battery", "abort_mission")


def over(sitting: Sitting) -> Panel:
    view = sitting.view
    assert view.outcome
    replay = [each for each in buttons.other_pages(sitting) if each.label == "Replay"]
    report = buttons.report_link(sitting, "Read the report")
    moments = Button("What decided it", link=f"{report.link}#moments")
    return Panel(
        view.outcome.text,
        (view.why_not(Undo()) or "Undo takes the battle up again.") if view.role == "referee" else "",
        groups=[Group([moments, *replay])],
        main=report,
        at_rest=True,
    )


def waiting(view: View) -> Panel:
    prompt = view.prompt
    if prompt is None:
        return Panel("Waiting for a roll or a choice", at_rest=True)
    panel = Panel(prompt.title, partial="prompt", context={"prompt": prompt}, at_rest=True)
    if prompt.options:
        answers = [giving(each.label, Answer(choice=each.key)) for each in prompt.options]
    else:
        totals = range(prompt.lowest, prompt.highest + 1) if prompt.highest <= _HIGHEST_ON_THE_KEYPAD else ()
        panel.context = {"prompt": prompt, "keypad": [giving(str(total), Answer(total)) for total in totals]}
        panel.form = form_for(view, Answer())
        answers = [giving("App rolls it", Answer()), giving("App rolls the rest", Answer(rest=True))]
    panel.groups = [Group(answers)]
    return panel


def phase(view: View, measure: Measure) -> Panel:
    if view.fall:
        return Panel(form=form_for(view, ReportFall(view.fall.likely), measure), at_rest=True)
    acts = view.role == "referee" or view.role in view.acting
    awaited = " and ".join(view.side_names[side] for side in view.acting)
    panel = Panel(partial="due", at_rest=True, main=buttons.ending_the_phase(view))
    if view.role != "referee":
        panel.heading = "Your turn" if acts else f"Waiting for {awaited}"
    if acts:
        ready = [unit for unit in view.units.values() if is_ready(unit)]
        riflemen = [
            opening(f"{view.name_of(key)}: small arms", "fire_small_arms", [key])
            for key in view.riflemen[:_PLATOONS_OFFERED]
        ]
        panel.advice = _advice(view, awaited, bool(ready or riflemen))
        choices = Group([*_platoons(view, ready), *riflemen])
        panel.groups = [*_stale_ranges(view, measure), choices, *_artillery(view)]
        if panel.main is None and (ending := view.offer("end_phase")):
            panel.advice = ending.reason
    panel.groups.append(Group(list(_chores(view))))
    return panel


def is_ready(unit: UnitView) -> bool:
    return unit.may_deploy or unit.may_move or unit.may_fire


def platoon_ranges(view: View) -> Iterator[RangeView]:
    """Lazily: a brigade against a brigade has thousands."""
    platoons = {unit.platoon: unit.side for unit in view.units.values() if unit.state.in_field}
    a, b = ([key for key, side in platoons.items() if key and side == each] for each in SIDES)
    return (view.range_between(first, second) for first in a for second in b)


def range_button(view: View, known: RangeView, measure: Measure) -> Button:
    facts = [length(known.metres, measure) + ("?" if known.stale else "")]
    facts += [words for words, so in (("no sight", known.blocked), ("smoke", known.smoke)) if so]
    label = f"{view.name_of(known.first)} to {view.name_of(known.second)}"
    return opening(label, "set_range", (known.first, known.second), note=", ".join(facts))


def _advice(view: View, who: str, any_ready: bool) -> str:
    match view.phase.activity:
        case "deployment":
            where = _where_to_deploy(view)
            return f"Drag counters to their places {where}, or pick a platoon to place it in line."
        case "sighting":
            return "One tap makes all the sighting rolls."
        case "move" if not any_ready:
            return f"No unit of {who} has a move left."
        case "move" if view.on_map:
            return "Tap a platoon or a counter, then where it is to go. The rest halt."
        case "move":
            return f"Pick a platoon or vehicles of {who} to move them. The rest halt."
        case "track" if not _may_track(view):
            return f"No unit of {who} has a turret to turn."
        case "track":
            return f"{who} may turn turrets: pick a unit. Sighting is then rolled again."
        case "fire" if any_ready:
            return "Pick a firer, then its target; or a platoon, to fire together."
        case "fire":
            return f"No unit of {who} has a target in sight and a shot to take."
    return "" if _firing_batteries(view) else f"{who} has no battery."


def _may_track(view: View) -> bool:
    own = (unit for unit in view.units.values() if unit.side in view.acting and unit.state.active)
    return any(unit.sheet and (unit.sheet.has_turret or unit.sheet.pod_sensors) for unit in own)


def _where_to_deploy(view: View) -> str:
    places = {
        name: "along the edge that they move on from" if view.moves_on(side) else "in the set-up zone"
        for side, name in view.side_names.items()
        if view.role in ("referee", side)
    }
    distinct = set(places.values())
    return (
        distinct.pop()
        if len(distinct) == 1
        else " and ".join(f"{place} for {name}" for name, place in places.items())
    )


def _platoons(view: View, ready: list[UnitView]) -> list[Button]:
    keys = dict.fromkeys(unit.platoon for unit in ready if unit.platoon)
    return [opening(view.name_of(key), pick=[key]) for key in islice(keys, _PLATOONS_OFFERED)]


def _stale_ranges(view: View, measure: Measure) -> Iterator[Group]:
    book = view.ranges
    if not book or book.moves <= book.confirmed or view.phase.activity == "move":
        return
    stale = list(islice((known for known in platoon_ranges(view) if known.stale), _RANGES_OFFERED + 1))
    if stale:
        rows = [range_button(view, known, measure) for known in stale[:_RANGES_OFFERED]]
        yield Group(rows, "Units have moved. Tap a range to change it.", "list")
        more = [opening("All ranges", "ranges")] if len(stale) > _RANGES_OFFERED else []
        yield Group([giving("The ranges stand", ConfirmRanges()), *more])


def _firing_batteries(view: View) -> list[BatteryView]:
    return [each for each in view.batteries if each.side == view.phase.side]


def _artillery(view: View) -> Iterator[Group]:
    if view.phase.activity != "artillery":
        return
    for battery in _firing_batteries(view):
        offers = [offer for kind in _MISSION_ORDERS if (offer := view.offer(kind, battery.id))]
        legal = [offer for offer in offers if offer.order]
        if battery.mission:
            caption = f"{battery.name}: {battery.mission.text}."
        elif offers[0].order:
            caption = f"{battery.name}: {battery.guns_ready} × {battery.gun.name} ready."
        else:
            caption = offers[0].reason
            legal += offers[:1] if offers[0].forced else []
        yield Group([buttons.for_offer(offer, (battery.id,))._replace(note="") for offer in legal], caption)
    armed = (unit for unit in view.units.values() if unit.side == view.phase.side and has_meson_gun(unit))
    mesons = {unit: view.offer("fire_meson", unit.id) for unit in armed}
    yield Group(
        [
            buttons.for_offer(offer, (unit.id,), f"{unit.label}: meson gun")
            for unit, offer in mesons.items()
            if offer
        ]
    )


def has_meson_gun(unit: UnitView) -> bool:
    weapons = unit.sheet.profile.weapons if unit.sheet and unit.state.in_field else ()
    return any(weapon.kind == "meson" for weapon in weapons)


def _chores(view: View) -> Iterator[Button]:
    for key in islice(view.casualties_due, _PLATOONS_OFFERED):
        yield opening(f"Enter casualties for {view.name_of(key)}", "enter_casualties", [key])
    if view.phase.activity == "deployment" and (offer := view.offer("register_zone")) and offer.order:
        yield buttons.for_offer(offer)
    if view.role == "referee" and view.phase.activity == "sighting" and len(view.acting) > 1:
        yield from (giving(f"{view.side_names[side]} only", RollSighting(side)) for side in view.acting)
    if view.role == "referee" and view.objectives and view.turn == view.turn_limit:
        yield opening("Last turn: who holds what?", "hold_objective")
