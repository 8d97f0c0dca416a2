"""The figures of an exchange of fire before any dice: who may shoot, with what, and who is first."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from combat.engine.commands import Fire, Target
from combat.engine.model.basics import ENEMY, Phase, Refused, Side
from combat.engine.model.sheets import DISCHARGER, MINE_STRIPS, Harm, Sheet, Spent, spent_of
from combat.engine.model.state import State, UnitState
from combat.engine.queries import geometry
from combat.engine.queries.ratings import unit_rating
from combat.engine.queries.readiness import out_of_action
from combat.rules.artillery.guns import store_key
from combat.rules.dice import Modifier, Throw
from combat.rules.fire import damage, duel, gunnery
from combat.rules.fire.duel import Fighter
from combat.rules.fire.shots import Volley
from combat.rules.profile import Aerosol, Armor, Aspect, Profile, Stance, Weapon

_CLGM = store_key("clgm")


class Party(NamedTuple):
    """One of the two in an exchange, as it begins. `line` runs from it to the other."""

    unit: str
    profile: Profile
    aspect: Aspect
    stance: Stance
    line: geometry.Line
    # Whether its main weapon's arc holds the other.
    bears: bool


def fighting_profile(state: State, unit: str) -> Profile:
    """With only the weapons, rounds, sensors and armor that it has left."""
    own = state.units[unit]
    return worn_profile(state.setup.sheet_of[unit], own.harm, own.spent)


@lru_cache(maxsize=1024)
def worn_profile(sheet: Sheet, harm: Harm, spent: Spent) -> Profile:
    profile, armor = sheet.profile, sheet.profile.armor
    stripped = min(harm.ablative_lost, armor.ablative_layers)
    weapons = tuple(
        replace(weapon, rounds=weapon.rounds - used)
        if weapon.rounds is not None and (used := spent_of(spent, weapon.key))
        else weapon
        for weapon in profile.weapons
        if weapon.key not in harm.weapons_lost
    )
    if sheet.kind == "infantry":
        # A man fires one weapon at most.
        men = max(sheet.crew - harm.crew_killed, 0)
        weapons = tuple(replace(weapon, rof=min(weapon.rof, men), main=False) for weapon in weapons)
    return replace(
        profile,
        weapons=weapons,
        sensors=tuple(sensor for sensor in profile.sensors if sensor not in harm.sensors_lost),
        computer=0 if harm.computer_lost else profile.computer,
        armor=Armor(armor.normal[stripped:], armor.vs_laser[stripped:]) if stripped else armor,
    )


def parties(state: State, firer: str, aimed: Target) -> tuple[Party, Party]:
    target = aimed.target
    return (
        _party(state, firer, target, aimed.range_m, aimed.firer_aspect),
        _party(state, target, firer, aimed.range_m, aimed.aspect),
    )


def _party(state: State, unit: str, other: str, range_m: int | None, aspect: Aspect | None) -> Party:
    line = geometry.line(state, unit, other)
    if range_m is not None:
        line = line._replace(range_m=range_m)
    stance = replace(
        _stance(state.units[unit]),
        hull_down=geometry.hull_down_to(state, unit, other),
        moved_in_view_m=geometry.moved_in_view_m(state, unit, other),
    )
    bears = _bears(state, unit, line, aspect)
    aspect = aspect or geometry.aspect_towards(state, unit, other)
    return Party(unit, fighting_profile(state, unit), aspect, stance, line, bears)


def _stance(own: UnitState) -> Stance:
    """The part that is the same to every enemy."""
    return Stance(own.travel.speed_kph, own.altitude, own.pop_up, jamming=own.orders.jamming)


def _bears(state: State, unit: str, line: geometry.Line, aspect: Aspect | None = None) -> bool:
    sheet = state.setup.sheet_of[unit]
    fixed_gun = sheet.kind != "towed_gun" and not sheet.profile.turreted
    return aspect == "front" if aspect and fixed_gun else geometry.bears_on(state, unit, line.bearing)


def mounting(weapon: Weapon) -> str:
    return "main" if weapon.main else weapon.key


def cannot_attack(state: State, unit: str) -> str:
    """Why a unit cannot begin an exchange now, as words to follow its label."""
    phase = state.phase
    firing = state.setup.ambusher if phase is Phase.FREE_ROUND else phase.side
    if phase.activity != "fire" or firing != state.setup.side_of[unit]:
        return "can attack only in its own fire phase"
    if reason := out_of_action(state, unit):
        return reason
    if state.morale_of(unit) != "steady":
        return f"is {state.morale_of(unit)}, and only returns fire"
    if state.units[unit].concealed:
        return "is in full defilade"
    return "" if _is_armed(state, unit) else "has nothing left to fire in this phase"


def _needs_a_hatch(weapon: Weapon, unit: UnitState) -> bool:
    return unit.buttoned and weapon.mount == "roof"


def _is_armed(state: State, unit: str) -> bool:
    """Whether any weapon is whole, loaded, and yet to begin an attack in this phase."""
    own = state.units[unit]
    for weapon in state.setup.sheet_of[unit].profile.weapons:
        used = mounting(weapon) in own.attacked_with
        if used or weapon.key in own.harm.weapons_lost or _needs_a_hatch(weapon, own):
            continue
        if weapon.rounds is None or weapon.kind == "laser":
            return True
        if weapon.rounds - spent_of(own.spent, weapon.key) >= weapon.rounds_per_shot:
            return True
    return False


def targets_of(state: State, unit: str) -> frozenset[str]:
    """The enemies that it has sighted, or has only just lost sight of."""
    if state.conditions.everyone_sees:
        return state.seen_by(state.setup.side_of[unit])
    seen = state.sees.get(unit, frozenset())
    return seen | lost if (lost := state.lost.get(unit)) else seen


def shots_left(state: State, party: Party, weapon: Weapon, *, replying: bool) -> int:
    whole_rate = gunnery.shots_available(weapon, party.stance, None)
    if replying and state.setup.options.return_fire == "shared":
        whole_rate -= spent_of(state.units[party.unit].shots, weapon.key)
    return max(0, min(whole_rate, gunnery.shots_available(weapon, party.stance, weapon.rounds)))


def why_silent(state: State, party: Party, other: Party, weapon: Weapon, *, replying: bool) -> str:
    """Why this weapon cannot engage, or nothing if it can."""
    own = state.units[party.unit]
    reason = gunnery.why_cannot_fire(
        party.profile,
        weapon,
        party.stance,
        other.stance,
        party.line.range_m,
        rounds_left=weapon.rounds,
        target_ahead=party.bears,
    )
    if reason:
        return reason
    if weapon.key == _CLGM and state.setup.sheet_of[other.unit].kind == "infantry":
        return "a CLGM is useless against infantry"
    if _needs_a_hatch(weapon, own):
        return f"{weapon.name} is worked from an open hatch"
    if weapon.main and not party.bears:
        return "its turret does not bear"
    if not replying and mounting(weapon) in own.attacked_with:
        return f"{weapon.name} has fired already in this phase"
    modes = [mode.key for mode in party.profile.weapons if mode.main and spent_of(own.shots, mode.key)]
    if weapon.main and modes and weapon.key not in modes:
        return "its main weapon fires in one mode a phase"
    if not shots_left(state, party, weapon, replying=replying):
        return f"{weapon.name} has fired all its shots for this phase"
    return ""


def choose_weapon(
    state: State, party: Party, other: Party, key: str | None, *, replying: bool
) -> tuple[Weapon | None, str]:
    """The weapon named, or else the main one, or else a secondary; with none, the reason."""
    if key is not None:
        named = party.profile.weapon(key)
        reason = (
            why_silent(state, party, other, named, replying=replying) if named else "it has no such weapon"
        )
        return (None if reason else named), reason
    usual = gunnery.default_weapon(party.profile, party.line.range_m)
    first_reason, soft = "", state.setup.sheet_of[other.unit].kind != "vehicle"

    def preference(weapon: Weapon) -> tuple[bool, ...]:
        return soft and weapon.key == _CLGM, weapon is not usual, not weapon.main

    for weapon in sorted(party.profile.weapons, key=preference):
        reason = why_silent(state, party, other, weapon, replying=replying)
        if not reason and (weapon.main or not replying or _worth_firing(state, weapon, party, other)):
            return weapon, ""
        first_reason = first_reason or reason
    return None, first_reason or "it has no weapon that could do harm"


def _worth_firing(state: State, weapon: Weapon, party: Party, other: Party) -> bool:
    """Nobody answers a tank with a machinegun. A crew that cannot read the enemy's sheet goes by its kind."""
    if state.setup.sheet_of[other.unit].kind != "vehicle":
        return True
    if state.setup.secret_sheets:
        return weapon.kind != "automatic" or state.setup.sheet_of[party.unit].kind == "infantry"
    strike = damage.strike(weapon, party.line.range_m, other.profile, other.stance, other.aspect)
    return damage.certain_effect(strike, state.setup.options) != "no_effect"


