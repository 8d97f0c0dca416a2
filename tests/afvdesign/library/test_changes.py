"""No edit to a design goes untold, including to keys that the design file gains later."""

import json
from typing import Literal, get_args, get_origin

from afvdesign.library.changes import changes_between
from afvdesign.library.saving import Draft, stored_json
from afvdesign.rules.charts import ids
from afvdesign.rules.design import Design
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import MalformedDesign, design_from_json

EVERY_ID = [key for kind in vars(ids).values() if get_origin(kind) is Literal for key in get_args(kind)]
FULL = example("m1-abrams").but(pod_sensors=["echo_sounder"], extras=[{"name": "Fuel", "kg": 1.5, "cost": 9}])


def edits(value, path=()):
    """Each (path, copy of the value with that one place changed)."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for place, edited in edits(value[key], (*path, key)):
                whole = value.copy()
                whole[key] = edited
                yield place, whole
    elif isinstance(value, str):
        yield from ((path, key) for key in EVERY_ID if key != value)
    else:
        yield path, (not value) if isinstance(value, bool) else value + 1


def test_every_single_edit_is_one_change_and_is_stored_exactly():
    edited_keys = set()
    for path, fields in edits(FULL.model_dump(mode="json")):
        try:
            edited = design_from_json(fields)
        except MalformedDesign:
            continue
        edited_keys.add(path[0])
        assert len(changes_between(Draft(FULL), Draft(edited))) == 1, path
        assert design_from_json(json.loads(stored_json(edited))) == edited
    assert edited_keys == set(Design.model_fields) - {"format", "credit", "rules"}
    assert changes_between(Draft(FULL), Draft(FULL)) == []
