"""Who has a part in a battle, and whether they all agree that the club may see it."""

from typing import Any, NamedTuple

from django.db import transaction
from django.dispatch import receiver

from combat.battles.storage.signals import outcome_changed
from combat.engine.model.basics import ENEMY, SIDES, Refused, Side
from combat.engine.model.setup import Setup
from combat.models.battles import Battle, Party, Seat
from combat.models.rosters import LedgerEntry
from hulldown.core.models import Member

KEPT_PRIVATE = "This battle began before battles had players, so it stays with its referee and its links."


class Voice(NamedTuple):
    """Somebody whose agreement it takes. A guest is known only by their side."""

    member: Member | None
    side: Side | None
    agrees: bool


def side_of(battle: Battle, member_id: int | None) -> Side | None:
    return next((side for side in SIDES if member_id and battle.player_id_at(side) == member_id), None)


def voices(battle: Battle) -> list[Voice]:
    """The players, the owners of its units, and the referee who set it up."""
    parties = {party.member_id: party for party in Party.objects.filter(battle=battle)}
    ids = [battle.player_a_id, battle.player_b_id, None if battle.from_challenge else battle.referee_id]
    ids += [pk for pk, party in parties.items() if party.sent_units or party.named_for]
    members = Member.objects.filter(pk__in=[pk for pk in ids if pk])
    found = [
        Voice(each, side_of(battle, each.pk), each.pk in parties and parties[each.pk].agrees)
        for each in members
    ]
    taken = dict(Seat.objects.filter(battle=battle).exclude(taken_by="").values_list("role", "guest_agrees"))
    return found + [
        Voice(None, side, taken[side]) for side in SIDES if side in taken and not battle.player_id_at(side)
    ]


def hold(battle: Battle) -> None:
    """Until the transaction ends. `battle` is brought up to date."""
    battle.refresh_from_db(from_queryset=Battle.objects.select_for_update())


@transaction.atomic
def settle(battle: Battle) -> None:
    """After any change in who has a say, or in what they say."""
    hold(battle)
    everybody = voices(battle)
    players = [pk for side in SIDES if (pk := battle.player_id_at(side))]
    ranking = Party.objects.filter(battle=battle, member__in=players, ranks=True)
    battle.ranked = ranking.count() == len(SIDES)
    battle.all_agree = bool(everybody) and all(each.agrees for each in everybody) and not battle.kept_private
    battle.save(update_fields=["ranked", "all_agree"])


def record(battle: Battle, member_id: int, **fields: object) -> None:
    Party.objects.update_or_create(battle=battle, member_id=member_id, defaults=fields)


def note_the_start(battle: Battle, setup: Setup) -> None:
    """Only the battle that a unit was sent to is its owner's, and no copy of it."""
    if battle.kept_private:
        battle.kept_private = False
        battle.save(update_fields=["kept_private"])
    if sorties := {unit.reference.partition("/")[0] for unit in setup.units if unit.reference}:
        sent = LedgerEntry.objects.filter(battle=battle, sortie__in=sorties)
        for owner in set(sent.values_list("roster__owner", flat=True)):
            record(battle, owner, sent_units=True)


@transaction.atomic
def seat(battle: Battle, side: Side, member_id: int | None) -> None:
    """Put a member in a seat, or empty it. What its last holder agreed to does not pass to the next."""
    hold(battle)
    if battle.kept_private:
        return
    if member_id and battle.player_id_at(ENEMY[side]) == member_id:
        raise Refused("You play the other side already.")
    if (before := battle.player_id_at(side)) and before != member_id:
        Party.objects.filter(battle=battle, member_id=before).update(ranks=False)
    Party.objects.filter(battle=battle, named_for=side).update(named_for="")
    Seat.objects.filter(battle=battle, role=side).update(guest_agrees=False)
    Battle.objects.filter(pk=battle.pk).update(**{f"player_{side}": member_id})
    settle(battle)


@receiver(outcome_changed)
def _rank_only_the_result_agreed_to(battle: Battle, **_: Any) -> None:
    """Outside a challenge, the referee could otherwise change a result after it was put on the ladder."""
    if not battle.from_challenge and Party.objects.filter(battle=battle, ranks=True).update(ranks=False):
        settle(battle)