def attacking_weapon(state: State, firer: Party, target: Party, order: Fire) -> Weapon:
    """The weapon for an attack. Raises Refused, using nothing that the firer cannot see."""
    names = state.setup.name_of
    if order.force:
        firer = firer._replace(bears=True)
    weapon, reason = choose_weapon(state, firer, target, order.weapon, replying=False)
    if weapon is None:
        raise Refused(f"{names[firer.unit]} cannot fire at {names[target.unit]}: {reason}.")
    if not order.force and weapon.kind != "meson":
        if firer.line.blocker:
            raise Refused(
                f"{names[firer.unit]}'s view of {names[target.unit]} is blocked by {firer.line.blocker}."
            )
        if state.units[target.unit].concealed:
            raise Refused(f"{names[target.unit]} is in full defilade.")
    return weapon


def can_be_shot_at(unit: UnitState) -> bool:
    return unit.on_table and unit.status not in ("destroyed", "surrendered")


class Gunsight:
    """Whom a side's units can attack, by `attacking_weapon`. It leaves out what only the throw needs."""

    def __init__(self, state: State, side: Side) -> None:
        self.state = state
        self._everyone = state.seen_by(side) if state.conditions.everyone_sees else None
        self._enemies = state.setup.forces[ENEMY[side]]
        self._parties: dict[str, Party] = {}

    def sighted(self, unit: str) -> frozenset[str]:
        if not self.state.units[unit].in_field:
            return frozenset()
        return targets_of(self.state, unit) if self._everyone is None else self._everyone

    def targets(self, firer: str) -> Iterator[str]:
        state, sighted = self.state, self.sighted(firer)
        if not sighted or cannot_attack(state, firer):
            return
        weapons, used = self._party(firer).profile.weapons, state.units[firer].attacked_with
        longest = max((weapon.max_range_m for weapon in weapons if mounting(weapon) not in used), default=0)
        near = (
            unit
            for unit in self._enemies
            if unit in sighted and geometry.range_m(state, firer, unit) <= longest
            if can_be_shot_at(state.units[unit])
        )
        for target, line in geometry.lines_in_turn(state, firer, near):
            if self._can_attack(firer, target, line):
                yield target

    def _can_attack(self, firer: str, target: str, line: geometry.Line) -> bool:
        party = self._party(firer)._replace(line=line, bears=_bears(self.state, firer, line))
        try:
            attacking_weapon(self.state, party, self._party(target), Fire(firer, target))
        except Refused:
            return False
        return True

    def _party(self, unit: str) -> Party:
        if unit not in self._parties:
            profile, stance = fighting_profile(self.state, unit), _stance(self.state.units[unit])
            self._parties[unit] = Party(unit, profile, "front", stance, geometry.Line(0, 0), True)
        return self._parties[unit]


