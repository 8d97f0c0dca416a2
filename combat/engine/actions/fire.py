"""An attack: what makes it legal, and its exchanges fought out shot by shot."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from combat.engine.actions import casualties, hits
from combat.engine.actions.artillery import meson
from combat.engine.actions.artillery.interception import stops_missile
from combat.engine.actions.hits import Hit
from combat.engine.actions.movement import fire_screen
from combat.engine.actions.play import Play
from combat.engine.commands import Fire, Target
from combat.engine.events.fire import AttackLapsed, ExchangeBegan, ScrubRolled, ShotFired, StripsFired
from combat.engine.events.sighting import ContactsGained, RangeSet
from combat.engine.model.basics import ENEMY, Refused
from combat.engine.model.prompts import Option
from combat.engine.model.words import listed
from combat.engine.queries import engagement, geometry
from combat.engine.queries.engagement import Attack
from combat.engine.queries.readiness import out_of_action
from combat.rules.artillery.infantry import SHOTS_IN_A_HIT
from combat.rules.dice import Throw
from combat.rules.fire import gunnery
from combat.rules.fire.damage import Strike
from combat.rules.fire.shots import Shooter, Volley, fight, scrubs_for_good
from combat.rules.profile import Weapon
from combat.rules.sighting import Flash
from hulldown.core.text import counted

_YES_OR_NO = (Option("yes", "Yes"), Option("no", "No"))


class Split(NamedTuple):
    """A defender's shots for each attacker that it has yet to answer, and how many those were at first."""

    shots: dict[str, int]
    targets: int


def carry_out(
    play: Play, order: Fire, aims: list[Target], weapon: Weapon, splits: Mapping[str, Split | None]
) -> None:
    """An attack that `declared` has allowed."""
    firer = order.firer
    if len(aims) > 1 and not all(
        engagement.first_fire(play.state, firer, aim.target, order)[0] for aim in aims
    ):
        for aim in aims[1:]:
            play.emit(AttackLapsed(firer, aim.target, "only a vehicle with first fire may split its shots."))
        aims = [replace(aims[0], shots=sum(aim.shots or 0 for aim in aims))]
    for aim in aims:
        if play.state.units[firer].active:
            _exchange(play, order, aim, weapon, len(aims), splits.get(aim.target))


def declared(play: Play, order: Fire) -> tuple[list[Target], Weapon]:
    """Check an order against what its giver may know. Returns each target, with its shots, and the weapon."""
    state, firer = play.state, play.own_unit(order.firer)
    aims = [Target(order.target, order.shots, order.range_m, order.aspect, order.firer_aspect), *order.more]
    if overrides_in(play, order):
        play.require_referee("overrule a range, an aspect or a modifier")
    if reason := engagement.cannot_attack(state, firer):
        raise Refused(f"{play.name(firer)} {reason}.")
    for aim in aims:
        _check_target(play, order, aim.target)
    if len({aim.target for aim in aims}) < len(aims):
        raise Refused("Each target is named once.")
    party, other = engagement.parties(state, firer, aims[0])
    weapon = engagement.attacking_weapon(state, party, other, order)
    most = gunnery.most_targets(party.profile, weapon)
    if len(aims) > most:
        limit = "the lesser of its rate of fire and its computer's mark, from TL8"
        raise Refused(f"{play.name(firer)} can engage only {counted(most, 'target')}: {limit}.")
    for aim in aims[1:]:
        engagement.attacking_weapon(
            state, *engagement.parties(state, firer, aim), replace(order, weapon=weapon.key)
        )
    return _share_shots(
        play, aims, engagement.shots_left(state, party, weapon, replying=False), weapon
    ), weapon


