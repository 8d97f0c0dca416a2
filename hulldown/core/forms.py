from typing import Any

from django import forms

from hulldown.core.numbers import parse_whole_number


class WholeNumberField(forms.IntegerField):
    """A text box, since a browser's number box throws "1,000" away before the server sees it."""

    widget = forms.TextInput

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # A phone's number pad has no minus sign.
        signed = self.min_value is not None and self.min_value < 0  # type: ignore[operator]
        return {"inputmode": "text" if signed else "numeric", "autocomplete": "off"}

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        try:
            return parse_whole_number(str(value))
        except ValueError as error:
            raise forms.ValidationError(str(error), code="invalid") from None
