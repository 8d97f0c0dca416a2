"""The two sizes of paper."""

from typing import NamedTuple


class Paper(NamedTuple):
    # As CSS names it.
    name: str
    # Inside margins of 12 mm.
    width_mm: int
    height_mm: int
    # The part of a map that one page takes at true scale, across and down.
    tile_cm: tuple[int, int]


PAPERS = {"a4": Paper("A4", 186, 272, (17, 23)), "letter": Paper("Letter", 191, 254, (18, 21))}