def _check_target(play: Play, order: Fire, target: str) -> None:
    state, setup = play.state, play.setup
    sighted = target in engagement.targets_of(state, order.firer)
    if not sighted and setup.hidden and play.by != "referee":
        raise Refused(f"{play.name(order.firer)} has not sighted that target.")
    if target not in setup.unit or setup.side_of[target] == setup.side_of[order.firer]:
        raise Refused("The target must be an enemy unit.")
    if not engagement.can_be_shot_at(state.units[target]):
        raise Refused(f"{play.name(target)} {out_of_action(state, target)}.")
    if not sighted and not order.force:
        raise Refused(f"{play.name(order.firer)} has not sighted {play.name(target)}.")


def _share_shots(play: Play, aims: list[Target], available: int, weapon: Weapon) -> list[Target]:
    """Targets with no number of their own share what is left evenly, the last taking any remainder."""
    unnumbered = [index for index, aim in enumerate(aims) if aim.shots is None]
    spare = available - sum(aim.shots or 0 for aim in aims)
    if spare < len(unnumbered) or any(aim.shots == 0 for aim in aims):
        raise Refused(f"{weapon.name} has {counted(available, 'shot')}, and each target needs at least one.")
    shares = iter(gunnery.shared_evenly(spare, len(unnumbered)))
    return [replace(aim, shots=next(shares)) if aim.shots is None else aim for aim in aims]


def overrides_in(play: Play, order: Fire) -> list[str]:
    """What the referee has overruled, in words. At the table, ranges and aspects are simply facts."""
    aims: tuple[Fire | Target, ...] = (order, *order.more)
    on_map = bool(play.setup.map)
    overruled = {
        "range": on_map and any(aim.range_m is not None for aim in aims),
        "aspect": on_map and any(aim.aspect or aim.firer_aspect for aim in aims),
        "modifiers": order.modifier or order.reply_modifier or order.adjustments,
        "first fire": order.first,
        "return fire": order.reply is not None or order.reply_weapon,
        "sighting and arcs": order.force,
    }
    return [what for what, given in overruled.items() if given]


def attacks(
    play: Play, order: Fire, aim: Target, weapon: Weapon, targets: int
) -> tuple[Attack, Attack | str]:
    """The attack, and the reply or the reason that there is none."""
    state = play.state
    firer, target = engagement.parties(state, order.firer, aim)
    weapon = firer.profile.weapon(weapon.key) or weapon
    shots = min(aim.shots or 0, gunnery.shots_available(weapon, firer.stance, weapon.rounds))
    lost = engagement.has_lost_sight(state, order.firer, aim.target)
    attack = Attack(firer, target, weapon, shots, False, targets, lost)
    answer, silence = engagement.reply_weapon(state, target, firer, order)
    if answer is None:
        return attack, silence
    return attack, Attack(
        target, firer, answer, engagement.shots_left(state, target, answer, replying=True), True
    )


def _exchange(
    play: Play, order: Fire, aim: Target, weapon: Weapon, targets: int, split: Split | None
) -> None:
    state, firer, target = play.state, order.firer, aim.target
    remember_range(play, firer, aim)
    attack, reply = attacks(play, order, aim, weapon, targets)
    if split and not isinstance(reply, str) and reply.weapon.main:
        shots = min(split.shots.pop(firer, 0), reply.shots)
        reply = reply._replace(shots=shots, targets=split.targets) if shots else "its shots are for others"
    if isinstance(reply, str):
        firer_first, sides = True, [attack]
        notes = [f"{play.name(target)} does not reply: {reply}."]
    else:
        firer_first, why = engagement.first_fire(state, firer, target, order)
        sides = [attack, reply] if firer_first else [reply, attack._replace(lost_sighting=False)]
        notes = [why, _ratio(play, *sides)]
    overruled = listed(what) + " overruled" if (what := overrides_in(play, order)) else ""
    play.emit(
        ExchangeBegan(
            firer,
            target,
            attack.party.line.range_m,
            attack.other.aspect,
            attack.party.aspect,
            engagement.mounting(weapon),
            firer_first,
            tuple(notes),
            f"{overruled} ({order.reason})" if overruled and order.reason else overruled,
        )
    )
    # Fire gives the firer away, and shows it where its target is.
    pairs = [(firer, target)] + [(target, firer)] * (
        state.units[target].active and not attack.party.line.blocker
    )
    if pairs := [pair for pair in pairs if not state.has_sighted(*pair)]:
        play.emit(ContactsGained(tuple(pairs), "fire"))

    guns = [_Gun(play, order, side) for side in sides]
    for gun, other in zip(guns, guns[::-1], strict=True):
        gun.answered_by = other.attack.weapon.key if other is not gun else ""
    fight(play.setup.options, *guns)


