"""Wheels, tracks, skirts and grav plates, in the coordinates of `elevation`."""

from functools import cache

from afvdesign.rules.charts import PRINTED, terms
from afvdesign.rules.charts.ids import SuspensionId
from afvdesign.rules.drawing.inks import BODY, LIGHT, MUTED, SIGNAL, shape, stroke


@cache
def size_of(tons: int) -> int:
    """From 0 to 3. A hull looks the same whatever a rule set calls it."""
    return list(terms.SPEED_ROWS).index(PRINTED.speed_row(tons, double_power=False))


def running_gear(suspension: SuspensionId, size: int) -> str:
    """`size` is the hull's row of the speed chart, 0 to 3."""
    return {"wheels": _wheels, "tracks": _tracks, "air_cushion": _skirt, "anti_gravity": _grav_plates}[
        suspension
    ](size)


def _spread(count: int, reach: int) -> list[int]:
    return [round(-reach + 2 * reach * place / (count - 1)) for place in range(count)]


def _disc(x: int, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y:g}" r="{radius:g}" fill="{fill}"/>'


def _wheels(size: int) -> str:
    return "".join(
        _disc(x, -16, 15.5, MUTED) + _disc(x, -16, 8.5, LIGHT) + _disc(x, -16, 2.5, BODY)
        for x in _spread(min(3 + size, 5), 62 + 4 * size)
    )


def _tracks(size: int) -> str:
    count = 5 + size + (size > 0)
    radius = min(9.5, 66 / (count - 1) - 0.6)
    belt = "M-88-28H88a9 9 0 0 1 5 16L72-1H-72L-93-12a9 9 0 0 1 5-16z"
    return (
        shape(belt, MUTED)
        + stroke(belt, 'stroke-width="2.6" stroke-dasharray="2.5 2.5" stroke-linecap="butt"')
        + "".join(_disc(x, -19.5, 6, LIGHT) for x in (-87, 87))
        + "".join(
            _disc(x, -radius - 2.5, radius, LIGHT) + _disc(x, -radius - 2.5, 2.5, BODY)
            for x in _spread(count, 66)
        )
        + shape("M-99-31H92l7 6-3 2H-97z", LIGHT)
    )


def _skirt(size: int) -> str:
    pleats = "".join(f"M{x}-21q3 9 0 17" for x in _spread(10 + 2 * size, 86))
    return (
        shape("M-94-23H94q12 10 4 20H-98q-8-10 4-20z", MUTED)
        + stroke(pleats, f'stroke="{LIGHT}"')
        + shape("M-100-26H100v4H-100z", LIGHT)
        + stroke("M-105-2q-7 0-9-6M105-2q7 0 9-6M-103 0h-14M103 0h14", f'stroke="{MUTED}"')
    )


def _grav_plates(size: int) -> str:
    places = _spread(3 + (size > 1), 54)
    plates = "".join(f"M{x - 16}-20h32l-4 5h-24z" for x in places)
    field = "".join(f"M{x - 12}-11h24M{x - 8}-7h16M{x - 4}-3h8" for x in places)
    return shape(plates, MUTED) + stroke(field, f'stroke="{SIGNAL}"')
