"""How a field of the charts says that a rule set may change it, and within what limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")

Value = int | float | str
Fault = tuple[str, str]
"""A figure's dotted path, and its trouble in words that follow its name."""


class Table(dict[K, V]):
    """A dict that cannot be changed. Unlike a mapping proxy, it can be sent to a worker process."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("The charts cannot be changed in place.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (dict(self),)


@dataclass(frozen=True)
class Spec:
    """Written as `Annotated[int, Spec(...)]`. On a table or a list, it holds for every cell."""

    label: str
    """One that starts in lower case carries on from the label above it: "Long", "range"."""
    unit: str = ""
    low: float = 0
    high: float = 0
    places: int = 0
    step: int = 1
    """Whole figures are multiples of it."""
    choices: Mapping[str, str] = field(default_factory=dict)
    ruling: str = ""
    basis: Literal["", "guess", "outside"] = ""
    """Whether the printed figure is a guess or second-hand. The ruling says why."""
    rows: Mapping[str, "str | Spec"] = field(default_factory=dict)
    """Labels for the entries below that have no name of their own."""
    key: str = ""
    """In the file, where that is not the field's name."""


def numbered(*labels: str) -> dict[str, str]:
    """The `rows` of a list."""
    return {str(place): label for place, label in enumerate(labels)}


# The limits are far beyond the print, and keep out what is absurd or would never finish.


def price(label: str = "Price", *, places: int = 0) -> Spec:
    return Spec(label, "Cr", 0, 1_000_000_000, places)


def price_of_a_share(label: str = "Price a ton") -> Spec:
    """In hundreds, so that each percent of a ton of hull comes to whole credits."""
    return Spec(label, "Cr", 0, 10_000_000, step=100)


def weight(label: str = "Weight") -> Spec:
    return Spec(label, "kg", 0, 200_000, 3)


def share(label: str = "Share of the hull", low: int = 0) -> Spec:
    return Spec(label, "%", low, 90)


def distance(label: str, high: int = 100_000) -> Spec:
    return Spec(label, "m", 50, high)


# Some artillery is older than any vehicle.
TECH_LEVEL = Spec("TL", "", 5, 15)
PENETRATION = Spec("Penetration", "", 0, 500)
