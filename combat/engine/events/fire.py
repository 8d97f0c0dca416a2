"""Exchanges of fire, shot by shot, and the harm that they do."""

from typing import ClassVar

from msgspec.structs import replace

from combat.engine.commands import Fire
from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.sheets import MINE_STRIPS, Harm, Status, plus_spent
from combat.engine.model.state import HALTED, LastKnown, State
from combat.engine.model.words import because, listed, rolled_against, working
from combat.rules.dice import Throw
from combat.rules.fire.damage import EFFECT_LABELS, Effect, Strike
from combat.rules.profile import Aspect
from combat.rules.sighting import Flash
from hulldown.core.text import counted

_FATES = {
    "knocked_out": "is knocked out",
    "destroyed": "is destroyed",
    "withdrawn": "leaves the field",
    "surrendered": "surrenders",
}


class ExchangeBegan(Event, frozen=True, tag="exchange_began"):
    firer: str
    target: str
    range_m: int
    aspect: Aspect
    firer_aspect: Aspect
    # "main", or a secondary weapon's key: each may begin one attack in a phase.
    mounting: str
    firer_first: bool
    # Why that one fires first, the order of shots, and why the target cannot reply if it cannot.
    notes: tuple[str, ...] = ()
    overrides: str = ""
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        used = state.units[self.firer].attacked_with
        if self.mounting not in used:
            state.change(self.firer, attacked_with=(*used, self.mounting))
        # A target that is out of action, or fired on by the referee's leave, may not see the firer.
        if state.setup.hidden and state.units[self.target].active and not self.overrides:
            pair = {unit: LastKnown(state.turn, state.as_seen(unit)) for unit in (self.firer, self.target)}
            state.exchanged = state.exchanged | pair

    def tell(self, voice: Voice) -> Telling:
        firer, target = voice.name(self.firer), voice.name(self.target)
        text = f"{firer} engages {target}'s {self.aspect} at {self.range_m:,} m"
        text += "." if self.firer_first else f", but {target} fires first."
        detail = self.notes if voice.knows_all else ()
        if self.overrides:
            return Telling(f"{text} Referee: {self.overrides}.", "override", detail)
        return Telling(text, detail=detail)


class AttackDeclared(Event, frozen=True, tag="attack_declared"):
    """It is resolved as the phase ends. Until then its weapon counts as used."""

    attack: Fire
    mounting: str

    def apply(self, state: State) -> None:
        firer = self.attack.firer
        state.declared += (self.attack,)
        state.change(firer, attacked_with=(*state.units[firer].attacked_with, self.mounting))

    def tell(self, voice: Voice) -> str | None:
        attack = self.attack
        if not voice.owns(attack.firer):
            return None
        weapon = voice.setup.sheet_of[attack.firer].weapon_names[attack.weapon or "main"]
        targets = voice.names([attack.target, *(aim.target for aim in attack.more)])
        return f"{voice.name(attack.firer)} declares an attack on {targets} ({weapon})."


class DeclarationsClosed(Event, frozen=True, tag="declarations_closed"):
    def apply(self, state: State) -> None:
        for attack in state.declared:
            state.change(attack.firer, attacked_with=())
        state.declared = ()


class ReplySplit(Event, frozen=True, tag="reply_split"):
    """A defender with first fire shares its shots among its attackers."""

    unit: str
    shots: dict[str, int]

    def tell(self, voice: Voice) -> str | None:
        if not voice.owns(self.unit):
            return None
        shares = listed(f"{shots} at {voice.name(target)}" for target, shots in self.shots.items())
        return f"{voice.name(self.unit)} has first fire, and splits its shots: {shares}."


class AttackLapsed(Event, frozen=True, tag="attack_lapsed"):
    firer: str
    target: str
    reason: str

    def tell(self, voice: Voice) -> str | None:
        if not voice.owns(self.firer):
            return None
        return f"{voice.name(self.firer)}'s attack on {voice.name(self.target)} lapses: {self.reason}"


class StripsFired(Event, frozen=True, tag="strips_fired"):
    unit: str
    strips: int

    def apply(self, state: State) -> None:
        state.spend(self.unit, MINE_STRIPS, self.strips)

    def tell(self, voice: Voice) -> str | None:
        strips = counted(self.strips, "mine strip")
        return f"{voice.name(self.unit)} fires {strips}." if voice.sees(self.unit) else None


