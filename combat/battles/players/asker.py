"""What somebody who has a part in a battle may do about its players."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse

from combat.battles.seats import Sitting
from combat.battles.storage import parties
from combat.engine.model.basics import ENEMY, SIDES, Side
from combat.models.battles import Battle, Party, Seat
from hulldown.core.models import Member


@dataclass(frozen=True)
class Asker:
    battle: Battle
    member: Member | None
    # The seat whose link they came by.
    seat: Seat | None = None

    @classmethod
    def of(cls, request: HttpRequest, battle: Battle, sitting: Sitting | None = None) -> "Asker":
        member = request.user if isinstance(request.user, Member) else None
        return cls(battle, member, sitting.seat if sitting and sitting.role in SIDES else None)

    @property
    def address(self) -> str:
        if self.seat:
            return reverse("maps:players", args=[self.seat.token])
        return reverse("battles:players", args=[self.battle.pk])

    @cached_property
    def party(self) -> Party | None:
        return Party.objects.filter(battle=self.battle, member=self.member).first() if self.member else None

    @cached_property
    def voices(self) -> list[parties.Voice]:
        return parties.voices(self.battle)

    @property
    def is_referee(self) -> bool:
        return self.member is not None and self.member.pk == self.battle.referee_id

    @property
    def plays(self) -> Side | None:
        return parties.side_of(self.battle, self.member.pk if self.member else None)

    @property
    def unclaimed(self) -> Side | None:
        """The side whose link they hold, if it is no member's."""
        held = (side for side in SIDES if self.seat and self.seat.role == side)
        return next((side for side in held if not self.battle.player_id_at(side)), None)

    @property
    def side(self) -> Side | None:
        return self.plays or self.unclaimed

    @property
    def named_for(self) -> Side | None:
        return next((side for side in SIDES if self.party and self.party.named_for == side), None)

    @property
    def voice(self) -> parties.Voice | None:
        """A link speaks for its guest, whoever is signed in."""
        guest = (each for each in self.voices if not each.member and each.side == self.unclaimed)
        own = (each for each in self.voices if self.member and each.member == self.member)
        return None if self.battle.kept_private else next(guest, None) or next(own, None)

    @property
    def has_a_part(self) -> bool:
        return self.is_referee or self.seat is not None or self.voice is not None

    @property
    def could_claim(self) -> bool:
        """Once signed in. A referee takes a side on the links page, which locks their own view."""
        closed = self.battle.kept_private or self.battle.solo or self.is_referee or self.plays
        return self.unclaimed is not None and not closed

    @property
    def is_bound(self) -> bool:
        """Otherwise a loser could wipe a loss from the ladder."""
        return self.battle.ranked and self.plays is not None

    @property
    def may_leave(self) -> bool:
        held = self.battle.from_challenge or self.battle.referee_plays == self.plays or self.battle.solo
        return self.plays is not None and not (held or self.is_bound)

    @property
    def may_rank(self) -> bool:
        """A challenge's players say so before it starts."""
        battle = self.battle
        both = battle.player_a_id and battle.player_b_id and self.plays
        return (
            bool(both) and battle.stage == Battle.Stage.OVER and not (battle.from_challenge or battle.ranked)
        )

    @property
    def opponent_ranks(self) -> bool:
        """Their own agreement would then be the last word."""
        theirs = self.battle.player_id_at(ENEMY[self.plays]) if self.plays else None
        return Party.objects.filter(battle=self.battle, member=theirs or 0, ranks=True).exists()

    @property
    def may_name_players(self) -> bool:
        return self.is_referee and not (self.battle.on_map or self.battle.kept_private)

    @property
    def may_name_referee(self) -> bool:
        battle = self.battle
        in_play = battle.from_challenge and battle.stage == Battle.Stage.PLAYING
        return in_play and self.side is not None and not battle.referee_id

    @property
    def may_stand_down(self) -> bool:
        return self.is_referee and self.battle.from_challenge

    @property
    def may_rematch(self) -> bool:
        battle = self.battle
        known = battle.from_challenge or (battle.on_map and battle.player_a_id and battle.player_b_id)
        return bool(known) and battle.stage == Battle.Stage.OVER and self.side is not None

    @property
    def rematch_address(self) -> str:
        if self.seat and not self.plays:
            return reverse("challenges:guests_rematch", args=[self.seat.token])
        return reverse("challenges:rematch", args=[self.battle.pk])
