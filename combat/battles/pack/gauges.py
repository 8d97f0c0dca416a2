"""Things to cut out and measure with. They are drawn in millimeters, and printed at that size."""

from collections.abc import Iterator
from itertools import pairwise

from markupsafe import Markup

from afvdesign.rules.charts.options import RulesOptions
from combat.battles.drawing.pieces import HULLS
from combat.rules import movement
from combat.rules.fire import gunnery
from combat.rules.terrain import METRES_PER_CM, ahead
from hulldown.core.svg import element, points

_RADIUS_MM = 42
_RULER_CM = 16


def turning_gauge() -> Markup:
    step = movement.FREE_TURN_DEGREES
    edges = range(0, 181, step)
    costs = {(start + end) / 2: movement.turning_cost(end) for start, end in pairwise(edges)}
    words = {angle: f"{cost} MP" if cost else "free" for angle, cost in costs.items()}
    return _dial("Turning gauge", list(edges), words)


def aspect_gauge(options: RulesOptions) -> Markup:
    limits = gunnery.ASPECT_LIMITS[options.aspects]
    middles = (0, *((start + end) / 2 for start, end in pairwise(limits)), 180)
    return _dial(
        "Aspect gauge", list(limits), {angle: gunnery.aspect_shown(angle, options) for angle in middles}
    )


def ruler() -> Markup:
    ticks = "".join(f"M{10 * cm} 0v{5 if cm % 2 == 0 else 3}" for cm in range(_RULER_CM + 1))
    figures = (element("text", f"{cm * METRES_PER_CM:g} m", x=10 * cm, y=9) for cm in range(2, _RULER_CM, 2))
    outline = element("rect", width=10 * _RULER_CM, height=13)
    return _true_size(
        "Range ruler", (-1, -1, 10 * _RULER_CM + 2, 15), outline, element("path", d=ticks), *figures
    )


def _dial(name: str, edges: list[float], words: dict[float, str]) -> Markup:
    """Both are the same to left and right, so the angles run from 0 to 180."""

    def parts() -> Iterator[Markup]:
        yield element("circle", r=_RADIUS_MM)
        for angle in sorted({sign * edge % 360 for edge in edges for sign in (1, -1)}):
            yield element("polyline", points=points([(0, 0), ahead((0, 0), angle, _RADIUS_MM)]))
        for angle, text in {sign * at % 360: text for at, text in words.items() for sign in (1, -1)}.items():
            x, y = ahead((0, 0), angle, _RADIUS_MM - 6)
            yield element("text", text, x=x, y=y + 1)
        yield element("path", d=HULLS["a"], transform="scale(.6)", class_="gauge-hull")
        yield element("circle", r=0.5)

    reach = _RADIUS_MM + 1
    return _true_size(name, (-reach, -reach, 2 * reach, 2 * reach), *parts())


def _true_size(name: str, box: tuple[int, int, int, int], *parts: Markup) -> Markup:
    return element(
        "svg",
        parts,
        class_="gauge",
        viewBox=" ".join(map(str, box)),
        width=f"{box[2]}mm",
        height=f"{box[3]}mm",
        role="img",
        aria_label=name,
    )
