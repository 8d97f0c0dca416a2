"""Fighting profiles, from a design or from a bare stat line."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import Any

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.arms import Bands
from afvdesign.rules.charts.ids import ShellId
from afvdesign.rules.charts.terms import MISSILE_TECH_LEVEL
from afvdesign.rules.design import Design, MainWeapon, SecondaryWeapon
from afvdesign.rules.design.armor import armor_values
from combat.rules.marks import house_name
from combat.rules.profile import Aerosol, Armor, Band, Faces, Profile, Weapon, WeaponKind

_KINDS: dict[str, WeaponKind] = {
    "gun": "gun",
    "chain_gun": "automatic",
    "light": "automatic",
    "laser": "laser",
    "plasma": "energy",
    "fusion": "energy",
    "meson": "meson",
}
# The shells that can be fired directly at armor, with the bands of the heavy turret gun.
DIRECT_FIRE_SHELLS: tuple[ShellId, ...] = ("clgm", "high_explosive", "icm", "flechette")
_SHOOTING_FIGURES = ("rof", "burst", "bands", "auto_fire", "range_m", "burst_radius_m")
# A legal mount has fewer. Exact fractions grow with every shot, so an illegal design cannot have thousands.
MAX_MAIN_WEAPONS = 10


def why_too_big(design: Design) -> str | None:
    """The reason that odds are not worked out for this design, if there is one."""
    if design.main_weapon and design.main_weapon.count > MAX_MAIN_WEAPONS:
        return f"it has {design.main_weapon.count:,} main weapons, and a duel allows {MAX_MAIN_WEAPONS}"
    return None


def profile_of(design: Design) -> Profile:
    """The design as built, legal or not."""
    level, discharger, charts = design.tech_level, design.discharger, design.charts
    aerosol: Aerosol = discharger.type if discharger and discharger.type != "smoke" else "none"
    return Profile(
        name=design.name,
        tech_level=level,
        armor=armor_of(design),
        weapons=_told_apart(
            *(main_weapons(design.main_weapon, level, charts) if design.main_weapon else ()),
            *(
                _secondary(n, fitted, level, charts)
                for n, fitted in enumerate(design.secondary_weapons, start=1)
            ),
            *(_fixed_missile(n + 1, level, charts) for n in range(design.fixed_missiles if level > 6 else 0)),
        ),
        suspension=design.suspension,
        turreted=design.configuration != "non_turreted",
        anti_aircraft=design.configuration == "anti_aircraft",
        computer=design.computer,
        battle_display="battle_display" in design.modifications,
        sensors=design.all_sensors,
        jammer="counter_ecm" in design.communications,
        painted=design.reflective_paint,
        mine_strips=design.mine_strips,
        aerosol=aerosol,
        aerosol_rounds=discharger.rounds if discharger and aerosol != "none" else 0,
    )


def _told_apart(*fitted: Weapon) -> tuple[Weapon, ...]:
    """Weapons with the same name are numbered."""
    alike, numbers = Counter(weapon.name for weapon in fitted), Counter[str]()
    named = []
    for weapon in fitted:
        numbers[weapon.name] += 1
        number = f" no. {numbers[weapon.name]}" if alike[weapon.name] > 1 else ""
        named.append(replace(weapon, name=weapon.name + number) if number else weapon)
    return tuple(named)


def stat_line(
    name: str,
    tech_level: int,
    armor: int | Faces,
    weapon: str | None = None,
    *,
    charts: Charts,
    rounds: int = 0,
    missiles: int = 0,
    **figures: Any,
) -> Profile:
    """A vehicle with no design. One armor figure is its front; `figures` are other `Profile` fields."""
    if isinstance(armor, int):
        armor = Faces(*[armor * percent // 100 for percent in charts.aspects.values()])
    main = MainWeapon(type=weapon, rounds=rounds, missiles=missiles) if weapon else None
    return Profile(
        name,
        tech_level,
        Armor.plain(armor),
        main_weapons(main, tech_level, charts) if main else (),
        **figures,
    )


def armor_of(design: Design) -> Armor:
    if not design.armor.ablative_layers:
        return Armor.plain(Faces(*armor_values(design)))
    lost = range(design.armor.ablative_layers + 1)
    return Armor(
        tuple([Faces(*armor_values(design, ablative_layers_lost=n)) for n in lost]),
        tuple([Faces(*armor_values(design, against_laser=True, ablative_layers_lost=n)) for n in lost]),
    )


def main_weapons(main: MainWeapon, tech_level: int, charts: Charts) -> tuple[Weapon, ...]:
    """Each way that a main weapon can fire at a vehicle, the preferred first."""
    chart = charts.main_weapons[main.type]
    if chart.kind == "artillery":
        return _shells(main, tech_level, charts)
    modes = []
    if chart.kind in _KINDS:
        name = weapon_name(main.type, charts)
        gun = Weapon(
            key="main",
            name=name if main.count == 1 else f"{name} ×{main.count}",
            kind=_KINDS[chart.kind],
            tech_level=tech_level,
            rof=chart.rof_at(tech_level) * main.count,
            bands=bands_of(main.type, charts),
            rounds=main.rounds if chart.ammunition else None,
            rounds_per_shot=chart.burst,
            scrub_bands=bands_of("autocannon", charts) if chart.kind == "laser" else (),
            round_cost_tenths=chart.ammunition.tenth_credits if chart.ammunition else 0,
        )
        modes.append(gun)
    if chart.fires_missiles and tech_level >= MISSILE_TECH_LEVEL:
        rof = charts.missile_rof(main.type)
        is_house = rof != PRINTED.missile_rof("missile_launcher")
        key = "missile" if modes else "main"
        modes.append(missile(key, tech_level, rof * main.count, main.missiles, charts, is_house=is_house))
    return tuple(modes)


@lru_cache(maxsize=512)
def is_house_weapon(key: str, charts: Charts) -> bool:
    """Whether it is added, or shoots otherwise than in print. Its price and weight do not show in a fight."""
    path = charts.path_of(key)
    return any(charts.is_house(f"{path}.{figure}") for figure in _SHOOTING_FIGURES)


def weapon_name(key: str, charts: Charts) -> str:
    return house_name(charts.weapons[key].name, is_house_weapon(key, charts))


@lru_cache(maxsize=1024)
def bands_of(weapon: str, charts: Charts) -> tuple[Band, ...]:
    return _copied(charts.bands_of(weapon))


@lru_cache(maxsize=256)
def missile_bands(tech_level: int, charts: Charts) -> tuple[Band, ...]:
    return _copied(charts.missile_bands(tech_level))


def _copied(bands: Bands) -> tuple[Band, ...]:
    return tuple(Band(b.name, b.max_m, b.needs, b.penetration, b.auto_fire_dm) for b in bands)


def missile(
    key: str, tech_level: int, rof: int, rounds: int, charts: Charts, *, is_house: bool = False
) -> Weapon:
    """`is_house` is for a launcher whose rate of fire is not the print's."""
    name = house_name(
        f"TL{tech_level} tac missile", is_house or charts.is_house(f"missile_ranges.{tech_level}")
    )
    bands, cost = missile_bands(tech_level, charts), charts.missile.ammunition.tenth_credits
    return Weapon(key, name, "missile", tech_level, rof, bands, rounds, round_cost_tenths=cost)


