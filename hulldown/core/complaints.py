"""pydantic's faults in the user's words, for files and JSON routes. Free of Django."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from hulldown.core.files import FileRefused

MAX_FAULTS_NAMED = 8
# More than a form has fields, and few enough that a file of nonsense is refused at once.
MAX_FAULTS = 150

_COMPLAINTS = {
    "missing": "is required",
    "int_type": "must be a whole number",
    "float_type": "must be a number",
    "finite_number": "must be a number",
    "bool_type": "must be true or false",
    "string_type": "must be text",
    "string_unicode": "holds a character that cannot be stored",
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "int_parsing": "must be a whole number",
    "int_from_float": "must be a whole number",
    "float_parsing": "must be a number",
    "bool_parsing": "must be true or false",
    "model_attributes_type": "must be an object, in curly brackets",
    "model_type": "must be an object, in curly brackets",
    "greater_than_equal": "must be at least {ge:,.0f}",
    "less_than_equal": "must be at most {le:,.0f}",
    "string_too_long": "must be at most {max_length:,} characters long",
    "value_error": "{error}",
}


class Malformed(FileRefused):
    """`faults` pairs each field's dotted path with its trouble. The path of the `whole` file is empty."""

    def __init__(self, faults: list[tuple[str, str]], whole: str = "The file") -> None:
        self.faults = faults[:MAX_FAULTS]
        named = [f"{field or whole}: {trouble}." for field, trouble in faults[:MAX_FAULTS_NAMED]]
        super().__init__(" ".join(named) + (" There are more." if len(faults) > len(named) else ""))


def as_validation_error(faults: list[tuple[str, str]]) -> ValidationError:
    """To raise in a field's validator, so that pydantic names each fault's place within the field."""
    return ValidationError.from_exception_data(
        "faults",
        [
            {
                "type": "value_error",
                "loc": tuple(path.split(".")) if path else (),
                "input": None,
                "ctx": {"error": ValueError(trouble)},
            }
            for path, trouble in faults
        ],
    )


def one_of(known: list[str], given: object) -> str:
    return f"must be one of {', '.join(known)}" + suggestion(given, known)


def complaint(fault: Mapping[str, Any], *, of: str) -> str:
    """What is wrong with a field `of` something, such as "the map file", in words that follow its name."""
    kind, context = fault["type"], fault.get("ctx", {})
    if kind == "extra_forbidden":
        return f"is not a key of {of}"
    if kind in ("literal_error", "enum"):
        known = context["expected"].split("'")[1::2]
        if len(known) == 1:
            return f'must be "{known[0]}"'
        return one_of(known, fault.get("input"))
    return _COMPLAINTS[kind].format(**context) if kind in _COMPLAINTS else "cannot be read as it is written"


def suggestion(given: object, known: list[str]) -> str:
    close = get_close_matches(given[:60].lower(), known, n=1) if isinstance(given, str) else []
    return f" (perhaps {close[0]})" if close else ""
