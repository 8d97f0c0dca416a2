"""Numbers as people type them. Each reader raises ValueError with a message for the user."""

import re
from decimal import ROUND_HALF_UP, Decimal

METERS_IN_A_TABLE_CM = 50

# Separators count only between groups of three, so "1,5" is never read as 15.
_GROUPED = r"[1-9][0-9]{0,2}(?:[, \u00a0\u202f][0-9]{3})+"
_WHOLE = re.compile(rf"([+-]?)({_GROUPED}|[0-9]+)(?:\.(0*)|,(0{{1,2}}))?")
_DECIMAL = re.compile(rf"([+-]?)(?=[.,]?[0-9])({_GROUPED}|[0-9]*)(?:([.,])([0-9]*))?")
_TWO_READINGS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_DISTANCE = re.compile(r"(.*?) ?(km|cm|m|meters?|metres?)?")
_CREDITS = re.compile(r"([+-]?) ?(mcr|kcr|cr)? ?(.*?) ?(mcr|kcr|cr|m|k)?")
_METERS_IN = {"km": 1000, "cm": METERS_IN_A_TABLE_CM}
_CREDITS_IN = {"m": 10**6, "k": 1000}
_LONGEST = 24


class TwoReadings(ValueError):
    """A separator could mark either thousands or decimals."""


def parse_whole_number(text: str) -> int:
    """Read "1,000", " 53 " or "53.0"."""
    text = _tidy(text)
    match = _WHOLE.fullmatch(text)
    if match is None:
        raise ValueError("Enter a whole number, such as 53 or 1,000.")
    sign, digits, zeros, _ = match.groups()
    if zeros == "000" and len(digits) <= 3 and int(digits):
        raise TwoReadings(f"{text} could mean {digits} or {digits},000. Enter one of those.")
    return int(sign + re.sub("[^0-9]", "", digits))


def parse_decimal(text: str) -> Decimal:
    """Read "2.5", ".5", "1,500.5", or "2,5", which is all that some phones' keypads can type."""
    text = _tidy(text)
    if _TWO_READINGS.fullmatch(text):
        small, large = text.replace(",", ".").rstrip("0").removesuffix("."), text.replace(",", "")
        raise TwoReadings(f"{text} could mean {small} or {large}. Enter one of those.")
    match = _DECIMAL.fullmatch(text)
    if match is None or (match[3] == "," and "," in match[2]):
        raise ValueError("Enter a number, such as 7 or 2.5.")
    return Decimal(f"{match[1]}{re.sub('[^0-9]', '', match[2]) or 0}.{match[4] or ''}")


def parse_distance(text: str) -> int:
    """Meters, from "1,500", "1500 m", "1.5 km", or "30 cm" on the table."""
    match = _DISTANCE.fullmatch(_tidy(text).lower())
    assert match
    try:
        if match[2] in _METERS_IN:
            meters = parse_decimal(match[1]) * _METERS_IN[match[2]]
            return int(meters.to_integral_value(ROUND_HALF_UP))
        return parse_whole_number(match[1])
    except TwoReadings:
        raise
    except ValueError:
        raise ValueError("Enter a distance, such as 1500, 1.5 km or 30 cm.") from None


def parse_credits(text: str) -> int:
    """Whole credits, from "250,000", "Cr250,000", "250k" or "MCr2.5"."""
    match = _CREDITS.fullmatch(_tidy(text).lower())
    assert match
    sign, before, number, after = match.groups("")
    sizes = [_CREDITS_IN[unit[0]] for unit in (before, after) if unit[:1] in _CREDITS_IN]
    try:
        amount = parse_decimal(sign + number) * sizes[0] if sizes else parse_whole_number(sign + number)
    except TwoReadings:
        raise
    except ValueError:
        amount = None
    if amount is None or len(sizes) > 1 or amount != int(amount):
        raise ValueError("Enter whole credits, such as 250,000 or MCr2.5.")
    return int(amount)


def _tidy(text: str) -> str:
    text = " ".join(text.replace("\u2212", "-").split())
    if len(text) > _LONGEST:
        raise ValueError("That is too long to be a number here.")
    return text
