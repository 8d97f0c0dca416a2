"""Legal fighting vehicles of any TL: the designer's starters, varied in role, weapon and armor."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.ids import ConfigurationId
from afvdesign.rules.design import Design, MainWeapon
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.hull import fit_hull
from afvdesign.rules.design.starters import Role as Starter
from afvdesign.rules.fixes.refit import starter_under
from combat.engine.model.basics import Refused
from combat.rules.marks import rules_name

# Each list is in order of merit, so the last few that a TL has are the ones worth fitting.
# A copy of a weapon follows its original.
_HEAVY_WEAPONS: tuple[str, ...] = (
    *("medium_turret_gun", "heavy_turret_gun", "gun_missile_launcher", "hvap_smoothbore", "plasma_a"),
    *("laser_autocannon", "plasma_b", "mass_driver_gun", "plasma_c", "fusion_x", "fusion_y", "fusion_z"),
)
_LIGHT_WEAPONS: tuple[str, ...] = (
    *("light_turret_gun", "medium_turret_gun", "heavy_turret_gun", "chain_gun"),
    *("plasma_a", "plasma_b", "plasma_c", "fusion_x"),
)
_WEAPONS_TO_CHOOSE_FROM = 4
_ROUNDS: dict[str, int] = {"chain_gun": 16, "light_turret_gun": 80, "mass_driver_gun": 100}
_USUAL_ROUNDS, _MISSILES = 40, 12


class Role(NamedTuple):
    name: str
    starter: Starter
    weapons: tuple[str, ...]
    # Layers of armor more than the starter's.
    more_layers: range
    configuration: ConfigurationId = "turreted"


ROLES = (
    Role("battle tank", "tank", _HEAVY_WEAPONS, range(-2, 2)),
    Role("tank destroyer", "tank", _HEAVY_WEAPONS, range(-4, 0), "non_turreted"),
    Role("light tank", "apc", _HEAVY_WEAPONS, range(2)),
    Role("missile carrier", "apc", ("missile_launcher",), range(-1, 2)),
    Role("scout", "scout", _LIGHT_WEAPONS, range(2)),
)


def assorted(tech_level: int, dice: Random, each_role: int, charts: Charts) -> list[tuple[Role, Design]]:
    """Each role that the TL has, at its strongest, at its weakest, and in so many random forms.

    Raises Refused if house rules leave none.
    """
    found: list[tuple[Role, Design]] = []
    for role in ROLES:
        weapons = [
            key
            for usual in role.weapons
            for key, weapon in charts.guns.items()
            if charts.original_of(key) == usual and weapon.tech_level <= tech_level
        ]
        if not weapons:
            continue
        forms = [(weapons[-1], role.more_layers[-1]), (weapons[0], role.more_layers[0])]
        modern = weapons[-_WEAPONS_TO_CHOOSE_FROM:]
        forms += [(dice.choice(modern), dice.choice(role.more_layers)) for _ in range(each_role)]
        designs = (variant(role, tech_level, *form, charts) for form in dict.fromkeys(forms))
        found += [(role, design) for design in designs if design]
    if not found:
        raise Refused(
            f"Under {rules_name(charts)}, none of the usual fighting vehicles is legal at TL{tech_level}."
        )
    return found


@lru_cache(maxsize=4096)
def variant(role: Role, tech_level: int, weapon: str, more_layers: int, charts: Charts) -> Design | None:
    """With less armor if that is what it takes to be legal; None if that is not enough."""
    base, chart = starter_under(role.starter, tech_level, charts), charts.guns[weapon]
    main = MainWeapon(
        type=weapon,
        rounds=_ROUNDS.get(charts.original_of(weapon), _USUAL_ROUNDS) if chart.ammunition else 0,
        missiles=_MISSILES if chart.fires_missiles else 0,
    )
    armed = base.but(
        name=role.name.capitalize(),
        configuration=role.configuration,
        main_weapon=main,
        passengers=0,
        firing_ports=0,
    )
    for layers in range(max(base.armor.layers + more_layers, 1), 0, -1):
        design = fit_hull(armed.but(armor=base.armor.but(layers=layers)))
        if evaluate(design).legal:
            return design
    return None