def _fixed_missile(number: int, tech_level: int, charts: Charts) -> Weapon:
    fixed = missile(f"fixed-{number}", tech_level, 1, 1, charts)
    return replace(fixed, name=f"Fixed {fixed.name}", main=False, mount="fixed")


def _secondary(number: int, fitted: SecondaryWeapon, tech_level: int, charts: Charts) -> Weapon:
    chart = charts.secondary_weapons[fitted.type]
    return Weapon(
        key=f"secondary-{number}",
        name=weapon_name(fitted.type, charts),
        kind="automatic" if chart.ammunition else "energy",
        tech_level=tech_level,
        rof=1,
        bands=bands_of(fitted.type, charts),
        rounds=fitted.rounds if chart.ammunition else None,
        rounds_per_shot=chart.burst,
        main=False,
        mount="roof_internal" if fitted.internal and fitted.mount == "roof" else fitted.mount,
        round_cost_tenths=chart.ammunition.tenth_credits if chart.ammunition else 0,
    )


def shell_penetration(shell: ShellId, tech_level: int, charts: Charts) -> int | None:
    """None for the rounds that do nothing to armor. A CLGM penetrates as a missile of its TL."""
    if shell == "clgm":
        return missile_bands(max(tech_level, charts.shells[shell].tech_level), charts)[0].penetration
    return charts.shells[shell].penetration


def _shells(main: MainWeapon, tech_level: int, charts: Charts) -> tuple[Weapon, ...]:
    piece, carried = charts.pieces[main.type], main.shells.carried()
    if piece.family in ("mortar", "mrl"):
        return ()
    rocket = main.rocket and charts.can_be_rocket(main.type)

    def bands(shell: ShellId, under: Charts) -> tuple[Band, ...]:
        points = shell_penetration(shell, tech_level, under) or 0
        return tuple(replace(band, penetration=points) for band in bands_of("heavy_turret_gun", under))

    def name(shell: ShellId) -> str:
        # A changed throw is everybody's, and is marked where it is made.
        own, printed = ([(b.max_m, b.penetration) for b in bands(shell, each)] for each in (charts, PRINTED))
        is_house = is_house_weapon(main.type, charts) or own != printed
        return house_name(f"{piece.name} ({charts.shells[shell].name})", is_house)

    return tuple(
        Weapon(
            key=f"shell-{shell}",
            name=name(shell),
            kind="gun",
            tech_level=tech_level,
            rof=piece.rof_at(tech_level) * main.count,
            bands=bands(shell, charts),
            rounds=carried[shell],
            direct_fire_dm=charts.to_hit.rocket_howitzer if rocket else charts.to_hit.artillery,
            round_cost_tenths=10 * charts.shell_cost(main.type, shell, rocket),
        )
        for shell in DIRECT_FIRE_SHELLS
        if shell in carried and charts.can_fire(main.type, shell)
    )
