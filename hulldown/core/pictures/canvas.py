"""Laying drawings out as one SVG file."""

from collections.abc import Iterable

from markupsafe import Markup

from hulldown.core.pictures.colors import drawing_in_color
from hulldown.core.pictures.lettering import FAMILY
from hulldown.core.svg import element

INK, MUTED, RULE, SIGNAL = "var(--hd-ink)", "var(--hd-muted)", "var(--hd-rule)", "var(--hd-signal)"
PAPER, PANEL, SHADE = "var(--hd-paper)", "var(--hd-panel)", "var(--hd-shade)"


def canvas(width: float, height: float, *parts: str | Iterable[str] | None) -> str:
    """A whole file. It is transparent wherever nothing is drawn."""
    svg = element(
        "svg",
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        color=INK,
        font_family=f"{FAMILY}, sans-serif",
        font_stretch="semi-condensed",
    )
    return drawing_in_color(str(svg))


def placed(drawing: str, x: float, y: float, width: float, height: float) -> Markup:
    """One of the pages' drawings, as large as fits in this box."""
    return element("svg", Markup(drawing), x=x, y=y, width=width, height=height)


def block(x: float, y: float, width: float, height: float, fill: str) -> Markup:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill)
