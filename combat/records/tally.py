"""Who put whom out of a finished battle, added up for each design."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from afvdesign.rules.design.file import MalformedDesign, design_from_json
from combat.balance.opponents import MADE_UP_NAMES
from combat.engine.events.base import Event
from combat.engine.events.falls import UnitShelled
from combat.engine.events.fire import UnitLost
from combat.engine.events.referee import UnitOverridden
from combat.engine.model.basics import Side
from combat.engine.model.sheets import Sheet
from combat.engine.model.state import State
from combat.records.likeness import likeness_of

# Only the entries that hold one of these need be read.
TALLIED_EVENTS = tuple(str(kind.__struct_config__.tag) for kind in (UnitLost, UnitOverridden))
LOST = ("knocked_out", "destroyed")
# What a loss is put down to, when not to a design.
CAUSES = {
    "vehicle": "Other vehicles",
    "towed_gun": "Towed guns",
    "infantry": "Infantry",
    "artillery": "Artillery",
    "other": "Other causes",
}


@dataclass
class Tally:
    fielded: int = 0
    kills: int = 0
    lost_to: Counter[str] = field(default_factory=Counter)


def tallies(
    end: State, steps: Iterable[Sequence[Event]], computers: Collection[Side] = ()
) -> dict[tuple[Side, str], Tally]:
    """By side and likeness. `steps` are the events of each entry in effect, oldest first.

    The vehicles that were made up for the sides in `computers` are in no library, so their names are kept.
    """
    setup, blows = end.setup, _first_blows(steps)
    of_sheet = {key: _likeness(sheet) for key, sheet in setup.sheets.items()}
    likeness = {unit.id: of_sheet[unit.sheet] for unit in setup.units}
    found: dict[tuple[Side, str], Tally] = defaultdict(Tally)
    for unit, now in end.units.items():
        if now.status == "waiting":
            continue
        side = setup.side_of[unit]
        own = found[side, likeness[unit]]
        own.fielded += 1
        if now.status not in LOST:
            continue
        by, cause = blows.get(unit, (None, "other"))
        if by in likeness and by and setup.side_of[by] != side:
            found[setup.side_of[by], likeness[by]].kills += 1
            sheet = setup.sheet_of[by]
            cause = likeness[by] or (sheet.kind if sheet.kind in CAUSES else "vehicle")
            if setup.side_of[by] in computers and sheet.name in MADE_UP_NAMES:
                cause += f" {sheet.name}"
        own.lost_to[cause] += 1
    return {key: tally for key, tally in found.items() if key[1]}


def _first_blows(steps: Iterable[Sequence[Event]]) -> dict[str, tuple[str | None, str]]:
    """For each unit, who put it out of the fight, and the cause if nobody did. Burning a wreck is no kill."""
    blows: dict[str, tuple[str | None, str]] = {}
    for events in steps:
        shelled = set()
        for event in events:
            match event:
                case UnitShelled():
                    shelled.add(event.unit)
                case UnitOverridden() if event.state.status not in LOST:
                    blows.pop(event.unit, None)
                case UnitLost() if event.status in LOST:
                    blows.setdefault(
                        event.unit, (event.by, "artillery" if event.unit in shelled else "other")
                    )
    return blows


def _likeness(sheet: Sheet) -> str:
    """Nothing for infantry, a stat line, or whatever else an imported battle has in place of a design."""
    try:
        return likeness_of(design_from_json(sheet.design)) if sheet.design else ""
    except MalformedDesign:
        return ""