def reply_weapon(state: State, target: Party, firer: Party, order: Fire) -> tuple[Weapon | None, str]:
    own = state.units[target.unit]
    if order.reply is False:
        return None, "the referee rules so"
    if not own.active:
        return None, "it is out of action"
    if order.reply:
        target = target._replace(bears=True)
    elif state.phase is Phase.FREE_ROUND:
        return None, "it is surprised"
    elif not own.orders.return_fire:
        return None, "its orders are to hold fire"
    elif own.concealed or (target.line.blocker and not order.force):
        return None, "it has no line of sight"
    return choose_weapon(state, target, firer, order.reply_weapon, replying=True)


def has_lost_sight(state: State, firer: str, target: str) -> bool:
    return target in state.lost.get(firer, ()) and not state.has_sighted(firer, target)


def first_fire(state: State, firer: str, target: str, order: Fire) -> tuple[bool, str]:
    """Whether the attacker fires first, and why."""
    names = state.setup.name_of
    if order.first:
        return order.first == "firer", "First fire is as the referee rules."
    if state.phase is Phase.FREE_ROUND or not state.has_sighted(target, firer):
        return True, f"{names[firer]} has first fire, as {names[target]} had not sighted it."
    own, other, bonus = (
        unit_rating(state, firer),
        unit_rating(state, target),
        not has_lost_sight(state, firer, target),
    )
    first = gunnery.first_fire(own, other, bonus=bonus)
    added = "+2 in its own phase" if bonus else "with no bonus, having lost sight of its target"
    ratings = f"{names[firer]}'s rating {own} {added}, against {other}"
    return first, f"{names[firer if first else target]} has first fire: {ratings}."


