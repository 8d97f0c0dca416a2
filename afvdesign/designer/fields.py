"""The fields of the designer's form. `Design` itself checks the limits on their values."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from django import forms

from afvdesign.rules.charts import Charts, terms
from afvdesign.rules.charts.figures import HOUSE_MARK
from afvdesign.rules.design import MAX_COUNT, MAX_EXTRAS, MAX_NAME_LENGTH, MAX_SECONDARY_WEAPONS
from hulldown.core.forms import CreditsField, DecimalNumberField, WholeNumberField

WEAPON_GROUPS = {
    "Guns and missiles": ("gun", "launcher", "chain_gun"),
    "Energy weapons": ("laser", "plasma", "fusion", "meson"),
    "For AA mounts only": ("light", "point_defense"),
    "For self-propelled artillery": ("artillery",),
}


class Listed(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def tech_level(self) -> int: ...


def _label(charts: Charts, path: str, name: str, tech_level: int) -> str:
    label = name if tech_level <= terms.MIN_TECH_LEVEL else f"{name} (TL{tech_level})"
    return f"{label} {HOUSE_MARK}" if charts.is_house(path) else label


def _choices(charts: Charts, chart: str) -> list[tuple[str, str]]:
    items: Mapping[Any, Listed] = getattr(charts, chart)
    path_of = charts.path_of if chart.endswith("_weapons") else f"{chart}.{{}}".format
    return [
        (str(key), _label(charts, path_of(key), item.name, item.tech_level)) for key, item in items.items()
    ]


def _select(label: str, choices: Any) -> forms.Field:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _text(label: str, **attrs: object) -> forms.Field:
    return forms.CharField(label=label, required=False, widget=forms.TextInput(attrs))


def _number(label: str, **attrs: object) -> forms.Field:
    return WholeNumberField(label=label, required=False, widget=forms.TextInput(attrs))


def _stepper(label: str, least: int = 0, most: int = MAX_COUNT) -> forms.Field:
    return _number(label, **{"data-least": least, "data-most": most})


def _tick(label: str) -> forms.Field:
    return forms.BooleanField(label=label, required=False)


def _ticks(label: str, choices: list[tuple[str, str]]) -> forms.Field:
    return forms.MultipleChoiceField(
        label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple
    )


class NamesField(forms.Field):
    widget = forms.MultipleHiddenInput


def fixed_fields(charts: Charts) -> dict[str, forms.Field]:
    def fitting(name: str, path: str) -> str:
        return _label(charts, path, name, getattr(charts, path).tech_level)

    offered = _choices(charts, "main_weapons")
    weapons = [
        (group, [(key, label) for key, label in offered if charts.main_weapons[key].kind in kinds])
        for group, kinds in WEAPON_GROUPS.items()
    ]
    slopings = [(key, label.replace(" sloping", "")) for key, label in _choices(charts, "slopings")]
    slopings[0] = ("none", "None")
    return {
        "name": _text("Name", maxlength=MAX_NAME_LENGTH),
        "tech_level": _select("Tech level", [(level, f"TL{level}") for level in terms.TECH_LEVELS]),
        "tons": _stepper("Tons", terms.MIN_TONS, terms.MAX_TONS),
        "fit": _tick("Fit the hull"),
        "suspension": _select("Suspension", _choices(charts, "suspensions")),
        "configuration": _select("Configuration", list(terms.CONFIGURATIONS.items())),
        "double_power": _tick("Double power"),
        "open_topped": _tick("Open-topped"),
        "armor.layers": _stepper("Layers"),
        "armor.sloping": _select("Sloping", slopings),
        "armor.ablative_layers": _stepper(fitting("Ablative layers", "ablative")),
        "mine_strips": _stepper(fitting("Mine strips", "mine_strip")),
        "discharger.type": _select("Discharger", [("", "None"), *_choices(charts, "dischargers")]),
        "discharger.rounds": _stepper("Discharger rounds"),
        "reflective_paint": _tick(fitting("Reflective paint", "paint")),
        "main_weapon.type": _select("Main weapon", [("", "None"), *weapons]),
        "main_weapon.count": _stepper("Guns on the mount", 1),
        "main_weapon.rounds": _number("Rounds"),
        "main_weapon.missiles": _number("Missiles"),
        **{
            f"main_weapon.shells.{key}": _number(
                _label(charts, f"shells.{key}", f"{shell.name} shells", shell.tech_level)
            )
            for key, shell in charts.shells.items()
        },
        "main_weapon.rocket": _tick("Rocket howitzer"),
        "fixed_missiles": _stepper("Fixed missiles"),
        "computer": _select("Fire control", [("0", "No computer"), *_choices(charts, "computers")]),
        "sensors": _ticks("Sensors", _choices(charts, "sensors")),
        "pod_sensors": _ticks(fitting("In a pod", "pod"), _choices(charts, "sensors")),
        "communications": _ticks("Communications", _choices(charts, "communications")),
        "modifications": _ticks("Modifications", _choices(charts, "modifications")),
        "passengers": _stepper("Passengers"),
        "firing_ports": _stepper(fitting("Firing ports", "firing_port")),
        "notes": forms.CharField(label="Notes", required=False, widget=forms.Textarea({"rows": 3})),
        "credit": NamesField(required=False),
        "rules": forms.CharField(required=False, widget=forms.HiddenInput),
    }


def _secondary_weapon_fields(charts: Charts) -> dict[str, forms.Field]:
    return {
        "type": _select("Secondary weapon", _choices(charts, "secondary_weapons")),
        "mount": _select("Mount", list(terms.MOUNTS.items())),
        "rounds": _number("Ammunition"),
        "internal": _tick("Worked from inside"),
    }


def _extra_fields(charts: Charts) -> dict[str, forms.Field]:
    return {
        "name": _text("Extra item", maxlength=MAX_NAME_LENGTH),
        "kg": DecimalNumberField(label="Weight, kg", required=False),
        "cost": CreditsField(label="Price, Cr", required=False),
    }


class RowKind(NamedTuple):
    noun: str
    most: int
    fields: Callable[[Charts], dict[str, forms.Field]]


ROW_KINDS = {
    "secondary_weapons": RowKind("a secondary weapon", MAX_SECONDARY_WEAPONS, _secondary_weapon_fields),
    "extras": RowKind("cargo or other gear", MAX_EXTRAS, _extra_fields),
}
