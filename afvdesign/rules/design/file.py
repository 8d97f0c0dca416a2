"""The design file, in and out."""

import json
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from afvdesign.rules.design import FORMAT, Design
from hulldown.core.complaints import MAX_FAULTS, Malformed, complaint, suggestion
from hulldown.core.files import read_json

MAX_FILE_BYTES = 2**20


class MalformedDesign(Malformed):
    """Not a design at all, as opposed to an illegal one."""


def read_design(data: bytes) -> Design:
    """Raises FileRefused, whose message is for the user."""
    return design_from_json(read_json(data, max_bytes=MAX_FILE_BYTES))


def design_from_json(value: object) -> Design:
    try:
        return Design.model_validate(value)
    except ValidationError as error:
        raise MalformedDesign(faults_of(error)) from None


def design_to_json(design: Design) -> dict[str, Any]:
    """Without the keys that are at their defaults."""
    fields = design.model_dump(mode="json", exclude_defaults=True)
    for written, weapon in zip(fields.get("secondary_weapons", ()), design.secondary_weapons, strict=True):
        written["mount"] = weapon.mount
    for extra in fields.get("extras", ()):
        if "kg" in extra and extra["kg"] == int(extra["kg"]):
            extra["kg"] = int(extra["kg"])
    if design.rules:
        # Last, so that a file starts with the vehicle.
        fields["rules"] = fields.pop("rules")
    return fields


def write_design(design: Design) -> str:
    return json.dumps(design_to_json(design), indent=2, ensure_ascii=False) + "\n"


def faults_of(error: ValidationError) -> list[tuple[str, str]]:
    details = error.errors(include_url=False)
    # In a file of another format, the other complaints would only mislead.
    wrong_format = [
        detail for detail in details if detail["loc"] == ("format",) and detail["type"] != "missing"
    ]
    return [(_field_name(detail), _complaint(detail)) for detail in wrong_format or details[:MAX_FAULTS]]


def _field_name(detail: ErrorDetails) -> str:
    return ".".join(str(part)[:60] for part in detail["loc"]) or "The design"


def _complaint(detail: ErrorDetails) -> str:
    if detail["loc"] == ("format",):
        return f'must be "{FORMAT}"'
    is_misspelt = detail["type"] == "extra_forbidden" and len(detail["loc"]) == 1
    hint = suggestion(detail["loc"][0], list(Design.model_fields)) if is_misspelt else ""
    return complaint(detail, of="the design file") + hint
