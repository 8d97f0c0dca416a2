"""The Abstract Battle System's firing matrix and losses. Both are second-hand, from Mercenary."""

from typing import Literal, get_args

Size = Literal[
    "individual", "team", "squad", "section", "platoon", "company", "battalion", "reinforced", "brigade"
]
SIZES: tuple[Size, ...] = get_args(Size)
SIZE_NAMES: dict[Size, str] = {size: size.title() for size in SIZES} | {"reinforced": "Reinforced battalion"}

# The row fires at the column, and the columns are in the order of the rows.
FIRING_MATRIX: dict[Size, tuple[int, ...]] = {
    "individual": (0, -1, -2, -4, -6, -7, -7, -7, -8),
    "team": (4, 0, -1, -2, -4, -5, -6, -7, -8),
    "squad": (5, 1, 0, -1, -2, -4, -5, -6, -7),
    "section": (6, 2, 1, 0, -1, -2, -4, -5, -6),
    "platoon": (7, 3, 2, 1, 0, -1, -2, -4, -6),
    "company": (8, 5, 4, 2, 2, 0, -1, -2, -4),
    "battalion": (9, 8, 6, 4, 3, 2, 0, -1, -2),
    "reinforced": (10, 10, 8, 6, 5, 3, 1, 0, -1),
    "brigade": (11, 11, 10, 8, 7, 5, 3, 2, 0),
}

# The percentage lost for each total of the die and its DMs. A lower total does nothing, and a higher no more.
LOSSES: dict[int, int] = {-1: 1, 0: 1, 1: 5, 2: 5, 3: 10, 4: 10, 5: 20, 6: 20, 7: 30, 8: 40, 9: 50}