class ScrubRolled(Event, frozen=True, tag="scrub_rolled"):
    """A laser's coaxial autocannon tries to scrub off a layer of ablative armor."""

    firer: str
    target: str
    weapon: str
    throw: Throw
    roll: int | None
    scrubbed: bool
    for_good: bool = False

    def apply(self, state: State) -> None:
        state.spend(self.firer, self.weapon, 1)
        if self.for_good:
            harm = state.units[self.target].harm
            state.change(self.target, harm=replace(harm, ablative_lost=harm.ablative_lost + 1))

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.reads_sheet(self.firer):
            return None
        result = "scrubs off a layer of ablative armor" if self.scrubbed else "misses"
        text = f"{voice.name(self.firer)}'s autocannon {result}: {rolled_against(self.throw, self.roll)}."
        return Telling(text, detail=_working(self.throw, voice, self.target))


def _working(throw: Throw, voice: Voice, target: str) -> tuple[str, ...]:
    if not voice.reads_sheet(target):
        # The reason for mine strips names the target's computer.
        plain = (
            type(modifier)(modifier.key, modifier.value, "Mine strips")
            if modifier.key == "mine_strips"
            else modifier
            for modifier in throw.modifiers
        )
        throw = Throw(throw.base, tuple(plain))
    return (f"{working(throw)}.",)


class ShotFired(Event, frozen=True, tag="shot_fired"):
    firer: str
    target: str
    weapon: str
    number: int
    throw: Throw
    roll: int | None
    # None when it was not rolled, because no hit could do any harm.
    hit: bool | None
    rounds: int = 0
    flash: Flash = "plain"
    main: bool = True
    futile: str = ""
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        was = state.units[self.firer]
        still_bright = was.flash == "bright" and was.fired_turn == state.turn
        state.change(
            self.firer,
            spent=plus_spent(was.spent, self.weapon, self.rounds),
            shots=plus_spent(was.shots, self.weapon, 1),
            flash="bright" if still_bright else self.flash,
            fired_turn=state.turn,
        )
        if self.main:
            state.change(self.target, attacked_turn=state.turn)

    def tell(self, voice: Voice) -> Telling:
        firer, target = voice.name(self.firer), voice.name(self.target)
        result = "hits" if self.hit else "misses" if self.hit is False else "does no harm"
        if not voice.reads_sheet(self.firer):
            return Telling(f"{firer} fires at {target} and {result}.")
        weapon = voice.setup.sheet_of[self.firer].profile.weapon(self.weapon)
        shot = f"{firer} fires at {target} ({weapon.name if weapon else self.weapon}, shot {self.number})"
        if self.hit is None:
            return Telling(f"{shot} to no effect: no roll, as {self.futile}.")
        detail = _working(self.throw, voice, self.target)
        return Telling(f"{shot} and {result}: {rolled_against(self.throw, self.roll)}.", detail=detail)


class Struck(Event, frozen=True, tag="struck"):
    """A hit's effect. `strike` is None when the referee gave the result outright."""

    unit: str
    aspect: Aspect
    effect: Effect
    strike: Strike | None = None
    roll: int | None = None
    by_referee: bool = False
    note: str = ""
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        if self.by_referee:
            state.change(self.unit, referee_hits=state.units[self.unit].referee_hits + 1)

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.reads_sheet(self.unit):
            return None
        result = "A killing hit" if self.effect == "destroyed" else EFFECT_LABELS[self.effect]
        text = f"{result} on {voice.name(self.unit)}'s {self.aspect}{because(self.note)}"
        strike = self.strike
        if strike and not strike.fixed and (voice.knows_all or voice.setup.open_sheets):
            rolled = (
                "no roll can change it"
                if self.roll is None
                else f"rolls {self.roll} for a total of {self.roll + strike.dm}"
            )
            text += f": penetration {strike.penetration} against armor {strike.armor}, {rolled}"
        if self.by_referee:
            return Telling(f"The referee scores a hit. {text}.", "override")
        return Telling(f"{text}.")


