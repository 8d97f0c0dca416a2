"""Saved battles must keep opening, so the file's kinds, keys, defaults and choices never change."""

from pathlib import Path

import msgspec
from msgspec import inspect

from afvdesign.rules.charts import PRINTED
from combat.engine.log.battle_file import BattleFile

PROMISED = Path(__file__).parent / "battle-1-keys.txt"
RECORDS = (inspect.StructType, inspect.DataclassType, inspect.NamedTupleType)


def parts_of(kind):
    """A type and all that it is made of, down to the next record."""
    yield kind
    if not isinstance(kind, RECORDS):
        for name in ("type", "types", "item_type", "item_types", "key_type", "value_type"):
            inner = getattr(kind, name, ())
            for each in inner if isinstance(inner, tuple) else (inner,):
                yield from parts_of(each)


def default_of(field):
    if field.default is field.default_factory is msgspec.NODEFAULT:
        return "unset"
    value = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    plain = msgspec.to_builtins(value)
    return "usual" if isinstance(plain, dict) and plain else msgspec.json.encode(plain).decode()


def keys():
    """Such as `move.sprint=false` and `move.gait:reverse`. A record saved as a list has each key's place."""
    found, seen, records = set(), set(), [inspect.type_info(BattleFile)]
    while records:
        record = records.pop()
        if record.cls in seen:
            continue
        seen.add(record.cls)
        name = getattr(record, "tag", None) or record.cls.__name__
        as_list = isinstance(record, inspect.NamedTupleType) or getattr(record, "array_like", False)
        found.add(name)
        for place, field in enumerate(record.fields):
            key = f"{name}.{field.encode_name}" + f"[{place}]" * as_list
            found.add(key if field.required else f"{key}={default_of(field)}")
            for part in parts_of(field.type):
                records += [part] * isinstance(part, RECORDS)
                choices = part.cls if isinstance(part, inspect.EnumType) else getattr(part, "values", ())
                found.update(f"{key}:{choice}" for choice in choices)
    # Any weapon of the battle's rules will do, and the printed ones are in every rule set.
    found.update(f"Gun.piece:{weapon}" for weapon in PRINTED.main_weapons)
    return found


def test_nothing_in_the_format_has_changed():
    assert sorted(set(PROMISED.read_text().split()) - keys()) == []


def test_whatever_is_new_has_been_added_to_the_list():
    assert sorted(keys() - set(PROMISED.read_text().split())) == []
