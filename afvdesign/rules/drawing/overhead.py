"""The vehicle from above. Its parts face right, as in `elevation`, and the whole is then turned bow up."""

from html import escape

from afvdesign.rules.design import Design
from afvdesign.rules.drawing.guns import gun, missile_tube
from afvdesign.rules.drawing.inks import BODY, LIGHT, MUTED, PAPER, SIGNAL, at, shape, stroke
from afvdesign.rules.drawing.running_gear import size_of

# From the middle of the hull to just past the muzzle of the longest gun.
REACH = 144
_GLACIS = {"none": 10, "advanced": 22, "very_advanced": 34}
_ROOF_GUN = stroke("M8 0H27", 'stroke-width="2.4"') + shape("M-3-2.5H11v5H-3z", "currentColor")
_SIGHT = shape("M0-4h8v8H0z", BODY) + shape("M8-3h2.5v6H8z", SIGNAL)
_POD = shape("M-6-7H6v14H-6z", BODY) + shape("M6-3h3v6H6z", SIGNAL)
_DISH = shape("M4-12Q-8 0 4 12z", PAPER) + stroke("M-1 0H9")
_SMALL_TURRET = shape("M-32-1.5H0v3H-32z", LIGHT) + shape("M-11-7-5-12H9V12H-5L-11 7z", LIGHT)


def draw_overhead(design: Design) -> str:
    """Square, with no background and no ids. The hull is in the middle, so the picture can be turned."""
    return (
        f'<svg class="vehicle-overhead" xmlns="http://www.w3.org/2000/svg" '
        f'viewBox="{-REACH} {-REACH} {2 * REACH} {2 * REACH}" '
        f'role="img" aria-label="{escape(design.name)}, from above">'
        '<g transform="rotate(-90)" stroke="currentColor" stroke-width="1.8" stroke-linejoin="round" '
        f'stroke-linecap="round">{running_gear(design.suspension, design.tons)}{_hull(design)}'
        f"{superstructure(design, _roof_gear(design))}</g></svg>"
    )


def _both_sides(part: str) -> str:
    return f'{part}<g transform="scale(1 -1)">{part}</g>'


def _disc(x: int, y: int, radius: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius:g}" fill="{fill}"/>'


def running_gear(suspension: str, tons: int) -> str:
    if suspension == "tracks":
        links = "".join(f"M{x} 38v20" for x in range(-95, 96, 10))
        return _both_sides(shape("M-103 36H103v22H-103z", MUTED) + stroke(links))
    if suspension == "wheels":
        axles = min(3 + size_of(tons), 5)
        places = (round(-72 + 140 * axle / (axles - 1)) for axle in range(axles))
        return _both_sides(shape("".join(f"M{x - 15} 40h30v14l-4 4h-22l-4-4z" for x in places), MUTED))
    if suspension == "air_cushion":
        pleats = "".join(f"M{x} 44v16" for x in range(-80, 81, 16))
        skirt = f'<rect x="-110" y="-61" width="222" height="122" rx="30" fill="{MUTED}"/>'
        return skirt + _both_sides(stroke(pleats, f'stroke="{LIGHT}"'))
    plates = "".join(f"M{x - 20} 44h40l-6 11h-28z" for x in (-56, -8, 40))
    field = "".join(f"M{x - 11} 60h22" for x in (-56, -8, 40))
    return _both_sides(shape(plates, MUTED) + stroke(field, f'stroke="{SIGNAL}" stroke-width="3"'))


def hull_outline(suspension: str, *, streamlined: bool = False) -> str:
    if streamlined:
        return "M-100-32Q-100-47-78-47H48Q96-42 112 0Q96 42 48 47H-78Q-100 47-100 32z"
    if suspension == "anti_gravity":
        return "M-100-34-88-47H66L106-20V20L66 47H-88L-100 34z"
    return "M-98-47H86L100-32V32L86 47H-98z"


