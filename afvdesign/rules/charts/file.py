"""The rule-set file, in and out. It holds only the differences from the print."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Final

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema
from pydantic_core import PydanticSerializationError, to_json

from afvdesign.rules.charts.figures import figures
from afvdesign.rules.charts.house import COPYABLE, MalformedRules, blank_charts, house_charts, text_trouble
from afvdesign.rules.charts.printed import PRINTED
from afvdesign.rules.charts.spec import Fault
from afvdesign.rules.charts.value import Charts
from hulldown.core.complaints import MAX_FAULTS, as_validation_error, suggestion
from hulldown.core.files import read_json

FORMAT: Final = "hulldown-rules/1"
MAX_FILE_BYTES = 2**20
MAX_REASON_LENGTH = 200

_WEAPON_CHARTS = ("main_weapons", "secondary_weapons")
_OBJECT = "must be an object, in curly brackets"
# The figures as a tree of the file's keys. A list's keys are its places, and a leaf is None.
Shape = dict[str, "Shape | None"]


@dataclass(frozen=True)
class RuleSet:
    name: str
    charts: Charts
    reasons: Mapping[str, str] = field(default_factory=dict)
    """By the path of a figure, or of a row or chart. Designs and battles do not carry them."""


def read_rule_set(data: bytes) -> RuleSet:
    """Raises FileRefused, whose message is for the user."""
    return rule_set_from_json(read_json(data, max_bytes=MAX_FILE_BYTES))


def write_rule_set(rule_set: RuleSet) -> str:
    return json.dumps(rule_set_to_json(rule_set), indent=2, ensure_ascii=False) + "\n"


def rule_set_from_json(given: object) -> RuleSet:
    """Raises MalformedRules."""
    if not isinstance(given, dict):
        raise MalformedRules([("", _OBJECT)], whole="The rule set")
    if given.get("format") != FORMAT:
        raise MalformedRules([("format", f'must be "{FORMAT}"')])
    if "name" not in given:
        raise MalformedRules([("name", "is required")])
    differences = {key: value for key, value in given.items() if key not in ("format", "name", "reasons")}
    added = _take_copies(differences)
    # This refuses a bad id or too many, before they are used.
    house_charts("-", added, {})
    shape = _shape(tuple(sorted(added.items())))
    values: dict[str, object] = {}
    faults = [*_flatten(differences, shape, "", values), *_reason_faults(given.get("reasons", {}), shape)]
    try:
        charts = house_charts(given["name"], added, values)
    except MalformedRules as refusal:
        faults += refusal.faults
    if faults:
        raise MalformedRules(faults)
    reasons = {path: " ".join(why.split()) for path, why in given.get("reasons", {}).items() if why.strip()}
    return RuleSet(" ".join(given["name"].split()), charts, reasons)


def rule_set_to_json(rule_set: RuleSet) -> dict[str, Any]:
    charts = rule_set.charts
    written: dict[str, Any] = {"format": FORMAT, "name": rule_set.name}
    shape = _shape(tuple(charts.added.items()))
    for path in charts.changes:
        node, below, keys = written, shape, path.split(".")
        for depth, key in enumerate(keys, start=1):
            entry = below[key]
            if entry is None or _is_list(entry):
                node[key] = _whole(charts, ".".join(keys[:depth]), entry)
                break
            is_copy = depth == 2 and keys[0] in _WEAPON_CHARTS and key in charts.added
            node, below = node.setdefault(key, {"like": charts.added[key]} if is_copy else {}), entry
    return written | ({"reasons": dict(sorted(rule_set.reasons.items()))} if rule_set.reasons else {})


def charts_to_json(charts: Charts) -> dict[str, Any]:
    """As a design or a battle carries them."""
    return rule_set_to_json(RuleSet(charts.name, charts))


def charts_from_json(given: object) -> Charts:
    """Raises MalformedRules. The same few rule sets are read again and again, so they are kept."""
    try:
        text = to_json(given)
    except PydanticSerializationError:
        raise MalformedRules([("", _OBJECT)], whole="The rule set") from None
    return _kept(text) if len(text) < 50_000 else rule_set_from_json(given).charts


@lru_cache(maxsize=64)
def _kept(text: bytes) -> Charts:
    return rule_set_from_json(json.loads(text)).charts


def _carried(given: object) -> Charts | None:
    if given is None:
        return None
    try:
        charts = given if isinstance(given, Charts) else charts_from_json(given)
    except MalformedRules as refusal:
        raise as_validation_error(refusal.faults) from None
    return None if charts.is_printed else charts


CarriedRules = Annotated[
    Charts | None,
    PlainValidator(_carried),
    PlainSerializer(lambda charts: charts and charts_to_json(charts)),
    WithJsonSchema({"type": "object", "description": f"House rules, as a {FORMAT} file has them."}),
]
"""A pydantic field for the rule set that a file carries. None is the print."""


def _take_copies(differences: dict[str, Any]) -> dict[str, str]:
    """Each added weapon's original. Their `like` keys are taken out of `differences`."""
    added, faults = {}, []
    for chart in _WEAPON_CHARTS:
        if not isinstance(entries := differences.get(chart), dict):
            continue
        differences[chart] = dict(entries)
        known = [key for key in COPYABLE if PRINTED.path_of(key).startswith(chart)]
        for key, entry in entries.items():
            path = f"{chart}.{key[:60]}"
            like = entry.get("like") if isinstance(entry, dict) else None
            if key in known:
                if like is not None:
                    faults.append((f"{path}.like", "is only for a weapon with a new id"))
            elif key in PRINTED.weapons:
                faults.append((path, f"belongs under {PRINTED.path_of(key).partition('.')[0]}"))
            elif like is None:
                hint = suggestion(key, known)
                faults.append((path, f'is not a printed weapon{hint}, and a new one needs "like"'))
            elif like in known and key not in added:
                added[key] = like
                differences[chart][key] = {name: value for name, value in entry.items() if name != "like"}
            elif like in known:
                faults.append((path, "is an id that is already in use"))
            elif isinstance(like, str) and like in COPYABLE:
                other = PRINTED.path_of(like).partition(".")[0]
                faults.append((f"{path}.like", f"names one of the {other}, so the copy belongs there too"))
            else:
                faults.append(
                    (f"{path}.like", "must be the id of a printed weapon" + suggestion(like, known))
                )
            if len(faults) > MAX_FAULTS:
                break
    if faults:
        raise MalformedRules(faults)
    return added


