"""The dock for picked units: the order that the phase calls for, with their other orders beside it."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from combat.battles.play import buttons
from combat.battles.play.buttons import Button, opening
from combat.battles.play.cards import Card, card_of
from combat.battles.play.forms import FORMS, form_for
from combat.battles.play.forms.fields import Measure, length
from combat.battles.play.panel import Group, Panel
from combat.battles.play.previews import figure_of, proviso_of
from combat.battles.play.resting import is_ready, range_button
from combat.battles.play.selection import Selection, named, units_of
from combat.engine.commands import DeclareFire, Fire, FireSmallArms, SetRange, SweepLaser
from combat.engine.model.basics import Refused
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View
from combat.rules.terrain import compass

# The first of these that is legal is the one whose form is shown.
_CALLED_FOR = {
    "deployment": ("deploy",),
    "move": ("move", "traverse"),
    "track": ("traverse",),
    "artillery": ("fire_for_effect", "adjust_fire", "call_fire", "fire_meson"),
}
_EVERYDAY = ("disembark", "embark", "fire_small_arms", "sweep_laser", "fire_strips", "discharge")
_TARGETS_OFFERED = 6


def for_the_pick(selection: Selection, measure: Measure) -> Panel:
    view = selection.view
    acts = selection.side in view.acting and not view.outcome
    if acts and view.phase.activity == "fire":
        return _fire(selection, measure)
    if selection.is_pair and view.ranges and not view.outcome:
        return Panel(form=form_for(view, SetRange(selection.ids[0], selection.ids[1]), measure))
    reasons: list[str] = []
    for kind in _CALLED_FOR.get(view.phase.activity, ()) if selection.own else ():
        offer = view.offer(kind, *selection.own)
        if offer and offer.order:
            extras = [*_whole_or_part(selection), *_everyday(selection)]
            panel = Panel(advice=" ".join(reasons[:1]), form=form_for(view, offer.order, measure))
            panel.groups = [Group(extras)]
            return panel
        reasons += [offer.reason] if offer and acts else []
    return _described(
        selection, " ".join(reasons[-1:] if view.phase.activity == "artillery" else reasons[:1])
    )


def asked_for(selection: Selection, kind: str, measure: Measure) -> Panel:
    """The form of one of the view's offers. Raises Refused if it is not on offer."""
    view = selection.view
    if kind == "set_range" and selection.is_pair and view.ranges:
        return Panel(form=form_for(view, SetRange(selection.ids[0], selection.ids[1]), measure))
    if kind in ("fire", "declare_fire") and selection.own:
        return _fire(selection, measure)
    offer = (
        view.offer(kind, *selection.own) if kind in FORMS and kind not in ("answer", "report_fall") else None
    )
    if offer is None:
        raise Refused("That cannot be ordered now.")
    # The referee ticks the waiver, so that the log marks only what was meant to be overruled.
    draft = offer.order or (offer.forced and replace(offer.forced, force=False))
    if draft is None:
        raise Refused(offer.reason)
    return Panel(advice=offer.reason, form=form_for(view, draft, measure))


def every_order(selection: Selection) -> Panel:
    view = selection.view
    offers = view.offers(*selection.own).values() if selection.own else ()
    listed = [(offer.referee, buttons.for_offer(offer, selection.own)) for offer in offers]
    orders = [button for ruling, button in listed if not (ruling or button.barred)]
    rulings = [button for ruling, button in listed if ruling and not button.barred]
    if selection.is_pair and view.ranges and not view.outcome:
        rulings.insert(0, opening("Range and aspects", "set_range", selection.ids))
    return Panel(
        named(view, selection.own or selection.ids),
        partial="barred",
        body_first=False,
        context={"barred": [button for _, button in listed if button.barred]},
        groups=[
            Group(
                [
                    opening("Record sheet", "sheet", selection.ids),
                    *(each._replace(note="") for each in orders),
                ]
            ),
            Group(rulings, "The referee’s rulings" if rulings else ""),
        ],
    )


def _described(selection: Selection, advice: str = "") -> Panel:
    sheet = [opening("Record sheet", "sheet", selection.ids)] if selection.units else []
    return Panel(
        named(selection.view, selection.ids),
        advice,
        "unit",
        context={"facts": _facts(selection.units[0]) if len(selection.units) == 1 else ""},
        groups=[Group([*_everyday(selection), *sheet])],
    )


