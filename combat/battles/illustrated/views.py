"""Who gets the page: those who get the after-battle report, and only when the battle is over."""

from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import dateformat, timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from combat.battles.illustrated.page import PAGE_PIXELS, PIXELS_PER_CM, illustrated_report
from combat.battles.reports.moments import moments_of
from combat.battles.reports.opening import course_so_far
from combat.battles.seats import Sitting, seated
from combat.battles.storage import store
from combat.battles.storage.access import battle_to_read
from combat.models.battles import Battle
from hulldown.core.access import members_only
from hulldown.core.pictures.png import png_reply


@members_only
@require_safe
@never_cache
def for_member(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _reply(request, battle_to_read(request, pk))


@seated
@require_safe
def for_seat(request: HttpRequest, sitting: Sitting) -> HttpResponseBase:
    return _reply(request, sitting.battle)


def _reply(request: HttpRequest, battle: Battle) -> HttpResponseBase:
    state = store.position_of(battle).state
    if not state.outcome:
        raise Http404("The one-page report comes when the battle is over.")
    day = dateformat.format(timezone.localtime(battle.updated), "j F Y")
    byline = f"Refereed by {battle.referee}, {day}" if battle.referee else day
    return png_reply(
        request,
        lambda: illustrated_report(
            state,
            byline,
            [(each.turn, each.text) for each in moments_of(battle)],
            course_so_far(battle).routes,
        ),
        PAGE_PIXELS,
        f"{battle.name} report.png",
        pixels_per_cm=PIXELS_PER_CM,
    )
