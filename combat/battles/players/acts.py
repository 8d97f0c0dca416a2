"""The changes that the Players page makes, by the name that each button posts. Each may raise Refused."""

from collections.abc import Callable

from django.db import transaction
from django.http import QueryDict

from afvdesign.library.access import row_number
from combat.battles.players.asker import Asker
from combat.battles.storage import parties, store
from combat.engine.commands import Note
from combat.engine.model.basics import ENEMY, SIDES, Refused, Role
from combat.models.battles import Battle, Party, Seat, new_secret
from hulldown.core.models import Member

_NOT_YOURS = "That is not for you to do, or no longer is."


@transaction.atomic
def perform(asker: Asker, posted: QueryDict) -> str:
    """Returns what was done, in words."""
    parties.hold(asker.battle)
    if asker.battle.kept_private:
        raise Refused(parties.KEPT_PRIVATE)
    if (act := _ACTS.get(posted.get("do", ""))) is None:
        raise Refused(_NOT_YOURS)
    news = act(asker, posted)
    parties.settle(asker.battle)
    return news


def _say(asker: Asker, *, agrees: bool) -> None:
    if (voice := asker.voice) is None or asker.named_for:
        raise Refused(_NOT_YOURS)
    if voice.member:
        parties.record(asker.battle, voice.member.pk, agrees=agrees)
    else:
        Seat.objects.filter(battle=asker.battle, role=voice.side).update(guest_agrees=agrees)


def _agree(asker: Asker, posted: QueryDict) -> str:
    _say(asker, agrees=True)
    awaited = [str(each.member or "the guest") for each in parties.voices(asker.battle) if not each.agrees]
    rest = f" It stays private until the others agree, so ask {', '.join(awaited)}." if awaited else ""
    return f"You agree that the club may see this battle.{rest}"


def _withdraw(asker: Asker, posted: QueryDict) -> str:
    _say(asker, agrees=False)
    return "The club cannot see this battle."


def _rank(asker: Asker, posted: QueryDict) -> str:
    if not (asker.may_rank and asker.member):
        raise Refused(_NOT_YOURS)
    parties.record(asker.battle, asker.member.pk, ranks=True)
    if asker.opponent_ranks:
        return "You both agree, so it counts on the ladder."
    return "It counts on the ladder once your opponent chooses that too, in their own report."


def _unrank(asker: Asker, posted: QueryDict) -> str:
    if asker.is_bound:
        raise Refused("You both agreed that this battle counts on the ladder, so it stays there.")
    if not (asker.may_rank and asker.member):
        raise Refused(_NOT_YOURS)
    parties.record(asker.battle, asker.member.pk, ranks=False)
    return "It does not count on the ladder."


def _claim(asker: Asker, posted: QueryDict) -> str:
    if not (asker.could_claim and asker.member and asker.unclaimed):
        raise Refused(_NOT_YOURS)
    parties.seat(asker.battle, asker.unclaimed, asker.member.pk)
    return "The seat is yours, and the battle is listed under Battles."


def _leave(asker: Asker, posted: QueryDict) -> str:
    if not (asker.may_leave and asker.plays):
        raise Refused(_NOT_YOURS)
    parties.seat(asker.battle, asker.plays, None)
    return "Your name is off this battle."


def _chosen(posted: QueryDict, field: str) -> Member | None:
    if not posted.get(field):
        return None
    member = Member.objects.filter(pk=row_number(posted[field]) or 0, is_active=True).first()
    if member is None:
        raise Refused("That member is no longer in the club.")
    return member


def _name_players(asker: Asker, posted: QueryDict) -> str:
    if not asker.may_name_players:
        raise Refused(_NOT_YOURS)
    battle = asker.battle
    named = {side: _chosen(posted, side) for side in SIDES if not battle.player_id_at(side)}
    Party.objects.filter(battle=battle).update(named_for="")
    for side, member in named.items():
        if member is None:
            continue
        if member == named.get(ENEMY[side]) or member.pk == battle.player_id_at(ENEMY[side]):
            raise Refused(f"{member} cannot play both sides.")
        if member == asker.member:
            parties.seat(battle, side, member.pk)
        else:
            parties.record(battle, member.pk, named_for=side)
    return "Saved. Anybody else whom you named is asked to confirm it, under Battles."


def _confirm(asker: Asker, posted: QueryDict) -> str:
    if not (asker.named_for and asker.member):
        raise Refused(_NOT_YOURS)
    parties.seat(asker.battle, asker.named_for, asker.member.pk)
    return "The battle is listed as yours."


def _deny(asker: Asker, posted: QueryDict) -> str:
    if not asker.named_for:
        raise Refused(_NOT_YOURS)
    Party.objects.filter(battle=asker.battle, member=asker.member).update(named_for="")
    return "Your name is off this battle."


def _name_referee(asker: Asker, posted: QueryDict) -> str:
    if not (asker.may_name_referee and asker.side):
        raise Refused(_NOT_YOURS)
    return name_referee(asker.battle, asker.side, _chosen(posted, "referee"))


def name_referee(battle: Battle, side: Role, member: Member | None) -> str:
    """The member referees once both sides have named them. The log says so."""
    if member and parties.side_of(battle, member.pk):
        raise Refused("A player cannot be the referee.")
    seats = Seat.objects.filter(battle=battle)
    seats.filter(role=side).update(names_referee=member)
    if member is None:
        return "You name no referee."
    if seats.filter(names_referee=member).count() < len(SIDES):
        _log(battle, side, f"I would have {member} as our referee. To agree, open More, then Players.")
        return f"{member} will referee once your opponent names them too."
    _log(battle, side, f"We have both named {member} as our referee, who sees everything from now on.")
    _set_referee(battle, member)
    return f"{member} is your referee."


def _stand_down(asker: Asker, posted: QueryDict) -> str:
    if not asker.may_stand_down:
        raise Refused(_NOT_YOURS)
    _log(asker.battle, "referee", "I stand down as referee.")
    _set_referee(asker.battle, None)
    return "You no longer referee that battle."


def _log(battle: Battle, by: Role, words: str) -> None:
    store.play(battle, Note(words, public=True), by=by, version=battle.version_for(by))


def _set_referee(battle: Battle, member: Member | None) -> None:
    Seat.objects.filter(battle=battle).update(names_referee=None)
    Seat.objects.filter(battle=battle, role="referee").update(open=member is not None)
    # The new stamp stops any command of the last referee's that is on its way.
    Battle.objects.filter(pk=battle.pk).update(referee=member, stamp=new_secret())
    battle.refresh_from_db()


_ACTS: dict[str, Callable[[Asker, QueryDict], str]] = {
    "agree": _agree,
    "withdraw": _withdraw,
    "rank": _rank,
    "unrank": _unrank,
    "claim": _claim,
    "leave": _leave,
    "name_players": _name_players,
    "confirm": _confirm,
    "deny": _deny,
    "name_referee": _name_referee,
    "stand_down": _stand_down,
}
