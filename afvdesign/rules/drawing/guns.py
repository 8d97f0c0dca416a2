"""Main weapons, each pointing right from its trunnion at the origin."""

from functools import cache

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.arms import Weapon
from afvdesign.rules.charts.ids import MainWeaponId
from afvdesign.rules.drawing.inks import BODY, LIGHT, MUTED, SIGNAL, at, shape, stroke


def _tube(start: float, end: float, half: float, fill: str = LIGHT, y: float = 0) -> str:
    return shape(f"M{start:g} {y - half:g}H{end:g}v{2 * half:g}H{start:g}z", fill)


def _coils(start: int, end: int, step: int, half: float, fill: str) -> str:
    return shape("".join(f"M{x} {-half:g}h3v{2 * half:g}h-3z" for x in range(start, end, step)), fill)


def missile_tube(length: int, half: float) -> str:
    nose = shape(f"M{length} {-half + 1:g}l7 {half - 1:g}-7 {half - 1:g}z", SIGNAL)
    return nose + _tube(0, length, half) + _coils(4, length, length - 11, half, MUTED)


@cache
def gun(key: MainWeaponId) -> str:
    """A printed weapon. House figures change no picture, and a copy looks like its original."""
    weapon = PRINTED.main_weapons[key]
    match weapon.kind:
        case "launcher":
            return missile_tube(44, 4.5)
        case "chain_gun":
            return (
                _tube(0, 62, 2.4) + stroke("M0 0H62") + _coils(30, 62, 13, 3.4, MUTED) + _tube(0, 16, 5, BODY)
            )
        case "laser":
            return _tube(0, 66, 1.1, y=4) + _tube(0, 44, 3.2, y=-2) + _tube(44, 48, 4, SIGNAL, -2)
        case "plasma":
            return _tube(0, 66, 3.2) + _coils(22, 52, 8, 5, SIGNAL) + shape("M62-3 72-5V5L62 3z", MUTED)
        case "fusion":
            prongs = shape("M60-6H88l6 4H60zM60 6H88l6-4H60z", MUTED)
            return _tube(0, 64, 4.4) + prongs + _coils(18, 58, 7, 6.2, SIGNAL)
        case "meson":
            return _tube(-20, 84, 9) + _coils(4, 80, 10, 12, SIGNAL) + shape("M84-9 102-4V4L84 9z", MUTED)
        case "point_defense":
            return _tube(0, 22, 6) + _tube(22, 26, 7, SIGNAL)
        case "artillery":
            return _artillery(weapon)
    assert weapon.barrel
    return _cannon(*weapon.barrel)


def _cannon(length: int, half: float, coiled: bool) -> str:
    if coiled:
        fittings = _coils(18, length, 9, half + 1.8, MUTED)
    else:
        fittings = _tube(length * 0.5, length * 0.64, half + 1.1, BODY) + _tube(
            length - 5, length, half + 0.9, MUTED
        )
    return _tube(0, length, half) + fittings + _tube(0, 14, half + 2, BODY)


def _artillery(piece: Weapon) -> str:
    half = min(1.4 + piece.round_kg**0.5 / 4, 4.4)
    if piece.family == "mrl":
        return at(-34, -4, _tube(0, 72, 10) + stroke("M0-5H72M0 0H72M0 5H72") + _coils(8, 70, 52, 11, MUTED))
    if piece.family == "mortar":
        return _tube(0, 40, half + 1) + _tube(36, 40, half + 2, MUTED)
    return _cannon(min(60 + piece.range_m // 400, 104), half, coiled=piece.family == "mass_driver")
