"""The lock of a referee who plays one side. Each change is one transaction, with its line in the log."""

from collections.abc import Callable

from django.utils import timezone

from combat.battles.storage import parties, store, summons
from combat.engine.commands import Answer, ChangeLock, LockChange
from combat.engine.model.basics import ENEMY, ROLES, Refused, Side
from combat.models.battles import Battle, Seat, new_secret
from hulldown.core.models import new_token

Plan = tuple[LockChange, Callable[[], object]]


def seats_of(battle: Battle) -> dict[str, Seat]:
    seats = {seat.role: seat for seat in Seat.objects.filter(battle_id=battle.pk)}
    if len(seats) == len(ROLES):
        return seats
    Seat.objects.bulk_create([Seat(battle=battle, role=role) for role in ROLES], ignore_conflicts=True)
    return seats_of(battle)


def side_played(battle: Battle) -> Side | None:
    return "a" if battle.referee_plays == "a" else "b" if battle.referee_plays == "b" else None


def is_locked(battle: Battle) -> bool:
    follow_the_end(battle)
    return battle.on_map and _closed(battle)


def follow_the_end(battle: Battle) -> None:
    """The lock is open for as long as the battle is over. The referee still plays, so only the opponent's
    consent takes the end back, and the lock then closes again.
    """
    seat = battle.seats.filter(role="referee")

    def plan() -> Plan | None:
        if battle.stage != Battle.Stage.OVER:
            resumed = side_played(battle) and not _closed(battle)
            return ("locked", lambda: seat.update(open=False)) if resumed else None
        if not opponent_is_seated(battle):
            return _opening(battle, "opened")
        return ("ended", lambda: seat.update(open=True)) if _closed(battle) else None

    if battle.on_map and battle.referee_id and not battle.from_challenge:
        change(battle, plan)


def lock(battle: Battle, side: Side) -> None:
    """The referee takes a side. The other side's link, which they have seen, gives way to an invitation."""

    deploying = store.position_of(battle).state.phase.activity == "deployment"

    def close() -> None:
        seats_of(battle)
        battle.seats.filter(role="referee").update(open=False)
        own = battle.seats.filter(role=side).exclude(open=True, taken_by="")
        own.update(open=True, token=new_token(), invitation=None, taken_by="")
        _invite(battle, ENEMY[side])
        parties.seat(battle, side, battle.referee_id)
        # A file downloaded earlier would foretell the dice. Once they have been used, corrections need them.
        fresh = {"seed": new_secret()} if deploying else {}
        _set(battle, referee_plays=side, unlock_asked=False, **fresh)

    def plan() -> Plan | None:
        if battle.stage != Battle.Stage.PLAYING:
            raise Refused("The battle is over.")
        if side_played(battle) == ENEMY[side]:
            raise Refused("You are playing the other side already.")
        return None if side_played(battle) else ("locked", close)

    change(battle, plan, side)
    # Nobody would be left to answer a question that is for the referee alone.
    while (asked := store.position_of(battle).state.pending) and asked.prompt.side is None:
        store.try_to_play(battle, Answer(), "referee")


def play_alone(battle: Battle, side: Side, level: str) -> None:
    """For a battle that has just begun. Only the player's own link is open."""

    def close() -> None:
        seats_of(battle)
        battle.seats.exclude(role=side).update(open=False)
        _set(battle, referee_plays=side, solo=True)
        parties.seat(battle, side, battle.referee_id)
        seat_computer(battle, ENEMY[side], level)

    change(battle, lambda: ("solo", close), side, level)


def seat_computer(battle: Battle, side: Side, level: str) -> None:
    """As the effect of a change. With no level, the computer leaves the seat."""
    _set(battle, **{f"computer_{side}": level}, computer_due=timezone.now() if level else None)


def invite_again(battle: Battle) -> None:
    def plan() -> Plan:
        side = side_played(battle)
        if side is None or battle.solo or invitation_was_taken(battle):
            raise Refused("Your opponent has their seat, and only the open lock lets you replace it.")
        return "invited", lambda: _invite(battle, ENEMY[side])

    change(battle, plan)


