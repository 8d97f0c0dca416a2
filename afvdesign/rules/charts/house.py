"""A club's charts, made from the print and its differences. Impossible figures are refused."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from afvdesign.rules.charts.arms import Weapon
from afvdesign.rules.charts.figures import Figure, figures, with_values
from afvdesign.rules.charts.printed import PRINTED
from afvdesign.rules.charts.spec import Fault, Table, Value
from afvdesign.rules.charts.terms import BAND_NAMES, FLIGHT_MODES, SPEED_NAMES, SPEED_ROWS
from afvdesign.rules.charts.value import Charts
from hulldown.core.complaints import Malformed, one_of, suggestion

MAX_NAME_LENGTH = 60
MAX_ADDED_WEAPONS = 20
COPYABLE = Table({**PRINTED.main_weapons, **PRINTED.secondary_weapons})

_ID = re.compile(r"[a-z][a-z0-9_]{0,39}")
# Forms use "none" for no weapon, and infantry carry a "tac_missile".
_TAKEN = frozenset({*PRINTED.weapons, "none", "tac_missile"})
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class MalformedRules(Malformed):
    """Each fault is under its figure's path."""


def house_charts(name: object, added: Mapping[str, str], values: Mapping[str, object]) -> Charts:
    """`added` gives each new weapon's printed original, and `values` the figures by path.

    A new weapon starts from its original as this rule set has it. With no differences the result is PRINTED.
    """
    faults = [("name", trouble)] if (trouble := text_trouble(name, MAX_NAME_LENGTH)) else []
    if unfit := list(_added_faults(added)):
        raise MalformedRules(faults + unfit)
    originals = tuple(sorted(added.items()))
    listed = figures(blank_charts(originals))
    clean: dict[str, Value] = {f"{_chart_of(like)}.{key}.name": _name_for(key) for key, like in originals}
    for path, value in values.items():
        if trouble := _trouble(listed[path], value) if path in listed else "is not a figure of the charts":
            faults.append((path, trouble))
        else:
            clean[path] = _tidied(value)
    if faults:
        raise MalformedRules(faults)

    copies = tuple(f"{_chart_of(like)}.{key}." for key, like in originals)
    charts = with_values(
        PRINTED, {path: value for path, value in clean.items() if not path.startswith(copies)}
    )
    charts = with_values(_with_copies(charts, originals), clean)
    changes = {
        path: clean[path]
        for path in listed
        if path in clean and clean[path] != _left_alone(path, added, clean)
    }
    if not changes:
        return PRINTED
    charts = replace(charts, name=str(_tidied(name)), changes=Table(changes))
    if faults := list(_contradictions(charts)):
        raise MalformedRules(faults)
    return charts


@lru_cache(maxsize=16)
def blank_charts(added: tuple[tuple[str, str], ...]) -> Charts:
    """The print with these weapons copied and nothing changed, to tell which figures there are."""
    return _with_copies(PRINTED, added) if added else PRINTED


def text_trouble(text: object, longest: int) -> str:
    if not isinstance(text, str):
        return "must be text"
    if len(text) > longest:
        return f"must be at most {longest:,} characters long"
    if _CONTROL_CHARACTERS.search(text):
        return "must not contain control characters"
    return "" if text.strip() else "must not be blank"


def _chart_of(like: str) -> str:
    return PRINTED.path_of(like).partition(".")[0]


def _name_for(key: str) -> str:
    return key.replace("_", " ").strip().capitalize()


def _tidied(value: object) -> Value:
    if isinstance(value, str):
        return " ".join(value.split())
    assert isinstance(value, int | float)
    return int(value) if value == int(value) else value


def _left_alone(path: str, added: Mapping[str, str], values: Mapping[str, Value]) -> Value:
    chart, key, *rest = path.split(".")
    if chart.endswith("_weapons") and key in added:
        path = ".".join([chart, added[key], *rest])
        return values.get(path, figures(PRINTED)[path].value) if rest != ["name"] else ""
    return figures(PRINTED)[path].value


def _with_copies(charts: Charts, added: tuple[tuple[str, str], ...]) -> Charts:
    """Each copy follows its original."""

    def extended(chart: Table[str, Weapon]) -> Table[str, Weapon]:
        weapons = {}
        for key, weapon in chart.items():
            weapons[key] = weapon
            weapons |= {new: replace(weapon, like=like) for new, like in added if like == key}
        return Table(weapons)

    return replace(
        charts,
        added=Table(added),
        guns=extended(charts.guns),
        secondary_weapons=extended(charts.secondary_weapons),
        pieces=extended(charts.pieces),
    )


