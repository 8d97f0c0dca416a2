"""Fighting profiles, from a design or from a bare stat line."""

from collections import Counter
from dataclasses import replace
from functools import cache
from typing import Any

from afvdesign.rules import charts
from afvdesign.rules.charts import artillery, ranges, weapons
from afvdesign.rules.charts.ids import MainWeaponId, ShellId
from afvdesign.rules.design import Design, MainWeapon, SecondaryWeapon
from afvdesign.rules.design.armor import armor_values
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
# The shells that can be fired directly at armor. A CLGM penetrates as a missile of its TL.
SHELL_PENETRATION: dict[ShellId, int] = {"high_explosive": 4, "icm": 4, "flechette": 2}
DIRECT_FIRE_SHELLS: tuple[ShellId, ...] = ("clgm", *SHELL_PENETRATION)
ARTILLERY_DM, ROCKET_HOWITZER_DM = -3, -4
# A legal mount has four. Exact fractions grow with every shot, so an illegal design cannot have thousands.
MAX_MAIN_WEAPONS = 10


def why_too_big(design: Design) -> str | None:
    """The reason that odds are not worked out for this design, if there is one."""
    if design.main_weapon and design.main_weapon.count > MAX_MAIN_WEAPONS:
        return f"it has {design.main_weapon.count:,} main weapons, and a duel allows {MAX_MAIN_WEAPONS}"
    return None


def profile_of(design: Design) -> Profile:
    """The design as built, legal or not."""
    level, discharger = design.tech_level, design.discharger
    aerosol: Aerosol = discharger.type if discharger and discharger.type != "smoke" else "none"
    return Profile(
        name=design.name,
        tech_level=level,
        armor=armor_of(design),
        weapons=_told_apart(
            *(main_weapons(design.main_weapon, level) if design.main_weapon else ()),
            *(_secondary(n, fitted, level) for n, fitted in enumerate(design.secondary_weapons, start=1)),
            *(_fixed_missile(n + 1, level) for n in range(design.fixed_missiles if level > 6 else 0)),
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
    weapon: MainWeaponId | None = None,
    *,
    rounds: int = 0,
    missiles: int = 0,
    **figures: Any,
) -> Profile:
    """A vehicle with no design. One armor figure is its front; `figures` are other `Profile` fields."""
    if isinstance(armor, int):
        armor = Faces(*[armor * percent // 100 for percent in charts.ASPECT_PERCENT.values()])
    main = MainWeapon(type=weapon, rounds=rounds, missiles=missiles) if weapon else None
    return Profile(
        name, tech_level, Armor.plain(armor), main_weapons(main, tech_level) if main else (), **figures
    )


def armor_of(design: Design) -> Armor:
    if not design.armor.ablative_layers:
        return Armor.plain(Faces(*armor_values(design)))
    lost = range(design.armor.ablative_layers + 1)
    return Armor(
        tuple([Faces(*armor_values(design, ablative_layers_lost=n)) for n in lost]),
        tuple([Faces(*armor_values(design, against_laser=True, ablative_layers_lost=n)) for n in lost]),
    )


def main_weapons(main: MainWeapon, tech_level: int) -> tuple[Weapon, ...]:
    """Each way that a main weapon can fire at a vehicle, the preferred first."""
    chart = weapons.MAIN_WEAPONS[main.type]
    if chart.kind == "artillery":
        return _shells(main, tech_level)
    modes = []
    if chart.kind in _KINDS:
        bursts = {key: gun.burst for key, gun in weapons.SECONDARY_WEAPONS.items()}
        gun = Weapon(
            key="main",
            name=chart.name if main.count == 1 else f"{chart.name} ×{main.count}",
            kind=_KINDS[chart.kind],
            tech_level=tech_level,
            rof=chart.rof_at(tech_level) * main.count,
            bands=bands_of(main.type),
            rounds=main.rounds if chart.ammunition else None,
            rounds_per_shot=bursts.get(main.type, 1),
            scrub_bands=bands_of("autocannon") if chart.kind == "laser" else (),
            round_cost_tenths=chart.ammunition.tenth_credits if chart.ammunition else 0,
        )
        modes.append(gun)
    if chart.fires_missiles and tech_level >= weapons.MISSILE_TECH_LEVEL:
        key = "missile" if modes else "main"
        modes.append(_missile(key, tech_level, weapons.MISSILE_ROF * main.count, main.missiles))
    return tuple(modes)


@cache
def bands_of(weapon: str) -> tuple[Band, ...]:
    return _copied(ranges.DIRECT_FIRE[weapon])


@cache
def missile_bands(tech_level: int) -> tuple[Band, ...]:
    return _copied(ranges.missile_bands(tech_level))


def _copied(bands: ranges.Bands) -> tuple[Band, ...]:
    return tuple(Band(b.name, b.max_m, b.needs, b.penetration, b.auto_fire_dm) for b in bands)


def _missile(key: str, tech_level: int, rof: int, rounds: int) -> Weapon:
    name, cost = f"TL{tech_level} tac missile", weapons.MISSILE.tenth_credits
    return Weapon(
        key, name, "missile", tech_level, rof, missile_bands(tech_level), rounds, round_cost_tenths=cost
    )


def _fixed_missile(number: int, tech_level: int) -> Weapon:
    missile = _missile(f"fixed-{number}", tech_level, 1, 1)
    return replace(missile, name=f"Fixed {missile.name}", main=False, mount="fixed")


def _secondary(number: int, fitted: SecondaryWeapon, tech_level: int) -> Weapon:
    chart = weapons.SECONDARY_WEAPONS[fitted.type]
    return Weapon(
        key=f"secondary-{number}",
        name=chart.name,
        kind="automatic" if chart.ammunition else "energy",
        tech_level=tech_level,
        rof=1,
        bands=bands_of(fitted.type),
        rounds=fitted.rounds if chart.ammunition else None,
        rounds_per_shot=chart.burst or 1,
        main=False,
        mount="roof_internal" if fitted.internal and fitted.mount == "roof" else fitted.mount,
        round_cost_tenths=chart.ammunition.tenth_credits if chart.ammunition else 0,
    )


def _shells(main: MainWeapon, tech_level: int) -> tuple[Weapon, ...]:
    piece, carried = artillery.PIECES[main.type], main.shells.carried()
    if piece.family in ("mortar", "mrl"):
        return ()
    rocket = main.rocket and artillery.can_be_rocket(main.type)
    guided = missile_bands(max(tech_level, artillery.SHELLS["clgm"].tech_level))[0].penetration
    return tuple(
        Weapon(
            key=f"shell-{shell}",
            name=f"{piece.name} ({artillery.SHELLS[shell].name})",
            kind="gun",
            tech_level=tech_level,
            rof=piece.rof * main.count,
            bands=tuple(
                replace(band, penetration=SHELL_PENETRATION.get(shell, guided))
                for band in bands_of("heavy_turret_gun")
            ),
            rounds=carried[shell],
            direct_fire_dm=ROCKET_HOWITZER_DM if rocket else ARTILLERY_DM,
            round_cost_tenths=10 * artillery.shell_cost(main.type, shell, rocket),
        )
        for shell in DIRECT_FIRE_SHELLS
        if shell in carried and artillery.can_fire(main.type, shell)
    )