def strips_at_hand(state: State, defender: Party, weapon: Weapon) -> int:
    usable = state.units[defender.unit].active and gunnery.mine_strips_work(
        defender.profile, weapon, state.setup.charts
    )
    return (state.left(defender.unit, MINE_STRIPS) or 0) if usable else 0


class Attack(NamedTuple):
    """One party's fire at the other."""

    party: Party
    other: Party
    weapon: Weapon
    shots: int
    replying: bool = False
    targets: int = 1
    lost_sighting: bool = False


def spray_wish(state: State, attack: Attack) -> str:
    """Whether the target fires aerosol against this attack: "yes", "no" or "ask"."""
    defender, attacker = attack.other, attack.party.profile
    own, spray = state.units[defender.unit], defender.profile.aerosol
    effective = spray == "prismatic" or (spray == "monochromatic" and attacker.tech_level <= 9)
    hanging = geometry.aerosol_on(state, attack.party.line, defender.unit)
    needed = not defender.profile.painted and hanging not in (spray, "prismatic")
    if not (effective and needed and own.active and state.left(defender.unit, DISCHARGER)):
        return "no"
    laser = attack.weapon.kind == "laser"
    if own.orders.aerosol == "ask":
        lased = laser or any(sensor in attacker.sensors for sensor in gunnery.LASER_SENSORS)
        return "ask" if lased else "no"
    return "yes" if laser and own.orders.aerosol == "against_lasers" else "no"


def volley(state: State, attack: Attack, order: Fire, *, strips: int, aerosol: Aerosol) -> Volley:
    """The throws and strikes for an attack, against the defenses that its target has put up."""
    party, other, weapon = attack.party, attack.other, attack.weapon
    options, charts, range_m = state.setup.options, state.setup.charts, party.line.range_m
    # Mesons ignore the ground, so nothing is hull down to them.
    hull_down = other.stance.hull_down and weapon.kind != "meson"
    stance = replace(other.stance, mine_strips=strips, aerosol=aerosol, hull_down=hull_down)
    # Whether the gun bears was settled when it was chosen.
    aimed = duel.aim(
        Fighter(party.profile, "front", party.stance, weapon.key, attack.lost_sighting),
        Fighter(other.profile, other.aspect, stance),
        range_m,
        options,
        charts,
    )
    throw, scrub = aimed.throw, aimed.scrub if state.units[party.unit].orders.scrubbing else None
    if attack.targets > 1:
        figures = (party.profile, weapon, party.stance, other.profile, stance, range_m, options, charts)
        throw = gunnery.to_hit(*figures, targets=attack.targets) or throw
        scrub = scrub and gunnery.to_scrub(*figures, targets=attack.targets)
    return structs.replace(
        aimed,
        shots=attack.shots,
        throw=_overruled(throw, order, attack.replying),
        scrub=scrub and _overruled(scrub, order, attack.replying),
    )


def _overruled(throw: Throw, order: Fire, replying: bool) -> Throw:
    values = {change.key: change.value for change in order.adjustments if change.reply == replying}
    absent = values.keys() - {modifier.key for modifier in throw.modifiers}
    added = [Modifier(key, value, "Referee") for key, value in values.items() if value and key in absent]
    extra = order.reply_modifier if replying else order.modifier
    return throw.overruled(values).plus(*added).with_referees(extra, order.reason)
