"""What a volley is worth, and how many rounds it deserves."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from afvdesign.rules.charts.ids import ShellId
from combat.computer.advice import Advice
from combat.computer.artillery.beaten import Beaten, as_array
from combat.computer.artillery.harm import harm
from combat.computer.maneuver.reckoning import still_there
from combat.computer.situation import Situation, place
from combat.engine.player.batteries import BatteryView
from combat.engine.player.cards import UnitView
from combat.rules.artillery import guns
from combat.rules.terrain.obstacles import Floats

# Against 1 for an armored vehicle.
_PRIZES = {"vehicle": 1.0, "towed_gun": 0.8, "infantry": 0.6, "soft_skinned": 0.4}
# What a round is worth keeping for a better target, if there are too few to fire one in every turn.
_GUIDED_ROUND, _PLAIN_ROUND = 0.1, 0.012
_TURNS_WITH_NO_LIMIT = 12
# What is left to gain from an enemy that another mission is aimed at.
_ALREADY_TAKEN = 0.35


class Option(NamedTuple):
    """Something that a battery could do in this phase."""

    worth: float
    advice: Advice


class Stake(NamedTuple):
    """What there is to gain from one enemy, and the share of it that each round takes."""

    prize: float
    each_round: float


class Weigher:
    """For one battery, in one artillery phase."""

    def __init__(self, situation: Situation, battery: BatteryView) -> None:
        self.situation, self.battery, view = situation, battery, situation.view
        self.friends = as_array(map(place, situation.own))
        self.turns_left = _TURNS_WITH_NO_LIMIT if view.turn_limit is None else view.turn_limit - view.turn
        self.shells = [
            shell
            for shell, left in battery.shells.items()
            if left
            and shell != "smoke"
            and not guns.why_not_shell(battery.gun, battery.tech_level, shell, situation.view.charts)
        ]
        self._harm: dict[tuple[str, ShellId], float] = {}

    @cached_property
    def taken(self) -> Counter[str | None]:
        """The units and batteries that its side's other missions are aimed at."""
        others = (each for each in self.situation.view.batteries if each.id != self.battery.id)
        missions = (each.mission.mission for each in others if each.mission)
        return Counter(each.target or each.enemy_battery for each in missions)

    @cached_property
    def enemies(self) -> list[UnitView]:
        """Only a veteran fires on a last known position."""
        return self.situation.enemies if self.situation.judgement.knows_tricks else self.situation.in_sight

    @cached_property
    def _places(self) -> Floats:
        return as_array(map(place, self.enemies))

    def share_left(self, target: str) -> float:
        return _ALREADY_TAKEN ** self.taken[target] if self.situation.judgement.weighs_odds else 1

    def harm_to(self, enemy: UnitView, shell: ShellId) -> float:
        if (enemy.id, shell) not in self._harm:
            self._harm[enemy.id, shell] = harm(self.situation, enemy, shell, self.battery.tech_level)
        return self._harm[enemy.id, shell]

    def prize(self, enemy: UnitView) -> float:
        return _PRIZES[enemy.kind] * self.share_left(enemy.id)

    def stays(self, enemy: UnitView, moves: int, *, wide: bool = False) -> float:
        """The chance that it is still under the rounds after so many moves. A recruit assumes it."""
        own = enemy.state
        if not self.situation.judgement.weighs_odds or own.harm.immobilized:
            return 1
        if own.travel.speed_kph:
            each = 0.6 if wide else 0.12
        else:
            each = 0.85 if wide or enemy.kind in ("infantry", "towed_gun") else 0.65
        return still_there(enemy) * each**moves

    def stakes(self, beaten: Beaten, moves: int, followed: str | None = None) -> list[Stake]:
        """`followed` is an enemy that the rounds go after if it moves."""
        wide = beaten.shell == "anti_tank_bomblet"
        found = [
            Stake(
                self.prize(enemy) * self.stays(enemy, moves, wide=wide or enemy.id == followed),
                share * self.harm_to(enemy, beaten.shell),
            )
            for enemy, share in zip(self.enemies, beaten.shares_on(self._places).tolist(), strict=True)
            if share
        ]
        return [stake for stake in found if stake.each_round][: guns.BOMBLET_TARGETS if wide else None]

    def volley(self, shell: ShellId, stakes: list[Stake]) -> tuple[float, int]:
        """The best that these stakes are worth once the rounds are paid for, and the rounds for each gun."""
        battery, left, most = self.battery, self.battery.shells[shell], self.battery.gun.rof

        def gain(rounds: int) -> float:
            return sum(prize * (1 - (1 - each) ** rounds) for prize, each in stakes)

        if not self.situation.judgement.weighs_odds:
            return gain(min(most * battery.guns_ready, left)), most
        scarcity = min(max(self.turns_left, 0.1) * battery.guns_ready / left, 1)
        price = scarcity * (_GUIDED_ROUND if shell in guns.GUIDED else _PLAIN_ROUND)
        sizes = {
            each: min(each * battery.guns_ready, left) for each in (1, 2, 3, 5, 10, 20, most) if each <= most
        }
        worth, fewer = max((gain(rounds) - price * rounds, -each) for each, rounds in sizes.items())
        return worth, -fewer
