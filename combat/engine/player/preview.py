"""What an exchange of fire would bring, worked out from what the firer knows."""

from dataclasses import replace
from typing import Any, NamedTuple

from combat.engine.actions import fire
from combat.engine.actions.play import Play
from combat.engine.commands import Fire
from combat.engine.model.sheets import DISCHARGER
from combat.engine.model.state import State
from combat.engine.queries import engagement, geometry
from combat.engine.queries.engagement import Attack
from combat.rules.dice import Modifier, Throw
from combat.rules.fire import gunnery
from combat.rules.fire.shots import Volley
from combat.rules.movement import KPH_PER_MP, METRES_PER_MP
from combat.rules.odds import exact as odds
from combat.rules.odds.exact import Odds, ShotOdds
from combat.rules.profile import Aerosol, Aspect, Weapon

_BEST_COMPUTER = 9
_MOST_STRIPS = 99
_CANNOT_HIT = 13


class Needs(NamedTuple):
    """The number to hit lies between these, where 2 cannot miss and 13 cannot hit."""

    lowest: int
    highest: int
    text: str

    @property
    def exact(self) -> bool:
        return self.lowest == self.highest


class FirePreview(NamedTuple):
    """The exchange with an order's first target."""

    range_m: int
    aspect: Aspect
    firer_aspect: Aspect
    # "clear", "obscured by smoke" or "blocked by Crow Wood"
    sight: str
    weapon: Weapon
    shots: int
    # For the first shot. The throw holds only what is known, and `unknowns` names what else may count.
    needs: Needs
    throw: Throw
    unknowns: tuple[str, ...] = ()
    # The chance of each effect, if the target's sheet is open and the number is certain.
    shot_odds: ShotOdds | None = None
    # The rest needs both sides' secrets, so under hidden movement only the referee has it.
    firer_first: bool | None = None
    reply: Volley | None = None
    no_reply_reason: str = ""
    # Shots in each impulse, the first firer's first.
    impulses: tuple[tuple[int, int], ...] = ()
    # `first_wins` is the attacker's chance, whoever fires first.
    odds: Odds | None = None


def exchange(play: Play, order: Fire) -> FirePreview:
    state, options = play.state, play.setup.options
    aims, weapon = fire.declared(play, order)
    attack, reply = fire.attacks(play, order, aims[0], weapon, len(aims))
    line = attack.party.line
    cloud = "smoke" if line.smoke else "aerosol" if line.aerosol != "none" else ""
    sight = f"blocked by {line.blocker}" if line.blocker else f"obscured by {cloud}" if cloud else "clear"
    facts = (line.range_m, attack.other.aspect, attack.party.aspect, sight, weapon, attack.shots)
    armored = state.setup.sheet_of[order.target].kind == "vehicle"
    if play.by != "referee" and state.setup.hidden:
        volley, needs, unknowns = _against_secrets(state, attack, order)
        certain = armored and state.setup.open_sheets and not unknowns
        chances = odds.shot_odds(volley, options) if certain else None
        return FirePreview(*facts, needs, volley.throw_in(1), unknowns, chances)

    firer_first, answer = True, Volley()
    if not isinstance(reply, str):
        firer_first = engagement.first_fire(state, order.firer, order.target, order)[0]
        answer = _under_standing_orders(state, reply, order)
    if not all(engagement.first_fire(state, order.firer, aim.target, order)[0] for aim in aims):
        attack = attack._replace(targets=1)
    attack = attack._replace(lost_sighting=attack.lost_sighting and firer_first)
    volley = _under_standing_orders(state, attack, order)
    lowest, highest = (
        _number(each) for each in (volley, _under_standing_orders(state, attack, order, asked=True))
    )
    first, second = (volley, answer) if firer_first else (answer, volley)
    armored = armored and state.setup.sheet_of[order.firer].kind == "vehicle"
    result = odds.exchange_odds(first, second, options) if armored else None
    return FirePreview(
        *facts,
        Needs(lowest, highest, _in_words(lowest, highest)),
        volley.throw_in(1),
        () if lowest == highest else ("the defenses that it will be asked about",),
        odds.shot_odds(volley, options) if armored else None,
        firer_first,
        None if isinstance(reply, str) else answer,
        reply if isinstance(reply, str) else "",
        gunnery.impulses(first.shots, second.shots),
        result if firer_first or result is None else result.turned(),
    )


