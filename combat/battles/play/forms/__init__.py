"""A form for each order that has anything to fill in. Any other order is a button that sends its draft."""

import json

from django.core.exceptions import ValidationError
from django.http import QueryDict
from msgspec.structs import replace

from combat.battles.play.forms import artillery, correction, fire, general, infantry, movement, rulings
from combat.battles.play.forms.base import DRAFT_FIELD, OrderForm
from combat.battles.play.forms.fields import Measure
from combat.engine.commands import Command, Correct
from combat.engine.log import codec
from combat.engine.model.basics import Point, Refused
from combat.engine.player.view import View

__all__ = ["FORMS", "OrderForm", "form_for", "goal_in", "measure_of", "read_order"]

FORMS: dict[str, type[OrderForm]] = {
    "deploy": movement.DeployForm,
    "move": movement.MoveForm,
    "traverse": movement.TraverseForm,
    "fire": fire.FireForm,
    "declare_fire": fire.VolleyForm,
    "call_fire": artillery.CallFireForm,
    "adjust_fire": artillery.AdjustForm,
    "fire_for_effect": artillery.FireForEffectForm,
    "counter_battery": artillery.CounterBatteryForm,
    "fire_meson": artillery.MesonForm,
    "register_zone": artillery.ZoneForm,
    "report_fall": artillery.FallForm,
    "set_defense": artillery.DefenseForm,
    "embark": infantry.EmbarkForm,
    "disembark": infantry.DisembarkForm,
    "fire_small_arms": infantry.SmallArmsForm,
    "sweep_laser": infantry.SweepForm,
    "fire_strips": infantry.StripsForm,
    "enter_casualties": infantry.CasualtiesForm,
    "answer": general.RollForm,
    "note": general.NoteForm,
    "set_orders": general.StandingOrdersForm,
    "set_range": rulings.RangeForm,
    "set_conditions": rulings.ConditionsForm,
    "override_unit": rulings.UnitForm,
    "override_formation": rulings.FormationForm,
    "override_contact": rulings.ContactForm,
    "inflict": rulings.InflictForm,
    "orbital_fire": rulings.OrbitalForm,
    "air_attack": rulings.AirAttackForm,
    "roll_sighting": rulings.SightingForm,
    "end_battle": rulings.EndForm,
    "correct": correction.CorrectionForm,
}


def form_for(view: View, draft: Command, measure: Measure = "m", *, correcting: bool = False) -> OrderForm:
    return FORMS[draft.kind](draft, measure=measure).offered_in(view, correcting=correcting)


def read_order(data: QueryDict) -> Command:
    """The order that a form or a button sent. Raises Refused with the reason."""
    try:
        given = json.loads(data.get(DRAFT_FIELD, ""))
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise Refused("That is not an order that Hulldown knows. Reload the page.")
    order = _filled_in(codec.parse_command(given), data)
    if isinstance(order, Correct) and order.command:
        return replace(order, command=_filled_in(order.command, data))
    return order


def goal_in(data: QueryDict) -> Point | None:
    """Where a move's form says to find the way to. Raises Refused."""
    field = movement.MoveForm.base_fields["to"]
    try:
        goal: Point | None = field.clean(data.get("to"))
    except ValidationError as fault:
        raise Refused(f"{field.label}: {fault.messages[0]}") from None
    return goal


def measure_of(sent: str | None) -> Measure:
    return "cm" if sent == "cm" else "m"


def _filled_in(draft: Command, data: QueryDict) -> Command:
    form = FORMS.get(draft.kind)
    return form(draft, data, measure_of(data.get("measure"))).order() if form else draft
