"""Draws every form's boxes and drop-down lists, letter for letter as Django's templates do.

Those render two templates for each box and for each option, which would be most of a form's time.
"""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from django.forms.renderers import DjangoTemplates
from django.http import HttpRequest
from django.utils.formats import localize
from django.utils.safestring import SafeData, SafeString

_FOLDER = "django/forms/widgets"
_INPUTS = {f"{_FOLDER}/{kind}.html" for kind in ("text", "search", "number", "checkbox", "hidden")}


class WidgetRenderer(DjangoTemplates):
    def render(self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None) -> str:
        if template_name in _INPUTS:
            return SafeString(_input(context["widget"]))
        if template_name == f"{_FOLDER}/select.html":
            return SafeString("".join(_select(context["widget"])))
        return super().render(template_name, context, request)


def _input(widget: Mapping[str, Any]) -> str:
    value = "" if widget["value"] is None else f' value="{_text(widget["value"])}"'
    return f'<input type="{_text(widget["type"])}" name="{_text(widget["name"])}"{value}{_attrs(widget)}>'


def _select(widget: Mapping[str, Any]) -> Iterator[str]:
    yield f'<select name="{_text(widget["name"])}"{_attrs(widget)}>'
    for group, options, _ in widget["optgroups"]:
        if group:
            yield f'\n  <optgroup label="{_text(localize(group))}">'
        for option in options:
            label = _text(localize(option["label"]))
            yield f'\n  <option value="{_text(option["value"])}"{_attrs(option)}>{label}</option>\n'
        if group:
            yield "\n  </optgroup>"
    yield "\n</select>"


def _attrs(widget: Mapping[str, Any]) -> str:
    return "".join(
        f" {_text(name)}" if value is True else f' {_text(name)}="{_text(value)}"'
        for name, value in widget["attrs"].items()
        if value is not False
    )


def _text(value: object) -> str:
    return str(value) if isinstance(value, SafeData) else escape(str(value))
