"""What a pack is made from. Each reader's pages come from that reader's view, and from nothing else."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from django.http import HttpRequest

from combat.battles.seats import Sitting, seats_of
from combat.battles.storage import lock, positions
from combat.engine.battle import Battle
from combat.engine.dice import SeededDice
from combat.engine.model.basics import SIDES, Role
from combat.engine.model.setup import Setup
from combat.engine.player.view import View
from hulldown.core.links import shareable_url

EVERYBODY: tuple[Role, ...] = ("referee", "a", "b")


class Source(NamedTuple):
    view_of: Callable[[Role], View]
    # Those whose pages the asker may have.
    readers: tuple[Role, ...]
    # Only if the referee is among them.
    setup: Setup | None
    links: Mapping[Role, str]
    has_started: bool = False
    # The asker may yet take a side, and so is shown nothing until they say whose pack it is.
    sealed: bool = False


def from_setup(setup: Setup, readers: tuple[Role, ...] = EVERYBODY, *, sealed: bool = False) -> Source:
    """The battle as it would begin. Raises Refused for one that cannot."""
    battle = Battle(setup, SeededDice("pack"))
    return Source(battle.view, readers, setup if "referee" in readers else None, {}, sealed=sealed)


def from_seat(request: HttpRequest, sitting: Sitting) -> Source:
    battle, position = sitting.battle, positions.position_of(sitting.battle)
    paths: dict[Role, str] = {sitting.role: sitting.seat.get_absolute_url()}
    if sitting.role != "referee":
        readers: tuple[Role, ...] = (sitting.role,)
        setup = None
    else:
        readers, setup = EVERYBODY, position.state.setup
        seats, played = seats_of(battle), lock.side_played(battle)
        # The seat of a playing referee's opponent is theirs alone, even when the battle is over.
        others: tuple[Role, ...] = (played, "spectator") if played else (*SIDES, "spectator")
        others = () if battle.from_challenge else others
        paths |= {
            role: seats[role].get_absolute_url() for role in others if battle.on_map and seats[role].open
        }
    links = {role: shareable_url(request, path) for role, path in paths.items()}
    return Source(position.view, readers, setup, links, has_started=True)
