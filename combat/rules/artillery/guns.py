"""An artillery piece as a battle knows it, and which rounds it may fire."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from msgspec import UNSET, Meta, UnsetType

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.ids import ShellId
from afvdesign.rules.design import Design, MainWeapon
from combat.rules.armory import weapon_name
from combat.rules.marks import house_name

BOMBLET_REACH_M = 1000
BOMBLET_HALF_ARC = 45
BOMBLET_TARGETS = 10
SMOKE_TURNS = 3
SMOKE_RADIUS_M = 50
FIRE_DICE = 6
MESON_RADIUS_M = 50

GUIDED: tuple[ShellId, ...] = ("clgm", "anti_tank_bomblet")
SHELL_NAMES = {key: shell.name for key, shell in PRINTED.shells.items()}


@dataclass(frozen=True)
class Gun:
    """The figures come from another book, so a battle carries its own copy for the referee to change."""

    piece: str
    range_m: int
    rof: int
    burst_m: int
    rocket: bool = False
    # Unset, and so left out of the battle file, for a piece that is as printed.
    house_name: Annotated[str, Meta(max_length=120)] | UnsetType = UNSET

    @property
    def name(self) -> str:
        name = PRINTED.pieces[self.piece].name if self.house_name is UNSET else self.house_name
        return f"{name} (rocket)" if self.rocket else name


class ShellStore(NamedTuple):
    key: str
    name: str
    load: int
    cost_tenths: int


def standard_gun(piece: str, tech_level: int, charts: Charts, *, rocket: bool = False) -> Gun:
    row, name = charts.pieces[piece], weapon_name(piece, charts)
    if rocket and charts.is_house("rockets.range_m_per_tech_level"):
        name = house_name(row.name, True)
    is_as_printed = piece in PRINTED.pieces and name == PRINTED.pieces[piece].name
    figures = charts.range_m(piece, tech_level, rocket), row.rof_at(tech_level), row.burst_radius_m
    return Gun(piece, *figures, rocket, UNSET if is_as_printed else name)


def gun_of(design: Design) -> Gun | None:
    main, charts = design.main_weapon, design.charts
    if main is None or main.type not in charts.pieces:
        return None
    return standard_gun(
        main.type, design.tech_level, charts, rocket=main.rocket and charts.can_be_rocket(main.type)
    )


def store_key(shell: ShellId) -> str:
    """The same key as the weapon that fires this shell directly, so both draw on one store."""
    return f"shell-{shell}"


def shell_name(shell: ShellId) -> str:
    """As it reads in the middle of a sentence."""
    name = SHELL_NAMES[shell]
    return name if name.isupper() else name.lower()


def shell_stores(main: MainWeapon | None, charts: Charts) -> list[ShellStore]:
    """Every kind of shell carried, whether or not it can be fired directly."""
    if main is None or main.type not in charts.pieces:
        return []
    rocket = main.rocket and charts.can_be_rocket(main.type)
    return [
        ShellStore(
            store_key(shell),
            f"{charts.shells[shell].name} {'rocket ' * rocket}shells",
            count,
            10 * charts.shell_cost(main.type, shell, rocket),
        )
        for shell, count in main.shells.carried().items()
    ]


def why_not_gun(piece: str, tech_level: int, rocket: bool, charts: Charts) -> str:
    if piece not in charts.pieces:
        return "that is not an artillery piece"
    row = charts.pieces[piece]
    if tech_level < row.tech_level:
        return f"the {row.name} needs TL{row.tech_level}"
    if rocket and not charts.can_be_rocket(piece):
        return "only a howitzer can be built for rocket shells"
    if rocket and tech_level < charts.rockets.tech_level:
        return f"rocket shells need TL{charts.rockets.tech_level}"
    return ""


def why_not_shell(gun: Gun, tech_level: int, shell: ShellId, charts: Charts) -> str:
    if tech_level < charts.shells[shell].tech_level:
        return f"{shell_name(shell)} rounds need TL{charts.shells[shell].tech_level}"
    if not charts.can_fire(gun.piece, shell):
        return f"{shell_name(shell)} rounds need a medium or heavy howitzer or mass driver"
    return why_not_gun(gun.piece, tech_level, gun.rocket, charts)


def reach_m(gun: Gun, shell: ShellId, charts: Charts) -> int:
    """How far from where it falls a round has its effect."""
    if shell == "anti_tank_bomblet":
        return BOMBLET_REACH_M
    if shell == "smoke":
        return max(SMOKE_RADIUS_M, gun.burst_m)
    return gun.burst_m * (charts.shells[shell].burst_multiple or 1)
