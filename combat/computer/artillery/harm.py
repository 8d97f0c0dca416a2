"""What rounds are likely to do to a unit that is under them."""

from functools import lru_cache
from statistics import fmean

from afvdesign.rules.charts.ids import ShellId
from afvdesign.rules.charts.options import RulesOptions
from combat.computer.situation import Situation
from combat.engine.player.cards import UnitView
from combat.rules.armory import shell_penetration
from combat.rules.artillery import guns, infantry
from combat.rules.dice import TWO_DICE
from combat.rules.fire import damage
from combat.rules.profile import Profile

# Against 1 for a knock-out: heavy damage that leaves it fighting, and light damage.
_DAMAGE_SHORT_OF_IT: dict[damage.Effect, float] = {"heavy": 0.4, "light": 0.1}
_USUAL_SQUAD = 6
_BATTLE_DRESS_TECH_LEVEL = 12


def harm(situation: Situation, unit: UnitView, shell: ShellId, tech_level: int) -> float:
    """The share of the unit that one round takes out of the fight, on average."""
    sheet, own = unit.sheet, unit.state
    if shell == "smoke" or own.altitude == "high":
        return 0
    guess = unit.kind == "infantry" and tech_level >= _BATTLE_DRESS_TECH_LEVEL
    in_armor = sheet.battle_armor if sheet else guess
    if shell == "white_phosphorus":
        return float((unit.kind != "vehicle" or bool(sheet and sheet.open_topped)) and not in_armor)
    if unit.kind == "infantry":
        men = sheet.crew - own.harm.crew_killed if sheet else _USUAL_SQUAD
        lost = _men_lost(own.cover or own.defilade != "none", in_armor) * (shell not in guns.GUIDED)
        return min(lost / max(men, 1), 1)
    if unit.kind != "vehicle":
        return 1
    return harm_to_armor(situation, situation.profiles_of(unit), shell, tech_level)


def harm_to_armor(
    situation: Situation, profiles: tuple[Profile, ...], shell: ShellId, tech_level: int
) -> float:
    """For a closed vehicle that is equally likely to be each of these."""
    penetration, options = shell_penetration(shell, tech_level, situation.view.charts), situation.view.options
    if penetration is None:
        return 0
    armors = (each.armor.at("top" if shell in guns.GUIDED else "side") for each in profiles)
    return fmean([_through(damage.Strike(penetration, armor), options) for armor in armors])


@lru_cache(maxsize=512)
def _through(strike: damage.Strike, options: RulesOptions) -> float:
    def worth(effect: damage.Effect, die: int) -> float:
        row = damage.damage_of(effect, die, options)
        return 1 if damage.disables(effect, row, options) else _DAMAGE_SHORT_OF_IT.get(effect, 0) * bool(row)

    dice, faces = damage.effect_dice(options), damage.damage_faces(options)
    each = [fmean([worth(damage.effect_of(strike, total), die) for die in faces]) for total in dice]
    return fmean(each, list(dice.values()))


@lru_cache(maxsize=4)
def _men_lost(in_cover: bool, battle_armor: bool) -> float:
    throw = infantry.loss_throw(in_cover=in_cover, battle_armor=battle_armor, hull=None)
    lost = [infantry.men_lost(infantry.SHOTS_IN_A_HIT, throw, total) for total in TWO_DICE]
    return fmean(lost, list(TWO_DICE.values()))
