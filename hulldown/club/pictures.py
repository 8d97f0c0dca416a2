"""The pictures on the news' cards."""

from functools import lru_cache

from markupsafe import Markup

from afvdesign.rules.design import Design
from afvdesign.rules.drawing import draw
from hulldown.core.svg import element

_SIGNAL, _PANEL, _SHADE = "var(--hd-signal)", "var(--hd-panel)", "var(--hd-shade)"
_HEX = "l9-15h18l9 15-9 15h-18z"


@lru_cache(maxsize=256)
def vehicle(design_json: str) -> Markup:
    return Markup(draw(Design.model_validate_json(design_json), labels=False))


def _sketch(*parts: Markup) -> Markup:
    group = element("g", parts, stroke="currentColor", stroke_width=1.5, stroke_linejoin="round", fill=_PANEL)
    return element("svg", group, viewBox="0 0 240 150", aria_hidden="true")


def _figure(text: object, x: float, y: float) -> Markup:
    return element(
        "text", str(text), x=x, y=y, font_size=13, text_anchor="middle", fill="currentColor", stroke="none"
    )


@lru_cache(maxsize=64)
def game(number: int) -> Markup:
    """Hexes, two counters and a die. Each game has its counters in places of its own."""
    corners = [(22 + 27 * file, 38 + 30 * rank + 15 * (file % 2)) for file in range(5) for rank in range(3)]
    first = number * 7 % len(corners)
    second = (first + 4 + number % 7) % len(corners)
    counters = (
        element("rect", x=corners[at][0] + 9, y=corners[at][1] - 9, width=18, height=18, rx=2, fill=fill)
        for at, fill in ((first, _SIGNAL), (second, "currentColor"))
    )
    pips = (element("circle", cx=199 + off, cy=100 + off, r=2.5, fill="currentColor") for off in (-9, 0, 9))
    return _sketch(
        element("path", d="".join(f"M{x} {y}{_HEX}" for x, y in corners), fill=_SHADE, stroke_width=1),
        *counters,
        element(
            "g", element("rect", x=182, y=83, width=34, height=34, rx=5), pips, transform="rotate(12 199 100)"
        ),
    )


BALLOT = _sketch(
    element("rect", x=70, y=14, width=100, height=122, fill=_SHADE),
    *(element("rect", x=82, y=y, width=16, height=16) for y in (30, 66, 102)),
    element("path", d="M108 38h50m-50 36h38m-38 36h46", stroke_width=3),
    element("path", d="M84 36l6 7 13-17M84 72l6 7 13-17", stroke=_SIGNAL, stroke_width=3.5, fill="none"),
)


@lru_cache(maxsize=64)
def votes(counts: tuple[int, ...]) -> Markup:
    """How many gave each of the ratings 1 to 9."""
    most, parts = max(*counts, 1), [element("path", d="M20 120h200")]
    for rating, count in enumerate(counts, 1):
        x, height = 10 + 22 * rating, 96 * count / most
        fill = _SIGNAL if count == most else _SHADE
        parts += [
            element("rect", x=x - 8, y=120 - height, width=16, height=height, fill=fill),
            _figure(rating, x, 138),
        ]
    return _sketch(*parts)
