"""The forms of a standing unit. Those that change it have `change(unit)`, for the ledger to record."""

from fractions import Fraction
from typing import Any, cast

from django import forms
from msgspec.structs import replace

from afvdesign.house_rules.choosing import AsPrintedField
from afvdesign.library.picker import VehicleField, offer_vehicles
from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.worlds.quotes import DOWN_PAYMENT_PERCENT, Quote, Terms, quote
from combat.battles.setup.fields import number_field, text_field
from combat.engine.model.basics import MAX_UNITS, Refused
from combat.engine.model.drafting import labels_from
from combat.rosters import contracts, supply, workshop
from combat.rosters.supply import MAX_CREDITS
from combat.rosters.unit import MAX_LABEL, Change, Staff, Unit, Vehicle
from combat.rules.campaign.upkeep import PART_NAMES
from hulldown.core.forms import CreditsField, DecimalNumberField
from hulldown.core.live import LiveForm
from hulldown.core.models import Member

MAX_SKILL = 15
MAX_TECH_LEVEL = 20
_TERMS_ASKED = {"credit": ("months", "interest"), "earnings": ("months", "share")}
_STAFF_WORDS = {
    "rating": "Efficiency rating",
    "tactics": "Leader's Tactics",
    "mechanics": "Mechanics",
    "mechanical": "Mechanical skills",
    "electronic": "Electronic skills",
    "others": "Other people",
    "call_out_days": "Days to reach a stranded vehicle",
}


class ChangeForm(forms.Form):
    def change(self, unit: Unit) -> Change:
        raise NotImplementedError


class RaiseForm(forms.Form):
    name = text_field("Name", 60)
    funds = CreditsField(
        label="Opening funds (Cr)", min_value=0, max_value=MAX_CREDITS, required=False, help_text="Optional."
    )


class StaffForm(ChangeForm):
    name = text_field("Name", 60)
    rating = number_field(_STAFF_WORDS["rating"], 0, 30, help_text="For battles and salvage.")
    tactics = number_field(_STAFF_WORDS["tactics"], 0, MAX_SKILL, help_text="For abstract battles.")
    mechanics = number_field(_STAFF_WORDS["mechanics"], 0, 10_000, help_text="Every two make a repair team.")
    others = number_field(_STAFF_WORDS["others"], 0, 100_000, help_text="Neither crew nor mechanics.")
    mechanical_1 = number_field("First mechanic's Mechanical", 0, MAX_SKILL)
    mechanical_2 = number_field("Second mechanic's Mechanical", 0, MAX_SKILL)
    electronic_1 = number_field("First mechanic's Electronic", 0, MAX_SKILL)
    electronic_2 = number_field("Second mechanic's Electronic", 0, MAX_SKILL)
    call_out_days = number_field(
        _STAFF_WORDS["call_out_days"],
        0,
        100,
        required=False,
        help_text="If no recovery vehicle can fetch it.",
    )

    @staticmethod
    def initial_for(unit: Unit) -> dict[str, Any]:
        staff = unit.staff
        skills = {
            f"{skill}_{place}": level
            for skill in ("mechanical", "electronic")
            for place, level in enumerate(getattr(staff, skill), start=1)
        }
        return {"name": unit.name} | {key: getattr(staff, key) for key in _STAFF_WORDS} | skills

    def change(self, unit: Unit) -> Change:
        given = self.cleaned_data
        staff = Staff(
            rating=given["rating"],
            tactics=given["tactics"],
            mechanics=given["mechanics"],
            others=given["others"],
            call_out_days=given["call_out_days"] or 0,
            mechanical=(given["mechanical_1"], given["mechanical_2"]),
            electronic=(given["electronic_1"], given["electronic_2"]),
        )
        pairs = {
            words: (getattr(unit.staff, key), getattr(staff, key)) for key, words in _STAFF_WORDS.items()
        }
        pairs["Name"] = (unit.name, given["name"])
        working = tuple(f"{words}: {new}, from {old}." for words, (old, new) in pairs.items() if old != new)
        return Change(replace(unit, name=given["name"], staff=staff), "Changed name or people.", working)


