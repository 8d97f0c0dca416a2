"""Observers and their targets at one bit a pair, since 250 units a side make 62,500 pairs."""

import zlib
from collections.abc import Iterable
from itertools import compress

import numpy as np

from combat.engine.model.basics import ENEMY, Side
from combat.engine.model.setup import Setup

# Up to this many pairs, an event lists them by name.
MOST_PAIRS_NAMED = 120


def pack(setup: Setup, side: Side, pairs: Iterable[tuple[str, str]]) -> bytes:
    """A row for each of the side's units and a column for each enemy, in the set-up's order, deflated."""
    rows, columns = (
        {unit: place for place, unit in enumerate(setup.forces[each])} for each in (side, ENEMY[side])
    )
    places = [rows[observer] * len(columns) + columns[target] for observer, target in pairs]
    if not places:
        return b""
    bits = np.zeros(len(rows) * len(columns), dtype=bool)
    bits[places] = True
    return zlib.compress(np.packbits(bits).tobytes(), 9)


def unpack(setup: Setup, side: Side, packed: bytes) -> dict[str, list[str]]:
    """Each observer's targets. Raises ValueError if they do not fit the forces."""
    if not packed:
        return {}
    observers, enemies = setup.forces[side], setup.forces[ENEMY[side]]
    count = len(observers) * len(enemies)
    size = (count + 7) // 8
    try:
        data = zlib.decompressobj().decompress(packed, size + 1)
    except zlib.error:
        data = b""
    if len(data) != size:
        raise ValueError("the contacts do not fit the forces")
    rows = np.unpackbits(np.frombuffer(data, np.uint8), count=count).reshape(len(observers), -1).tolist()
    return {unit: list(compress(enemies, row)) for unit, row in zip(observers, rows, strict=True) if any(row)}
