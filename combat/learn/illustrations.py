"""The pictures and the worked shot in How to play, made with the designer's drawings and the real rules."""

import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design import Design
from afvdesign.rules.design.starters import starter
from afvdesign.rules.drawing import GROUND, draw
from afvdesign.rules.drawing.inks import BODY, MUTED, SIGNAL
from afvdesign.rules.drawing.overhead import draw_overhead
from combat.rules.armory import profile_of
from combat.rules.dice import Throw
from combat.rules.fire import damage, gunnery
from combat.rules.profile import ASPECTS, HALTED, Stance
from combat.rules.sighting import SEARCH_ARC_DEGREES
from hulldown.core.svg import element, points

EXAMPLE_RANGE_M = 2_000


class Blow(NamedTuple):
    aspect: str
    strike: damage.Strike
    result: str


@cache
def every_one() -> dict[str, object]:
    tank = starter("tank", 8)
    return {
        "line_up": [
            (caption, Markup(draw(starter("tank", level), labels=False)))
            for level, caption in ((6, "tracks and a cannon"), (14, "it flies"))
        ],
        "sight_lines": _sight_lines(tank),
        "hull_down": _behind_a_bank(tank),
        "aspects": _aspects(tank),
        "range_m": EXAMPLE_RANGE_M,
        "throw": _throw(tank),
        "blows": _blows(tank),
    }


def _throw(tank: Design) -> Throw | None:
    profile, sheltered = profile_of(tank), Stance(hull_down=True)
    return gunnery.to_hit(
        profile, profile.weapons[0], HALTED, profile, sheltered, EXAMPLE_RANGE_M, DEFAULT_OPTIONS, tank.charts
    )


def _blows(tank: Design) -> list[Blow]:
    profile, dice = profile_of(tank), damage.effect_dice(DEFAULT_OPTIONS)
    blows = []
    for aspect in ASPECTS[:-1]:
        strike = damage.strike(profile.weapons[0], EXAMPLE_RANGE_M, profile, HALTED, aspect)
        chances = dict.fromkeys(damage.EFFECT_LABELS, Fraction(0))
        for roll, ways in dice.items():
            chances[damage.effect_of(strike, roll)] += Fraction(ways, sum(dice.values()))
        likeliest = max(chances, key=chances.__getitem__)
        label = damage.EFFECT_LABELS[likeliest]
        blows.append(Blow(aspect, strike, label if chances[likeliest] == 1 else f"Often {label.lower()}"))
    return blows


def _picture(description: str, box: str, *parts: Markup | list[Markup]) -> Markup:
    return element("svg", *parts, viewBox=box, role="img", aria_label=description)


def _caption(text: str, x: float, y: float) -> Markup:
    return element("text", text, x=x, y=y, text_anchor="middle", font_size=13, fill="currentColor")


def _framed(drawing: str, x: float, y: float, width: float, height: float) -> Markup:
    return element("svg", Markup(drawing), x=x, y=y, width=width, height=height, aria_hidden="true")


def _from_above(design: Design, x: int, y: int, facing: int, side: str, size: int = 56) -> Markup:
    drawing = _framed(draw_overhead(design), -size / 2, -size / 2, size, size)
    place = f"translate({x} {y}) rotate({facing})"
    return element("g", drawing, transform=place, style=f"color:var(--hd-side-{side})")


def _toward(degrees: float, length: float) -> tuple[float, float]:
    return length * math.sin(math.radians(degrees)), -length * math.cos(math.radians(degrees))


def _sight_lines(tank: Design) -> Markup:
    arc = points([_toward(-SEARCH_ARC_DEGREES, 320), (0, 0), _toward(SEARCH_ARC_DEGREES, 320)])
    trees = [(-62, -104, 19), (-36, -112, 21), (-42, -88, 17), (-18, -96, 14)]
    return _picture(
        "Your tank sees an enemy ahead in the open. It misses one behind a wood, and one off to its side.",
        "-180 -220 360 272",
        element("polygon", points=arc, fill=BODY, opacity=0.4),
        element("path", d="M0 0L62-140", stroke=SIGNAL, stroke_width=2),
        element("path", d="M0 0L-30-72", stroke=MUTED, stroke_width=2, stroke_dasharray="4 4"),
        [element("circle", cx=x, cy=y, r=r, fill="var(--hd-good)", opacity=0.55) for x, y, r in trees],
        _from_above(tank, 0, 6, 0, "b"),
        _from_above(tank, 70, -160, 200, "a"),
        _from_above(tank, -70, -166, 150, "a"),
        _from_above(tank, 132, -18, 265, "a"),
        _caption("You", 0, 46),
        _caption("Can be seen", 76, -196),
        _caption("Behind the wood", -80, -200),
        _caption("Outside your arc", 118, 18),
    )


def _behind_a_bank(tank: Design) -> Markup:
    bank = f"M0 {GROUND + 12}V150Q40 112 110 110H290Q370 114 410 156V{GROUND + 12}z"
    return _picture(
        "A tank behind a bank of earth, with only its turret showing.",
        f"0 40 410 {GROUND - 28}",
        _framed(draw(tank, labels=False), 0, 0, 410, 184),
        element("path", d=bank, fill=BODY, stroke=MUTED, opacity=0.93),
    )


def _aspects(tank: Design) -> Markup:
    limits, armor = gunnery.ASPECT_LIMITS[DEFAULT_OPTIONS.aspects], profile_of(tank).armor
    rays = [
        points([_toward(way * limit, 50), _toward(way * limit, 150)]) for limit in limits for way in (1, -1)
    ]
    places = ((0, -112), (112, -110), (112, 4), (0, 96))
    return _picture(
        "The tank from above. Its front is a narrow wedge, and most directions strike its side.",
        "-180 -140 360 250",
        [element("polyline", points=ray, stroke=MUTED, stroke_dasharray="4 4") for ray in rays],
        element("path", d="M72-114H56", stroke="currentColor"),
        _from_above(tank, 0, 0, 0, "a", size=130),
        [
            _caption(f"{aspect.title()} {armor.at(aspect)}", x, y)
            for aspect, (x, y) in zip(ASPECTS, places, strict=False)
        ],
    )
