"""Simple players to measure the computer against. Each is made afresh for a battle, from its seed."""

from collections.abc import Callable
from random import Random

from combat.balance.playout import Player, computer
from combat.computer.levels import LEVELS
from combat.computer.player import advise_with
from combat.engine.actions.play import HANDLERS
from combat.engine.commands import Command, Concede, EndPhase
from combat.engine.player.view import View
from combat.engine.selfplay.players import next_order

_HEADLONG = LEVELS["regular"]._replace(caution=0, fieldcraft=0, foresight=0, haste=10)


def _random(seed: str) -> Player:
    """Self-play's own, except that it never concedes."""
    rng = Random(seed)

    def orders(view: View) -> list[Command]:
        assert view.role == "a" or view.role == "b"
        while type(order := next_order(rng, view, view.role)) not in HANDLERS or isinstance(order, Concede):
            pass
        return [order]

    return orders


def _sitter(view: View) -> list[Command]:
    """It stays where the app sets it up, and tracks and fires as the regular does."""
    if view.phase.activity in ("deployment", "move"):
        return [EndPhase()]
    return [advice.order for advice in advise_with(view, LEVELS["regular"])]


def _driver(view: View) -> list[Command]:
    """It takes the quickest way to the objectives, and tracks and fires as the regular does."""
    return [advice.order for advice in advise_with(view, _HEADLONG)]


RIVALS: dict[str, Callable[[str], Player]] = {
    "random": _random,
    "sitter": lambda seed: _sitter,
    "driver": lambda seed: _driver,
    "recruit": lambda seed: computer("recruit", seed),
    "regular": lambda seed: computer("regular", seed),
}
