"""Which parts go to whom. static/combat/pack/pages.js cuts them into pages."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from afvdesign.rules.charts.figures import HOUSE_MARK
from combat.balance.harm import who_hurts_whom
from combat.battles.pack import briefings, counters, figures, gauges, maps, reference, rosters
from combat.battles.pack.form import PackForm
from combat.battles.pack.paper import PAPERS, Paper
from combat.battles.pack.source import Source
from combat.battles.seats import title_of
from combat.engine.model.basics import Refused, Role
from combat.engine.player.view import View
from hulldown.core.links import qr_code

_SEAT_NOTES = {"referee": "You will need to sign in.", "spectator": "It shows only what both sides know."}


class Part(NamedTuple):
    """It begins a page. One that is `cut_out` has nothing on its back."""

    title: str
    body: SafeString
    cut_out: bool = False


class Bundle(NamedTuple):
    """Parts that are handed over together, and so share no sheet with any others."""

    owner: str
    parts: list[Part]


def of(form: PackForm) -> dict[str, Any]:
    source, readers, wanted = form.source, form.readers, form.cleaned_data["parts"]
    if not readers:
        return {"unchosen": True}
    paper, view = PAPERS[form.cleaned_data["paper"]], source.view_of(readers[0])
    try:
        bundles = [
            Bundle(_owner(role, view), list(_own_parts(source, role, wanted, paper))) for role in readers
        ]
        bundles.append(Bundle("For everybody", list(_shared_parts(view, wanted, paper))))
    except Refused as refusal:
        return {"refusal": str(refusal)}
    return {
        "bundles": [bundle for bundle in bundles if bundle.parts],
        "paper": paper,
        "any_url": next(iter(source.links.values()), ""),
        "two_sided": form.cleaned_data["sides"] == "2",
        "foot": view.name
        + (f", turn {view.turn}" if source.has_started and view.turn else "")
        + ("" if view.charts.is_printed else f" · {HOUSE_MARK} {view.charts.name}"),
        "ground": maps.ground(view) if "tiles" in wanted else "",
    }


def _owner(role: Role, view: View) -> str:
    if role == "spectator":
        return "For spectators"
    return "Referee only" if role == "referee" else f"Side {role.upper()} only: {title_of(role, view)}"


def _part(title: str, partial: str, *, cut_out: bool = False, **context: object) -> Part:
    return Part(title, render_to_string(f"combat/pack/parts.html#{partial}", context), cut_out)


def _own_parts(source: Source, role: Role, wanted: Collection[str], paper: Paper) -> Iterator[Part]:
    view = source.view_of(role)
    codes = list(_codes(source, view)) if "seats" in wanted else []
    if "briefings" in wanted:
        guns = list(briefings.batteries(view))
        yield _part(view.name, "briefing", passages=briefings.passages(view), batteries=guns, codes=codes)
    elif codes:
        yield _part(view.name, "codes", codes=codes)
    if "map" in wanted:
        yield _part("Map", "map", map=maps.overview(view, paper))
    if role == "referee" and source.setup and "harm" in wanted:
        yield _part("Who can hurt whom", "harm", harm=who_hurts_whom(source.setup))
    if role == "a" or role == "b":
        for roster in rosters.rosters(view, role) if "rosters" in wanted else ():
            yield _part(roster.platoon.name, "roster", roster=roster, targets=figures.TARGETS)
        if "counters" in wanted:
            yield _part("Counters", "counters", cut_out=True, rows=counters.in_rows(view, role), side=role)


def _codes(source: Source, view: View) -> Iterator[tuple[str, str, str, SafeString]]:
    """A side's code commands that side, so it is on that side's pages and no others."""
    roles: tuple[Role, ...] = ("referee", "spectator") if view.role == "referee" else (view.role,)
    for role in roles:
        if url := source.links.get(role):
            yield (
                title_of(role, view),
                _SEAT_NOTES.get(role, "Whoever has it commands this side."),
                url,
                qr_code(url, scalable=True),
            )


def _shared_parts(view: View, wanted: Collection[str], paper: Paper) -> Iterator[Part]:
    """From the options, the terrain and the objectives, which are the same in every view."""
    if "reference" in wanted:
        front, back = reference.both_sides(view.options, view.charts)
        yield _part("Reference: sighting, movement and morale", "reference", charts=front)
        yield _part("Reference: fire and damage", "reference", charts=back)
    if "gauges" in wanted:
        dials = {"turning": gauges.turning_gauge(), "aspect": gauges.aspect_gauge(view.options)}
        yield _part("Gauges", "gauges", cut_out=True, dials=dials, ruler=gauges.ruler())
    for tile in maps.tiles(view, paper) if "tiles" in wanted else ():
        yield _part(f"Map: {tile.name}", "tile", cut_out=True, tile=tile)
