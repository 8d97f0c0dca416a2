"""Making a challenge, and answering one. Each runs inside a transaction, and may raise Refused."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django.utils import timezone

from combat.challenges import keeping, starting
from combat.engine.log import codec
from combat.engine.model.basics import ENEMY, SIDES, Refused, Side
from combat.engine.model.setup import Setup
from combat.forces.tally import Limits
from combat.models.challenges import Challenge, Pick
from hulldown.alerts.models import Occasion
from hulldown.alerts.telling import tell
from hulldown.core.models import Member, two_weeks_ahead

MOST_UNDER_WAY = 20
# After it would have expired.
KEPT = timedelta(weeks=2)


class Player(NamedTuple):
    """A member, or else a guest with the mark of their browser."""

    member: Member | None
    guest: str = ""
    ranks: bool = False
    names_referee: Member | None = None

    @property
    def pick_fields(self) -> dict[str, Any]:
        return {"guest": self.guest, "ranks": self.ranks, "names_referee": self.names_referee}


def issue(by: Player, side: Side, setup: Setup, limits: Mapping[Side, Limits], **terms: Any) -> Pick:
    """Returns the challenger's side. With no `limits`, the set-up's own forces fight."""
    if by.member and Challenge.objects.live().filter(challenger=by.member).count() >= MOST_UNDER_WAY:
        raise Refused(f"You have {MOST_UNDER_WAY} challenges under way. Withdraw one first.")
    challenge = Challenge.objects.create(
        challenger=by.member,
        side=side,
        name=setup.name,
        setup=codec.dump(setup),
        own_forces=bool(limits),
        **terms,
    )
    picks = {}
    for each in SIDES:
        own = by.pick_fields if each == side else {}
        bounds = {"budget": limits[each].budget, "tech_level": limits[each].tech_level} if limits else {}
        picks[each] = Pick.objects.create(challenge=challenge, side=each, locked=not limits, **bounds, **own)
    if opponent := challenge.opponent:
        news, path = f"{challenge.line_for(opponent)}.", challenge.get_absolute_url()
        tell(
            opponent,
            Occasion.CHALLENGED,
            str(challenge.pk),
            news,
            path,
            only_while=partial(is_open, challenge.pk),
        )
    return picks[side]


def is_open(pk: int) -> bool:
    return Challenge.objects.live().filter(pk=pk, state=Challenge.State.OPEN).exists()


def hold(challenge: Challenge) -> None:
    """Until the transaction ends, so that of two who accept at once the second finds it taken."""
    challenge.refresh_from_db(from_queryset=Challenge.objects.select_for_update())


def require_live(challenge: Challenge) -> None:
    if challenge.state == Challenge.State.STARTED:
        raise Refused("The battle has started.")
    if not challenge.is_live:
        raise Refused(f"That challenge is off: {challenge.standing.lower()}.")


def accept(challenge: Challenge, by: Player) -> Pick:
    hold(challenge)
    if challenge.state in (Challenge.State.ACCEPTED, Challenge.State.STARTED):
        raise Refused("Somebody else accepted it first.")
    require_live(challenge)
    if by.member and by.member == challenge.challenger:
        raise Refused("That is your own challenge.")
    if challenge.challenger and not challenge.challenger.is_active:
        raise Refused(f"{challenge.challenger} is no longer in the club.")
    challenge.opponent, challenge.state, challenge.expires = (
        by.member,
        Challenge.State.ACCEPTED,
        two_weeks_ahead(),
    )
    challenge.save(update_fields=["opponent", "state", "expires"])
    challenge.picks.exclude(side=challenge.side).update(**by.pick_fields)
    _tell_the_other(challenge, ENEMY[starting.challengers_side(challenge)], "accepts your challenge to")
    starting.start_if_ready(challenge)
    return challenge.picks.exclude(side=challenge.side).get()


def call_off(challenge: Challenge, side: Side) -> None:
    """Either player may, until the battle starts. What members had picked goes to their Forces."""
    hold(challenge)
    require_live(challenge)
    withdrawing = side == challenge.side
    if not withdrawing and challenge.to == Challenge.To.CLUB:
        _open_again(challenge, side)
        return
    if not withdrawing or challenge.state == Challenge.State.ACCEPTED:
        what = "withdraws the challenge to" if withdrawing else "declines your challenge to"
        challenge.picks.exclude(side=side).update(notice=_tell_the_other(challenge, side, what))
    challenge.picks.filter(side=side).update(notice="")
    challenge.state = Challenge.State.WITHDRAWN if withdrawing else Challenge.State.DECLINED
    challenge.expires = timezone.now()
    challenge.save(update_fields=["state", "expires"])
    for pick in challenge.picks.all():
        keeping.put_away(pick)


def _open_again(challenge: Challenge, side: Side) -> None:
    """It was for anyone, so one member's second thoughts do not end it. The next gets nothing of theirs."""
    _tell_the_other(challenge, side, "backs out, so anyone may accept your challenge to")
    left = challenge.picks.get(side=side)
    keeping.put_away(left)
    left.delete()
    bounds = {"budget": left.budget, "tech_level": left.tech_level}
    Pick.objects.create(challenge=challenge, side=side, locked=not challenge.own_forces, **bounds)
    challenge.opponent, challenge.state = None, Challenge.State.OPEN
    challenge.save(update_fields=["opponent", "state"])


def _tell_the_other(challenge: Challenge, side: Side, what: str) -> str:
    """Returns the news."""
    teller = challenge.member_at(side)
    news = f"{teller or 'Your guest'} {what} {challenge.name}."
    if other := challenge.member_at(ENEMY[side]):
        key = f"{challenge.pk}/{what.split()[0]}/{teller.pk if teller else ''}"
        tell(other, Occasion.ACCEPTED, key, news, challenge.get_absolute_url())
    return news


def clear_expired() -> None:
    expired = Challenge.objects.filter(state__in=Challenge.UNDER_WAY, expires__lt=timezone.now())
    for pick in Pick.objects.filter(challenge__in=expired).exclude(lines=[]):
        keeping.put_away(pick)
    Challenge.objects.filter(battle=None, expires__lt=timezone.now() - KEPT).delete()
