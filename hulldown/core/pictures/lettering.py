"""Words in pictures: what the one font can show, and how much room that takes."""

import re
import unicodedata
from functools import cache
from itertools import accumulate
from pathlib import Path

from markupsafe import Markup

from hulldown.core.svg import element

FAMILY = "DejaVu Sans"
REGULAR = Path(__file__).parent / "font" / "DejaVuSansCondensed.ttf"
BOLD = REGULAR.with_stem("DejaVuSansCondensed-Bold")
# Stands for each run of letters that the font lacks.
GAP = "[…]"
_GAPS = re.compile(rf"{re.escape(GAP)}(?:\s*{re.escape(GAP)})+")


@cache
def _advances(bold: bool) -> dict[str, float]:
    """Each character's width at a size of 1."""
    # Slow to import, and most processes never draw.
    from fontTools.ttLib import TTFont

    with TTFont(BOLD if bold else REGULAR, lazy=True) as font:
        em, metrics = font["head"].unitsPerEm, font["hmtx"]
        return {chr(code): metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}


def _in_font(text: str) -> bool:
    return all(each in _advances(False) and each in _advances(True) for each in text)


def _drawable(character: str) -> str:
    kind = unicodedata.category(character)
    if character.isspace():
        return " "
    # Among these are the marks that would turn the rest of a line round.
    if kind[0] == "C":
        return ""
    for form in (character, unicodedata.normalize("NFKC", character)):
        if _in_font(form):
            return form
    return GAP if kind[0] in "LN" else ""


def legible(text: str, otherwise: str = "") -> str:
    """Letters that the font lacks become a gap, and such symbols go. `otherwise` replaces a name all gaps."""
    shown = _GAPS.sub(GAP, "".join(map(_drawable, unicodedata.normalize("NFC", text))))
    is_lost = not shown.strip() or (GAP in shown and not any(map(str.isalnum, shown)))
    return otherwise if otherwise and is_lost else shown


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    return size * sum(map(_advances(bold).__getitem__, legible(text)))


def shortened(text: str, size: float, room: float, *, bold: bool = False) -> str:
    text = " ".join(legible(text).split())
    if width_of(text, size, bold=bold) <= room:
        return text
    advances = _advances(bold)
    ends = accumulate(advances[character] for character in text)
    return text[: sum(end + advances["…"] <= room / size for end in ends)].rstrip() + "…"


def wrapped(text: str, size: float, room: float, most_lines: int, *, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in legible(text).split():
        if lines and (len(lines) == most_lines or width_of(f"{lines[-1]} {word}", size, bold=bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, size, room, bold=bold) for line in lines]


def line_of(
    text: str,
    x: float,
    y: float,
    size: float,
    room: float,
    *,
    smallest: float | None = None,
    bold: bool = False,
    fill: str = "currentColor",
    anchor: str | None = None,
) -> Markup:
    """A line that keeps within its room: it shrinks as far as `smallest`, and is then cut short."""
    if smallest is not None:
        size = max(min(size, 0.999 * room / max(width_of(text, 1, bold=bold), 1)), smallest)
    words = shortened(text, size, room, bold=bold)
    weight = "bold" if bold else None
    return element("text", words, x=x, y=y, font_size=size, font_weight=weight, fill=fill, text_anchor=anchor)
