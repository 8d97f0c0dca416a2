"""The dock: whatever is needed now, given the phase, what is picked and any panel that was asked for."""

from collections.abc import Iterator
from typing import NamedTuple

from django.template.loader import render_to_string

from combat.battles.coach import slot
from combat.battles.drawing.overlays import draw_outlook
from combat.battles.play import (
    advice,
    buttons,
    by_post,
    computer,
    ordering,
    plotting,
    previews,
    resting,
    tools,
)
from combat.battles.play.buttons import Button, giving, opening
from combat.battles.play.forms.fields import Measure
from combat.battles.play.panel import Group, Notice, Panel
from combat.battles.play.selection import Asked, Selection, whole_number_in
from combat.battles.seats import Sitting
from combat.battles.storage.history import Passage
from combat.engine.commands import AnswerUndo, Resume
from combat.engine.model.basics import Refused
from combat.engine.model.prompts import Line
from combat.engine.player.view import View

_LATEST_LINES = 14
_REMAINING_LISTED = 8
_SEEN_ALL = "Since the battle ended they have been free to look at everything, your secrets included."


class Dock(NamedTuple):
    html: str
    # While this stays the same so does the form, and an update is merged into it.
    identity: str
    # For the map's layers.
    outlook: str
    plans: str


def draw_dock(
    sitting: Sitting, asked: Asked, measure: Measure, latest: Passage | None, refusal: str = ""
) -> Dock:
    view, selection = sitting.view, Selection(sitting.view, asked.pick)
    try:
        panel = _panel(sitting, selection, asked, measure)
    except Refused as reason:
        asked, refusal = Asked(asked.pick), refusal or str(reason)
        panel = _panel(sitting, selection, asked, measure)
    post, is_real = by_post.Post(sitting), not isinstance(sitting, plotting.Plotting)
    if is_real:
        advice.offer_in(panel, sitting, asked)
    if panel.at_rest:
        post.add_to(panel)
    form = panel.form
    preview = (
        previews.preview_of(sitting, form.draft, measure) if form and form.previewed else previews.Preview()
    )
    if panel.advice and preview.words == previews.problem(panel.advice).words:
        panel.advice = ""
    if panel.at_rest and not view.waiting and latest and latest.correctable:
        correct = opening("Correct that", "correct", about=latest.step)
        panel.groups.append(Group([*(panel.groups.pop().buttons if panel.groups else ()), correct]))
    prompt = view.prompt.key if view.prompt and panel.at_rest else ""
    identity = " ".join(
        [asked.query, f"{view.turn}/{view.phase}", prompt, form.slot if form else panel.partial]
    )
    address = plotting.address_of(sitting)
    context = {
        "view": view,
        "panel": panel,
        "form": form,
        "heading": panel.heading or (form.heading if form else ""),
        "body": "",
        "asked": asked,
        "identity": identity,
        "chosen": [unit.id for unit in selection.units],
        "measure": measure,
        "preview": preview,
        "refusal": refusal,
        "address": address,
        "preview_address": f"{address}preview/",
        "latest": _latest(view, computer.meanwhile(sitting) or latest) if panel.at_rest and is_real else (),
        "requests": [
            *(_requests(sitting, panel.at_rest) if is_real else ()),
            *(post.notices() if panel.at_rest else ()),
        ],
        "unlock_token": sitting.seat.token if sitting.asked_to_unlock else "",
        "footer": list(_footer(sitting, panel, asked) if is_real else panel.footer),
        **panel.context,
    }
    if panel.partial:
        context["body"] = render_to_string(f"combat/play/panels.html#{panel.partial}", context)
    html = render_to_string("combat/play/dock.html", context)
    outlook = _outlook(selection) + slot.draw_mark(sitting) + post.drawing
    return Dock(html, identity, outlook, preview.drawing or panel.drawing)