@lru_cache(maxsize=16)
def _shape(added: tuple[tuple[str, str], ...]) -> Shape:
    shape: dict[str, Any] = {}
    for path in figures(blank_charts(added)):
        *keys, last = path.split(".")
        node = shape
        for key in keys:
            node = node.setdefault(key, {})
        node[last] = None
    return shape


def _is_list(shape: Shape) -> bool:
    return next(iter(shape)) == "0"


def _is_band(path: str) -> bool:
    return path.split(".")[-2:-1] == ["bands"]


def _whole(charts: Charts, path: str, shape: Shape | None) -> Any:
    """A figure, or the whole of a list."""
    if shape is None:
        return figures(charts)[path].value
    entries = [_whole(charts, f"{path}.{place}", entry) for place, entry in shape.items()]
    # A meson gun's bands are written like any other's, with no penetration.
    return [*entries, 0] if _is_band(path) and len(entries) == 1 else entries


def _flatten(given: Any, shape: Shape | None, path: str, values: dict[str, object]) -> Iterator[Fault]:
    """Puts each figure in `values`, and yields what has no place in the charts."""
    if shape is None:
        values[path] = given
    elif _is_list(shape):
        if path.endswith((".kg", ".rof")) and not isinstance(given, list):
            given = [given] * len(shape)
        length = 2 if _is_band(path) else len(shape)
        if not isinstance(given, list) or len(given) != length:
            yield path, _list_wanted(path, length)
            return
        if len(shape) < length and given[1] != 0:
            yield f"{path}.1", "must be 0, as a meson hit destroys whatever it strikes"
        for (place, below), entry in zip(shape.items(), given, strict=False):
            yield from _flatten(entry, below, f"{path}.{place}", values)
    elif not isinstance(given, dict):
        yield path, _OBJECT
    else:
        for key, entry in list(given.items())[: len(shape) + MAX_FAULTS]:
            below_path = f"{path}.{key[:60]}" if path else key[:60]
            if key in shape:
                yield from _flatten(entry, shape[key], below_path, values)
            else:
                yield below_path, "is not something that a rule set can change" + suggestion(key, list(shape))


def _list_wanted(path: str, length: int) -> str:
    if path.endswith(".bands"):
        return "must be a list of three bands, such as [[1000, 40], [2000, 35], [4000, 30]]"
    if _is_band(path):
        return "must be a limit in meters and a penetration, such as [1000, 40]"
    return f"must be a list of {length} figures"


def _reason_faults(reasons: object, shape: Shape) -> Iterator[Fault]:
    if not isinstance(reasons, dict):
        yield "reasons", _OBJECT
        return
    for path, why in reasons.items():
        node: Any = shape
        for key in path.split(".", 8):
            node = node.get(key, False) if node else False
        if node is False:
            yield f"reasons.{path[:80]}", "is not the path of a figure, a row or a chart"
        elif why != "" and (trouble := text_trouble(why, MAX_REASON_LENGTH)):
            yield f"reasons.{path}", trouble
