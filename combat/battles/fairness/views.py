"""The page "Is this fair?". It shows both forces, so it is the referee's, and only until the start."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from combat.balance import leveling
from combat.balance.harm import who_hurts_whom
from combat.battles.fairness import page, work
from combat.battles.fairness.findings import all_jobs, findings_about, fingerprint, jobs_for
from combat.battles.fairness.forms import OpponentForm
from combat.battles.setup.draft import Draft, keep
from combat.battles.setup.views import draft_view
from combat.battles.storage.access import battle_to_referee
from combat.engine.model.basics import Refused
from combat.maps import points
from combat.models.battles import Battle
from hulldown.core import jobs
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change
from hulldown.core.throttle import refusal_if_over

STARTS_A_MINUTE = 10
MOST_AT_ONCE = 4
_STOPPED = "Stopped."
_CHANGED = "The set-up has changed since that page was drawn. This is how it stands now."


@members_only
@require_safe
@never_cache
@draft_view
def fairness(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    setup = draft.setup
    context = page.findings_context(battle, setup)
    if not context["obstacles"]:
        context |= page.map_context(battle, setup, context["findings"])
    context |= {"forces": page.forces(setup), "harm": who_hurts_whom(setup), "form": OpponentForm(setup)}
    return render(request, "combat/fairness/page.html", context)


@members_only
@require_safe
@never_cache
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """An open page keeps asking, even with no games on, so that it never outlasts its set-up."""
    if battle_to_referee(request, pk).stage != Battle.Stage.DRAFT:
        return HttpResponseClientRefresh()
    return _progress(request, pk)


@draft_view
def _progress(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    context = page.findings_context(battle, draft.setup)
    if context["showing"] != request.GET.get("showing"):
        return HttpResponseClientRefresh()
    if not context["running"]:
        return HttpResponse(status=204)
    if not context["obstacles"]:
        context |= page.map_context(battle, draft.setup, context["findings"])
    return render(request, "combat/fairness/progress.html", context)


@members_only
@require_POST
@change
@draft_view
def act(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    """Every button on the page, and the one on the set-up page, which sends no `do`."""
    action, refusal = _ACTIONS.get(request.POST.get("do", ""), _ask), None
    try:
        if action not in (_ask, _stop) and request.POST.get("about") != fingerprint(draft.setup):
            raise Refused(_CHANGED)
        refusal = action(request, battle, draft)
    except Refused as reason:
        messages.error(request, str(reason))
    return refusal or redirect("battles:fairness", battle.pk)


def _ask(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse | None:
    """The first games, unless they have been played or something else is on."""
    about = fingerprint(draft.setup)
    is_busy = jobs_for(battle.pk).filter(arguments__about=about).unfinished().exists()
    if is_busy or page.obstacles(draft.setup) or findings_about(battle.pk, about).games:
        return None
    return _play(request, battle, draft)


def _play(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse | None:
    _check(page.obstacles(draft.setup))
    up_to = page.games_wanted(findings_about(battle.pk, fingerprint(draft.setup)))
    return _start(request, battle, draft, work.play_games, up_to=up_to)


def _even_up(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse | None:
    if not page.can_be_evened(findings_about(battle.pk, fingerprint(draft.setup))):
        raise Refused("The games so far show nothing to even up.")
    return _start(request, battle, draft, work.even_up)


def _make_opponent(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse | None:
    form = OpponentForm(draft.setup, request.POST)
    if not form.is_valid():
        raise Refused("Choose a tech level, and a side that has somebody to face.")
    _check(page.obstacles(leveling.sample_opponent(draft.setup, **form.cleaned_data)))
    return _start(request, battle, draft, work.make_opponent, **form.cleaned_data)


def _apply(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse | None:
    proposal = findings_about(battle.pk, fingerprint(draft.setup)).proposal(request.POST.get("proposal", ""))
    if proposal is None:
        raise Refused("That proposal has been replaced by a newer search.")
    changed = replace(draft, setup=proposal.applied_to(draft.setup))
    keep(battle, changed)
    messages.success(request, f"Done: {proposal.words}.")
    # The change stands even if its games must wait.
    _ask(request, battle, changed)
    return None


def _stop(request: HttpRequest, battle: Battle, draft: Draft) -> None:
    for job in jobs_for(battle.pk).unfinished():
        jobs.stop(job, _STOPPED)


_ACTIONS: dict[str, Callable[[HttpRequest, Battle, Draft], HttpResponse | None]] = {
    "play": _play,
    "even": _even_up,
    "opponent": _make_opponent,
    "apply": _apply,
    "stop": _stop,
}


def _check(obstacles: list[str]) -> None:
    if obstacles:
        raise Refused(" ".join(obstacles[:3]))


def _start(
    request: HttpRequest, battle: Battle, draft: Draft, task: Callable[..., jobs.Done], **arguments: Any
) -> HttpResponse | None:
    """It takes the place of whatever was being played for this battle."""
    others = all_jobs().unfinished().exclude(arguments__battle=battle.pk)
    if own := others.filter(owner=member_of(request)).first():
        raise Refused(f"The computer is still trying your battle “{own.title}”. Wait, or stop it there.")
    if others.count() >= MOST_AT_ONCE:
        raise Refused(f"The computer has {MOST_AT_ONCE} battles to try already. Ask again in a few minutes.")
    if refusal := refusal_if_over(request, "fairness", STARTS_A_MINUTE):
        return cast(HttpResponse, refusal)
    _stop(request, battle, draft)
    about, back = fingerprint(draft.setup), battle.get_absolute_url()
    jobs.start(request, task, battle.name, back=back, battle=battle.pk, about=about, **arguments)
    return None


@members_only
@require_safe
@draft_view
def measure(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    return points.measure(request, page.as_mapped(draft.setup).terrain)
