"""New battles."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST
from msgspec.structs import replace

from afvdesign.house_rules.choosing import default_charts
from combat.battles.setup import draft
from combat.battles.storage import drafts, store
from combat.battles.storage.access import battle_to_referee
from combat.engine.model import drafting
from combat.engine.model.fitting import under_rules
from combat.engine.scenarios import READY
from combat.maps.choices import find_map
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change


@members_only
@require_http_methods(["GET", "HEAD", "POST"])
@change
def new(request: HttpRequest) -> HttpResponse:
    """A draft, on the map that `map` names if any. A link leads to a button, since it may create nothing."""
    key = request.GET.get("map", "")
    found = find_map(request.user, key)
    if request.method != "POST":
        return render(request, "combat/setup/new.html", {"on_map": found is not None})
    setup = drafting.blank_setup(f"Battle of {timezone.localdate().day} {timezone.localdate():%B}")
    setup = under_rules(setup, default_charts(request))
    if found:
        setup = replace(setup, map=found.text, hidden=True)
    return redirect("battles:setup", draft.blank_page(member_of(request), setup, key if found else "").pk)


@members_only
@require_POST
@change
def scenario(request: HttpRequest, key: str) -> HttpResponse:
    if key not in READY:
        raise Http404("There is no such scenario.")
    how = request.POST.get("how")
    setup = READY[key].setup(on_map=how == "map")
    return redirect((draft.create if how == "edit" else store.start_battle)(member_of(request), setup))


@members_only
@require_POST
@change
def fight_again(request: HttpRequest, pk: int) -> HttpResponse:
    setup = drafts.setup_of(battle_to_referee(request, pk)).with_own_labels
    # A copy is a friendly game: it does not answer for any roster's vehicles.
    setup = replace(setup, units=tuple(replace(unit, reference="") for unit in setup.units))
    return redirect(draft.create(member_of(request), setup))