def _under_standing_orders(state: State, attack: Attack, order: Fire, *, asked: bool = False) -> Volley:
    """A defense that would be asked about is taken as declined, or if `asked` as used to the full."""
    target = attack.other
    wish, at_hand = (
        state.units[target.unit].orders.mine_strips,
        engagement.strips_at_hand(state, target, attack.weapon),
    )
    strips = (at_hand if asked else 0) if wish == "ask" else min(wish, at_hand)
    sprays = engagement.spray_wish(state, attack) in (("yes", "ask") if asked else ("yes",))
    aerosol = target.profile.aerosol if sprays else geometry.aerosol_on(state, attack.party.line, target.unit)
    return engagement.volley(state, attack, order, strips=strips, aerosol=aerosol)


def _against_secrets(state: State, attack: Attack, order: Fire) -> tuple[Volley, Needs, tuple[str, ...]]:
    """Each secret in turn is taken at its extreme. The modifiers add up, so the extremes do too."""
    target, closed = attack.other, state.setup.secret_sheets
    travel, profile = state.units[target.unit].travel, target.profile
    aerosol = geometry.aerosol_on(state, attack.party.line, target.unit)
    # The starting point has no defenses, first fire, and only the referee's word on the target's move.
    plain = attack._replace(other=target._replace(stance=replace(target.stance, jamming=False)))

    def volley(fired: Attack = plain, *, strips: int = 0, spray: Aerosol = aerosol, **changes: Any) -> Volley:
        """`changes` are to the target's profile or stance."""
        other = fired.other
        stance = {name: changes.pop(name) for name in ("jamming", "moved_in_view_m") if name in changes}
        other = other._replace(
            profile=replace(other.profile, **changes), stance=replace(other.stance, **stance)
        )
        return engagement.volley(state, fired._replace(other=other), order, strips=strips, aerosol=spray)

    # A speed is rounded from the metres moved.
    moved_m = round((travel.speed_kph + 1) * METRES_PER_MP / KPH_PER_MP) if travel.speed_kph else 0
    may_spray = closed or bool(state.left(target.unit, DISCHARGER) and profile.aerosol != "none")
    spray: Aerosol = "prismatic" if closed else profile.aerosol
    strips = _MOST_STRIPS if closed else engagement.strips_at_hand(state, target, attack.weapon)
    on_foot = state.setup.sheet_of[target.unit].on_foot
    known = volley()
    secrets = {
        "how far it moved in view": volley(moved_in_view_m=moved_m) if travel.in_view_m is None else known,
        "who has first fire": volley(plain._replace(targets=1, lost_sighting=False)),
        "reflective paint or aerosol": volley(spray=spray) if may_spray and aerosol != "prismatic" else known,
        "jamming": volley(jamming=True, jammer=profile.jammer or (closed and not on_foot)),
        "mine strips": known
        if on_foot
        else volley(strips=strips, computer=_BEST_COMPUTER if closed else profile.computer),
    }
    base = known.throw_in(1)
    shifts = {what: _unclamped(each.throw_in(1)) - _unclamped(base) for what, each in secrets.items()}

    def number(shift: int) -> int:
        return _clamped(base.plus(Modifier("secrets", -shift, "")))

    lowest = number(sum(shift for shift in shifts.values() if shift < 0))
    worse = sum(shift for shift in shifts.values() if shift > 0)
    usual, highest = number(worse - max(shifts["mine strips"], 0)), number(worse)
    text = _in_words(lowest, usual)
    if highest > usual:
        text += ", or worse if it fires mine strips"
    unknowns = tuple(what for what, each in secrets.items() if shifts[what] or each.strikes != known.strikes)
    return known, Needs(lowest, highest, text), unknowns


def _unclamped(throw: Throw) -> int:
    return throw.base - sum(modifier.value for modifier in throw.modifiers)


def _clamped(throw: Throw) -> int:
    return min(max(throw.needs, 2), _CANNOT_HIT)


def _number(volley: Volley) -> int:
    return _clamped(volley.throw_in(1))


def _in_words(lowest: int, highest: int) -> str:
    if lowest == highest:
        return "cannot miss" if lowest == 2 else "cannot hit" if lowest == _CANNOT_HIT else f"needs {lowest}+"
    if highest == _CANNOT_HIT:
        return f"needs {lowest}+ at best, and may be unable to hit"
    return f"needs {lowest}+ to {highest}+"
