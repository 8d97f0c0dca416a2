from datetime import date
from typing import cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from afvdesign.house_rules.choosing import AsPrintedField
from afvdesign.library.picker import VehicleField, offer_vehicles
from afvdesign.models import Viewer
from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.link import from_token
from afvdesign.rules.worlds import CLIENTS, Uwp, parse_uwp
from afvdesign.rules.worlds.dates import ImperialDate, parse_date
from afvdesign.rules.worlds.sector_file import MAX_SECTOR_BYTES
from hulldown.core.files import FileRefused, check_size
from hulldown.core.forms import CreditsField, DecimalNumberField, WholeNumberField
from hulldown.core.live import LiveForm

MAX_WORLD_NAME = 60


class BuyerForm(LiveForm):
    """A design, from the library or in a designer's link, and who wants it."""

    vehicle = VehicleField(label="Vehicle", required=False)
    d = forms.CharField(required=False, widget=forms.HiddenInput)
    client = forms.ChoiceField(
        label="Buyer", choices=[(key, client.name) for key, client in CLIENTS.items()], initial="planet"
    )
    as_printed = AsPrintedField()

    def __init__(self, query: QueryDict, *, viewer: Viewer, club_charts: Charts) -> None:
        super().__init__(query)
        offer_vehicles(self, viewer)
        self.pricing = cast(AsPrintedField, self.fields["as_printed"])
        self.pricing.offer(club_charts)

    def clean(self) -> None:
        vehicle, token = self.cleaned_data.get("vehicle"), self.cleaned_data.get("d")
        self.design: Design | None = vehicle.design if vehicle else None
        if not token:
            return
        try:
            linked = from_token(token)
        except FileRefused as refusal:
            if not vehicle:
                self.add_error("vehicle", f"{refusal} Choose a vehicle instead.")
        else:
            self.fields["vehicle"].widget.empty_label = f"From the designer: {linked.name}"
            self.design = self.design or linked


class OrderForm(BuyerForm):
    world = forms.CharField(label="Its name", required=False, max_length=MAX_WORLD_NAME)
    uwp = forms.CharField(
        label="The world's UWP",
        required=False,
        widget=forms.TextInput(
            {"placeholder": "A788899-C", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )
    way_station = forms.BooleanField(label="It is a way station, or the like", required=False)
    best_in_subsector = forms.BooleanField(label="No world in its subsector has a higher TL", required=False)
    count = WholeNumberField(label="How many", initial=1, min_value=1, max_value=1000)
    ordered = forms.CharField(label="Ordered on", initial="001-1105", required=False)
    months = WholeNumberField(label="Months to pay", initial=12, min_value=1, max_value=480)
    interest = DecimalNumberField(
        label="Interest, % a year", initial=0, min_value=0, max_value=100, decimal_places=3
    )
    mission_pay = CreditsField(label="Mission pay, Cr", required=False, min_value=1, max_value=10**12)
    share = WholeNumberField(label="Maker's share, %", initial=25, min_value=1, max_value=100)
    part = forms.CharField(required=False, widget=forms.HiddenInput)
    """Which sector of the kept file was being looked at."""

    def clean(self) -> None:
        super().clean()
        if self.design:
            self.design = self.pricing.as_bought(self.design, self.cleaned_data["as_printed"])

    def clean_uwp(self) -> Uwp | None:
        try:
            return parse_uwp(text) if (text := self.cleaned_data["uwp"]) else None
        except ValueError as fault:
            raise forms.ValidationError(str(fault)) from None

    def clean_ordered(self) -> ImperialDate | date | None:
        try:
            return parse_date(text) if (text := self.cleaned_data["ordered"]) else None
        except ValueError as fault:
            raise forms.ValidationError(str(fault)) from None


class SectorForm(BuyerForm):
    """It carries the rest of the order unseen, so that going back to the quote finds it as it was."""

    part = forms.CharField(label="Sector", required=False, widget=forms.Select)

    def __init__(self, query: QueryDict, *, viewer: Viewer, club_charts: Charts, parts: list[str]) -> None:
        self.base_fields = self.base_fields | {  # type: ignore[misc]
            name: forms.CharField(required=False, initial=field.initial, widget=forms.HiddenInput)
            for name, field in OrderForm.base_fields.items()
            if name not in self.base_fields
        }
        super().__init__(query, viewer=viewer, club_charts=club_charts)
        self.fields["as_printed"].widget = forms.HiddenInput()
        # The first part is the default, and stands in for one that a newer file lacks.
        self.fields["part"].widget.choices = [(title * bool(n), title) for n, title in enumerate(parts)]
        if self.data.get("part") not in parts[1:]:
            self.data["part"] = ""  # type: ignore[index]


class SectorFileForm(forms.Form):
    file = forms.FileField(
        label="Sector file",
        help_text="Traveller Map’s T5 tab-delimited, T5 columns or legacy SEC, up to 5 MB.",
        error_messages={"required": "Choose a sector file.", "empty": "The file is empty."},
        widget=forms.FileInput(
            {"data-max-bytes": MAX_SECTOR_BYTES, "form": "sector-file", "data-not-live": True}
        ),
    )

    def clean_file(self) -> "UploadedFile[bytes]":
        upload: UploadedFile[bytes] = self.cleaned_data["file"]
        try:
            check_size(upload.size or 0, MAX_SECTOR_BYTES)
        except FileRefused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return upload
