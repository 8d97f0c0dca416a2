"""An abstract battle, round by round. It is wholly decided by its two sides and the dice rolled."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.units import round_half_up
from combat.rules import morale
from combat.rules.campaign.abstract import Force, fire_modifiers
from combat.rules.dice import ONE_DIE, Modifier

MAX_ROUNDS = 200

Posture = Literal["firing", "attacking", "surprised"]
# One die for each side. A side that does not fire has one all the same, which is ignored.
RoundDice = tuple[int, int]


def loss_percent(total: int, charts: Charts) -> int:
    return charts.losses.get(min(total, max(charts.losses)), 0)


@dataclass(frozen=True)
class Combatant:
    name: str
    force: Force
    posture: Posture = "firing"
    preservation_percent: int = morale.PRESERVATION_PERCENT
    referee_dm: int = 0

    @property
    def preservation_level(self) -> int:
        return morale.preservation_level(self.force.strength, self.preservation_percent)

    def lost(self, percent: int) -> int:
        return round_half_up(self.force.strength * min(percent, 100), 100)


@dataclass(frozen=True)
class Firing:
    """One side's fire at the other."""

    firer: Combatant
    target: Combatant
    charts: Charts

    @cached_property
    def modifiers(self) -> tuple[Modifier, ...]:
        firer = self.firer
        found = fire_modifiers(
            firer.force, self.target.force, self.charts, attacking=firer.posture == "attacking"
        )
        return (*found, Modifier("referee", firer.referee_dm, "Referee's DM")) if firer.referee_dm else found

    @cached_property
    def dm(self) -> int:
        return sum(modifier.value for modifier in self.modifiers)

    @property
    def percent_by_die(self) -> dict[int, int]:
        return {die: loss_percent(die + self.dm, self.charts) for die in ONE_DIE}

    @property
    def house_dice(self) -> set[int]:
        """The faces on which the loss is a house figure."""
        return {
            die for die, lost in self.percent_by_die.items() if lost != loss_percent(die + self.dm, PRINTED)
        }


class Volley(NamedTuple):
    """`die` is None for a surprised side. The last two are the target's losses in all rounds so far."""

    die: int | None
    total: int
    percent: int
    percent_so_far: int
    lost_so_far: int


@dataclass(frozen=True)
class Fight:
    firings: tuple[Firing, Firing]
    rounds: tuple[tuple[Volley, Volley], ...] = ()

    def losses_inflicted(self, side: int) -> int:
        return self.rounds[-1][side].lost_so_far if self.rounds else 0

    @property
    def beaten(self) -> list[Combatant]:
        """Those that have reached their preservation level."""
        return [
            firing.target
            for side, firing in enumerate(self.firings)
            if self.losses_inflicted(side) >= firing.target.preservation_level
        ]

    @property
    def stalemate(self) -> bool:
        harmless = not any(any(firing.percent_by_die.values()) for firing in self.firings)
        return not self.beaten and (harmless or len(self.rounds) >= MAX_ROUNDS)

    @property
    def over(self) -> bool:
        return bool(self.beaten) or self.stalemate

    def after(self, dice: RoundDice) -> "Fight":
        """Both sides fire at once."""
        return Fight(self.firings, (*self.rounds, (self._volley(0, dice[0]), self._volley(1, dice[1]))))

    def _volley(self, side: int, die: int) -> Volley:
        firing = self.firings[side]
        if firing.firer.posture == "surprised" and not self.rounds:
            return Volley(None, 0, 0, 0, 0)
        percent = loss_percent(die + firing.dm, firing.charts)
        so_far = min(percent + (self.rounds[-1][side].percent_so_far if self.rounds else 0), 100)
        return Volley(die, die + firing.dm, percent, so_far, firing.target.lost(so_far))


def fight(first: Combatant, second: Combatant, charts: Charts, dice: Iterable[RoundDice] = ()) -> Fight:
    """Dice left over when the battle ends are ignored."""
    battle = Fight((Firing(first, second, charts), Firing(second, first, charts)))
    for pair in dice:
        if battle.over:
            break
        battle = battle.after(pair)
    return battle
