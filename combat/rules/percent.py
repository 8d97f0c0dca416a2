"""Chances, as people read them."""

from fractions import Fraction


def percent(chance: Fraction, places: int = 0) -> str:
    """Rounded half up, but only a certainty shows as 100% and only an impossibility as 0%."""
    return percent_of(chance.numerator, chance.denominator, places) + "%"


def percent_of(ways: int, total: int, places: int = 0) -> str:
    """The same for ways out of a total, without the sign."""
    if ways in (0, total):
        return "100" if ways else "0"
    unit: int = 10**places
    rounded = (200 * unit * ways + total) // (2 * total)
    shown = min(max(rounded, 1), 100 * unit - 1)
    return f"{'<' if rounded < shown else '>' if rounded > shown else ''}{shown / unit:.{places}f}"
