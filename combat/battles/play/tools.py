"""The panels that are asked for by name and are not one order's form."""

from collections.abc import Iterator
from itertools import islice
from typing import get_args

from combat.battles.play import advice, buttons, by_post, computer, resting
from combat.battles.play.buttons import Button, giving, opening
from combat.battles.play.forms import FORMS, form_for
from combat.battles.play.forms.correction import CorrectionForm
from combat.battles.play.forms.fields import Measure, length
from combat.battles.play.panel import Group, Panel
from combat.battles.play.selection import Selection
from combat.battles.seats import Sitting
from combat.battles.storage import corrections
from combat.engine.commands import AbortMission, ConfirmRanges, Correct, HoldObjective, SetDefense
from combat.engine.model.basics import Refused, Side
from combat.engine.model.fitting import house_figures
from combat.engine.model.sheets import Sheet, sensor_name
from combat.engine.player import menus
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View
from combat.rules.profile import Aspect

_RANGES_LISTED = 60
_SHEETS_SHOWN = 12
_ENEMIES_NAMED = 30


def more(sitting: Sitting, measure: Measure) -> Panel:
    view = sitting.view
    referee = view.role == "referee"
    labels = {"note": "Add a note" if referee else "Write a message"}
    kinds = ("note", "set_conditions", "hold_objective", "end_battle")
    tools = [
        opening(labels.get(kind, offer.label), kind)
        for kind in kinds
        if (offer := view.offer(kind)) and offer.order
    ]
    if view.ranges and not view.outcome:
        tools.insert(0, opening("Ranges", "ranges"))
    if view.batteries or view.defenses:
        tools.append(
            opening("Batteries, zones and defenses" if view.batteries else "Point defense", "artillery")
        )
    keep = sitting.battle.pk if referee and view.on_map and not sitting.battle.from_challenge else None
    return Panel(
        "The referee’s tools" if referee else "More",
        "For a unit’s own orders, pick it and then More." if view.role != "spectator" else "",
        "more",
        body_first=False,
        context={"other_measure": "cm" if measure == "m" else "m", "scenario_of": keep},
        groups=[
            Group(
                [
                    *tools,
                    *advice.among_the_tools(sitting),
                    *by_post.tools(sitting),
                    *computer.seat_buttons(sitting),
                    *buttons.conceding(view),
                ]
            ),
            Group(list(buttons.other_pages(sitting)), "Other pages"),
        ],
    )


def ranges(view: View, measure: Measure) -> Panel:
    if not view.ranges:
        raise Refused("The map measures the ranges.")
    known = list(islice(resting.platoon_ranges(view), _RANGES_LISTED))
    confirm = [giving("The ranges stand", ConfirmRanges())] if any(each.stale for each in known) else []
    return Panel(
        "Ranges",
        "Tap one to change it. For any other pair, pick the two platoons or vehicles.",
        groups=[
            Group([resting.range_button(view, each, measure) for each in known], layout="list"),
            Group(confirm),
        ],
    )


def objectives(view: View) -> Panel:
    offer = view.offer("hold_objective")
    if offer is None or offer.reason:
        raise Refused(offer.reason if offer else "That is for the referee.")
    holders: dict[Side | None, str] = {**view.side_names, None: "Nobody"}  # type: ignore[dict-item]
    groups = [
        Group(
            [
                giving(name, HoldObjective(place, side))._replace(pressed=side == each.holder)
                for side, name in holders.items()
            ],
            each.name,
        )
        for place, each in enumerate(view.objectives)
    ]
    return Panel("Who holds the objectives", groups=groups)


def artillery(view: View, measure: Measure) -> Panel:
    groups = []
    for battery in view.batteries:
        observers = ", ".join(f"{view.name_of(each.unit)} (skill {each.skill})" for each in battery.observers)
        facts = [
            f"{battery.name}: {battery.guns} × {battery.gun.name}"
            f"{', off the table' if battery.off_table else ''}, "
            f"reaching {length(battery.gun.range_m, measure)}.",
            f"Shells: {', '.join(battery.loaded.values()) or 'none'}.",
            f"Directed by {observers}." if observers else "",
            f"Mission: {battery.mission.text}." if battery.mission else "",
        ]
        abort = AbortMission(battery.id)
        orders = [] if view.why_not(abort) else [giving("Call off the mission", abort)]
        groups.append(
            Group([*orders, opening("Its orders", "more", [battery.id])], " ".join(filter(None, facts)))
        )
    groups += [
        Group([], f"Preregistered by {view.side_names[zone.side]}: {zone.name}.") for zone in view.zones
    ]
    groups += [Group([], f"Smoke until turn {view.turn + turns}: {where}.") for where, turns in view.palls]
    return Panel("Batteries, zones and defenses", groups=[*groups, Group(list(_preparations(view)))])


