"""A picture of a design, as inline SVG. It has no ids, so a page can hold many."""

from html import escape

from afvdesign.rules.charts import terms
from afvdesign.rules.design import Design
from afvdesign.rules.design.armor import armor_values
from afvdesign.rules.drawing.armor_plan import armor_plan
from afvdesign.rules.drawing.elevation import elevation
from afvdesign.rules.drawing.inks import MUTED

GROUND = 172
# A trooper, always the same height, shows how large the vehicle is.
_TROOPER = (
    f'<g transform="translate(14 {GROUND})" fill="{MUTED}"><circle cy="-46" r="4.2"/>'
    '<path d="M-5-40h10l3 4 1 14h-3l-1.5-11L5 0H1.5L0-20-1.5 0H-5l.5-33L-6-22h-3l1-14z"/></g>'
)


def draw(design: Design, *, labels: bool = True) -> str:
    """The vehicle from the side. With `labels`, also from above, with its armor at each aspect."""
    # Gentler than the true cube root, so that the smallest hulls can still be made out.
    scale = 1.24 * (design.tons / 53) ** 0.14
    centre = 164 + 12 * scale
    return (
        f'<svg class="vehicle-drawing" xmlns="http://www.w3.org/2000/svg" '
        f'viewBox="0 0 {590 if labels else 410} 184" '
        f'role="img" aria-label="{escape(describe(design, labels))}">'
        f'<path d="M0 {GROUND + 1}H410" stroke="{MUTED}"/>'
        f'<path d="M0 {GROUND + 4}H410" stroke="{MUTED}" stroke-width="5" '
        'stroke-dasharray="1 7" opacity=".5"/>'
        f"{_TROOPER}"
        f'<g transform="translate({centre:.0f} {GROUND}) scale({scale:.3f})" stroke="currentColor" '
        f'stroke-width="{1.3 / scale:.2f}" stroke-linejoin="round" stroke-linecap="round">'
        f"{elevation(design)}</g>"
        f"{armor_plan(design) if labels else ''}</svg>"
    )


def describe(design: Design, with_armor: bool) -> str:
    charts = design.charts
    main = design.main_weapon
    words = (
        f"{design.tons}-ton vehicle: {charts.suspensions[design.suspension].name}, "
        f"{terms.CONFIGURATIONS[design.configuration]}, "
        f"{charts.main_weapons[main.type].name if main else 'no main weapon'}."
    )
    if not with_armor:
        return words
    values = zip(charts.aspects, armor_values(design), strict=True)
    return f"{words} Armor: {', '.join([f'{aspect} {value}' for aspect, value in values])}."
