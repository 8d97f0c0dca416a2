"""What happened on the map between two of a seat's versions: its shots, or with `scenes` its moves too."""

from itertools import groupby, islice

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from combat.battles.drawing.pieces import draw_pieces
from combat.battles.drawing.shots import draw_shots
from combat.battles.play.selection import whole_number_in
from combat.battles.seats import Sitting, seated
from combat.battles.storage import positions
from combat.engine.log import codec
from combat.engine.log.entries import Entry, History
from combat.engine.model.basics import Role
from combat.engine.player.shots import Shot, has_fire, shots_in
from combat.engine.player.view import view
from combat.models.battles import LogEntry

_MOST_STEPS = 150
_MOST_SHOTS = 40
_MOST_SCENES = 12
# In all the scenes together, so that a brigade's film is no longer to fetch than a company's.
_MOST_COUNTERS = 1000


@seated
@require_safe
def film(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if not sitting.battle.on_map:
        raise Http404("Only a battle on a map has a film.")
    since, until = (whole_number_in(request.GET.get(name)) for name in ("since", "until"))
    entries = _entries(sitting, max(since, 1), min(until, sitting.version))
    history = positions.history_of(sitting.battle)
    if "scenes" in request.GET:
        most = min(max(_MOST_COUNTERS // max(len(sitting.view.units), 1), 2), _MOST_SCENES)
        return JsonResponse({"scenes": _scenes(history, entries, sitting.role, most)})
    return JsonResponse({"shots": draw_shots(shots_of(history, entries, sitting.role))})


def shots_of(history: History, entries: list[Entry], role: Role) -> list[Shot]:
    firing = [entry for entry in entries if has_fire(entry.events)][-_MOST_SHOTS:]
    shots = (shots_in(history.state_after(entry.parent), entry.events, role) for entry in firing)
    return [shot for each in shots for shot in each][-_MOST_SHOTS:]


def _entries(sitting: Sitting, since: int, until: int) -> list[Entry]:
    """Oldest first. A role's version counts the steps that it could tell were made, and no others."""
    later = sitting.version - until
    if until <= since or later > _MOST_STEPS:
        return []
    rows = LogEntry.objects.filter(battle_id=sitting.battle.pk, number__lte=sitting.battle.version_referee)
    newest_first = rows.order_by("-number").values_list("data", "in_effect").iterator(10)
    loaded = ((codec.load_entry(data), in_effect) for data, in_effect in newest_first)
    seen = ((entry, in_effect) for entry, in_effect in loaded if sitting.role not in entry.unseen_by)
    wanted = islice(seen, later, later + min(until - since, _MOST_STEPS))
    return [entry for entry, in_effect in wanted if in_effect and entry.events and not entry.jump][::-1]


def _scenes(history: History, entries: list[Entry], role: Role, most: int) -> list[dict[str, str]]:
    """The map as it was, and then after each of the latest phases in which anything on it changed."""
    by_phase = groupby(entries, key=lambda entry: history.state_after(entry.parent).clock)
    phases = [list(each) for _, each in by_phase][-most:]
    scenes: list[dict[str, str]] = []
    for steps in phases:
        before, after = (view(history.state_after(n), role) for n in (steps[0].parent, steps[-1].number))
        if before.phase.activity == "deployment":
            continue
        title = f"Turn {before.turn}: {before.title}"
        scenes = scenes or [{"title": title, "pieces": draw_pieces(before), "shots": ""}]
        pieces, shots = draw_pieces(after), draw_shots(shots_of(history, steps, role))
        if shots or pieces != scenes[-1]["pieces"]:
            scenes.append({"title": title, "pieces": pieces, "shots": shots})
    return scenes if len(scenes) > 1 else []
