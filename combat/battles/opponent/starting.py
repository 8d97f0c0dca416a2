"""A new battle against the computer, for a member or a visitor."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from combat.battles.opponent import visitors
from combat.battles.storage import drafts, lock, store, summons
from combat.engine.commands import EndPhase
from combat.engine.model.basics import Refused, Side
from combat.engine.model.setup import Setup
from combat.models.battles import Battle, Seat
from hulldown.core.models import Member
from hulldown.core.trouble import trouble

# For each member, and each visitor's address, by all the ways of starting one together.
THROTTLE, STARTS_A_MINUTE = "battle against the computer", 30
_MOST_SETUP_BYTES = 10**6
_TOO_LARGE = (
    f"Without an account, a battle holds up to {summons.SMALL_UNITS} units, on a map of up to "
    f"{summons.SMALL_MAP_CM} cm a side with {summons.SMALL_MAP_FEATURES} features."
)


def start(
    request: HttpRequest, setup: Setup, side: Side, level: str, *, mark: str | None, lesson: str = ""
) -> Seat:
    """The player's seat. Raises Refused or TooMany. `mark` is the browser's, or None for a program."""
    member = request.user if isinstance(request.user, Member) else None
    if not setup.map:
        raise Refused("The computer plays only on a map, and this scenario has none.")
    if not (member or summons.is_small(setup)):
        raise Refused(_TOO_LARGE)
    # Nobody is there to roll real dice, and no roster's vehicles are at stake.
    units = tuple(replace(unit, reference="") for unit in setup.with_own_labels.units)
    setup = replace(setup, hidden=True, real_dice=(), units=units)
    whose = {} if member else {"visitor": mark or "", "started_from": visitors.address_of(request)}
    with transaction.atomic():
        if not member:
            visitors.check_room(whose["visitor"], whose["started_from"])
        battle = drafts.create(member, setup)
        if not member and len(battle.stored_setup.data) > _MOST_SETUP_BYTES:
            raise Refused("Without an account, a battle's map and record sheets may take up to 1 MB.")
        # A program ends its own phases, or else its orders would cross with those given for it.
        Battle.objects.filter(pk=battle.pk).update(ends_idle_phases=mark is not None, lesson=lesson, **whose)
        store.start(battle, known_forces=True)
        if lesson:
            # Its units start where the coach expects them, so neither side deploys.
            store.play(battle, EndPhase(), by="referee", version=battle.version_referee)
        lock.play_alone(battle, side, level)
    return battle.seats.get(role=side)


def no_room(request: HttpRequest, refusal: visitors.TooMany) -> HttpResponse:
    response = trouble(request, 429, "There is no room for another battle", str(refusal))
    response["Retry-After"] = refusal.seconds
    return response
