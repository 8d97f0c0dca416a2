from datetime import date
from decimal import Decimal
from importlib.resources import files

import pytest
from django import forms
from django.forms.renderers import DjangoTemplates, get_default_renderer
from django.template import engines
from django.template.loader import get_template
from django.test.html import parse_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy

from hulldown.core.widgets import WidgetRenderer

MARKUP = """<b a="1" c='2'>&amp;"""
ATTRS = {"data-text": MARKUP, "required": True, "disabled": False, "min": 0, "max": 1500.5, "title": None}
CHOICES = [
    (None, gettext_lazy("Any <one>")),
    (MARKUP, MARKUP),
    (1500, 1500),
    (MARKUP, [(0, SafeString("a &amp; b")), ("day", date(1981, 10, 1))]),
    ("Empty", []),
]
WIDGETS = [
    *(kind(ATTRS) for kind in (forms.TextInput, forms.SearchInput, forms.NumberInput, forms.HiddenInput)),
    *(kind(ATTRS, CHOICES) for kind in (forms.Select, forms.SelectMultiple, forms.RadioSelect)),
    forms.CheckboxInput(ATTRS),
    forms.NullBooleanSelect(),
    forms.Select(),
]


@pytest.mark.parametrize("widget", WIDGETS, ids=lambda widget: type(widget).__name__)
def test_a_widget_is_drawn_as_djangos_own_templates_draw_it(widget):
    ours, djangos = get_default_renderer(), DjangoTemplates()
    assert isinstance(ours, WidgetRenderer)
    for value in (None, "", 0, 1500, True, False, Decimal("0.50"), MARKUP, SafeString(MARKUP)):
        drawn = [widget.render(MARKUP, value, {"id": "box"}, renderer) for renderer in (ours, djangos)]
        assert drawn[0] == drawn[1]


class EveryKindOfField(forms.Form):
    text = forms.CharField(label=MARKUP, help_text="Some help.")
    unlabelled = forms.CharField(label="", required=False)
    notes = forms.CharField(widget=forms.Textarea, required=False)
    hidden = forms.CharField(widget=forms.HiddenInput)
    tick = forms.BooleanField(help_text="Some help.")
    optional_tick = forms.BooleanField(required=False)
    one = forms.ChoiceField(choices=CHOICES)
    radio = forms.ChoiceField(choices=CHOICES, widget=forms.RadioSelect, help_text="Some help.")
    several = forms.MultipleChoiceField(choices=CHOICES, widget=forms.CheckboxSelectMultiple, required=False)
    file = forms.FileField(help_text="Some help.")


@pytest.mark.parametrize("data", [None, {"notes": MARKUP}], ids=["blank", "with errors"])
@pytest.mark.parametrize("name", EveryKindOfField.base_fields)
def test_a_field_has_the_markup_that_crispy_bootstrap5_gives_it(name, data):
    source = (files("crispy_bootstrap5") / "templates/bootstrap5/field.html").read_text()
    options = {"form_show_errors": True, "form_show_labels": True, "wrapper_class": "wide"}
    ours, theirs = (
        parse_html(template.render({"field": EveryKindOfField(data)[name], **options}))
        for template in (get_template("bootstrap5/field.html"), engines["django"].from_string(source))
    )
    assert ours == theirs