def _facts(unit: UnitView) -> str:
    card = card_of(unit)
    assert isinstance(card, Card)
    facts = [card.kind, card.fate, card.warnings, card.posture]
    if not unit.state.carrier and (place := unit.state.position):
        facts.append(f"at {place[0]:.0f}, {place[1]:.0f}, facing {compass(unit.state.facing)}")
    return ", ".join(filter(None, facts)) + "."


def _everyday(selection: Selection) -> Iterator[Button]:
    for kind in _EVERYDAY if selection.own else ():
        if (offer := selection.view.offer(kind, *selection.own)) and offer.order:
            yield buttons.for_offer(offer, selection.own)


def _whole_or_part(selection: Selection) -> Iterator[Button]:
    view = selection.view
    units = units_of(view, selection.own)
    if len(units) > 1 and view.on_map:
        first = next(filter(is_ready, units), units[0])
        yield opening(f"{first.label} alone", pick=[first.id])
    elif len(units) == 1 and units[0].platoon and len(view.formations[units[0].platoon].units) > 1:
        yield opening("Whole platoon", pick=[units[0].id, units[0].platoon])


def _fire(selection: Selection, measure: Measure) -> Panel:
    view = selection.view
    units, enemies = units_of(view, selection.own), units_of(view, selection.others)
    firers = [unit for unit in units if unit.may_fire] or units
    if len(firers) == 1 and len(enemies) == 1:
        return Panel(form=form_for(view, _attack(view, firers[0].id, enemies[0].id), measure))
    attacks = tuple(_paired_off(view, firers, enemies))
    if len(firers) == 1 and not enemies:
        # A platoon's one shot at its one target leaves nothing to choose.
        if len(units) > 1 and attacks and len(view.targets(firers[0].id)) == 1:
            return Panel(form=form_for(view, attacks[0], measure))
        return _aiming(selection, firers[0], measure)
    if not attacks:
        offer = view.offer("declare_fire", *selection.own)
        return _described(selection, (offer and offer.reason) or "There is no shot at those targets.")
    panel = Panel(form=form_for(view, DeclareFire(attacks) if len(attacks) > 1 else attacks[0], measure))
    if selection.is_pair and view.ranges:
        panel.groups = [
            Group([range_button(view, view.range_between(*selection.ids), measure)], layout="list")
        ]
    elif not enemies:
        panel.advice = "Pick an enemy to aim them all at it."
    return panel


def _attack(view: View, firer: str, target: str) -> Fire | FireSmallArms | SweepLaser:
    """With a weapon that is for troops, if it has no other that can fire."""
    orders = (Fire(firer, target), FireSmallArms(firer, target), SweepLaser(firer, target))
    return next((order for order in orders if not view.why_not(order)), orders[0])


def _paired_off(view: View, firers: list[UnitView], enemies: list[UnitView]) -> Iterator[Fire]:
    """Each at the nearest of those that fewest have been given, among the enemies picked if any are."""
    wanted, given = {unit.id for unit in enemies}, Counter[str]()
    for firer in firers:
        legal = [key for key in view.targets(firer.id) if key in wanted or not wanted]
        if standing := [key for key in legal if view.units[key].state.active]:
            target = min(standing, key=given.__getitem__)
            given[target] += 1
            yield Fire(firer.id, target)


def _aiming(selection: Selection, firer: UnitView, measure: Measure) -> Panel:
    view, targets = selection.view, selection.view.targets(firer.id)
    if not targets:
        offer = view.offer("fire", firer.id)
        anyway = " Pick an enemy to overrule that." if offer and offer.forced else ""
        return _described(selection, offer.reason + anyway if offer else "")
    shots = {target: view.preview_fire(Fire(firer.id, target)) for target in targets[:_TARGETS_OFFERED]}
    choices = [
        opening(
            view.name_of(target),
            pick=[firer.id, target],
            note=f"{length(shot.range_m, measure)}, {figure_of(shot.needs)}",
        )
        for target, shot in shots.items()
    ]
    others = "Or pick any other enemy." if len(targets) > _TARGETS_OFFERED else ""
    return Panel(
        f"{firer.label} fires at…",
        groups=[
            Group(choices, layout="grid"),
            Group(
                [*_whole_or_part(selection), *_everyday(selection)],
                f"{proviso_of(shots.values())} {others}".strip(),
            ),
        ],
        targets=targets,
    )
