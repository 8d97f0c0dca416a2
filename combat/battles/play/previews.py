"""What the order being entered would do, in words and on the map. What is wrong with it is its preview."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.html import format_html

from combat.battles.play import moves
from combat.battles.play.forms import FORMS
from combat.battles.play.forms.fields import MOST_TRIALS, Measure, as_sent, length
from combat.battles.play.forms.fire import barred_further_targets
from combat.battles.play.selection import units_of
from combat.battles.seats import Sitting
from combat.battles.storage import corrections
from combat.engine.commands import Command, Correct, DeclareFire, Fire, Move
from combat.engine.model.basics import NO_CHANGE, Point, Refused
from combat.engine.player.cards import UnitView
from combat.engine.player.preview import FirePreview, Needs
from combat.engine.player.view import View
from combat.rules.dice import Throw

_ATTACKS_PREVIEWED = 12
_LINES_PREVIEWED = 12
_PROVISO = ", or "


class Preview(NamedTuple):
    words: str = ""
    drawing: str = ""
    barred: str = ""


class _Attack(NamedTuple):
    firer: UnitView
    target: UnitView
    shot: FirePreview | None
    distance: str = ""
    problem: str = ""

    @property
    def throw(self) -> str:
        return figure_of(self.shot.needs).removeprefix("needs ") if self.shot else ""


def preview_of(sitting: Sitting, order: Command, measure: Measure, goal: Point | None = None) -> Preview:
    """`goal` is where a move is to find its way to."""
    barred = format_html('<i hidden data-barred="{}"></i>', json.dumps(barred_choices(sitting.view, order)))
    return _outcome(sitting, order, measure, goal)._replace(barred=barred)


def _outcome(sitting: Sitting, order: Command, measure: Measure, goal: Point | None) -> Preview:
    view = sitting.view
    try:
        match order:
            case Correct():
                return _correction(sitting, order)
            case Move():
                context, drawing = moves.preview(view, order, goal, measure)
                return Preview(_draw("move", **context), drawing)
            case Fire():
                return _exchange(view, order, measure)
            case DeclareFire():
                return _volley(view, order, measure)
    except Refused as refusal:
        return problem(str(refusal))
    reason = view.why_not(order)
    return Preview() if reason in ("", NO_CHANGE) else problem(reason)


def barred_choices(view: View, order: Command) -> dict[str, dict[str, str]]:
    """The values that the rest of the form rules out, for the script that strikes them out."""
    fields = FORMS[order.kind].base_fields if order.kind in FORMS else {}
    units = max(len(units_of(view, getattr(order, "units", ()))), 1)
    varying = (name for name, field in fields.items() if getattr(field, "varies", False))
    judged = (name for name in varying if 1 < len(view.menu(order, name)) <= MOST_TRIALS // units)
    barred = {
        name: {as_sent(value): reason for value, reason in reasons.items()}
        for name, reasons in view.barred(order, judged).items()
    }
    return barred | (barred_further_targets(view, order) if isinstance(order, Fire) else {})


def problem(reason: str) -> Preview:
    return Preview(_draw("problem", problem=reason))


def figure_of(needs: Needs) -> str:
    """The number or its range, without any proviso, which is said once for a whole list of shots."""
    return needs.text.partition(_PROVISO)[0]


def proviso_of(shots: Iterable[FirePreview]) -> str:
    provisos = (shot.needs.text.partition(_PROVISO)[2] for shot in shots)
    return next((f"The throw is {each}.".replace("if it", "if the target") for each in provisos if each), "")


def _draw(partial: str, **context: object) -> str:
    return render_to_string(f"combat/play/previews.html#{partial}", context)


def _exchange(view: View, order: Fire, measure: Measure) -> Preview:
    shot = view.preview_fire(order)
    chances = shot.shot_odds
    return Preview(
        _draw(
            "exchange",
            shot=shot,
            needs=figure_of(shot.needs),
            proviso=proviso_of([shot]),
            firer=view.units[order.firer],
            target=view.units[order.target],
            distance=length(shot.range_m, measure) if view.on_map else "",
            reply_needs=_needs(shot.reply.throw) if shot.reply else "",
            harmless=bool(chances and chances.hit and chances.effects.get("no_effect") == chances.hit),
        )
    )


def _needs(throw: Throw) -> str:
    return "cannot miss" if throw.automatic else "cannot hit" if throw.impossible else f"needs {throw.needs}+"


def _volley(view: View, order: DeclareFire, measure: Measure) -> Preview:
    """A line for each attack, as if it were the first."""
    attacks = []
    for attack in order.attacks[:_ATTACKS_PREVIEWED]:
        if attack.firer in view.units and attack.target in view.units:
            pair = view.units[attack.firer], view.units[attack.target]
            try:
                shot = view.preview_fire(attack)
                attacks.append(_Attack(*pair, shot, length(shot.range_m, measure)))
            except Refused as refusal:
                attacks.append(_Attack(*pair, None, problem=str(refusal)))
    with_odds = any(each.shot and each.shot.odds for each in attacks)
    left_out = len(order.attacks[_ATTACKS_PREVIEWED:])
    return Preview(
        _draw(
            "volley",
            attacks=attacks,
            with_odds=with_odds,
            proviso=proviso_of(each.shot for each in attacks if each.shot),
            left_out=left_out,
        )
    )


def _correction(sitting: Sitting, order: Correct) -> Preview:
    change = corrections.preview(sitting.battle, sitting.role, order)
    lists = [
        (caption, tone, lines[:_LINES_PREVIEWED], len(lines[_LINES_PREVIEWED:]))
        for caption, tone, lines in (
            ("Would go", "removed", change.removed),
            ("Would come", "added", change.added),
        )
        if lines
    ]
    return Preview(_draw("correction", change=change, lists=lists))