def _panel(sitting: Sitting, selection: Selection, asked: Asked, measure: Measure) -> Panel:
    """Raises Refused if the panel that was asked for is not to be had."""
    view = sitting.view
    match asked.panel:
        case "" if isinstance(sitting, plotting.Plotting) and not asked.pick:
            return by_post.plotting_panel(sitting, measure)
        case "" if (view.waiting or not asked.pick) and (waiting := computer.playing(sitting)):
            return waiting
        case "" if view.waiting:
            return resting.waiting(view)
        case "" if asked.pick:
            return ordering.for_the_pick(selection, measure)
        case "" if view.outcome:
            return computer.afterwards(sitting, resting.over(sitting))
        case "":
            return resting.phase(view, measure)
        case "more":
            return ordering.every_order(selection) if asked.pick else tools.more(sitting, measure)
        case advice.ADVICE:
            return advice.panel(sitting, selection, asked.about, measure)
        case "sheet":
            return tools.sheets(selection, measure)
        case "ranges":
            return tools.ranges(view, measure)
        case "hold_objective":
            return tools.objectives(view)
        case "artillery":
            return tools.artillery(view, measure)
        case "set_defense":
            return tools.defense(view, asked.about, measure)
        case "correct":
            return tools.correction(sitting, whole_number_in(asked.about), measure)
    return ordering.asked_for(selection, asked.panel, measure)


def _footer(sitting: Sitting, panel: Panel, asked: Asked) -> Iterator[Button]:
    if panel.at_rest and computer.may_take_back(sitting):
        yield from buttons.taking_back(sitting.view)
    if sitting.view.waiting and sitting.role == "referee" and panel.at_rest:
        yield opening("Correct", "correct", about=sitting.view.step)
    yield from panel.footer
    if not asked.panel:
        yield opening("More", "more", asked.pick)._replace(key="M")


def _latest(view: View, latest: Passage | None) -> list[Line]:
    lines = view.so_far if view.waiting else latest.lines if latest else ()
    return [line for line in lines if line.tone != "heading"][-_LATEST_LINES:]


def _requests(sitting: Sitting, at_rest: bool) -> Iterator[Notice]:
    view = sitting.view
    if view.undo_request == view.role:
        yield Notice(
            "You have asked to take this back:", [giving("Never mind", AnswerUndo(False))], [view.undo_what]
        )
    elif view.undo_request and not view.why_not(AnswerUndo(True)):
        yield Notice(
            f"{view.side_names[view.undo_request]} asks to take this back, and all that has happened since:",
            [giving("Allow it", AnswerUndo(True)), giving("Refuse", AnswerUndo(False))],
            [view.undo_what],
            _SEEN_ALL if view.outcome else "",
        )
    if asking := advice.request_to_answer(sitting):
        yield Notice(*asking)
    if view.outcome and not at_rest:
        yield Notice("The battle is over:", [opening("Go to the result")], [view.outcome.text])
    if view.prompt and not at_rest:
        yield Notice("A roll or a choice is waiting:", [opening("Go to it")], [view.prompt.title])
    if at_rest and not view.waiting and (remaining := sitting.remaining):
        orders = [f"Turn {each.turn}, {each.phase.label}: {each.text}" for each in remaining.orders]
        if len(orders) > _REMAINING_LISTED:
            orders[_REMAINING_LISTED:] = [f"And {len(orders) - _REMAINING_LISTED:,} more."]
        choices = [
            *([giving("Give the remaining orders", Resume())] if remaining.may_resume else []),
            giving("Leave out the first", Resume(skip=1)),
            giving("Discard them all", Resume(skip=len(remaining.orders))),
        ]
        yield Notice(
            "The correction changed the battle. These orders remain:", choices, orders, remaining.obstacle
        )


def _outlook(selection: Selection) -> str:
    view = selection.view
    if not (view.terrain and selection.units):
        return ""
    unit = next((each for each in selection.units if each.side == selection.side), selection.units[0])
    sighted = (view.units[key].state for key in view.sighted(unit.id) if key in view.units)
    places = sorted(own.position for own in sighted if own.position and own.active)
    return draw_outlook(unit, places, view.terrain.map)
