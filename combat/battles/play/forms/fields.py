"""The kinds of field that orders are filled in with. One left blank leaves the matter to the rules."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from django import forms

from combat.engine.model.basics import MAX_RANGE_M, Point, Refused
from combat.maps.points import read_points
from hulldown.core import svg
from hulldown.core.forms import DistanceField, WholeNumberField
from hulldown.core.numbers import METERS_IN_A_TABLE_CM

# What a bare number is, to someone who reads or types a distance.
Measure = Literal["m", "cm"]

# A preview tries each value of a menu for each unit, unless that would take more trials than this.
MOST_TRIALS = 100
_BARE_NUMBER = re.compile(r"\s*[0-9]*[.,]?[0-9]+\s*")


def typed_length(meters: int, measure: Measure) -> str:
    return svg.number(meters / METERS_IN_A_TABLE_CM) if measure == "cm" else str(meters)


def length(meters: int, measure: Measure) -> str:
    return f"{typed_length(meters, measure)} cm" if measure == "cm" else f"{meters:,} m"


def as_sent(value: object) -> str:
    """A value of an order as a form sends it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return svg.number(value)
    return "" if value is None else str(value)


class Option(NamedTuple):
    value: str
    label: str
    # Why it cannot be chosen.
    reason: str = ""


def options_from(labels: Mapping[Any, str]) -> list[Option]:
    return [Option(as_sent(value), label) for value, label in labels.items()]


class Control(forms.Field):
    """`fold` names the closed section that holds it, and `place` the only kind of battle that has it."""

    # The partial of combat/play/form.html that draws it.
    look = "box"
    # It takes a whole line.
    wide = False
    # What a tap on the map does to it: adds to a "path", or sets a "spot".
    pointing = ""

    def __init__(
        self,
        label: str = "",
        *,
        hint: str = "",
        fold: str = "",
        referee: bool = False,
        place: Literal["map", "table"] | None = None,
        required: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(label=label, required=required, **options)
        self.error_messages["required"] = "This cannot be left blank."
        self.hint, self.fold, self.referee, self.place = hint, fold, referee, place


class Fixed(Control):
    """Part of a row that is not the user's to change."""

    look = "fixed"

    def prepare_value(self, value: object) -> str:
        return as_sent(value)


class Pick(Control):
    """One of a few values: those that the view offers for this field, unless `labels` lists them.

    What is sent is not checked here, as the engine refuses a wrong value with a better reason.
    `varies` is for values whose legality depends on the rest of the form: each preview judges those.
    """

    def __init__(
        self,
        label: str,
        labels: Mapping[Any, str] | None = None,
        *,
        blank: str = "As it is",
        row: bool = False,
        varies: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(label, **options)
        self.options = None if labels is None else options_from(labels)
        self.blank, self.varies = blank, varies
        self.look = "row" if row else "menu"

    def prepare_value(self, value: object) -> str:
        return as_sent(value)

    def offer(self, options: Iterable[Option]) -> None:
        self.options = list(options)

    def stands_at(self, value: object) -> None:
        """Show this value as chosen, but send nothing unless another is."""
        sent = as_sent(value)
        self.options = [
            each._replace(value="") if each.value == sent else each for each in self.options or ()
        ]
        if any(each.value == "" for each in self.options):
            self.blank = ""


class Tick(Control, forms.BooleanField):
    """An unticked box is sent as false, so that it is not taken for one that was never drawn."""

    look = "tick"
    widget = forms.HiddenInput


class Ticks(Control):
    look = "ticks"
    widget = forms.MultipleHiddenInput

    def __init__(self, label: str = "", **options: Any) -> None:
        super().__init__(label, **options)
        self.options: list[Option] = []

    def to_python(self, value: list[str] | None) -> list[str]:
        return [each for each in value or () if each]


class Words(Control, forms.CharField):
    wide = True


class Number(Control, WholeNumberField):
    pass


class Bonus(Number):
    def __init__(self, label: str, hint: str = "0", **options: Any) -> None:
        super().__init__(label, hint=hint, min_value=-99, max_value=99, **options)


class Count(Number):
    def __init__(self, label: str, least: int = 1, most: int = 10_000, **options: Any) -> None:
        super().__init__(label, min_value=least, max_value=most, **options)


class Length(Control, DistanceField):
    """A phone shows its number pad, as the label says which unit a bare number is in."""

    keypad = "decimal"
    measure: Measure = "m"

    def __init__(self, label: str, least: int = 0, most: int = MAX_RANGE_M, **options: Any) -> None:
        super().__init__(label, min_value=least, max_value=most, **options)

    def prepare_value(self, value: int | None) -> str:
        return "" if value is None else typed_length(value, self.measure)

    def to_python(self, value: Any) -> int | None:
        in_cm = self.measure == "cm" and _BARE_NUMBER.fullmatch(value or "")
        return super().to_python(f"{value} cm" if in_cm else value)


class Path(Control):
    """Points of the map, which a tap or a drag fills in."""

    pointing = "path"

    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(f"{label} (x,y in cm)", place="map", **options)

    def prepare_value(self, value: Any) -> str:
        return svg.points(value or ())

    def to_python(self, value: str | None) -> tuple[Point, ...] | Point | None:
        try:
            return read_points(value or "")
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class Spot(Path):
    pointing = "spot"

    def prepare_value(self, value: Point | None) -> str:
        return svg.points([value]) if value else ""

    def to_python(self, value: str | None) -> Point | None:
        spots: Any = super().to_python(value)
        if len(spots) > 1:
            raise forms.ValidationError("Give one point, such as 12.5,40.")
        return spots[0] if spots else None


class Goal(Spot):
    """Beside a path, it takes the taps and leaves the drags."""

    pointing = "goal"
