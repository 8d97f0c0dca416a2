"""Reading a scenario file. Whatever is wrong with one is refused with its field named."""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from combat.engine.model.basics import MAX_UNITS
from combat.engine.model.faults import explain
from combat.engine.model.real_dice import why_not_real_dice
from combat.engine.model.setup import Setup
from combat.engine.queries.setup_checks import Fault, faults
from combat.engine.scenarios.muster import Muster, refusal, rules_of
from combat.engine.scenarios.outline import FORMAT, Outline
from combat.rules.terrain import READY_MAPS, MapRefused, read_map, ready_map
from hulldown.core.files import FileRefused, read_json

__all__ = ["FORMAT", "MAX_BYTES", "read_scenario", "scenario_from_json"]

MAX_BYTES = 8 * 10**6
_FAULTS_NAMED = 5


def read_scenario(data: bytes, *, unfinished: bool = False) -> Setup:
    return scenario_from_json(read_json(data, max_bytes=MAX_BYTES), unfinished=unfinished)


def scenario_from_json(value: object, *, most_units: int = MAX_UNITS, unfinished: bool = False) -> Setup:
    """A set-up that can start, or else FileRefused. An `unfinished` one may lack units, or things' places."""
    outline = _outline_of(value)
    charts = rules_of(outline)
    muster = Muster(_with_default_options(outline, value, charts), charts, most_units)
    setup = muster.setup(_map_of(outline))
    found = [
        fault for fault in (*faults(setup), *_hindrances(setup)) if not (unfinished and fault.unfinished)
    ]
    if found:
        named = dict.fromkeys(str(refusal(muster.field_of(fault), fault.text)) for fault in found)
        more = " There are more." * (len(named) > _FAULTS_NAMED)
        raise FileRefused(" ".join([*named][:_FAULTS_NAMED]) + more)
    return setup


def _outline_of(value: object) -> Outline:
    found = value.get("format") if isinstance(value, dict) else None
    if found != FORMAT:
        if isinstance(found, str) and found.startswith("hulldown-scenario/"):
            raise refusal("format", f"This file is in the format {found[:40]}; this release reads {FORMAT}.")
        raise refusal("format", f'This is not a scenario file, whose "format" is "{FORMAT}".')
    try:
        outline = msgspec.convert(value, Outline, strict=False)
    except msgspec.ValidationError as error:
        raise FileRefused(explain(error)) from None
    except (UnicodeError, OverflowError, RecursionError):
        raise FileRefused("The scenario holds text or a number that cannot be stored.") from None
    _check_keys(value, outline, "")
    return outline


def _check_keys(given: object, read: object, field: str) -> None:
    """The rules' own records are dataclasses, in which msgspec would pass over a misspelt key."""
    if isinstance(given, dict) and (isinstance(read, msgspec.Struct) or dataclasses.is_dataclass(read)):
        keys = read.__struct_fields__ if isinstance(read, msgspec.Struct) else read.__dataclass_fields__
        for key, item in given.items():
            if key not in keys:
                raise refusal(field, f"There is no such key as {key[:60]}.")
            _check_keys(item, getattr(read, key), f"{field}.{key}".lstrip("."))
    elif isinstance(given, list) and isinstance(read, tuple):
        for place, (item, each) in enumerate(zip(given, read, strict=True)):
            _check_keys(item, each, f"{field}[{place}]")


def _with_default_options(outline: Outline, value: Any, charts: Charts) -> Outline:
    if charts.options == DEFAULT_OPTIONS:
        return outline
    given = {key: getattr(outline.options, key) for key in value.get("options", ())}
    return msgspec.structs.replace(outline, options=dataclasses.replace(charts.options, **given))


def _map_of(outline: Outline) -> str:
    if outline.map is None:
        return ""
    if isinstance(outline.map, str):
        if outline.map not in READY_MAPS:
            raise refusal("map", f"It must be a map file's object, or one of {', '.join(READY_MAPS)}.")
        return ready_map(outline.map).to_json()
    try:
        return read_map(outline.map).to_json()
    except MapRefused as reason:
        raise refusal("map", str(reason)) from None


def _hindrances(setup: Setup) -> Iterator[Fault]:
    """What the engine would allow, but no battle is started with."""
    names = Counter(objective.name.strip() for objective in setup.objectives)
    for objective in setup.objectives:
        # The set-up page lists them one to a line, and knows each by its name.
        if len(objective.name.strip().splitlines()) != 1 or names[objective.name.strip()] > 1:
            yield Fault("Give each objective a name of its own, on one line.", objective, "name")
        if setup.map and objective.position is None:
            yield Fault("An objective needs a place on the map.", objective, "position", unfinished=True)
    if reason := why_not_real_dice(setup, setup.real_dice):
        yield Fault(reason, field="real_dice", unfinished=True)