def _preparations(view: View) -> Iterator[Button]:
    if offer := view.offer("register_zone"):
        yield buttons.for_offer(offer)
    for each in view.defenses:
        yield opening(
            f"{view.side_names[each.side]} against shells and missiles", "set_defense", about=each.side
        )


def defense(view: View, side: str, measure: Measure) -> Panel:
    for each in view.defenses:
        if side in ("", each.side):
            return Panel(form=form_for(view, SetDefense(each.side), measure))
    raise Refused("That side has nothing that can fire at shells.")


def correction(sitting: Sitting, step: int, measure: Measure) -> Panel:
    action = corrections.action_at(sitting.battle, sitting.role, step)
    facts = None
    if action.command.kind in FORMS:
        facts = form_for(action.view, action.command, measure, correcting=True)
    form = CorrectionForm(Correct(action.step, action.command if facts else None), measure=measure)
    form.offered_in(sitting.view)
    form.show(facts, action.rolls)
    return Panel(form=form)


def sheets(selection: Selection, measure: Measure) -> Panel:
    shown = [_sheet(selection.view, unit, measure) for unit in selection.units[:_SHEETS_SHOWN]]
    return Panel(partial="sheets", context={"sheets": shown})


def _sheet(view: View, unit: UnitView, measure: Measure) -> tuple[str, dict[str, list[str]]]:
    """Its title, and the lines under each heading."""
    facts = {"State": [", ".join([menus.STATUSES[unit.state.status], *unit.posture, *unit.damage])]}
    title = unit.label
    if unit.sheet:
        title += f": {unit.sheet.name}, TL{unit.sheet.profile.tech_level}"
        facts |= _figures(unit, unit.sheet, measure)
        if house := house_figures(unit.sheet, view.charts):
            facts["House figures"] = [house.capitalize()]
    if unit.platoon:
        sighted = view.sighted(unit.id)
        seen = [enemy.label for enemy in view.units.values() if enemy.id in sighted]
        rest = f" and {len(seen) - _ENEMIES_NAMED} more" if len(seen) > _ENEMIES_NAMED else ""
        facts["Sees"] = [", ".join(seen[:_ENEMIES_NAMED]) + rest or "Nothing"]
    return title, facts


def _figures(unit: UnitView, sheet: Sheet, measure: Measure) -> dict[str, list[str]]:
    profile, stripped = sheet.profile, unit.state.harm.ablative_lost
    weapons = [
        f"{weapon.name}, ROF {weapon.rof}: "
        + ", ".join(
            f"{band.needs}+ to {length(band.max_m, measure)} ({band.penetration})" for band in weapon.bands
        )
        for weapon in profile.weapons
    ]
    speeds = ", ".join(
        f"{going.replace('_', '-').replace('noe', 'NOE')} {kph}" for going, kph in sheet.speeds.items()
    )
    gear = [
        f"Mk {profile.computer} computer" if profile.computer else "No computer",
        *map(sensor_name, profile.sensors),
    ]
    extras = {
        "battle display": profile.battle_display,
        "jammer": profile.jammer,
        "reflective paint": profile.painted,
    }
    return {
        "Armor": [
            ", ".join(f"{face} {profile.armor.at(face, layers_lost=stripped)}" for face in get_args(Aspect))
        ],
        "Weapons": weapons or ["None"],
        "Left": [
            ", ".join(f"{store.name} {left:,}/{store.load:,}" for store, left in unit.stores) or "Nothing"
        ],
        "Speed": [f"{speeds} kph" if speeds else "None"],
        "Gear": [", ".join([*gear, *(name for name, fitted in extras.items() if fitted)])],
    }