def accept(seat: Seat, browser: str, member_id: int | None = None) -> None:
    """Give an invited seat to the first browser that asks for it. `seat` is brought up to date."""
    invitation, battle = seat.invitation, seat.battle

    def take() -> None:
        Seat.objects.filter(pk=seat.pk).update(taken_by=browser, open=True)
        player = None if member_id == battle.referee_id else member_id
        parties.seat(battle, "a" if seat.role == "a" else "b", player)

    def plan() -> Plan | None:
        seat.refresh_from_db(fields=["invitation", "taken_by"])
        if seat.invitation != invitation or seat.taken_by:
            return None
        return "taken", take

    change(battle, plan)
    seat.refresh_from_db()


def opponent_is_seated(battle: Battle) -> bool:
    return _plays_the_computer(battle) or invitation_was_taken(battle)


def _plays_the_computer(battle: Battle) -> bool:
    side = side_played(battle)
    return side is not None and bool(battle.computer_at(ENEMY[side]))


def invitation_was_taken(battle: Battle) -> bool:
    side = side_played(battle)
    return side is not None and battle.seats.filter(role=ENEMY[side]).exclude(taken_by="").exists()


def ask_to_open(battle: Battle) -> None:
    """With nobody in the other seat, it opens at once. The computer gives away nothing before the end."""

    def plan() -> Plan | None:
        if _plays_the_computer(battle) and battle.stage != Battle.Stage.OVER:
            raise Refused("The computer keeps its side's secrets until the battle ends. You may concede.")
        if _plays_the_computer(battle) and not invitation_was_taken(battle):
            return _opening(battle, "agreed")
        if not opponent_is_seated(battle):
            return _opening(battle, "opened")
        return None if battle.unlock_asked else ("asked", lambda: _set(battle, unlock_asked=True))

    change(battle, plan)


def answer(battle: Battle, verdict: LockChange) -> None:
    """End a request to open the lock, as "agreed", "refused" or "withdrawn"."""

    def plan() -> Plan | None:
        if not battle.unlock_asked:
            return None
        if verdict == "agreed":
            return _opening(battle, verdict)
        return verdict, lambda: _set(battle, unlock_asked=False)

    change(battle, plan)


def _closed(battle: Battle) -> bool:
    """The first release closed the referee's seat without naming a side."""
    return Seat.objects.filter(battle_id=battle.pk, role="referee", open=False).exists()


def _opening(battle: Battle, how: LockChange) -> Plan | None:
    def open_up() -> None:
        if how == "opened" and battle.stage != Battle.Stage.OVER and (side := side_played(battle)):
            parties.seat(battle, side, None)
        battle.seats.filter(role="referee").update(open=True)
        battle.seats.filter(taken_by="").exclude(invitation=None).update(invitation=None, open=True)
        _set(battle, referee_plays="", unlock_asked=False)

    # An imported battle's log can say that the referee plays, although its seats are new.
    plays = _closed(battle) or store.position_of(battle).state.referee_plays
    return (how, open_up) if plays else None


def _invite(battle: Battle, side: Side) -> None:
    battle.seats.filter(role=side).update(open=False, token=new_token(), invitation=new_token(), taken_by="")
    parties.seat(battle, side, None)


def _set(battle: Battle, **fields: object) -> None:
    Battle.objects.filter(pk=battle.pk).update(**fields)


def change(
    battle: Battle, plan: Callable[[], Plan | None], side: Side | None = None, level: str = ""
) -> None:
    """The plan is made again whenever another change gets in first. None is for nothing to do."""
    while planned := plan():
        what, effect = planned
        note = ChangeLock(what, side or side_played(battle), level)
        if store.try_to_play(battle, note, "referee", alongside=effect):
            battle.refresh_from_db()
            summons.send(battle)
            return
