"""Reading users' files, however they were saved. Free of Django, so that the rules can use it."""

import json
import re
from itertools import accumulate
from pathlib import Path
from typing import Any

import charset_normalizer

MAX_JSON_DEPTH = 32
# "[]," takes twenty times its size in memory, so a file may have one list for so many bytes of its limit.
_BYTES_FOR_A_LIST = 20

# Left to choose among all encodings, charset-normalizer guesses wrongly on short files.
# With ASCII among them, it need not work out which language a plain file is in.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = re.compile(r"[^\[\]{}]+")
_SUSPECT_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class FileRefused(ValueError):
    """A file cannot be used. The message names the cause, for the user."""


class NotJson(FileRefused):
    """Not JSON at all, as against JSON that cannot be used."""


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        unit = 2**20 if max_bytes % 2**20 == 0 else 10**6
        raise FileRefused(f"The file is larger than the limit of {max_bytes / unit:g} MB.")


def read_path(path: str | Path, *, max_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise FileRefused(f"Cannot read {path}: {error.strerror}.") from None
    check_size(len(data), max_bytes)
    return data


def decode_text(data: bytes) -> str:
    # None of these formats declares its encoding, so "charset=" in a file is only somebody's text.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False
    )
    texts = [reading for reading in readings if "\0" not in str(reading)]
    if not texts:
        raise FileRefused("This is not a text file, or it is damaged. Save it again as UTF-8 text.")
    # It ranks by how usual a text looks, and so would garble one foreign name in an English file.
    return str(min(texts, key=lambda reading: "utf_8" not in reading.could_be_from_charset))


def read_json(data: bytes, *, max_bytes: int) -> Any:
    check_size(len(data), max_bytes)
    try:
        text = decode_text(data)
    except FileRefused as error:
        raise NotJson(str(error)) from None
    if not text.strip():
        raise NotJson("The file is empty.")
    _check_nesting(text, most_lists=max(1000, max_bytes // _BYTES_FOR_A_LIST))
    try:
        value = json.loads(text, object_pairs_hook=_unique_keys, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise NotJson(f"This is not JSON, or it is damaged: it cannot be read from {where}.") from None
    except FileRefused:
        raise
    except ValueError:
        raise FileRefused("The file holds a number with thousands of digits.") from None
    if _SUSPECT_ESCAPE.search(text):
        _check_storable(value, "the file")
    return value


def _check_nesting(text: str, most_lists: int) -> None:
    openings = text.count("[") + text.count("{")
    if openings > most_lists:
        _check_depth(text[:most_lists])
        raise FileRefused(f"The file holds more than {most_lists:,} lists and objects.")
    if openings > MAX_JSON_DEPTH:
        _check_depth(text)


def _check_depth(text: str) -> None:
    brackets = _NOT_BRACKETS.sub("", _JSON_STRING.sub("", text))
    if any(depth > MAX_JSON_DEPTH for depth in accumulate(1 if c in "[{" else -1 for c in brackets)):
        raise FileRefused(f"The file is nested more than {MAX_JSON_DEPTH} levels deep.")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise FileRefused(f"The key {key[:60]!r} is given twice.")
            seen.add(key)
    return found


def _refuse_constant(name: str) -> None:
    raise NotJson(f"This is not JSON: {name} is not a number.")


def _check_storable(value: Any, where: str) -> None:
    """NUL and half of a surrogate pair are valid JSON, but no database or page can hold them."""
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise FileRefused(f"The text in {where} holds a character that cannot be stored.")
    if isinstance(value, list):
        for item in value:
            _check_storable(item, where)
    elif isinstance(value, dict):
        for key, item in value.items():
            _check_storable(key, where)
            _check_storable(item, repr(key[:60]))
