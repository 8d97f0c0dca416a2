"""The page on which a referee sets a time limit."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from combat.battles.post import limits, terms
from combat.battles.storage.access import battle_to_referee
from combat.engine.model.basics import Refused
from combat.models.battles import Battle
from hulldown.core.access import members_only
from hulldown.core.changes import change
from hulldown.core.forms import VersionedForm


class _LimitForm(VersionedForm, terms.TimeLimitFields):
    pass


@members_only
@require_http_methods(["GET", "HEAD", "POST"])
@change
def time_limit(request: HttpRequest, pk: int) -> HttpResponse:
    battle = battle_to_referee(request, pk)
    if not battle.on_map or battle.stage == Battle.Stage.DRAFT:
        raise Http404("Only a battle on a map that has started has a time limit.")
    now = {"time_limit_hours": battle.time_limit_hours, "when_late": battle.when_late}
    form = _LimitForm(request.POST if request.method == "POST" else None, initial=now)
    obstacle = limits.why_not_set(battle)
    if form.is_valid() and not obstacle:
        try:
            limits.set_limit(battle, **form.time_limit())
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, terms.stated_for(battle))
            return redirect("maps:links", pk)
    context = {
        "battle": battle,
        "form": form,
        "obstacle": obstacle,
        "limit": terms.stated_for(battle),
    }
    return render(request, "combat/post/time_limit.html", context, status=422 if form.is_bound else 200)
