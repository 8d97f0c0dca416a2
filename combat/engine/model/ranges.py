"""The ranges that a referee has given at the table, and which of them movement has put in doubt."""

from functools import cached_property

from msgspec.structs import replace

from combat.engine.model.basics import Value
from combat.rules.profile import Aspect


class Range(Value, frozen=True):
    """How a Side A platoon or unit stands to a Side B one. Each aspect is the one shown to the other."""

    range_m: int
    a_aspect: Aspect = "front"
    b_aspect: Aspect = "front"
    blocked: bool = False
    smoke: bool = False
    # The count of moves when it was given, or -1 for the opening range.
    given: int = -1


class RangeBook(Value, frozen=True, dict=True):
    """Ranges for pairs of platoons, and finer ones for pairs of units. Side A's id always comes first."""

    opening_m: int
    pairs: dict[str, Range] = {}
    moves: int = 0
    # The count of moves when each unit and platoon last moved, and when all ranges were last confirmed.
    moved: dict[str, int] = {}
    confirmed: int = 0

    @cached_property
    def by_party(self) -> dict[str, dict[str, Range]]:
        """The pairs again, under each of the two and then the other."""
        found: dict[str, dict[str, Range]] = {}
        for key, known in self.pairs.items():
            a, b = key.split()
            found.setdefault(a, {})[b] = found.setdefault(b, {})[a] = known
        return found

    def own(self, a: str, b: str) -> Range | None:
        return self.pairs.get(f"{a} {b}")

    def of_platoons(self, a: str, b: str) -> Range:
        return self.own(a, b) or Range(self.opening_m)

    def is_stale(self, known: Range, a: str, b: str) -> bool:
        return max(self.moved.get(a, 0), self.moved.get(b, 0)) > max(known.given, self.confirmed)

    def with_range(self, a: str, b: str, known: Range, superseded: frozenset[str]) -> "RangeBook":
        """Set a range, dropping the finer ones between any two of the `superseded` units."""
        pairs = dict(self.pairs)
        if superseded:
            pairs = {key: kept for key, kept in pairs.items() if not superseded.issuperset(key.split())}
        pairs[f"{a} {b}"] = replace(known, given=self.moves)
        return replace(self, pairs=pairs)

    def after_move(self, unit: str, platoon: str) -> "RangeBook":
        moves = self.moves + 1
        return replace(self, moves=moves, moved={**self.moved, unit: moves, platoon: moves})
