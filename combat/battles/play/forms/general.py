"""Forms for rolls, messages and standing orders."""

from typing import Any

from combat.battles.play.forms.base import OrderForm
from combat.battles.play.forms.fields import Number, Pick, Tick, Words
from combat.engine.player.menus import STANDING_ORDERS


class RollForm(OrderForm):
    action = "Enter"
    previewed = False
    # A total is for one roll only.
    slot = ""

    roll = Number("Total rolled", hint="Total", min_value=0, max_value=999, required=True)


class NoteForm(OrderForm):
    for_this_phase = previewed = False

    text = Words("Message", max_length=2000, required=True)
    public = Tick("Everybody may read it")

    def fit(self) -> None:
        referee = self.view.role == "referee"
        self.title, self.action = ("Add a note", "Add the note") if referee else ("Write a message", "Send")
        self.fields["text"].label = "A note for the log" if referee else "Message"
        self.initial.update(text="", public=not referee)
        if not self.view.on_map:
            self.drop("public")


class StandingOrdersForm(OrderForm):
    """Only what is changed is sent, so units that differ in the rest stay as they are."""

    title, action = "Standing orders for {who}", "Give the orders"
    for_this_phase = previewed = False

    def fit(self) -> None:
        standing = {unit.state.orders for unit in self.members}
        for name, field in self.fields.items():
            if field.options and len(values := {getattr(orders, name) for orders in standing}) == 1:
                field.stands_at(values.pop())

    def amended(self, given: dict[str, Any]) -> dict[str, Any]:
        strips = self.cleaned_data.get("mine_strips") or ""
        return given | {"mine_strips": int(strips)} if strips.isdecimal() and len(strips) < 3 else given


StandingOrdersForm.base_fields.update({key: Pick(each.label) for key, each in STANDING_ORDERS.items()})
