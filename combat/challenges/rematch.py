"""The same battle again, with the sides swapped. One player's tap offers it, and the other's accepts."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from combat.battles.players.asker import Asker
from combat.battles.seats import Sitting, seated
from combat.battles.storage import drafts, parties
from combat.challenges import answering, ground, starting
from combat.engine.log import codec
from combat.engine.model.basics import ENEMY, Refused, Side
from combat.models.battles import Battle
from combat.models.challenges import Challenge, Pick
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change
from hulldown.core.trouble import trouble


@members_only
@require_POST
@change
def for_member(request: HttpRequest, pk: int) -> HttpResponse:
    battle = Battle.objects.played_by(member_of(request)).filter(pk=pk).first()
    if battle is None:
        raise Http404("You did not play in such a battle.")
    return _rematch(request, Asker.of(request, battle))


@seated
@require_POST
@change
def for_guest(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    asker = Asker(sitting.battle, None, sitting.seat)
    if not (sitting.battle.from_challenge and asker.unclaimed):
        raise Http404("Only a challenge's guest asks for a rematch by their link.")
    return _rematch(request, asker)


def _rematch(request: HttpRequest, asker: Asker) -> HttpResponse:
    battle = asker.battle
    parties.hold(battle)
    try:
        if not (asker.may_rematch and asker.side):
            raise Refused("A rematch comes once a battle between two players on a map is over.")
        mark = battle.seats.filter(role=asker.side).values_list("taken_by", flat=True).first() or ""
        player = answering.Player(asker.member, "" if asker.member else mark, ranks=battle.ranked)
        return redirect(_offer_or_accept(battle, ENEMY[asker.side], player, mark))
    except Refused as refusal:
        return trouble(request, 422, "There is no rematch", str(refusal))


def _offer_or_accept(battle: Battle, side: Side, player: answering.Player, mark: str) -> Pick:
    made = battle.rematches.all()
    challenge = (made.live() | made.filter(state=Challenge.State.STARTED)).first()
    if challenge is None:
        return _offer(battle, side, player)
    if challenge.state == Challenge.State.OPEN and side != challenge.side:
        return answering.accept(challenge, player)
    pick: Pick = challenge.picks.get(side=side)
    holder = challenge.member_at(side)
    if holder != player.member if holder else not (mark and pick.guest == mark):
        raise Refused("Somebody else has your place in it.")
    return pick


def _offer(battle: Battle, side: Side, player: answering.Player) -> Pick:
    """Each player starts from the force that they brought last time."""
    before = Challenge.objects.filter(battle=battle, own_forces=True).first()
    picks = list(before.picks.all()) if before else []
    setup = codec.load_setup(before.setup) if before else ground.unrefereed(drafts.setup_of(battle))
    opponent = battle.player_a if side == "a" else battle.player_b
    if opponent and not opponent.is_active:
        raise Refused(f"{opponent} is no longer in the club.")
    own = answering.issue(
        player,
        side,
        setup,
        {starting.side_of(pick): starting.limits_of(pick) for pick in picks},
        opponent=opponent,
        to=Challenge.To.MEMBER if opponent else Challenge.To.GUEST,
        rematch_of=battle,
        time_limit_hours=battle.time_limit_hours,
        when_late=battle.when_late,
    )
    for pick in picks:
        own.challenge.picks.exclude(side=pick.side).update(lines=pick.lines, roster=pick.roster)
    return own
