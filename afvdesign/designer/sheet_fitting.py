"""Guesses how tall a record sheet will be, to choose its size of type. The measures follow sheet.css."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

TYPE_SIZES_PT = [quarters / 4 for quarters in range(36, 11, -1)]
WIDTH_PT, HEIGHT_PT = 524, 714
LINE_HEIGHT, RULE_PT = 1.25, 0.75
CHARACTER_EM, BLANKS_EM, PARTS_COLUMN_EM, FIVE_BOXES_EM = 0.6, 18, 28, 5.25


class Contents(NamedTuple):
    """What varies from sheet to sheet."""

    compact: bool
    name: str
    weapons: Sequence[str]
    tracks: Sequence[tuple[str, int]]
    """Each one's label and number of boxes."""
    parts: Sequence[str]
    grouped_parts: Sequence[str]
    paragraphs: Sequence[str]


def type_size(contents: Contents) -> float:
    """The largest that fits one page."""
    fitting = (
        size
        for size in TYPE_SIZES_PT
        if _height_in_lines(contents, WIDTH_PT / size) * (LINE_HEIGHT * size + RULE_PT) <= HEIGHT_PT
    )
    return next(fitting, TYPE_SIZES_PT[-1])


def _height_in_lines(contents: Contents, width: float) -> float:
    """A generous estimate, for a page that is `width` em wide."""
    fixed_lines, name_em, label_em = (28, 1.2, 27) if contents.compact else (35, 1.9, 18)
    columns = max(int(width // PARTS_COLUMN_EM), 1)
    boxes_in_row = (width - label_em) // FIVE_BOXES_EM * 5
    return (
        fixed_lines
        + 0.85 * name_em * ceil(len(contents.name) * 1.1 * name_em / (width - BLANKS_EM))
        + sum(1.2 * _wrapped(weapon, width - 32) for weapon in contents.weapons)
        + sum(
            1.15 * max(ceil(boxes / boxes_in_row), _wrapped(label, label_em))
            for label, boxes in contents.tracks
        )
        + sum(1.1 * _wrapped(part, width / columns - 14) for part in contents.parts) / columns
        + sum(_wrapped(group, width - 14) for group in contents.grouped_parts)
        + sum(_wrapped(paragraph, width) for paragraph in contents.paragraphs)
    )


def _wrapped(text: str, room_em: float) -> int:
    """Capitals, and whatever is outside the Latin alphabet, are counted at their widest."""
    wide = sum(character.isupper() or character > "\u024f" for character in text)
    return ceil(((len(text) - wide) * CHARACTER_EM + wide) / room_em)