def _ratio(play: Play, first: Attack, second: Attack) -> str:
    impulses = "; ".join(f"{own}, {other}" for own, other in gunnery.impulses(first.shots, second.shots))
    return f"Shots by {play.name(first.party.unit)} and {play.name(second.party.unit)} in turn: {impulses}."


def remember_range(play: Play, firer: str, aim: Target) -> None:
    """At the table, a range given with an order is kept for the pair, and for platoons with none better."""
    state, setup = play.state, play.setup
    if setup.map or (aim.range_m, aim.aspect, aim.firer_aspect) == (None, None, None):
        return
    a, b = geometry.in_side_order(state, firer, aim.target)
    known = geometry.table_range(state, a, b)
    a_aspect, b_aspect = (aim.firer_aspect, aim.aspect)[:: 1 if a == firer else -1]
    metres = known.range_m if aim.range_m is None else aim.range_m
    given = replace(
        known, range_m=metres, a_aspect=a_aspect or known.a_aspect, b_aspect=b_aspect or known.b_aspect
    )
    inherited = aim.range_m is not None and state.ranges.own(a, b) is None
    if given != known or inherited or state.ranges.is_stale(known, a, b):
        play.emit(RangeSet(a, b, given, in_passing=True))
    platoons = setup.unit[a].platoon, setup.unit[b].platoon
    wider = state.ranges.of_platoons(*platoons)
    if aim.range_m is not None and (wider.given < 0 or state.ranges.is_stale(wider, *platoons)):
        play.emit(RangeSet(*platoons, replace(wider, range_m=metres), in_passing=True))


def flash_of(weapon: Weapon) -> Flash:
    bright = weapon.kind in ("energy", "laser", "meson") or (
        weapon.kind == "missile" and weapon.tech_level == 7
    )
    return "bright" if bright else "plain"


