"""The vehicle from the side, facing right. The hull runs from x = -100 to 100, and the ground is y = 0."""

from typing import NamedTuple

from afvdesign.rules.design import Design
from afvdesign.rules.drawing.guns import gun, missile_tube
from afvdesign.rules.drawing.inks import BODY, LIGHT, MUTED, PAPER, SIGNAL, at, shape, stroke
from afvdesign.rules.drawing.running_gear import running_gear, size_of

# How far the glacis leans back.
_RAKE = {"none": 12, "advanced": 30, "very_advanced": 48}


class Roof(NamedTuple):
    """The highest flat surface, where the small gear goes."""

    left: int
    right: int
    y: int


def elevation(design: Design) -> str:
    deck = -42 - min(design.passengers, 6) * 2
    rake = _RAKE[design.armor.sloping]
    top, roof = _superstructure(design, deck, rake)
    size = size_of(design.tons)
    return (
        _roof_gear(design, roof)
        + _deck_gear(design, deck)
        + top
        + _hull(design, deck, rake)
        + running_gear(design.suspension, size)
    )


def _hull(design: Design, deck: int, rake: int) -> str:
    grav = design.suspension == "anti_gravity"
    if "streamlining" in design.modifications:
        outline = f"M-84-20-102-30Q-100{deck} -76{deck}H40Q88{deck} 110-28Q100-20 80-20z"
    elif grav:
        outline = f"M-84-20-100-30-94{deck}H{92 - rake}L104-30 80-20z"
    else:
        outline = f"M-90-14-100-30-97{deck}H{98 - rake}L100-30 84-14z"
    grille = "".join([f"M{x} {deck + 3}v5" for x in range(-88, -56 if design.double_power else -72, 4)])
    parts = [shape(outline, PAPER if design.reflective_paint else BODY), stroke(grille)]
    if grav:
        parts.append(stroke("M-100-30H103"))
    if design.reflective_paint:
        parts.append(stroke(f"M30 {deck + 2}l-6 8m11-8-6 8", f'stroke="{MUTED}"'))
    if design.armor.ablative_layers:
        parts.append(shape("".join([f"M{x}-38h10v6h-10z" for x in range(-48, 50, 12)]), LIGHT))
    if ports := min((design.firing_ports + 1) // 2, 6):
        parts.append(
            shape("".join([f"M{x * 14 - 48} {deck + 4}h7v3h-7z" for x in range(ports)]), "currentColor")
        )
    if design.mine_strips:
        parts.append(stroke("M-86-33H76", f'stroke="{SIGNAL}" stroke-dasharray="5 4" stroke-width="2"'))
    return "".join(parts)


def _superstructure(design: Design, deck: int, rake: int) -> tuple[str, Roof]:
    charts = design.charts
    main = design.main_weapon
    if main is None:
        return _housing(design, Roof(-4, 34, deck - 9), deck, 3, 8), Roof(-60, 34, deck)
    barrel = gun(design.charts.original_of(main.type))
    if design.configuration == "anti_aircraft":
        roof = Roof(-34, 8, deck - 20)
        guns = "".join([at(2 - 5 * n, deck - 10 - 6 * n, barrel, -38) for n in range(min(main.count, 4))])
        return guns + _housing(design, roof, deck, 4, 14) + _pivot(-2, deck - 11), roof
    if design.configuration == "self_propelled":
        family = charts.main_weapons[main.type].family
        if family == "mrl":
            cab = Roof(36, 56, deck - 12)
            rack = shape(f"M-50{deck}l8-22h10l8 22z", MUTED) + at(-34, deck - 24, barrel, -22)
            return rack + _housing(design, cab, deck, 2, 6), cab
        roof = Roof(-66, -10, deck - (12 if family == "mortar" else 26))
        piece = at(-12, deck - 6, barrel, -58) if family == "mortar" else at(-8, deck - 13, barrel, -24)
        return piece + _housing(design, roof, deck, 2, 12), roof
    if design.configuration == "non_turreted":
        roof = Roof(-52, 14, deck - (26 if charts.main_weapons[main.type].kind == "meson" else 17))
        return at(34, (deck + roof.y) // 2, barrel) + _housing(
            design, roof, deck, 14, 80 - rake // 2 - 14
        ), roof
    roof = Roof(-46 if design.tons > 20 else -26, 30 - rake // 3, deck - 21)
    ring = shape(f"M-22{deck}v-3H26v3z", MUTED)
    turret = f"M{roof.left + 14} {deck - 3}l-19-5 5-13H{roof.right}L42 {deck - 10}l-6 7z"
    body = shape(turret, PAPER if design.reflective_paint else LIGHT)
    seam = stroke(f"M{roof.left - 5} {deck - 8}H40", f'stroke="{MUTED}"')
    flash = f'<path d="M-8 {deck - 18}h5l4 4-4 4h-5l4-4z" fill="{SIGNAL}" stroke="none"/>'
    return ring + at(36, deck - 11, barrel) + body + seam + flash + _hatch(design, roof), roof


def _housing(design: Design, roof: Roof, deck: int, rear_rake: int, front_rake: int) -> str:
    outline = (
        f"M{roof.left - rear_rake} {deck}L{roof.left} {roof.y}H{roof.right}L{roof.right + front_rake} {deck}z"
    )
    visor = shape(f"M{roof.right - 12} {roof.y + 4}h9v2h-9z", "currentColor")
    return shape(outline, PAPER if design.reflective_paint else LIGHT) + visor + _hatch(design, roof)


def _hatch(design: Design, roof: Roof) -> str:
    middle = (roof.left + roof.right) // 2
    if design.open_topped:
        helmets = f"M{middle - 11} {roof.y}v-3a4 4 0 0 1 8 0v3zM{middle + 3} {roof.y}v-3a4 4 0 0 1 8 0v3z"
        return shape(helmets, MUTED) + shape(
            f"M{roof.left + 3} {roof.y}H{roof.right - 3}v2H{roof.left + 3}z", "currentColor"
        )
    return shape(f"M{middle - 9} {roof.y}l2-4h14l2 4z")


def _pivot(x: int, y: int) -> str:
    return f'<circle cx="{x}" cy="{y}" r="5" fill="{BODY}"/>'


_ROOF_GUN = stroke("M0 0v-8M6-9.5H20") + shape("M-5-11H7v3H-5z", "currentColor")
_POD = (
    stroke("M0 0v-26", 'stroke-width="2"')
    + shape("M-7-35H7l2 4.5-2 4.5H-7z", LIGHT)
    + shape("M3-32h3v3H3z", SIGNAL)
)
_DISH = stroke("M0 0v-9l7-4") + shape("M-2-20Q-6-8 6-4z", LIGHT)
_SIGHT = shape("M-8 0v-6h7v6z", LIGHT) + shape("M-1-5h1v3h-1z", SIGNAL)
_DISCHARGER = shape("M0 4l-7-7 2-2 7 7zM4 4l-5-9 2.5-1.5 5 9z", MUTED)
_SMALL_TURRET = shape("M8-6H34v2H8z", LIGHT) + shape("M-12 0l3-9H8l5 9z", LIGHT)
_FAN = (
    shape("M-3 0v-8h8v8z", MUTED) + shape("M-8-32h15l2 3v20l-2 3H-8z", LIGHT) + stroke("M-12-30v22M-12-19h4")
)


def _roof_gear(design: Design, roof: Roof) -> str:
    parts = [
        stroke(f"M{roof.left + 3 + 4 * place} {roof.y}l-3-{30 - 7 * place}", 'stroke-width=".7"')
        for place in range(min(len(design.communications), 3))
    ]
    for place in range(min(design.weapons_on("roof"), 2)):
        parts.append(at(roof.right - 14 - 24 * place, roof.y - 2 * place, _ROOF_GUN + stroke("M0 0v2")))
    if design.pod_sensors:
        parts.append(at(roof.left + 14, roof.y, _POD))
    if (
        "doppler_radar" in design.sensors
        or "tactical_radar" in design.sensors
        or "ranging_gear" in design.modifications
    ):
        parts.append(at(roof.left + 8, roof.y, _DISH))
    if design.sensors:
        parts.append(at(roof.right, roof.y, _SIGHT))
    if design.discharger:
        parts.append(at(roof.left - 1, roof.y + 3, _DISCHARGER))
    for place in range(min(design.fixed_missiles, 2)):
        parts.append(at(roof.left + 6, roof.y - 4 - 7 * place, missile_tube(30, 3.2), -8))
    return "".join(parts)


def _deck_gear(design: Design, deck: int) -> str:
    parts = [at(-88, deck, _FAN)] if design.suspension == "air_cushion" else []
    if design.weapons_on("secondary_turret"):
        parts.append(f'<g transform="translate(-68 {deck}) scale(-1 1)">{_SMALL_TURRET}</g>')
    elif design.extras:
        parts.append(at(-78, deck, shape("M0 0v-7h16v7z", LIGHT) + stroke("M5 0v-7M11 0v-7")))
    return "".join(parts)