class PurchaseForm(ChangeForm):
    vehicle = VehicleField(label="Vehicle")
    count = number_field("How many", 1, MAX_UNITS, initial=4)
    platoon = text_field(
        "Platoon",
        MAX_LABEL,
        help_text="New or existing; HQ is the headquarters. Ten or more for a new one make platoons of four.",
    )
    labels = text_field(
        "Labels", 2000, required=False, help_text="To match the models: “11” gives 11, 12, 13."
    )
    delivery = forms.ChoiceField(
        choices=[("stock", "At once, from stock"), ("factory", "Built to order")],
        initial="stock",
        widget=forms.RadioSelect,
    )
    payment = forms.ChoiceField(
        choices=[
            ("cash", "In full"),
            ("starship", f"{DOWN_PAYMENT_PERCENT}% down, then as for a starship"),
            ("credit", f"{DOWN_PAYMENT_PERCENT}% down, then instalments that you set"),
            ("earnings", f"{DOWN_PAYMENT_PERCENT}% down, then a share of each mission's pay"),
        ],
        initial="cash",
        widget=forms.RadioSelect,
    )
    months = number_field("Months to pay", 1, 480, initial=12, required=False)
    interest = DecimalNumberField(
        label="Interest (% a year)",
        min_value=0,
        max_value=100,
        decimal_places=2,
        initial=0,
        required=False,
    )
    share = number_field("Share of pay (%)", 1, 100, initial=25, required=False)
    as_printed = AsPrintedField()

    def __init__(self, *args: Any, viewer: Member, club_charts: Charts, **options: Any) -> None:
        super().__init__(*args, **options)
        offer_vehicles(self, viewer)
        self.pricing = cast(AsPrintedField, self.fields["as_printed"])
        self.pricing.offer(club_charts)

    @property
    def design(self) -> Design:
        return self.pricing.as_bought(self.cleaned_data["vehicle"].design, self.cleaned_data["as_printed"])

    def clean(self) -> None:
        given = self.cleaned_data
        for name in ("months", "interest", "share"):
            if name not in _TERMS_ASKED.get(given.get("payment", ""), ()):
                self.errors.pop(name, None)
            elif name != "interest" and given.get(name, 0) is None:
                self.add_error(name, "These terms need a figure here.")
        if "labels" in given and "count" in given:
            try:
                given["labels"] = labels_from(given["labels"], given["count"])
            except Refused as refusal:
                self.add_error("labels", str(refusal))
            if any(len(label) > MAX_LABEL for label in given.get("labels", ())):
                self.add_error("labels", f"A label has at most {MAX_LABEL} characters.")

    def order(self) -> Quote:
        given = self.cleaned_data
        terms = Terms(given.get("months") or 1, Fraction(given.get("interest") or 0))
        return quote(self.design, given["count"], terms)

    def change(self, unit: Unit) -> Change:
        given = self.cleaned_data
        return supply.buy(
            unit,
            self.design,
            self.order(),
            given["platoon"],
            given["labels"],
            from_factory=given["delivery"] == "factory",
            payment=given["payment"],
            share_percent=given.get("share") or 0,
        )


class NoteForm(ChangeForm):
    text = text_field("What happened", 300)
    credits = CreditsField(
        label="Credits",
        min_value=-MAX_CREDITS,
        max_value=MAX_CREDITS,
        required=False,
        help_text="Received, or with a minus sign, paid.",
    )

    def change(self, unit: Unit) -> Change:
        return Change(unit, self.cleaned_data["text"], credits=self.cleaned_data["credits"] or 0)


class ContractForm(ChangeForm):
    name = text_field("Mission", 60)
    pay = CreditsField(label="Pay when it ends (Cr)", min_value=0, max_value=MAX_CREDITS)
    bonded = forms.BooleanField(label="A repatriation bond is posted", required=False, initial=True)

    def change(self, unit: Unit) -> Change:
        given = self.cleaned_data
        return contracts.sign(unit, given["name"], given["pay"], bonded=given["bonded"])


class PayForm(ChangeForm):
    pay = CreditsField(label="Pay received (Cr)", min_value=0, max_value=MAX_CREDITS)

    def change(self, unit: Unit) -> Change:
        return contracts.take_pay(unit, self.cleaned_data["pay"])


class NeedsForm(LiveForm):
    """Figures to work with, which change nothing."""

    km = number_field("Distance (km)", 0, 10_000_000, required=False)
    rate = CreditsField(label="Infantry rate (Cr)", min_value=0, max_value=MAX_CREDITS, required=False)


class VehicleForm(ChangeForm):
    button: str

    def __init__(self, data: Any, vehicle: Vehicle, *, prefix: str) -> None:
        initial = {"label": vehicle.label, "platoon": vehicle.platoon, "recovery": vehicle.recovery}
        super().__init__(
            data, prefix=prefix, initial=initial | {"level": vehicle.harm.killer_tech_level or ""}
        )
        self.number = vehicle.id


class ReassignForm(VehicleForm):
    button = "Save label, platoon and role"
    label = text_field("Label", MAX_LABEL)
    platoon = text_field("Platoon", MAX_LABEL)
    recovery = forms.BooleanField(
        label="Recovery vehicle",
        required=False,
        help_text="It stays out of battles, and fetches or tows a vehicle of up to its own tonnage.",
    )

    def change(self, unit: Unit) -> Change:
        return supply.reassign(unit, self.number, **self.cleaned_data)


class BreakdownForm(VehicleForm):
    button = "Mark as broken down"
    part = forms.ChoiceField(
        label="What broke down",
        choices=[(part, name.capitalize()) for part, name in PART_NAMES.items()],
        help_text="For a breakdown that you rolled yourself.",
    )

    def change(self, unit: Unit) -> Change:
        return workshop.break_down(unit, self.number, self.cleaned_data["part"])


class WreckForm(VehicleForm):
    button = "Mark as destroyed"
    level = number_field(
        "TL of the weapon that destroyed it",
        0,
        MAX_TECH_LEVEL,
        help_text="For a loss that Hulldown did not referee.",
    )

    def change(self, unit: Unit) -> Change:
        return workshop.wreck(unit, self.number, self.cleaned_data["level"])


class DisposalForm(VehicleForm):
    button = "Sell or strike off"
    price = CreditsField(
        label="Sold for (Cr)",
        min_value=0,
        max_value=MAX_CREDITS,
        required=False,
        help_text="Leave it empty for a vehicle that is lost. Instalments stay due.",
    )

    def change(self, unit: Unit) -> Change:
        return supply.dispose_of(unit, self.number, self.cleaned_data["price"] or 0)


VEHICLE_FORMS: dict[str, type[VehicleForm]] = {
    "reassign": ReassignForm,
    "breakdown": BreakdownForm,
    "wreck": WreckForm,
    "dispose": DisposalForm,
}