class Damaged(Event, frozen=True, tag="damaged"):
    """A row of a damage table, carried out. `harm` is all that the unit has now."""

    unit: str
    label: str
    consequences: str
    harm: Harm
    die: int | None = None
    store_lost: str = ""
    calls_for_check: bool = False

    def apply(self, state: State) -> None:
        state.change(self.unit, harm=self.harm)
        if self.store_lost:
            state.spend(self.unit, self.store_lost, 1)
        if self.calls_for_check:
            state.call_for_check(self.unit)

    def tell(self, voice: Voice) -> str | None:
        name, was = voice.name(self.unit), voice.state.units[self.unit].harm
        if voice.reads_sheet(self.unit):
            die = f" (rolls {self.die})" if self.die else ""
            return f"{self.label} on {name}{die}: {self.consequences}."
        if voice.sees(self.unit) and self.harm.turret_destroyed > was.turret_destroyed:
            return f"{name}'s turret is destroyed."
        if voice.sees(self.unit) and self.harm.immobilized > was.immobilized:
            return f"{name} is immobilized."
        return None


class LandingRolled(Event, frozen=True, tag="landing_rolled"):
    unit: str
    throw: Throw
    roll: int | None
    landed: bool

    def apply(self, state: State) -> None:
        state.change(self.unit, altitude="grounded", pop_up="none")

    def tell(self, voice: Voice) -> str | None:
        text = f"{voice.name(self.unit)} {'makes a controlled landing' if self.landed else 'crashes'}"
        if voice.reads_sheet(self.unit):
            return f"{text}: {rolled_against(self.throw, self.roll)}."
        return f"{text}." if voice.sees(self.unit) else None


class MenLost(Event, frozen=True, tag="men_lost"):
    """Casualties among infantry, which count towards its platoon's next morale check."""

    unit: str
    men: int
    calls_for_check: bool = False
    cause: str = ""

    def apply(self, state: State) -> None:
        harm, platoon = state.units[self.unit].harm, state.setup.unit[self.unit].platoon
        state.change(self.unit, harm=replace(harm, crew_killed=harm.crew_killed + self.men))
        was = state.formations[platoon]
        state.change_formation(
            platoon, men_lost=was.men_lost + self.men, must_check=was.must_check or self.calls_for_check
        )

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.reads_sheet(self.unit):
            return None
        men = counted(self.men, "man", "men")
        return Telling(f"{voice.name(self.unit)} loses {men}{because(self.cause)}.", "loss")


class UnitLost(Event, frozen=True, tag="unit_lost"):
    """A unit is out of the fight. Anybody still riding in it gets out, unless it has left the field."""

    unit: str
    status: Status
    harm: Harm
    by: str | None = None
    note: str = ""
    calls_for_check: bool = False
    binding: ClassVar[bool] = True

    def _is_seen_by_both_sides(self, state: State) -> bool:
        return state.phase.activity == "fire" and self.unit in state.exchanged and self.by in state.exchanged

    def apply(self, state: State) -> None:
        if self._is_seen_by_both_sides(state):
            seen = state.exchanged[self.unit]
            wreck = replace(seen, state=replace(seen.state, status=self.status, travel=HALTED))
            state.exchanged = state.exchanged | {self.unit: wreck}
        was = state.units[self.unit]
        state.change(
            self.unit, status=self.status, harm=self.harm, travel=HALTED, altitude="grounded", pop_up="none"
        )
        if self.status == "withdrawn":
            state.take_off_table(self.unit)
        else:
            state.lose_contacts(self.unit, state.sees.get(self.unit, ()))
        for rider, riding in list(state.units.items()):
            if riding.carrier == self.unit and riding.active and self.status != "withdrawn":
                state.change(rider, carrier=None, position=was.position, facing=was.facing)
        if self.calls_for_check:
            state.call_for_check(self.unit)

    def tell(self, voice: Voice) -> Telling | None:
        watched = voice.role == "spectator" and self._is_seen_by_both_sides(voice.state)
        if not (watched or voice.sees(self.unit)):
            return None
        note = f"; {self.note}" if self.note and voice.reads_sheet(self.unit) else ""
        return Telling(f"{voice.name(self.unit)} {_FATES[self.status]}{note}.", "loss")
