"""The ways to a pack: from a set-up, a scenario or a seat."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from combat.battles.pack import contents, source
from combat.battles.pack.form import PackForm
from combat.battles.seats import Sitting, referee_sitting, seated, seats_of
from combat.battles.setup.draft import draft_of
from combat.battles.storage import lock
from combat.battles.storage.access import battle_to_referee
from combat.engine.log import codec
from combat.engine.model.basics import Refused
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.models.maps import SavedScenario
from hulldown.core.access import browsing, members_only
from hulldown.core.live import live_page
from hulldown.core.throttle import rate_limited
from hulldown.core.trouble import trouble

_limited = rate_limited("game pack", per_minute=40)


@members_only
@require_safe
@never_cache
@_limited
def of_battle(request: HttpRequest, pk: int) -> HttpResponse:
    battle = battle_to_referee(request, pk)
    if battle.stage != Battle.Stage.DRAFT:
        side = lock.side_played(battle) if lock.is_locked(battle) else None
        seat = seats_of(battle)[side] if side else referee_sitting(request, pk).seat
        return redirect("maps:pack", seat.token)
    draft = draft_of(battle)
    readers = (draft.plays,) if draft.plays else source.EVERYBODY
    back = reverse("battles:setup", args=[pk])
    return _page(request, lambda: source.from_setup(draft.setup, readers, sealed=draft.choices.sealed), back)


@seated
@require_safe
@_limited
def of_seat(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    battle = sitting.battle
    back = sitting.seat.get_absolute_url() if battle.on_map else battle.get_absolute_url()
    return _page(request, lambda: source.from_seat(request, sitting), back)


@browsing
@require_safe
@_limited
def of_ready_scenario(request: HttpRequest, key: str) -> HttpResponse:
    if key not in READY:
        raise Http404("There is no such scenario.")
    setup = READY[key].setup(on_map=True)
    return _page(request, lambda: source.from_setup(setup, sealed=True), reverse("battles:index"))


@members_only
@require_safe
@never_cache
@_limited
def of_saved_scenario(request: HttpRequest, pk: int) -> HttpResponse:
    saved = get_object_or_404(SavedScenario, pk=pk).setup
    return _page(
        request, lambda: source.from_setup(codec.load_setup(saved), sealed=True), reverse("battles:index")
    )


def _page(request: HttpRequest, open_source: Callable[[], source.Source], back: str) -> HttpResponse:
    try:
        found = open_source()
    except Refused as refusal:
        return trouble(request, 422, "There is no pack to print yet", f"Finish the set-up first. {refusal}")
    form, name = PackForm(request.GET, found), found.view_of(found.readers[0]).name
    return live_page(request, form, "combat/pack/page.html", lambda: contents.of(form), name=name, back=back)