def _added_faults(added: Mapping[str, str]) -> Iterator[Fault]:
    if len(added) > MAX_ADDED_WEAPONS:
        yield "main_weapons", f"a rule set may add {MAX_ADDED_WEAPONS} weapons at most"
        return
    for key, like in added.items():
        path = f"{_chart_of(like)}.{key[:60]}"
        if like not in COPYABLE:
            yield f"{path}.like", "must be the id of a weapon" + suggestion(like, list(COPYABLE))
        elif key in _TAKEN:
            yield path, "is an id that is already in use"
        elif not _ID.fullmatch(key):
            yield path, "must be an id of up to 40 small letters, digits and underscores, such as long_gun"


def _trouble(figure: Figure, value: object) -> str:
    spec = figure.spec
    if figure.kind == "text":
        return text_trouble(value, int(spec.high))
    if figure.kind == "choice":
        known = list(spec.choices)
        return "" if value in known else one_of(known, value)
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or (isinstance(value, float) and math.isnan(value))
    ):
        hint = ", in digits and without quotation marks" if isinstance(value, str) else ""
        return ("must be a number" if spec.places else "must be a whole number") + hint
    if value < spec.low:
        return f"must be at least {spec.low:,}"
    if value > spec.high:
        return f"must be at most {spec.high:,}"
    if round(value, spec.places) != value:
        places = "one decimal place" if spec.places == 1 else f"{spec.places} decimal places"
        return f"must have {places} at most" if spec.places else "must be a whole number"
    return f"must be a multiple of {spec.step}" if spec.step > 1 and value % spec.step else ""


def _contradictions(charts: Charts) -> Iterator[Fault]:
    """Figures that are each possible, but not together."""
    for earlier, later, may_equal in _in_order(charts):
        first, second = figures(charts)[earlier], figures(charts)[later]
        assert not isinstance(first.value, str) and not isinstance(second.value, str)
        if first.value > second.value or (first.value == second.value and not may_equal):
            # The fault is put on the one that was changed.
            if later in charts.changes:
                yield later, _out_of_order(second, "at least" if may_equal else "more than", first)
            elif earlier in charts.changes:
                yield earlier, _out_of_order(first, "at most" if may_equal else "less than", second)
    yield from _missing_speeds(charts)
    names: dict[str, str] = {}
    for key, weapon in charts.weapons.items():
        if (other := names.setdefault(weapon.name.casefold(), key)) != key:
            renamed = key if f"{charts.path_of(key)}.name" in charts.changes else other
            yield f"{charts.path_of(renamed)}.name", "is the name of another weapon"


def _out_of_order(figure: Figure, must_be: str, other: Figure) -> str:
    called = other.label if other.row == figure.row else other.row
    return f"is out of order: it must be {must_be} {other.in_words(other.value)} ({called.lower()})"


def _in_order(charts: Charts) -> Iterator[tuple[str, str, bool]]:
    """Pairs of figures of which the second is the greater, and whether they may be equal."""

    def rising(paths: list[str], may_equal: bool) -> Iterator[tuple[str, str, bool]]:
        return ((earlier, later, may_equal) for earlier, later in pairwise(paths))

    places = range(len(BAND_NAMES))
    for key, weapon in charts.weapons.items():
        if weapon.bands:
            yield from rising([f"{charts.path_of(key)}.bands.{place}.0" for place in places], False)
    yield from rising([f"categories.{key}.max_tons" for key in charts.categories][:-1], False)
    yield from rising([f"throws.{place}" for place in places], True)
    yield from rising([f"losses.{total}" for total in charts.losses], True)
    for row in SPEED_ROWS:
        yield from rising([f"speeds.anti_gravity.{row}.{mode}" for mode in FLIGHT_MODES], True)


def _missing_speeds(charts: Charts) -> Iterator[Fault]:
    """A vehicle can at least move on a road and across country."""
    for key, suspension in charts.suspensions.items():
        carried = [
            size
            for name, size in charts.categories.items()
            if charts.min_tons_of(name) <= suspension.max_tons
        ]
        for row in dict.fromkeys(size.speed_row for size in carried):
            for column, kph in list(charts.speeds[key][row].items())[:2]:
                if not kph:
                    why = f"{suspension.name.lower()} carry {suspension.max_tons} tons"
                    lacked = f"a {SPEED_ROWS[row]} hull needs a {SPEED_NAMES[column].lower()} speed"
                    yield f"speeds.{key}.{row}.{column}", f"must be at least 5: {why}, so {lacked}"
