"""Every figure that a rule set may change, as one list. The file, its checks and the editor go by it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, is_dataclass, replace
from functools import cache, lru_cache
from typing import Any, Literal, get_type_hints

from afvdesign.rules.charts import particulars
from afvdesign.rules.charts.arms import Weapon
from afvdesign.rules.charts.printed import PRINTED
from afvdesign.rules.charts.spec import Spec, Table, Value
from afvdesign.rules.charts.value import Charts

# Beside a house figure, wherever it shows.
HOUSE_MARK = "†"
_STANDING = {"": "printed", "guess": "guessed", "outside": "second-hand"}


@dataclass(frozen=True)
class Figure:
    path: str
    """Its keys in the file, and its places in lists: "main_weapons.chain_gun.bands.0.1"."""
    table: str
    row: str
    """Empty in a chart that has only one."""
    label: str
    spec: Spec
    value: Value
    printed: Value
    """On an added weapon, what its original has under the same rule set."""
    is_house: bool
    like: str = ""
    """On an added weapon, the id of its original."""

    @property
    def standing(self) -> str:
        """What `printed` truly is, as it is called beside a house figure."""
        return "original" if self.like else _STANDING[self.spec.basis]

    @property
    def kind(self) -> Literal["number", "choice", "text"]:
        return "choice" if self.spec.choices else "text" if isinstance(self.printed, str) else "number"

    @property
    def names_a_copy(self) -> bool:
        """It has nothing to fall back on, or to be compared with."""
        return bool(self.like) and self.kind == "text"

    def in_words(self, value: Value) -> str:
        """One of its values with its unit: "Cr25,000", "12%", "2,800 kg"."""
        if isinstance(value, str):
            return self.spec.choices.get(value, value)
        number, unit = f"{value:,}", self.spec.unit
        return {"Cr": f"Cr{number}", "%": f"{number}%", "": number}.get(unit, f"{number} {unit}")


@lru_cache(maxsize=16)
def figures(charts: Charts) -> Mapping[str, Figure]:
    """By path, in the order of the charts."""
    cells = list(_cells(charts, "", (), Spec("")))
    values = {path: value for path, _, _, value in cells}
    listed = {}
    for path, labels, spec, value in cells:
        chart, _, rest = path.partition(".")
        entry, _, field = rest.partition(".")
        like = charts.added.get(entry, "") if chart.endswith("_weapons") else ""
        if like:
            printed, spec = values[f"{chart}.{like}.{field}"], replace(spec, ruling="", basis="")
        else:
            printed = figures(PRINTED)[path].value if path in charts.changes else value
        row, is_house = ", ".join(labels[1:-1]), charts.is_house(path)
        listed[path] = Figure(path, labels[0], row, labels[-1], spec, value, printed, is_house, like)
    return Table(listed)


@lru_cache(maxsize=1024)
def house_figures(charts: Charts, *paths: str) -> tuple[Figure, ...]:
    """The changed figures at or under these paths. With no paths, all of them."""
    if charts.is_printed:
        return ()
    starts = tuple(f"{path}." for path in paths) or ("",)
    return tuple(figures(charts)[path] for path in charts.changes if f"{path}.".startswith(starts))


def with_values(charts: Charts, values: Mapping[str, Value]) -> Charts:
    """A copy with these figures written in. Nothing is checked."""
    written: Charts = _written(charts, values, "")
    return written


def _written(node: Any, values: Mapping[str, Value], path: str) -> Any:
    if path in values:
        return values[path]
    values = {each: value for each, value in values.items() if each.startswith(f"{path}." if path else "")}
    if not values:
        return node
    if isinstance(node, Table):
        return Table({key: _written(entry, values, f"{path}.{key}") for key, entry in node.items()})
    if isinstance(node, tuple):
        entries = [_written(entry, values, f"{path}.{place}") for place, entry in enumerate(node)]
        return type(node)(*entries) if hasattr(node, "_fields") else tuple(entries)
    changed = {
        name: _written(getattr(node, name), values, _joined(path, (spec and spec.key) or name))
        for name, spec in _specs(node.__class__).items()
    }
    return replace(node, **changed)


def _joined(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)


@cache
def _specs(record: type) -> dict[str, Spec | None]:
    hints = get_type_hints(record, include_extras=True)
    return {name: getattr(hint, "__metadata__", [None])[0] for name, hint in hints.items()}


def _cells(
    node: Any, path: str, labels: tuple[str, ...], spec: Spec
) -> Iterator[tuple[str, tuple[str, ...], Spec, Value]]:
    if isinstance(node, int | float | str):
        if particular := particulars.of_figure(path, spec):
            yield path, labels, particular, node
    elif node is not None:
        for key, label, entry_spec, entry in _entries(node, spec):
            if label[:1].islower() and not isinstance(entry, Weapon):
                below = (*labels[:-1], f"{labels[-1]} {label}")
            else:
                below = (*labels, label) if label else labels
            for cell in _cells(entry, _joined(path, key), below, entry_spec):
                # A meson hit has no penetration.
                if not (isinstance(node, Weapon) and node.kind == "meson" and cell[2].label == "penetration"):
                    yield cell


def _entries(node: Any, spec: Spec) -> Iterator[tuple[object, str, Spec, Any]]:
    """The key, label, limits and content of each changeable thing in a record, a table or a list."""
    if is_dataclass(node) or hasattr(node, "_fields"):
        for place, (name, own) in enumerate(_specs(node.__class__).items()):
            if own and isinstance(node, Weapon):
                own = particulars.of_weapon(node, name, own)
            found = own or spec.rows.get(name)
            if isinstance(found, str):
                yield name, found, spec, getattr(node, name)
            elif found:
                key = place if isinstance(node, tuple) else found.key or name
                yield key, found.label, found, getattr(node, name)
    else:
        for key, entry in node.items() if isinstance(node, Table) else enumerate(node):
            label = getattr(entry, "name", None) or spec.rows.get(str(key)) or str(key).capitalize()
            yield key, str(label), spec, entry


def marked_with(words: str, rule_set: str) -> str:
    """Figures, then the name of the house rules that gave them. The printed charts have no name."""
    return f"{words} {HOUSE_MARK} {rule_set}" if rule_set else words
