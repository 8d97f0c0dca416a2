"""The designer's form: drawn once from a design, and read into one at every change."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div, Field, Fieldset, Layout
from django import forms
from django.http import QueryDict

from afvdesign.designer.fields import ROW_KINDS, fixed_fields
from afvdesign.designer.values import LISTS, to_values
from afvdesign.rules.charts import Charts, terms
from afvdesign.rules.design import FORMAT, Design
from afvdesign.rules.design.file import MalformedDesign, design_from_json
from afvdesign.rules.design.link import charts_from_token
from hulldown.core.files import FileRefused

TEMPLATES = "afvdesign/designer"
# Stands for the row number in the blank row that the page copies.
BLANK_ROW = "ROW"
ROW_DEFAULTS = {
    "secondary_weapons.ROW.rounds": "0",
    "extras.ROW.name": "Cargo",
    "extras.ROW.kg": "0",
    "extras.ROW.cost": "0",
}


@lru_cache(maxsize=48)
def _fields_to_read(charts: Charts, row_kind: str = "") -> dict[str, forms.Field]:
    """Reading changes no field, so one set serves every request. Drawing does change them."""
    return ROW_KINDS[row_kind].fields(charts) if row_kind else fixed_fields(charts)


class EditedDesignForm(forms.Form):
    """What the page sends. If it is valid, `design` is the design."""

    design: Design

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self._charts: Charts | None = None
        with suppress(FileRefused):
            self._charts = charts_from_token(data.get("rules", ""))
        if self._charts is None:
            return
        self.fields.update(_fields_to_read(self._charts))
        for key, kind in ROW_KINDS.items():
            # One row too many is read, so that it is refused and not dropped.
            for index in range(kind.most + 1):
                if f"{key}.{index}.type" in data or f"{key}.{index}.name" in data:
                    row = _fields_to_read(self._charts, key)
                    self.fields.update({f"{key}.{index}.{name}": field for name, field in row.items()})

    def clean(self) -> None:
        if self._charts is None:
            raise forms.ValidationError("The house rules on this page cannot be read. Load the page again.")
        given = self.cleaned_data
        if given["fit"]:
            # The box is locked while the hull is being fitted, so whatever was left in it is no error.
            self.errors.pop("tons", None)
            given["tons"] = min(max(given.get("tons") or 0, terms.MIN_TONS), terms.MAX_TONS)
        try:
            self.design = design_from_json(self._as_file() | {"rules": self._charts})
        except MalformedDesign as malformed:
            for path, complaint in malformed.faults:
                if path not in self.fields:
                    self.add_error(None, f"{path}: {complaint}.")
                elif path not in self.errors:
                    self.add_error(path, f"This {complaint}.")

    def _as_file(self) -> dict[str, Any]:
        """An empty box is left out, so that it has the design file's default."""
        file: dict[str, Any] = {"format": FORMAT}
        for path, value in self.cleaned_data.items():
            *parents, key = path.split(".")
            part = file
            for parent in parents:
                part = part.setdefault(parent, {})
            if path != "fit" and (key == "name" or value not in (None, "")):
                part[key] = float(value) if isinstance(value, Decimal) else value
        for key in ("tech_level", "computer"):
            if key in file:
                file[key] = int(file[key])
        for key in ("main_weapon", "discharger"):
            if "type" not in file.get(key, ()):
                file.pop(key, None)
        return file | {key: list(file.get(key, {}).values()) for key in ROW_KINDS}


class DesignForm(forms.Form):
    """The form as it is first drawn."""

    def __init__(self, design: Design, *, fit: bool) -> None:
        values = {
            name: given if name in LISTS else "".join(given) for name, given in to_values(design).items()
        }
        super().__init__(
            initial=ROW_DEFAULTS | values | {"fit": fit}, auto_id="%s", use_required_attribute=False
        )
        self._charts = design.charts
        self.fields.update(fixed_fields(design.charts))
        for name, field in self.fields.items():
            if isinstance(field, forms.MultipleChoiceField):
                # A file can list an item twice, and each copy gets its own box.
                offered: Any = field.choices
                field.choices = [each for each in offered for _ in range(values[name].count(each[0]) or 1)]
        self.helper = FormHelper()
        self.helper.form_tag = False
        self.helper.disable_csrf = True
        self.helper.layout = self._layout(design)

    def _layout(self, design: Design) -> Layout:
        shells = [f"main_weapon.shells.{key}" for key in design.charts.shells]
        return Layout(
            self._section(
                "hull",
                "Hull and drive",
                Field("name", wrapper_class="span-4"),
                Field("tech_level", wrapper_class="span-2"),
                "tons",
                Field("fit", template="bootstrap5/layout/switch.html", wrapper_class="beside", role="switch"),
                *("suspension", "configuration", "double_power", "open_topped"),
            ),
            self._section(
                "armor",
                "Armor",
                HTML('<p id="armor-readout" class="armor-readout span-6"></p>'),
                *("armor.layers", "armor.sloping", "armor.ablative_layers", "mine_strips"),
                *("discharger.type", "discharger.rounds", Field("reflective_paint", wrapper_class="span-6")),
            ),
            self._section(
                "weapons",
                "Weapons",
                *(
                    "main_weapon.type",
                    "main_weapon.count",
                    "main_weapon.rounds",
                    "main_weapon.missiles",
                    *shells,
                ),
                Field("main_weapon.rocket", wrapper_class="span-6"),
                "fixed_missiles",
                self._rows("secondary_weapons", len(design.secondary_weapons)),
            ),
            self._section(
                "electronics",
                "Electronics",
                Field("computer", wrapper_class="span-6"),
                *(Field(name, template=f"{TEMPLATES}/ticks.html") for name in LISTS[:3]),
            ),
            self._section(
                "crew",
                "Crew and extras",
                *("passengers", "firing_ports", Field("modifications", template=f"{TEMPLATES}/ticks.html")),
                self._rows("extras", len(design.extras)),
                Field("notes", wrapper_class="span-6"),
            ),
            "credit",
            "rules",
        )

    def _section(self, key: str, legend: str, *items: Any) -> Fieldset:
        def placed(item: Any) -> Any:
            is_stepper = isinstance(item, str) and "data-least" in self.fields[item].widget.attrs
            return Field(item, template=f"{TEMPLATES}/stepper.html") if is_stepper else item

        compare = HTML(
            f'<button type="button" class="btn btn-sm btn-link" data-parts="{key}" aria-haspopup="dialog" '
            'data-needs-fresh="#design-form">Compare parts</button>'
        )
        return Fieldset(
            legend, compare, Div(*map(placed, items), css_class="field-grid"), css_class="design-section"
        )

    def _rows(self, key: str, count: int) -> Div:
        what, most, row_fields = ROW_KINDS[key]

        def row(index: object) -> Div:
            fields = {f"{key}.{index}.{name}": field for name, field in row_fields(self._charts).items()}
            self.fields.update(fields)
            remove = HTML(
                '<button type="button" class="btn btn-sm btn-link" data-remove-row data-once>Remove</button>'
            )
            return Div(*fields, remove, css_class="field-row")

        return Div(
            Div(*map(row, range(count)), css_class="rows"),
            HTML("<template>"),
            row(BLANK_ROW),
            HTML("</template>"),
            HTML(
                f'<button type="button" class="btn btn-sm btn-outline-secondary" data-add-row data-once>'
                f"Add {what}</button>"
            ),
            css_class="span-6",
            data_rows=key,
            data_most=most,
        )