def _hull(design: Design) -> str:
    outline = hull_outline(design.suspension, streamlined="streamlining" in design.modifications)
    glacis = 88 - _GLACIS[design.armor.sloping]
    grille = "".join(f"M{x}-26V26" for x in range(-91, -66 if design.double_power else -78, 5))
    parts = [
        shape(outline, PAPER if design.reflective_paint else BODY),
        stroke(f"M{glacis - 10}-42L{glacis}-28V28L{glacis - 10} 42", f'stroke="{MUTED}"'),
        stroke(grille),
    ]
    if design.armor.ablative_layers:
        parts.append(_both_sides(shape("".join(f"M{x} 37h12v7h-12z" for x in range(-60, 40, 15)), LIGHT)))
    if design.mine_strips:
        dashes = f'stroke="{SIGNAL}" stroke-dasharray="5 6" stroke-width="3"'
        parts.append(_both_sides(stroke("M-78 47H48", dashes)))
    if design.suspension == "air_cushion":
        parts.append(_both_sides(shape("M-104 8h18v32h-18z", LIGHT) + stroke("M-95 11v26")))
    if design.weapons_on("secondary_turret"):
        parts.append(at(-78, 0, _SMALL_TURRET))
    return "".join(parts)


def superstructure(design: Design, roof_gear: str) -> str:
    main, fill = design.main_weapon, PAPER if design.reflective_paint else LIGHT
    if main is None:
        return shape("M-58-32H34L44-22V22L34 32H-58z", fill) + at(4, 0, roof_gear)
    barrel = gun(design.charts.original_of(main.type))
    if design.configuration == "anti_aircraft":
        count = min(main.count, 4)
        guns = "".join(at(12, 14 * place - 7 * (count - 1), barrel) for place in range(count))
        return guns + shape("M-40-32H14L26-26V26L14 32H-40z", fill) + at(-4, 0, roof_gear)
    if design.configuration == "self_propelled":
        if design.charts.main_weapons[main.type].family == "mrl":
            cab = shape("M12-32H62L68-26V26L62 32H12z", fill) + at(44, 0, roof_gear)
            return cab + _both_sides(at(-36, 17, barrel))
        return at(0, 0, barrel) + shape("M-66-35H-8L4-24V24L-8 35H-66z", fill) + at(-26, 0, roof_gear)
    if design.configuration == "non_turreted":
        return at(28, 0, barrel) + shape("M-58-36H14L38-18V18L14 36H-58z", fill) + at(-12, 0, roof_gear)
    rear = -54 if design.tons > 20 else -38
    turret = shape(f"M{rear}-24l8-10H14L34-14V14L14 34H{rear + 8}l-8-10z", fill)
    flash = f'<path d="M17-8h6l7 8-7 8h-6l7-8z" fill="{SIGNAL}" stroke="none"/>'
    return _disc(-4, 0, 37, MUTED) + at(28, 0, barrel) + turret + flash + at(-4, 0, roof_gear)


def _roof_gear(design: Design) -> str:
    """About the middle of the roof, which is at least 50 long and 60 wide."""
    if design.open_topped:
        parts = [shape("M-28-24H12V24H-28z", MUTED), _disc(-14, 14, 6, LIGHT), _disc(2, -12, 6, LIGHT)]
    else:
        parts = [_disc(-12, 15, 10, BODY), _disc(-12, 15, 6, LIGHT), shape("M-10-21H2v13h-12z", BODY)]
    parts += [at(x, y, _ROOF_GUN) for x, y in ((-9, 15), (-4, -14))[: design.weapons_on("roof")]]
    parts += [at(-24, side, missile_tube(34, 3.6)) for side in (38, -38)[: design.fixed_missiles]]
    parts += [_disc(-28, y, 1.6, "currentColor") for y in (27, 21, 15)[: len(design.communications)]]
    if design.sensors:
        parts.append(at(5, -26, _SIGHT))
    if {"doppler_radar", "tactical_radar"} & set(design.sensors) or "ranging_gear" in design.modifications:
        parts.append(at(-22, -14, _DISH, -35))
    if design.pod_sensors:
        parts.append(at(-22, 2, _POD))
    return "".join(parts)
