"""Who is looking at a battle. A seat's pages get a `Sitting`, which holds only what that role may know."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, wraps
from itertools import islice
from typing import Any, NamedTuple, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from msgspec.structs import replace

from combat.battles.storage import history, lock, positions, store
from combat.battles.storage.access import LOCKED, started_battle
from combat.battles.storage.history import Passage
from combat.battles.storage.lock import seats_of
from combat.engine.commands import Command, Note, Undo
from combat.engine.dice import SeededDice
from combat.engine.log import correct
from combat.engine.model.basics import ENEMY, ROLES, SIDES, Refused, Role
from combat.engine.player.view import View
from combat.models.battles import Battle, Seat
from hulldown.core.access import ask_to_sign_in, by_link
from hulldown.core.questions import Statement, columns_of, object_in
from hulldown.core.trouble import trouble

__all__ = [
    "LogPage",
    "Sitting",
    "dead_link",
    "referee_sitting",
    "seated",
    "seats_of",
    "sitting_at",
    "version_at",
    "versions_at",
    "why_closed",
]

_SEATS = Seat.objects.filter(battle__binned=False)
_VERSIONS = _SEATS.filter(open=True).values("token", "role", *(f"battle__version_{role}" for role in ROLES))


class LogPage(NamedTuple):
    # Newest first.
    passages: list[Passage]
    more: bool


@dataclass(frozen=True)
class Sitting:
    """A seat, taken."""

    seat: Seat
    battle: Battle
    role: Role

    @property
    def view(self) -> View:
        return positions.position_of(self.battle).view(self.role)

    @property
    def version(self) -> int:
        return self.battle.version_for(self.role)

    @property
    def title(self) -> str:
        return title_of(self.role, self.view)

    @property
    def map_json(self) -> str:
        return positions.position_of(self.battle).state.setup.map

    @property
    def plays_the_referee(self) -> bool:
        side = lock.side_played(self.battle)
        return side is not None and self.role == ENEMY[side]

    @property
    def against_computer(self) -> bool:
        return self.role in SIDES and bool(self.battle.computer_at(ENEMY[self.role]))

    @property
    def asked_to_unlock(self) -> bool:
        return self.battle.unlock_asked and self.plays_the_referee

    @property
    def remaining(self) -> correct.Remaining | None:
        if self.role != "referee" or self.view.why_not(Undo()):
            return None
        state, dice = positions.position_of(self.battle).state, SeededDice(self.battle.seed)
        return correct.remaining(state, dice, positions.history_of(self.battle))

    def play(self, command: Command, *, version: int, key: str = "") -> store.Played:
        """Raises Stale or Refused, with nothing changed. A repeat with the same key changes nothing."""
        if isinstance(command, Note):
            command = replace(command, sealed=self.plays_the_referee and not command.public)
        elif self.battle.computer_at(self.role):
            raise Refused("The computer is playing this side. Take it back first.")
        was_over = self.battle.stage == Battle.Stage.OVER
        played = store.play(self.battle, command, by=self.role, version=version, key=key)
        if was_over or self.battle.stage == Battle.Stage.OVER:
            lock.follow_the_end(self.battle)
        return played

    def log(self, skip: int = 0, count: int = 25) -> LogPage:
        everything = history.passages(self.battle, self.role, page=min(skip + 2 * count, 2000))
        found = list(islice(everything, skip, skip + count + 1))
        if self.role == "referee" and self.view.outcome and self.view.why_not(Undo()):
            found = [Passage(each.lines) for each in found]
        return LogPage(found[:count], len(found) > count)

    def since(self, version: int) -> positions.News | None:
        return positions.news_since(self.battle, self.role, version)


def title_of(role: Role, view: View) -> str:
    if role == "referee" or role == "spectator":
        return "Referee" if role == "referee" else "Spectators"
    return view.side_names[role]


def dead_link(request: HttpRequest) -> HttpResponse:
    return trouble(request, 404, "This link is no longer open", "Ask the referee for a new one.")


def _locked_out(request: HttpRequest, status: int = 403) -> HttpResponse:
    return trouble(request, status, "The referee's view is locked", LOCKED)


def why_closed(request: HttpRequest, token: str) -> HttpResponse:
    """The 404 that stops an open page's polling. A referee's link closes only with the lock."""
    is_referees = _SEATS.filter(token=token, role="referee").exists()
    return _locked_out(request, 404) if is_referees else dead_link(request)


def version_at(token: str) -> int | None:
    """For the poll, in one query. None for a link that is not open."""
    return _by_token(_one_version().rows_for(token)).get(token)


def versions_at(tokens: Collection[str]) -> dict[str, int]:
    """Those of the links that are open, in one query."""
    return _by_token(_VERSIONS.filter(token__in=tokens))


@cache
def _one_version() -> Statement:
    return Statement(_VERSIONS.filter(token="?"), blank="?")


def _by_token(seats: Iterable[Mapping[str, Any]]) -> dict[str, int]:
    return {seat["token"]: seat[f"battle__version_{seat['role']}"] for seat in seats}


def sitting_at(token: str) -> Sitting | None:
    """For those who bring nothing but the token."""
    seat = _seat_at(token)
    if seat is None or not seat.open or _holder_of(seat):
        return None
    return Sitting(seat, seat.battle, cast(Role, seat.role))


def _seat_at(token: str) -> Seat | None:
    """With its battle, in one query."""
    for row in _one_seat().rows_for(token):
        seat = object_in(row, Seat)
        seat.battle = object_in(row, Battle, "battle__")
        return seat
    return None


@cache
def _one_seat() -> Statement:
    columns = (*columns_of(Seat), *columns_of(Battle, "battle__"))
    return Statement(_SEATS.filter(token="?").values(*columns), blank="?")


def _holder_of(seat: Seat) -> int | None:
    """In a challenge a member's seat needs their account, so a link that gets out gives nothing away."""
    return seat.battle.player_id_at(seat.role) if seat.battle.from_challenge else None


def referee_sitting(request: HttpRequest, pk: int) -> Sitting:
    battle = started_battle(request, pk)
    return Sitting(seats_of(battle)["referee"], battle, "referee")


def seated(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """For a view of `(request, sitting)`, reached by a seat's token. The referee's needs an account too."""

    @by_link
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, token: str, **kwargs: Any) -> HttpResponseBase:
        seat = _seat_at(token)
        if seat and seat.role == "referee":
            if not request.user.is_authenticated:
                return ask_to_sign_in(request)
            if request.user.pk != seat.battle.referee_id:
                return trouble(
                    request, 404, "You are not this battle's referee", "It may have been handed over."
                )
            if (seat.battle.referee_plays or not seat.open) and lock.is_locked(seat.battle):
                if request.headers.get("HX-Request") or request.method == "POST":
                    return _locked_out(request)
                return redirect("maps:links", seat.battle_id)
        elif seat is None or not seat.open:
            return dead_link(request)
        elif (holder := _holder_of(seat)) and request.user.pk != holder:
            if not request.user.is_authenticated:
                return ask_to_sign_in(request)
            return trouble(request, 404, "This seat is not yours", "It belongs to another member.")
        return view(request, Sitting(seat, seat.battle, cast(Role, seat.role)), **kwargs)

    return guarded
