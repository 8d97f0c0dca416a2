"""Whole grams and whole credits, and how weights are written for people."""

KG = 1_000
TON = 1_000_000
MCR = 1_000_000
PERCENT_OF_TON = TON // 100
KPH_PER_MOVEMENT_POINT = 5


def round_half_up(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def format_tons(grams: int) -> str:
    """Tons to three places, and to more only where there are odd grams: "53.000", "0.0055"."""
    whole, rest = divmod(abs(grams), TON)
    places = f"{rest // KG:03}" if rest % KG == 0 else f"{rest:06}".rstrip("0")
    return f"{'-' if grams < 0 else ''}{whole:,}.{places}"


def format_weight(grams: int) -> str:
    """An exact weight in its natural unit: "25 g", "5.5 kg", "10.6 t"."""
    if grams >= TON:
        return f"{_in_units(grams, TON, 6)} t"
    if grams >= KG or grams == 0:
        return f"{_in_units(grams, KG, 3)} kg"
    return f"{grams} g"


def _in_units(amount: int, unit: int, places: int) -> str:
    whole, rest = divmod(amount, unit)
    return f"{whole:,}.{str(rest).zfill(places).rstrip('0')}" if rest else f"{whole:,}"


def in_grams(kg: float) -> int:
    return round(kg * KG)
