"""Whole set-ups kept for the club."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from combat.battles.setup import draft
from combat.battles.storage import drafts, store
from combat.battles.storage.access import battle_to_referee, refuse_if_challenge, started_battle
from combat.engine.log import codec
from combat.engine.model.basics import SIDES, Phase
from combat.engine.model.setup import Setup
from combat.models.battles import Battle
from combat.models.maps import SavedScenario
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change


@members_only
@require_POST
@change
def keep(request: HttpRequest, pk: int) -> HttpResponse:
    battle = battle_to_referee(request, pk)
    setup = as_a_scenario(request, battle)
    sides = " against ".join(f"{setup.side_name(side)} ({len(setup.forces[side])})" for side in SIDES)
    summary = f"{sides}, {f'on {setup.terrain.map.name}' if setup.map else 'at the table'}."
    text, scenarios = codec.dump(setup), SavedScenario.objects.filter(owner=member_of(request))
    if not scenarios.filter(name=setup.name, setup=text).exists():
        SavedScenario.objects.create(owner=member_of(request), name=setup.name, summary=summary, setup=text)
    messages.success(request, f"{setup.name} is saved for the club, under Battles.")
    return redirect(battle)


def as_a_scenario(request: HttpRequest, battle: Battle) -> Setup:
    """Raises PermissionDenied for a referee who is playing, as it holds both sides' secrets."""
    refuse_if_challenge(battle)
    is_draft = battle.stage == Battle.Stage.DRAFT
    setup = (draft.draft_of(battle).setup if is_draft else drafts.setup_of(battle)).with_own_labels
    # Whoever fights it later must not be fighting with this member's own roster.
    setup = replace(setup, units=tuple(replace(spec, reference="") for spec in setup.units))
    if not is_draft and battle.on_map:
        setup = _as_deployed(started_battle(request, battle.pk), setup)
    return setup


def _as_deployed(battle: Battle, setup: Setup) -> Setup:
    """Saved during deployment, a scenario keeps its units where they stand."""
    state = store.position_of(battle).state
    if state.phase is not Phase.DEPLOYMENT:
        return setup
    placed = ((spec, state.units[spec.id]) for spec in setup.units)
    return replace(
        setup, units=tuple(replace(spec, position=own.position, facing=own.facing) for spec, own in placed)
    )


@members_only
@require_POST
@change
def set_up(request: HttpRequest, pk: int) -> HttpResponse:
    scenario = get_object_or_404(SavedScenario, pk=pk)
    return redirect(draft.create(member_of(request), codec.load_setup(scenario.setup)))


@members_only
@require_POST
@change
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    scenario, member = get_object_or_404(SavedScenario, pk=pk), member_of(request)
    if scenario.owner_id != member.pk and not member.is_admin:
        raise PermissionDenied("Only whoever saved a scenario, or an admin, can delete it.")
    scenario.delete()
    messages.success(request, f"Deleted the scenario {scenario.name}.")
    return redirect("battles:index")