class _Gun(Shooter):
    """One side's shots in an exchange."""

    def __init__(self, play: Play, order: Fire, attack: Attack) -> None:
        super().__init__(attack.shots)
        self.play, self.order, self.attack = play, order, attack
        self.unit, self.target = attack.party.unit, attack.other.unit
        self.purpose = f"{self.unit}/{self.target}/{engagement.mounting(attack.weapon)}"
        if attack.replying:
            self.purpose += f"/reply{len(play.state.units[self.target].attacked_with)}"
        self.answered_by = ""
        self.target_was_active = play.state.units[self.target].active
        self.volley: Volley | None = None

    def aim(self, impulse: int) -> Volley | None:
        own = self.play.state.units[self.unit]
        if not own.active or self.attack.weapon.key in own.harm.weapons_lost or not self._still_wants_to():
            return None
        # The target defends itself only when a shot really comes.
        self.volley = self.volley or self._against_defenses()
        return self.volley

    def scrubs(self, throw: Throw) -> bool:
        play, purpose = self.play, f"{self.purpose}/{self.fired + 1}/scrub"
        title = (
            f"{play.name(self.unit)}'s autocannon tries to scrub {play.name(self.target)}'s ablative armor"
        )
        scrubbed, roll = play.throw("hit", purpose, title, throw, side=play.setup.side_of[self.unit])
        for_good = scrubbed and scrubs_for_good(play.setup.options)
        play.emit(
            ScrubRolled(self.unit, self.target, self.attack.weapon.key, throw, roll, scrubbed, for_good)
        )
        return scrubbed

    def shoot(self, throw: Throw, strike: Strike) -> None:
        play, attack, weapon = self.play, self.attack, self.attack.weapon
        purpose = f"{self.purpose}/{self.fired}"
        hit, roll, futile = None, None, ""
        if weapon.kind == "missile" and stops_missile(
            play, self.unit, self.target, weapon.tech_level, purpose
        ):
            futile = "it is shot down"
        elif hits.is_futile(play, self.target, strike) and not play.setup.secret_sheets:
            futile = strike.note or f"penetration {strike.penetration} cannot harm armor {strike.armor}"
        else:
            shot = f"shot {self.fired} of {attack.shots}"
            title = f"{play.name(self.unit)} fires at {play.name(self.target)}, {shot}"
            side = play.setup.side_of[self.unit]
            hit, roll = play.throw("hit", f"{purpose}/hit", title, throw, side=side)
        rounds = 0 if weapon.rounds is None or weapon.kind == "laser" else weapon.rounds_per_shot
        flash = flash_of(weapon)
        play.emit(
            ShotFired(
                self.unit,
                self.target,
                weapon.key,
                self.fired,
                throw,
                roll,
                hit,
                rounds,
                flash,
                weapon.main,
                futile,
            )
        )
        if hit:
            aspect, level = attack.other.aspect, weapon.tech_level
            blow = hits.Hit(
                self.target, aspect, strike, purpose, self.unit, weapon.kind, level, self.answered_by
            )
            hits.resolve_hit(play, blow)
            _after_hit(play, blow, weapon)

    def _still_wants_to(self) -> bool:
        play, status = self.play, self.play.state.units[self.target].status
        if status != "knocked_out" or not self.target_was_active:
            return status in ("active", "knocked_out")
        wish: str = play.state.units[self.unit].orders.fire_on_at_disabled
        if wish == "ask":
            title = f"{play.name(self.target)} is knocked out. Does {play.name(self.unit)} fire on?"
            wish = play.choose(
                f"{self.purpose}/fire-on", title, _YES_OR_NO[::-1], side=play.setup.side_of[self.unit]
            )
        return wish == "yes"

    def _against_defenses(self) -> Volley:
        play, attack = self.play, self.attack
        self._spray()
        strips = self._strips()
        if strips:
            play.emit(StripsFired(self.target, strips))
        aerosol = geometry.aerosol_on(play.state, attack.party.line, self.target)
        return engagement.volley(play.state, attack, self.order, strips=strips, aerosol=aerosol)

    def _spray(self) -> None:
        play, attack = self.play, self.attack
        wish = engagement.spray_wish(play.state, attack)
        if wish == "ask":
            title = f"{play.name(self.unit)} is using a laser. Does {play.name(self.target)} fire aerosol?"
            wish = play.choose(
                f"{self.purpose}/aerosol", title, _YES_OR_NO, side=play.setup.side_of[self.target]
            )
        if wish == "yes":
            fire_screen(play, self.target)

    def _strips(self) -> int:
        play = self.play
        at_hand = engagement.strips_at_hand(play.state, self.attack.other, self.attack.weapon)
        wish = play.state.units[self.target].orders.mine_strips
        if wish != "ask":
            return min(wish, at_hand)
        options = [Option(str(count), counted(count, "strip")) for count in range(1, min(at_hand, 12) + 1)]
        title = f"How many mine strips does {play.name(self.target)} fire?"
        side = play.setup.side_of[self.target]
        return int(play.choose(f"{self.purpose}/strips", title, [*options, Option("0", "None")], side=side))


def _after_hit(play: Play, hit: Hit, weapon: Weapon) -> None:
    own, side = play.state.units[hit.unit], ENEMY[play.setup.side_of[hit.unit]]
    if weapon.kind == "meson":
        meson.annihilate(play, side, weapon.tech_level, play.name(hit.unit), own.position)
    elif play.setup.sheet_of[hit.unit].kind == "infantry" and own.active:
        cause = "a hit" if play.setup.secret_sheets else f"a hit ({weapon.name})"
        casualties.come_under_fire(play, hit.unit, cause, SHOTS_IN_A_HIT, hit.purpose)
