"""What the set-up page shows, whole or in the parts that a change has outdated."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from combat.balance.harm import who_hurts_whom
from combat.battles.drawing.markers import draw_objective
from combat.battles.setup import ground
from combat.battles.setup.draft import Draft, digest
from combat.battles.setup.forces import Kind, forces_of, kind_of
from combat.battles.setup.rule_set import RuleSetForm, misfit_cards, once_fitted
from combat.battles.setup.settings_form import SettingsForm
from combat.battles.setup.tools import TOOLS, tabs, variants_of
from combat.battles.setup.unit_forms import AddingForm, ToolForm
from combat.engine.model.basics import ROLL_KINDS, SIDES, Refused
from combat.engine.model.real_dice import usable_real_dice
from combat.engine.queries.ratings import choice_of_side
from combat.maps.drawing import board_context
from combat.models.battles import Battle
from hulldown.core import svg
from hulldown.core.access import member_of


def page_context(request: HttpRequest, battle: Battle, draft: Draft) -> dict[str, Any]:
    setup = draft.setup
    marks = [mark for mark in ground.marks_of(setup) if setup.map]
    flags = (draw_objective(mark.name, mark.position, mark.radius_m) for mark in marks if mark.position)
    context = {
        "battle": battle,
        "draft": draft,
        "forces": SimpleLazyObject(lambda: forces_of(setup)),
        "misfits": SimpleLazyObject(lambda: misfit_cards(setup)),
        "rule_set": SimpleLazyObject(lambda: RuleSetForm(request, setup)),
        "settings": SettingsForm(draft, member_of(request)),
        "obstacles": draft.obstacles(),
        "harm": who_hurts_whom(setup),
        "choice_of_side": choice_of_side(setup),
        "dice": {kind: kind in usable_real_dice(setup) for kind in ROLL_KINDS},
        "pieces": svg.element("g", flags),
        "drawn": parts_drawn(draft),
    }
    if setup.map:
        context |= board_context(setup.map, reverse("battles:measure_draft", args=[battle.pk]))
    return context


def parts_drawn(draft: Draft) -> dict[str, str]:
    """A digest of what each large part shows. The page sends them back, and gets only those that differ."""
    setup = draft.setup
    return {
        "drawn_names": digest(setup.a_name, setup.b_name),
        "drawn_briefings": digest(draft.open_briefings),
        "drawn_board": digest(setup.map),
        "drawn_marks": digest(draft.map_key, [mark.key for mark in ground.marks_of(setup)]),
    }


def updates(request: HttpRequest, battle: Battle, draft: Draft, *, forces: bool = False) -> str:
    """Out-of-band swaps. `forces` is for a change to them, which no digest tells of."""
    context, setup = page_context(request, battle, draft), draft.setup
    outdated = {name for name, now in context["drawn"].items() if request.POST.get(name, now) != now}
    platoons = {each.id: each.name for each in setup.formations if each.echelon == "platoon"}
    context |= {
        "outdated": outdated,
        "forces_changed": forces,
        "names": {side: setup.side_name(side) for side in SIDES} | platoons,
    }
    return render_to_string("combat/setup/updates.html", context, request)


def workbench_context(battle: Battle, key: str, form: ToolForm) -> dict[str, Any]:
    tool = TOOLS[key]
    query = urlencode({"tool": key} | ({"of": form.subject} if form.subject else {}))
    return {
        "battle": battle,
        "key": key,
        "tool": tool,
        "form": form,
        "tabs": tabs(),
        "variants": variants_of(tool),
        "tool_address": f"{reverse('battles:setup', args=[battle.pk])}?{query}",
        **preview_context(form),
    }


def preview_context(form: ToolForm) -> dict[str, Kind | str]:
    """What an adding form would add, as it is filled in now."""
    if not isinstance(form, AddingForm):
        return {}
    filled = form if form.is_bound else form.as_drawn()
    try:
        if not filled.is_valid():
            return {}
        sheet, fitting = once_fitted(form.setup, filled.sheet())
        return {"preview": kind_of(sheet, filled.number(), form.setup.charts), "fitting": fitting}
    except Refused as refusal:
        return {"objection": str(refusal)}
