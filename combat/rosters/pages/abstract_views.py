"""The abstract battle page. Its address holds the whole battle, dice included, and nothing is stored."""

import re
import secrets
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from afvdesign.library.access import row_number
from afvdesign.rules.charts.abstract_battle import SIZE_NAMES
from afvdesign.rules.charts.units import round_half_up
from combat.engine.model.basics import SIDES
from combat.models.rosters import Roster
from combat.rosters import ledger
from combat.rosters.pages.abstract_form import OPENING, SITUATIONS, RulesForm, SideForm, figures_of
from combat.rules.campaign import abstract
from combat.rules.campaign.abstract_rounds import MAX_ROUNDS, Fight, RoundDice, fight
from combat.rules.dice import ONE_DIE
from hulldown.core.access import browsing
from hulldown.core.live import live_reply

_FACES = tuple(ONE_DIE)
_ORDERS = ("do", "a_unit", "b_unit")


@browsing
@require_safe
@never_cache
def abstract_battle(request: HttpRequest) -> HttpResponse:
    rosters = Roster.objects.filter(owner_id=request.user.pk or 0, disbanded=False)
    given = request.GET.copy()
    for side in SIDES:
        if f"{side}-kind" not in given:
            _fill(given, side, OPENING[side])
        if roster := rosters.filter(pk=row_number(given.get(f"{side}_unit")) or 0).first():
            _fill_from(request, roster, given, side)
    situation = str(given["situation"]) if given.get("situation") in SITUATIONS else "firefight"
    forms = [SideForm(given, prefix=side) for side in SIDES]
    rules = RulesForm(request, given)
    context: dict[str, Any] = {"forms": forms, "rules": rules, "situation": situation, "faces": _FACES}
    dice = _read_dice(given.get("dice", ""))
    if all(form.is_valid() for form in (*forms, rules)):
        postures = SITUATIONS[situation][1:]
        first, second = (form.combatant(posture) for form, posture in zip(forms, postures, strict=True))
        dice = _after_order(given, fight(first, second, rules.cleaned_data["rules"], dice), dice)
        battle = fight(first, second, rules.cleaned_data["rules"], dice)
        context |= _fight_context(battle) | {"homecomings": _homecomings(rosters, given, battle)}
    given["dice"] = context["dice"] = "-".join(f"{a}{b}" for a, b in dice)
    for order in _ORDERS:
        given.pop(order, None)
    address = f"{request.path}?{given.urlencode()}"
    context["chosen_dice"] = {side: row_number(given.get(f"{side}_die")) for side in SIDES}
    if request.headers.get("HX-Request"):
        errors = {
            field.html_name: " ".join(map(str, field.errors))
            for form in (*forms, rules)
            for field in form
            if field.errors
        }
        result = render_to_string("combat/rosters/abstract_fight.html", context, request)
        return live_reply(result, address=address, errors=errors)
    # So that reloading the page rolls and fills in nothing again.
    if any(order in request.GET for order in _ORDERS):
        return redirect(address)
    context |= {
        "situations": {key: words for key, (words, *_) in SITUATIONS.items()},
        "rosters": list(rosters.filter(vehicles__gt=0).order_by("name")),
        "filled_from": {side: given.get(f"{side}_from", "") for side in SIDES},
        "sizes": abstract.ARMORED_SIZES,
    }
    return render(request, "combat/rosters/abstract.html", context)


def _fill_from(request: HttpRequest, roster: Roster, given: QueryDict, side: str) -> None:
    """The side remembers its unit, with a name for this battle, whose losses the unit can take once."""
    unit = ledger.unit_of(roster)
    if not unit.fit:
        messages.warning(request, f"{unit.name} has no vehicle that is free and fit to fight.")
        return
    _fill(given, side, figures_of(unit))
    given["dice"], given[f"{side}_from"] = "", f"{roster.pk}-{secrets.token_hex(6)}"


def _homecomings(rosters: QuerySet[Roster], given: QueryDict, battle: Fight) -> list[dict[str, Any]]:
    """The viewer's units that have losses to take: the same share of what is fit as the side has lost."""
    found = []
    for place, side in enumerate(SIDES):
        pk, _, name = given.get(f"{side}_from", "").partition("-")
        roster = (
            rosters.filter(pk=row_number(pk) or 0).first() if re.fullmatch("[0-9a-f]{12}", name) else None
        )
        enemy = battle.firings[1 - place]
        if not (roster and battle.rounds and isinstance(enemy.target.force, abstract.Armored)):
            continue
        fit, percent = len(ledger.unit_of(roster).fit), battle.rounds[-1][1 - place].percent_so_far
        losses = {"lost": round_half_up(fit * percent, 100), "level": enemy.firer.force.tech_level}
        found.append(
            {"roster": roster, "name": name, "taken": ledger.has_taken(roster, name), "losses": losses}
        )
    return found


def _fill(given: QueryDict, side: str, figures: dict[str, Any]) -> None:
    for name, value in figures.items():
        given[f"{side}-{name}"] = "" if value is None or value is False else str(value)


def _read_dice(text: str) -> list[RoundDice]:
    return [(int(a), int(b)) for a, b in re.findall("([1-6])([1-6])", text)[:MAX_ROUNDS]]


def _die(typed: str | None = None) -> int:
    number = row_number(typed)
    return number if number is not None and number in _FACES else secrets.choice(_FACES)


def _after_order(given: QueryDict, battle: Fight, dice: list[RoundDice]) -> list[RoundDice]:
    order = given.get("do")
    if order not in ("round", "finish", "back", "again"):
        # Dice beyond the end are kept, since a figure half typed can end a battle early.
        return dice
    dice = dice[: len(battle.rounds)]
    if order in ("back", "again"):
        return dice[:-1] if order == "back" else []
    typed = (given.get("a_die"), given.get("b_die"))
    given["a_die"] = given["b_die"] = ""
    while not battle.over:
        dice.append((_die(typed[0]), _die(typed[1])))
        battle, typed = battle.after(dice[-1]), (None, None)
        if order == "round":
            break
    return dice


def _fight_context(battle: Fight) -> dict[str, Any]:
    sides = [
        {
            "key": SIDES[place],
            "firing": firing,
            "size": SIZE_NAMES[abstract.true_size(firing.firer.force)],
            "noun": "vehicles" if isinstance(firing.firer.force, abstract.Armored) else "men",
            "counts_as": SIZE_NAMES[abstract.matrix_size(firing.firer.force, firing.target.force)],
            "lost": battle.losses_inflicted(1 - place),
        }
        for place, firing in enumerate(battle.firings)
    ]
    return {"fight": battle, "sides": sides, "charts": battle.firings[0].charts}
