"""Scenario files, in and out. A file goes only to somebody who could open the same set-up as its referee."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from combat.battles.setup import draft
from combat.battles.setup.scenarios import as_a_scenario
from combat.battles.storage import drafts
from combat.battles.storage.access import battle_to_referee
from combat.engine.log import codec
from combat.engine.model.setup import Setup
from combat.engine.scenarios import READY
from combat.engine.scenarios.file import MAX_BYTES, read_scenario
from combat.engine.scenarios.writing import write_scenario
from combat.models.maps import SavedScenario
from hulldown.core import jobs
from hulldown.core.access import browsing, members_only
from hulldown.core.changes import repeatable
from hulldown.core.downloads import attachment
from hulldown.core.files import FileRefused
from hulldown.core.throttle import rate_limited
from hulldown.core.uploads import start_import


def _download(setup: Setup) -> HttpResponse:
    return attachment(write_scenario(setup), f"{setup.name}.scenario.json", "application/json")


@browsing
@require_safe
def ready(request: HttpRequest, key: str) -> HttpResponse:
    if key not in READY:
        raise Http404("There is no such scenario.")
    return _download(READY[key].setup(on_map=True))


@members_only
@require_safe
@never_cache
def saved(request: HttpRequest, pk: int) -> HttpResponse:
    return _download(codec.load_setup(get_object_or_404(SavedScenario, pk=pk).setup))


@members_only
@require_safe
@never_cache
def of_a_battle(request: HttpRequest, pk: int) -> HttpResponse:
    return _download(as_a_scenario(request, battle_to_referee(request, pk)))


@members_only
@require_POST
@rate_limited("scenario import", per_minute=20)
@repeatable
def import_file(request: HttpRequest) -> HttpResponse:
    return start_import(request, import_scenario, "scenario", MAX_BYTES, back=reverse("battles:index"))


@jobs.job(jobs.SHORT)
def import_scenario(running: jobs.Running) -> jobs.Done:
    assert running.job.owner is not None
    try:
        setup = read_scenario(running.upload(), unfinished=True)
    except FileRefused as refusal:
        raise FileRefused(f"Nothing was imported. {refusal}") from None
    with transaction.atomic():
        battle = draft.create(running.job.owner, setup)
        # It is listed and kept from the start, unlike a page that was only looked at.
        drafts.hold(battle)
    return jobs.Done(reverse("battles:setup", args=[battle.pk]))
