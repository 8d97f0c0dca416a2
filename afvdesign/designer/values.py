"""A design as the values of the designer's form.

A field's name is its path in the design file, such as "secondary_weapons.0.rounds".
"""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.link import rules_token

Values = dict[str, list[str]]
LISTS = ("sensors", "pod_sensors", "communications", "modifications", "credit")


def to_values(design: Design, keys: Iterable[str] = Design.model_fields) -> Values:
    """The form's values for these top-level keys. A box that is not ticked has no value."""
    values: Values = {}
    for key in keys:
        if key != "format":
            _write(values, key, getattr(design, key))
    return values


def patch_between(before: Design, after: Design) -> str:
    """What a fix or a part does to the form: the keys to clear, and their new values."""
    old = before.__dict__
    keys = [key for key, value in after.__dict__.items() if value is not old[key] and value != old[key]]
    return json.dumps({"keys": keys, "values": to_values(after, keys)})


def _write(values: Values, name: str, value: Any) -> None:
    if name in LISTS:
        values[name] = list(value)
    elif isinstance(value, Charts):
        values[name] = [rules_token(value)]
    elif isinstance(value, bool):
        values[name] = ["on"] if value else []
    elif isinstance(value, str | int):
        values[name] = [str(value)]
    elif isinstance(value, float):
        values[name] = [f"{value:.3f}".rstrip("0").rstrip(".")]
    elif isinstance(value, BaseModel):
        for key, part in value.__dict__.items():
            _write(values, f"{name}.{key}", part)
    elif isinstance(value, tuple):
        for index, row in enumerate(value):
            _write(values, f"{name}.{index}", row)
