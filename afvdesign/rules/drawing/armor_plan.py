"""The hull from above, bow up, with each face as thick as its armor."""

from afvdesign.rules.design import Design
from afvdesign.rules.design.armor import armor_values
from afvdesign.rules.design.house import armor_mark
from afvdesign.rules.drawing.inks import LIGHT, MUTED, SIGNAL

# Each aspect's faces, and where its figure is written.
_ASPECTS = (
    ("FRONT", "M-15-46H15", 0, -58),
    ("OBLIQUE", "M17-45 28-30M-17-45-28-30", 62, -34),
    ("SIDE", "M29-27V46M-29-27V46", 62, 22),
    ("REAR", "M-27 48H27", 0, 81),
    ("TOP", "", 0, 14),
)


def armor_plan(design: Design) -> str:
    parts = [f'<path d="M-16-46H16L29-29V48H-29V-29z" fill="{LIGHT}" stroke="{MUTED}"/>']
    for (name, faces, x, y), value in zip(_ASPECTS, armor_values(design), strict=True):
        if faces and value:
            width = min(1 + value**0.7 / 3.2, 12)
            parts.append(f'<path d="{faces}" stroke="{SIGNAL}" stroke-width="{width:.1f}"/>')
        parts.append(
            f'<text x="{x}" y="{y - 19}" font-size="11.5" fill="{MUTED}">{name}</text>'
            f'<text x="{x}" y="{y}" font-size="21" font-weight="800" fill="currentColor">{value}</text>'
        )
    if house := armor_mark(design):
        parts.append(f'<text x="62" y="81" font-size="11.5" fill="{MUTED}">{house} HOUSE</text>')
    return f'<g transform="translate(496 94)" text-anchor="middle">{"".join(parts)}</g>'
